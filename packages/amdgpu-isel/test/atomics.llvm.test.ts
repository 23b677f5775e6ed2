/** An `atomicrmw` is a loop of compare-and-swap wherever llc makes it one. */
import { describe, expect, it } from "vitest";
import { runLlvm } from "../../../tools/testing/llvm.ts";
import { translateModule } from "../src/translate/module.ts";

const TRIPLE = "amdgcn-amd-amdhsa";
const INTEGER = "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat";
const FLOAT = "xchg fadd fsub fmax fmin fmaximum fminimum";
const OPERATIONS = [
  ...["i16", "i32", "i64"].flatMap((type) => INTEGER.split(" ").map((name) => ({ name, type }))),
  ...["half", "float", "double"].flatMap((type) => FLOAT.split(" ").map((name) => ({ name, type }))),
  ...["<2 x half>", "<2 x bfloat>", "<2 x float>"].map((type) => ({ name: "fadd", type })),
  { name: "xchg", type: "ptr" },
];
const SCOPES = ["", "one-as", "agent", "workgroup", "wavefront", "singlethread"];
const REMOTE = ", !amdgpu.no.remote.memory !0";
const FINE = ", !amdgpu.no.fine.grained.memory !0";
const PLACES = [
  { space: 3, scope: "", metadata: "" },
  ...[0, 1].flatMap((space) =>
    SCOPES.flatMap((scope) =>
      ["", REMOTE, FINE, REMOTE + FINE].map((metadata) => ({ space, scope, metadata })),
    ),
  ),
];

/** Only the addition of floats depends on denormals, and on whether its result is used. */
const PLAIN = { hint: "", attribute: "", isUsed: true };
const ADDITIONS = [true, false].flatMap((isUsed) => [
  { ...PLAIN, isUsed },
  { ...PLAIN, isUsed, hint: ", !amdgpu.ignore.denormal.mode !0" },
  { ...PLAIN, isUsed, attribute: '"denormal-fp-math-f32"="preserve-sign,preserve-sign"' },
  { ...PLAIN, isUsed, attribute: '"denormal-fp-math-f32"="dynamic,dynamic"' },
]);

const CASES = OPERATIONS.flatMap(({ name, type }) =>
  (name === "fadd" && type === "float" ? ADDITIONS : [PLAIN]).flatMap(({ hint, attribute, isUsed }) =>
    PLACES.map(({ space, scope, metadata }) => {
      const pointer = `ptr addrspace(${space}) %p`;
      const text = `(${pointer}, ${type} %v) ${attribute} {
        %old = atomicrmw ${name} ${pointer}, ${type} %v syncscope("${scope}") monotonic${metadata}${hint}
        ret ${type} ${isUsed ? "%old" : "%v"} }`;
      return { name, type, text };
    }),
  ),
);
const MODULE = `${CASES.map(({ type, text }, at) => `define ${type} @f${at}${text}`).join("\n")}\n!0 = !{}`;

/** llc does some of 16 bits in one instruction. Before gfx12, it counts on a `usub_sat` that only global memory has. */
const isAlwaysLoop = ({ name, type, text }, cpu) =>
  type === "i16" || (name === "usub_sat" && !cpu.startsWith("gfx12") && !text.includes("addrspace(1)"));

const FAMILIES = "gfx900 gfx908 gfx90a gfx942 gfx950 gfx1010 gfx1030 gfx1100 gfx1151 gfx1201".split(" ");

describe.each(FAMILIES)("on %s", (cpu) => {
  it("loops for the same operations, types, scopes, address spaces and metadata as llc", () => {
    const flags = [`-mtriple=${TRIPLE}`, `-mcpu=${cpu}`, "-passes=atomic-expand", "-S"];
    const theirs = runLlvm("opt", flags, MODULE)
      .split(/^define /m)
      .slice(1);
    const ours = Array.from(translateModule(MODULE, { triple: TRIPLE, cpu }).functions, ({ blocks }) =>
      blocks.some(({ nodes }) => nodes.some(({ access }) => access?.operation === "cmpxchg")),
    );
    expect([theirs.length, ours.length]).toEqual([CASES.length, CASES.length]);
    const differences = CASES.flatMap((each, at) =>
      ours[at] === (theirs[at].includes("cmpxchg") || isAlwaysLoop(each, cpu))
        ? []
        : [`${ours[at] ? "needless" : "missing"} loop: ${each.text.replace(/\s+/g, " ")}`],
    );
    expect(differences).toEqual([]);
  });
});
