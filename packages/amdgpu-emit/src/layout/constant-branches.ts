/**
 * Branches on a lane mask that is known to be all zeros or all ones. `vcc = exec & 0` decides its
 * branch, and `vcc = exec & -1` makes it a branch on exec.
 */
import { amdgpu, mentions, writes, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { isDebug, isInsideBundle, RegisterFlag, type Instruction, type Operand } from "@wavesmith/mir-core";
import { overlaps } from "@wavesmith/register-info";
import { branchTo } from "./branches.ts";
import type { FlowNode } from "./flow-graph.ts";

/** How many instructions are searched for a definition. */
const WINDOW = 32;
/** By opcode: the mask that leaves exec as it is. */
const KEEPING_MASKS: ReadonlyMap<string, number> = new Map([
  ["S_AND_B32", -1],
  ["S_AND_B64", -1],
  ["S_ANDN2_B32", 0],
  ["S_ANDN2_B64", 0],
]);

export function decideVccBranch(fn: AmdgpuFunction, node: FlowNode): void {
  const { fork, next, body } = node;
  if (!fork?.branch.opcode.startsWith("S_CBRANCH_VCC") || !next || node.isOpaque) return;
  const { vcc, exec } = amdgpu(fn);
  const at = findBefore(body, body.length, (each) => mentions(each, vcc) || writes(each, exec));
  const keeping = at < 0 || isInsideBundle(body[at]) ? undefined : KEEPING_MASKS.get(body[at].opcode);
  if (keeping === undefined) return;
  const [result, first, second, scc] = body[at].operands;
  if (result.kind !== "physical" || result.register !== vcc) return;
  const mask =
    first.kind === "physical" && first.register === exec ? constantAt(body, at, second) : undefined;
  if (mask !== 0 && mask !== -1) return;

  const isVccLive = [fork.to, next].some(({ block }) =>
    block.liveIns.some(({ register }) => overlaps(register, vcc)),
  );
  const isSccDead = scc.kind === "physical" && (scc.flags & RegisterFlag.Dead) !== 0;
  if (!isVccLive && isSccDead && fn.properties.tracksRegLiveness) node.body = body.toSpliced(at, 1);
  const isTakenOnZero = fork.branch.opcode === "S_CBRANCH_VCCZ";
  if (mask === keeping) {
    const opcode = isTakenOnZero ? "S_CBRANCH_EXECZ" : "S_CBRANCH_EXECNZ";
    node.fork = { ...fork, branch: branchTo(fn.target, fork.to.block.id, opcode) };
  } else {
    node.next = isTakenOnZero ? fork.to : next;
    node.fork = undefined;
  }
}

/** The value of an operand, if it is an immediate or was just given one. */
function constantAt(body: readonly Instruction[], at: number, operand: Operand): number | bigint | undefined {
  if (operand.kind === "immediate") return operand.value;
  if (operand.kind !== "physical") return undefined;
  const written = findBefore(body, at, (each) => writes(each, operand.register));
  if (written < 0 || !["S_MOV_B32", "S_MOV_B64"].includes(body[written].opcode)) return undefined;
  const [result, source] = body[written].operands;
  const isWhole = result.kind === "physical" && result.register === operand.register;
  return isWhole && source.kind === "immediate" ? source.value : undefined;
}

/** The index of the nearest match, or -1. A call, which may write anything, matches too. */
function findBefore(
  body: readonly Instruction[],
  end: number,
  matches: (each: Instruction) => boolean,
): number {
  for (let at = end - 1, left = WINDOW; at >= 0 && left > 0; at--) {
    const each = body[at];
    if (matches(each) || each.operands.some(({ kind }) => kind === "register-mask")) return at;
    if (!isDebug(each)) left--;
  }
  return -1;
}
