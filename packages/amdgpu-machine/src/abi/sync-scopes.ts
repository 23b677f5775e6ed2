/** Which threads an atomic operation or a fence synchronises with. */

/** From the narrowest. */
export const Scope = { Thread: 0, Wave: 1, WorkGroup: 2, Agent: 3, System: 4 } as const;

export interface SyncScope {
  readonly scope: number;
  /** Whether it orders only the address space that the operation itself reaches. */
  readonly isOneSpace: boolean;
}

/** These CPUs have no clusters, so a cluster is as wide as an agent. */
const SCOPES = new Map<string, number>([
  ["singlethread", Scope.Thread],
  ["wavefront", Scope.Wave],
  ["workgroup", Scope.WorkGroup],
  ["cluster", Scope.Agent],
  ["agent", Scope.Agent],
  ["", Scope.System],
]);

const ONE_SPACE = /(^|-)one-as$/;

/** The meaning of a name in `syncscope`; `undefined` if AMDGPU has no such scope. The system's name is empty. */
export function syncScope(name: string): SyncScope | undefined {
  const scope = SCOPES.get(name.replace(ONE_SPACE, ""));
  return scope === undefined ? undefined : { scope, isOneSpace: ONE_SPACE.test(name) };
}

const BUILT_IN = ["singlethread", ""];
const ADDED_BY_TARGET = [
  "agent",
  "workgroup",
  "wavefront",
  "cluster",
  "one-as",
  "agent-one-as",
  "workgroup-one-as",
  "wavefront-one-as",
  "singlethread-one-as",
  "cluster-one-as",
];

const OPENING = 'syncscope("';

/**
 * The names of scopes, by the numbers that `ATOMIC_FENCE` gives them. LLVM numbers its own two, then
 * those of the module's IR as it first meets them, then the rest of AMDGPU's.
 */
export function syncScopeNames(irText = ""): string[] {
  const names = new Set(BUILT_IN);
  const stringOrComment = /"[^"]*"|;.*/g;
  let passed = 0;
  for (let at = irText.indexOf(OPENING); at >= 0; at = irText.indexOf(OPENING, at + 1)) {
    const start = at + OPENING.length;
    const end = irText.indexOf('"', start);
    while (passed <= end) passed = stringOrComment.test(irText) ? stringOrComment.lastIndex : Infinity;
    // The name is a string of its own, unless all this lies in a comment or in another string.
    if (passed === end + 1 && irText[passed] === ")") names.add(irText.slice(start, end));
  }
  for (const name of ADDED_BY_TARGET) names.add(name);
  return [...names];
}
