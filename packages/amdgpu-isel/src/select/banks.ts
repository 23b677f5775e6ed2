/**
 * Chooses between scalar and vector registers for each node.
 *
 * A value is scalar if it is uniform, the scalar unit can compute it, and its inputs are scalar too.
 * Phis start out scalar and are raised until nothing changes. A uniform value in a VGPR is always
 * sound, so after a few rounds the phis that are still in doubt are simply raised.
 */
import { AddressSpace, DWORD_BYTES, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import type { PhysicalRegister } from "@wavesmith/register-info";
import type { Graph } from "../graph/graph.ts";
import { trailingZeros } from "../graph/known-bits.ts";
import { constantOf } from "../graph/match.ts";
import {
  isVectorGroup,
  registerOf,
  type Access,
  type Block,
  type MachineDetail,
  type Node,
} from "../graph/node.ts";
import { BOOL } from "../graph/operations.ts";
import { SIGN_BITS } from "../graph/simplify/floats.ts";
import { medianInputs } from "./patterns/medians.ts";
import { RuleBook } from "./rules.ts";

const MAX_ROUNDS = 4;

export function assignBanks(graph: Graph): void {
  const { blocks, target } = graph;
  const rules = RuleBook.of(target);
  for (const node of graph.placeless.values()) assignBank(target, rules, node);
  const partial = new Set<Node>();
  for (const block of blocks) {
    const { phis, nodes } = block;
    for (const phi of phis) {
      phi.isWholeMask = phi.bits === BOOL;
      if (isPartial(phi, block, partial)) partial.add(phi);
    }
    for (const node of nodes) node.isWholeMask = node.bits === BOOL;
  }
  const raisable = blocks.map(({ phis }) => phis.filter((phi) => !partial.has(phi)));
  const inHeaders = blocks.filter(isLoopHeader).flatMap(({ index }) => raisable[index]);
  for (let round = 1; ; round++) {
    for (const { index, nodes, exit } of blocks) {
      for (const phi of raisable[index]) if (mustRise(phi)) raise(phi);
      for (let at = 0; at < nodes.length; at++) {
        const node = nodes[at];
        assignBank(target, rules, node);
        if (node.op === "store") raiseStored(node.inputs[1]);
        else if (node.inVgpr && !node.divergent && (node.type === "f16" || node.machine?.type === "f16"))
          for (const input of node.inputs) raiseHalfLoad(target, input);
      }
      if (exit?.machine) assignBank(target, rules, exit);
    }
    const rising = inHeaders.filter(mustRise);
    if (rising.length === 0) return;
    (round < MAX_ROUNDS ? rising : inHeaders).forEach(raise);
  }
}

/** What is only stored needs a VGPR anyway, and the vector unit takes a median or copies a sign in one step. */
function raiseStored(value: Node): void {
  if (value.inVgpr || value.uses !== 1) return;
  if (value.op === "pack") value.inputs.forEach(raiseStored);
  value.inVgpr =
    value.op === "pack" ? anyInVgpr(value) : copiesSign(value) || medianInputs(value) !== undefined;
}

function copiesSign({ op, type, inputs }: Node): boolean {
  const masks = (input: Node, mask: number): boolean => input.uses === 1 && constantOf(input, "and") === mask;
  return op === "or" && type === "i32" && masks(inputs[0], ~SIGN_BITS.f32) && masks(inputs[1], SIGN_BITS.f32);
}

/** Cutting a half from an unknown place in its dword takes five steps, which are lost if only the vector unit wants it. */
function raiseHalfLoad(target: AmdgpuTarget, value: Node): void {
  if (value.inVgpr || value.uses !== 1) return;
  const { op, access, inputs } = value;
  if (op === "fneg" || op === "fabs") {
    raiseHalfLoad(target, inputs[0]);
    value.inVgpr = inputs[0].inVgpr;
  } else if (op === "load" && access?.addressSpace === AddressSpace.Global)
    value.inVgpr = placeInDword(value, access) === undefined && !target.hasOpcode("S_LOAD_U8_IMM");
}

/** At which byte of an aligned dword an access starts, if that is known. */
export function placeInDword({ inputs: [base], value }: Node, { alignment }: Access): number | undefined {
  if (alignment >= DWORD_BYTES) return 0;
  return 2 ** trailingZeros(base) >= DWORD_BYTES ? value & (DWORD_BYTES - 1) : undefined;
}

/** A uniform phi that some lanes reach with no value. It must stay scalar, or those lanes would differ. */
function isPartial({ bits, divergent, inputs }: Node, block: Block, partial: ReadonlySet<Node>): boolean {
  // All lanes come to a loop's header by the same edge.
  const isMissing = (input: Node): boolean =>
    partial.has(input) || (input.op === "undefined" && !isLoopHeader(block));
  return bits !== BOOL && !divergent && inputs.some(isMissing);
}

function isLoopHeader({ index, predecessors }: Block): boolean {
  return predecessors.some((each) => each.index >= index);
}

function mustRise(phi: Node): boolean {
  if (phi.bits === BOOL) return phi.isWholeMask && !phi.inputs.every((input) => input.isWholeMask);
  return !phi.inVgpr && (phi.divergent || anyInVgpr(phi));
}

function raise(phi: Node): void {
  phi.isWholeMask = false;
  phi.inVgpr = phi.bits !== BOOL;
}

function anyInVgpr({ inputs }: Node): boolean {
  for (let place = 0; place < inputs.length; place++) if (inputs[place].inVgpr) return true;
  return false;
}

/** For a node other than a phi, once its inputs have theirs. */
export function assignBank(target: AmdgpuTarget, rules: RuleBook, node: Node): void {
  if (node.bits === BOOL) node.isWholeMask = isWholeMask(rules, node);
  else node.inVgpr = needsVgpr(target, rules, node);
}

function isWholeMask(rules: RuleBook, node: Node): boolean {
  if (node.type === "bool") return node.inputs[0].isWholeMask && node.inputs[1].isWholeMask;
  if (node.type === "bits") return node.op === "constant" || node.op === "undefined";
  return !node.divergent && !anyInVgpr(node) && rules.choose(node.op, node.type).scalar !== undefined;
}

function needsVgpr(target: AmdgpuTarget, rules: RuleBook, node: Node): boolean {
  const { inputs } = node;
  switch (node.op) {
    case "liveIn":
    case "reserved":
      return isVector(target, registerOf(node));
    case "stackAddress":
      return !target.usesFlatScratch;
    case "machine":
    case "result":
      return resultNeedsVgpr(target, node.op === "result" ? inputs[0] : node, node.value);
    case "load":
      return !isScalarLoad(target, node);
    case "atomic":
    case "perLane":
    case "extract":
    case "insert":
      return true;
    case "part":
      return inputs[0].inVgpr;
    case "select":
      return node.divergent || anyInVgpr(node) || !inputs[0].isWholeMask;
    case "fptoui":
      // This ends the estimate in a uniform division, and the many steps after it are cheaper in SGPRs.
      return node.divergent;
    case "fptosi":
      // A value with several uses is often the bound of a loop, whose counter can then be scalar too.
      return (
        node.divergent || (node.uses === 1 && (anyInVgpr(node) || !rules.choose(node.op, node.type).scalar))
      );
    default:
      if (node.divergent || anyInVgpr(node)) return true;
      if (node.type === "bits" || node.op === "fneg" || node.op === "fabs") return false;
      return rules.choose(node.op, node.type).scalar === undefined;
  }
}

function isVector({ banks }: AmdgpuTarget, register: PhysicalRegister | undefined): boolean {
  return register?.bank === banks.vgpr || register?.bank === banks.agpr;
}

function resultNeedsVgpr(target: AmdgpuTarget, node: Node, index: number): boolean {
  const detail: MachineDetail | undefined = node.machine;
  if (!detail || detail.results.length === 0) return false;
  if (detail.assembly) return index < detail.results.length && isVectorGroup(detail.assembly[index]);
  const { writes = [], results } = detail;
  const written = index - (results.length - writes.length);
  if (written >= 0) return isVector(target, writes[written]);
  const wanted = target.describe(detail.opcode).operands.at(index)?.class;
  return wanted ? !wanted.banks.includes(target.banks.sgpr) : node.divergent || anyInVgpr(node);
}

/** The scalar cache does not see the kernel's own stores, so only what they cannot have changed may go through it. */
function isScalarLoad(target: AmdgpuTarget, { access, divergent, effect }: Node): boolean {
  if (!access || divergent || access.atomicity) return false;
  const { addressSpace, bytes, alignment } = access;
  const isConstant = addressSpace === AddressSpace.Constant || addressSpace === AddressSpace.Constant32;
  const isUnchanged = access.isUnclobbered === true || access.flags.includes("invariant");
  if (!isConstant && !(addressSpace === AddressSpace.Global && isUnchanged && effect !== "clobbers"))
    return false;
  if (bytes >= DWORD_BYTES) return alignment >= DWORD_BYTES;
  // A CPU without narrow scalar loads reads the whole dword, which a volatile load must not.
  return alignment >= bytes && (effect !== "clobbers" || target.hasOpcode("S_LOAD_U8_IMM"));
}
