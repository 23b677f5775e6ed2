import { expect, test } from "vitest";
import { runLlvm } from "../../../../tools/testing/llvm.ts";
import { legalizeMemory } from "../../src/hardware/passes.ts";
import { bodies, runPass, TRIPLE } from "./run.ts";

// Not in the order of AMDGPU's own list, which tests how a fence's scope is numbered.
const SCOPES = ["workgroup", "", "wavefront", "agent", "cluster", "singlethread"].flatMap((scope) => [
  scope,
  scope === "" ? "one-as" : `${scope}-one-as`,
]);
const [FLAT, GLOBAL, LDS, SCRATCH] = [0, 1, 3, 5].map((space) => `ptr addrspace(${space})`);
const USE = `\ncall void asm sideeffect "", "v"(i32 %x)`;
const FENCES = ["acquire", "release", "acq_rel", "seq_cst"];

function atomics(pointer: string, scope: string) {
  const update = (order: string) => `%x = atomicrmw add ${pointer} %p, i32 %v ${scope} ${order}`;
  return [
    ...["unordered", "monotonic", "acquire", "seq_cst"].map(
      (order) => `%x = load atomic i32, ${pointer} %p ${scope} ${order}, align 4${USE}`,
    ),
    ...["unordered", "monotonic", "release", "seq_cst"].map(
      (order) => `store atomic i32 %v, ${pointer} %p ${scope} ${order}, align 4`,
    ),
    ...["monotonic", ...FENCES].flatMap((order) => [update(order), update(order) + USE]),
    ...["monotonic acquire", "release acquire", "seq_cst seq_cst"].map(
      (orders) => `%x = cmpxchg ${pointer} %p, i32 1, i32 %v ${scope} ${orders}`,
    ),
  ];
}

function hinted(pointer: string) {
  return ["", "volatile"].flatMap((volatile) =>
    ["", ", !nontemporal !0", ", !amdgpu.last.use !1"].flatMap((hint) => [
      `%x = load ${volatile} i32, ${pointer} %p${hint}${USE}`,
      `store ${volatile} i32 %v, ${pointer} %p${hint}`,
    ]),
  );
}

/** One function for each kind of pointer and scope, so that llc has few to compile. */
function everyAccess() {
  const define = (pointer: string, statements: string[], index: number) => {
    const body = statements
      .map((each, at) => each.replaceAll("%x", `%x${at}`))
      .join('\ncall void asm sideeffect "", "~{memory}"()\n');
    return `define void @f${index}(${pointer} %p, i32 %v) {\n${body}\nret void\n}`;
  };
  const scopes = SCOPES.map((name) => (name === "" ? "" : `syncscope("${name}")`));
  const groups = [
    ...scopes.map((scope) => ({ pointer: FLAT, code: FENCES.map((order) => `fence ${scope} ${order}`) })),
    ...[FLAT, GLOBAL, LDS, SCRATCH].flatMap((pointer) => [
      { pointer, code: hinted(pointer) },
      ...scopes.map((scope) => ({ pointer, code: atomics(pointer, scope) })),
    ]),
  ];
  return [
    ...groups.map(({ pointer, code }, at) => define(pointer, code, at)),
    "!0 = !{i32 1}",
    "!1 = !{}",
  ].join("\n");
}

/** The order among waits that stand together means nothing. */
function comparable(mir: string) {
  return bodies(mir).map(({ lines }) =>
    `${lines.join("\n")}\n`
      .replace(/(^S_WAIT.*\n)+/gm, (waits) => `${waits.trim().split("\n").sort().join("\n")}\n`)
      .replace(/^INLINEASM.*/gm, "INLINEASM"),
  );
}

test.each([
  ["gfx900", [""]],
  ["gfx942", ["", "+tgsplit"]],
  ["gfx1100", ["", "+cumode"]],
  ["gfx1200", ["", "+cumode"]],
])("every access and fence gets the code that llc gives it on %s", (cpu, modes) => {
  const flags = [`-mtriple=${TRIPLE}`, `-mcpu=${cpu}`, "-o", "-"];
  const before = runLlvm("llc", [...flags, "-stop-before=si-memory-legalizer"], everyAccess())
    .replace(/^ {2}scavengeFI:.*\n/gm, "")
    .replace(/(implicit(?:-def)?(?: [a-z]+)* \$vcc)_lo/g, "$1");
  expect(before).toContain("ATOMIC_FENCE");
  for (const mode of modes) {
    const theirs = runLlvm(
      "llc",
      [...flags, `-mattr=${mode}`, "-x=mir", "-run-pass=si-memory-legalizer"],
      before,
    );
    const ours = runPass(legalizeMemory, `${cpu} ${mode}`, before);
    expect(comparable(ours.replaceAll("$vcc_lo", "$vcc"))).toEqual(
      comparable(theirs.replaceAll("$vcc_lo", "$vcc")),
    );
  }
});
