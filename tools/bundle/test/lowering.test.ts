import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { afterAll, beforeAll, expect, test } from "vitest";
import { lowerForColdRuns } from "../lowering.ts";

const LIBRARY = `
export const Flag = { Low: 1 << 0, High: 1 << 4 } as const;
const STEP = 3;
const SECRETS = [7];
export const isHigh = ({ flags }: { flags: number }): boolean => (flags & Flag.High) !== 0;
export function stepped(a: number, b: number): number {
  const sum = a + b;
  if (sum < 0) return -STEP;
  return sum * STEP + sum;
}
export function secret(at: number): number { return SECRETS[at]; }
export class Box {
  constructor(private readonly items: number[]) {}
  get size(): number { return this.items.length; }
  kind(): string { return "box"; }
}
export class Crate extends Box { override kind(): string { return "crate"; } }
`;

/** Each is the body of a function, with what it must give. */
const CASES = {
  "an accessor from another module": [
    "return [isHigh({ flags: 16 }), stepped(1, 2), stepped(-5, 1)];",
    [true, 12, -3],
  ],
  "an argument that has an effect": ["let n = 1; return [stepped(n++, n++), n];", [12, 3]],
  "an accessor's own names, which the caller also has": [
    "const STEP = 100, sum = 5, a = 1, b = 2, SECRETS = [0]; return [stepped(b, a) + STEP + sum, secret(0), SECRETS];",
    [117, 7, [0]],
  ],
  "a getter, and a method that is overridden": [
    "const box: Box = new Crate([1, 2]); return [box.size, box.kind()];",
    [2, "crate"],
  ],
  "an optional chain": [
    "const none = [] as Box[]; return [none.at(0)?.size, none.at(-1)?.kind()];",
    [undefined, undefined],
  ],
  "a list that grows under its loop": [
    "const work = [1]; for (const each of work) if (each < 4) work.push(each + 1); return work;",
    [1, 2, 3, 4],
  ],
  "closures over a loop's variables": [
    "const made = []; for (const [at, each] of ['a', 'b'].entries()) made.push(() => at + each); return made.map((f) => f());",
    ["0a", "1b"],
  ],
  "nested loops with labels": [
    "let s = ''; outer: for (const a of [1, 2]) for (const [b, c = 9] of [[3], [4, 5]]) { s += a + b + c; if (b > 2) continue outer; } return s;",
    "1314",
  ],
  "what is no array": [
    "const [first] = new Set([8]); let s = ''; for (const [k, v] of new Map([[1, 2]])) s += k + v; return [first, s];",
    [8, "3"],
  ],
} as const;

const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "wavesmith-")));
let lowered: Record<string, () => unknown>;

beforeAll(async () => {
  const entry = join(folder, "cases.ts");
  const cases = Object.entries(CASES).map(([name, [body]]) => `${JSON.stringify(name)}: () => { ${body} }`);
  fs.writeFileSync(join(folder, "library.ts"), LIBRARY);
  fs.writeFileSync(
    entry,
    `import { Box, Crate, isHigh, secret, stepped } from "./library.ts";\nexport const cases = { ${cases.join(",\n")} };`,
  );
  const options = { entryPoints: [entry], bundle: true, write: false, globalName: "made" };
  const { outputFiles } = await build({ ...options, plugins: [lowerForColdRuns(entry)] });
  lowered = new Function(`${outputFiles[0].text}; return made.cases;`)();
});

afterAll(() => fs.rmSync(folder, { recursive: true }));

test.for(Object.entries(CASES))("%s keeps its meaning", ([name, [, expected]]) => {
  expect(lowered[name]()).toEqual(expected);
});

test("accessors and loops over arrays are indeed rewritten", () => {
  expect(String(lowered["an accessor from another module"])).not.toContain("stepped(");
  expect(String(lowered["a getter, and a method that is overridden"])).not.toContain(".size");
  expect(String(lowered["nested loops with labels"])).not.toContain(" of ");
});
