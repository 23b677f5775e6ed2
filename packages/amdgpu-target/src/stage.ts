/** Telling from a function's own text how far through the pipeline it has come. */
import { unsupported } from "@wavesmith/diagnostics";
import {
  isDebug,
  locate,
  NOT_TIED,
  readsValue,
  tiedDefIndex,
  type Instruction,
  type Opcode,
} from "@wavesmith/mir-core";
import type { AmdgpuFunction } from "./function-info/function-info.ts";
import { amdgpu } from "./target.ts";

const SSA_OPCODES = new Set(["PHI", "REG_SEQUENCE", "INSERT_SUBREG", "EXTRACT_SUBREG"]);
const STRUCTURED_CONTROL_FLOW = new Set([
  "SI_IF",
  "SI_ELSE",
  "SI_IF_BREAK",
  "SI_LOOP",
  "SI_END_CF",
  "SI_WATERFALL_LOOP",
]);

/** The first pass that the function still needs; `undefined` once it is framed. */
export function nextPass(fn: AmdgpuFunction): string | undefined {
  const { frame } = fn;
  const isFramed =
    frame.isCalleeSavedInfoValid && frame.maxCallFrameSize !== undefined && !hasAbstractPlaces(fn);
  return isFramed ? undefined : "greedy";
}

function hasAbstractPlaces({ blocks }: AmdgpuFunction): boolean {
  const isAbstract = (each: Instruction): boolean =>
    each.operands.some(({ kind }) => kind === "virtual" || kind === "stack") && !isDebug(each);
  return blocks.some(({ instructions }) => instructions.some(isAbstract));
}

/** Throws if the function still needs passes that come before register allocation. */
export function refuseEarlyStages(fn: AmdgpuFunction): void {
  const target = amdgpu(fn);
  for (const { instructions } of fn.blocks) {
    for (const each of instructions) {
      const reason = whyTooEarly(target.describe(each.opcode), each);
      if (reason === undefined) continue;
      throw unsupported({
        message: `'${fn.name}' is not ready for register allocation: ${reason}`,
        location: locate(fn, each),
        hint: "make the MIR with llc -stop-before=greedy",
      });
    }
  }
}

function whyTooEarly(opcode: Opcode, instruction: Instruction): string | undefined {
  if (opcode.isGeneric) return `${opcode.name} has not been selected`;
  if (SSA_OPCODES.has(opcode.name)) return `${opcode.name} belongs to SSA form`;
  if (STRUCTURED_CONTROL_FLOW.has(opcode.name)) return `${opcode.name} has not been lowered to exec masks`;
  const { operands } = instruction;
  for (let index = opcode.defCount; index < operands.length; index++) {
    const use = operands[index];
    const tied =
      use.kind === "virtual" && readsValue(use) ? tiedDefIndex(opcode, instruction, index) : NOT_TIED;
    if (use.kind !== "virtual" || tied === NOT_TIED) continue;
    const def = operands[tied];
    if (def.kind !== "virtual" || def.register !== use.register)
      return "its tied operands are different registers";
  }
  return undefined;
}
