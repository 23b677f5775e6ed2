/** Expands the pseudos that last until after frame lowering. The first row of the table that matches an opcode decides. */
import { addedOperands, amdgpu, assemble, waveSized, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { invalid, unsupported } from "@wavesmith/diagnostics";
import {
  InstructionFlag,
  isDebug,
  locate,
  mapInstructions,
  physical,
  RegisterFlag,
  withOperands,
  type Instruction,
} from "@wavesmith/mir-core";
import { returnAddress } from "../conventions.ts";
import { expandCopy } from "./copies.ts";
import { expandDwordMove, expandWideDppMove, expandWideMove } from "./moves.ts";
import {
  expandGetPc,
  expandIndexedRead,
  expandIndexedWrite,
  expandMovrelWrite,
  expandRelativeAddress,
} from "./sequences.ts";

type Expansion = (fn: AmdgpuFunction, pseudo: Instruction) => Instruction[];

const EXPANSIONS: readonly (readonly [RegExp, Expansion])[] = [
  [/^(WWM_)?COPY$/, expandCopy],
  [/^SI_RETURN$/, expandReturn],
  [/^SI_SPILL_S32_TO_VGPR$/, renamed(() => "V_WRITELANE_B32")],
  [/^SI_RESTORE_S32_FROM_VGPR$/, renamed(() => "V_READLANE_B32")],
  [/_term$/, renamed((_, { opcode }) => opcode.replace("_term", ""))],
  [/^ENTER_STRICT_WWM$/, renamed((fn) => waveSized(amdgpu(fn), "S_OR_SAVEEXEC"))],
  [/^ENTER_STRICT_WQM$/, expandEnterWholeQuad],
  [/^EXIT_STRICT_W[WQ]M$/, renamed((fn) => waveSized(amdgpu(fn), "S_MOV"))],
  [/^V_SET_INACTIVE_B32$/, expandSetInactive],
  [/^AV_MOV_B32_IMM_PSEUDO$/, expandDwordMove],
  [/^(V_MOV_B64|(S|AV)_MOV_B64_IMM)_PSEUDO$/, expandWideMove],
  [/^V_MOV_B64_DPP_PSEUDO$/, expandWideDppMove],
  [/^S_MUL_(U64_U32|I64_I32)_PSEUDO$/, renamed(() => "S_MUL_U64")],
  [/^S_GETPC_B64_pseudo$/, expandGetPc],
  [/^SI_PC_ADD_REL_OFFSET(64)?$/, expandRelativeAddress],
  [/^[SV]_INDIRECT_REG_WRITE_MOVREL_/, expandMovrelWrite],
  [/^V_INDIRECT_REG_WRITE_GPR_IDX_/, expandIndexedWrite],
  [/^V_INDIRECT_REG_READ_GPR_IDX_/, expandIndexedRead],
  [/^SI_(BLOCK_)?SPILL_|^ADJCALLSTACK|^SI_WHOLE_WAVE_FUNC_|_WholeWave$/, refuseUnframed],
  // The passes that emit code expand these.
  [
    /^SI_(CALL|TCRETURN(_GFX|_CHAIN)?|CS_CHAIN_TC_.*|RETURN_TO_EPILOG|EARLY_TERMINATE_SCC0|MASKED_UNREACHABLE)$/,
    keep,
  ],
  [
    /^SI_|_PSEUDO(_e64)?$|^(SUBREG_TO_REG|INSERT_SUBREG|EXTRACT_SUBREG|REG_SEQUENCE|PHI|(SOFT_|STRICT_)?W[QW]M)$/,
    refuse,
  ],
];

const expansionByOpcode = new Map<string, Expansion>();

function expansionOf(opcode: string): Expansion {
  let expansion = expansionByOpcode.get(opcode);
  if (!expansion) {
    expansion = EXPANSIONS.find(([pattern]) => pattern.test(opcode))?.[1] ?? keep;
    expansionByOpcode.set(opcode, expansion);
  }
  return expansion;
}

export function expandPseudos(fn: AmdgpuFunction): AmdgpuFunction {
  return mapInstructions(fn, (instruction) => {
    const expand = expansionOf(instruction.opcode);
    if (expand === keep || isDebug(instruction)) return instruction;
    requireAllocated(fn, instruction);
    return inPlaceOf(instruction, expand(fn, instruction));
  });
}

function requireAllocated(fn: AmdgpuFunction, instruction: Instruction): void {
  if (!instruction.operands.some(({ kind }) => kind === "virtual" || kind === "stack")) return;
  throw invalid({
    message: `${instruction.opcode} still has a virtual register or a stack operand`,
    location: locate(fn, instruction),
    hint: "allocate registers and run prologepilog first",
  });
}

const INHERITED_FLAGS =
  InstructionFlag.InsideBundle | InstructionFlag.FrameSetup | InstructionFlag.FrameDestroy;

/** Gives an expansion the pseudo's source location, and its place in a bundle or a prologue. */
function inPlaceOf(pseudo: Instruction, expansion: readonly Instruction[]): Instruction[] {
  const debugLocation = pseudo.extras?.debugLocation;
  const extras = debugLocation === undefined ? undefined : { debugLocation };
  const isNested = (pseudo.flags & InstructionFlag.InsideBundle) !== 0;
  return expansion
    .filter(({ opcode }) => !(isNested && opcode === "BUNDLE"))
    .map(({ opcode, operands, flags, memory }) => ({
      opcode,
      operands,
      flags: flags | (pseudo.flags & INHERITED_FLAGS),
      memory,
      extras: expansion.length === 1 ? pseudo.extras : extras,
      line: pseudo.line,
    }));
}

function keep(_: AmdgpuFunction, instruction: Instruction): Instruction[] {
  return [instruction];
}

/** For a pseudo whose explicit operands are those of a real instruction. */
function renamed(opcodeFor: (fn: AmdgpuFunction, pseudo: Instruction) => string): Expansion {
  return (fn, pseudo) => [withOperands(pseudo, pseudo.operands, opcodeFor(fn, pseudo))];
}

function expandReturn(fn: AmdgpuFunction, pseudo: Instruction): Instruction[] {
  // Nothing before this point knows that the return address is live, so no live-in list names it.
  const address = physical(returnAddress(amdgpu(fn)), RegisterFlag.Undef);
  return [withOperands(pseudo, [address, ...pseudo.operands], "S_SETPC_B64_return")];
}

function expandEnterWholeQuad(fn: AmdgpuFunction, { operands }: Instruction): Instruction[] {
  const target = amdgpu(fn);
  return [
    assemble(target, waveSized(target, "S_MOV"), [operands[0], target.exec]),
    assemble(target, waveSized(target, "S_WQM"), [target.exec, target.exec]),
  ];
}

/** It runs in all lanes, and its last operand holds those that were active before. */
function expandSetInactive(fn: AmdgpuFunction, pseudo: Instruction): Instruction[] {
  const target = amdgpu(fn);
  const [result, activeModifiers, active, inactiveModifiers, inactive, mask] = pseudo.operands;
  const operands = [result, inactiveModifiers, inactive, activeModifiers, active, mask];
  return [assemble(target, "V_CNDMASK_B32_e64", [...operands, ...addedOperands(target, pseudo)])];
}

function refuseUnframed(fn: AmdgpuFunction, pseudo: Instruction): never {
  throw invalid({
    message: `${pseudo.opcode} cannot be expanded before the frame is built`,
    location: locate(fn, pseudo),
    hint: "run prologepilog first",
  });
}

function refuse(fn: AmdgpuFunction, pseudo: Instruction): never {
  throw unsupported({
    message: `postrapseudos cannot expand ${pseudo.opcode}`,
    location: locate(fn, pseudo),
  });
}
