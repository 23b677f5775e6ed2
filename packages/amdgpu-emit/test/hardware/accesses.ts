/** IR with every kind of access and fence, and the modes that change what they need. */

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
export function everyAccess() {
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

/** One CPU for each memory model, with the features that change it. */
export const MEMORY_MODELS: [cpu: string, modes: string[]][] = [
  ["gfx900", [""]],
  ["gfx908", [""]],
  ["gfx90a", ["", "+tgsplit"]],
  ["gfx942", ["", "+tgsplit"]],
  ["gfx950", [""]],
  ["gfx1010", [""]],
  ["gfx1030", ["", "+cumode"]],
  ["gfx1100", ["", "+cumode"]],
  ["gfx1151", [""]],
  ["gfx1201", ["", "+cumode"]],
];
