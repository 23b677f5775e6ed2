/**
 * Finds where a prologue sets up the registers that the original takes as given. This only says
 * where to look: the checker follows the stack and frame pointers' values itself. What an entry
 * point builds its scratch descriptor and `flat_scr` from is the one thing that it takes on trust.
 */
import { amdgpu, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import type { GivenRegister } from "@wavesmith/checker";
import { InstructionFlag, isDebug, isDef, type Instruction } from "@wavesmith/mir-core";
import { overlaps, type PhysicalRegister } from "@wavesmith/register-info";

/** All that goes into setting up an entry point's scratch memory. */
const SET_UP_OPCODES =
  /^(?:COPY|CFI_INSTRUCTION|S_(?:MOV_B(?:32|64)|ADDC?_[IU]32|LSHR_B32|AND_B32|BITSET0_B32|GETPC_B64.*|LOAD_DWORDX[24]_IMM.*|SETREG_B32))$/;

const HARDWARE_REGISTER_MASK = 0x3f;
/** The numbers by which `S_SETREG` writes the halves of `flat_scr`. */
const FLAT_SCRATCH_HARDWARE_REGISTERS = [20, 21];

export interface Prologue {
  readonly givenRegisters: readonly GivenRegister[];
  readonly setUpLength: number;
  /** In bytes. */
  readonly realignment: number | undefined;
}

export function findPrologue(allocated: AmdgpuFunction, original: AmdgpuFunction | undefined): Prologue {
  const target = amdgpu(allocated);
  const { info } = allocated;
  const code = allocated.blocks.at(0)?.instructions ?? [];
  const isBottom = info.isEntryFunction || info.isChainFunction;
  const setUpEnd = info.isEntryFunction
    ? code.findIndex((each) => !isDebug(each) && !SET_UP_OPCODES.test(each.opcode))
    : 0;
  const setUp = code.slice(0, setUpEnd < 0 ? code.length : setUpEnd);
  const afterLastWrite = (register: PhysicalRegister): number =>
    setUp.findLastIndex((each) => writes(each, register)) + 1;

  const flatScratch = target.register("flat_scr");
  const scratch: GivenRegister[] = [
    {
      original: (original ?? allocated).info.scratchRSrcReg,
      allocated: info.scratchRSrcReg,
      readyAfter: afterLastWrite(info.scratchRSrcReg),
      startsWithEvenAddress: afterLastWrite(info.scratchRSrcReg) > 0,
    },
    { original: flatScratch, allocated: flatScratch, readyAfter: afterLastWrite(flatScratch) },
  ];
  const setUpLength = Math.max(
    setUp.findLastIndex(setsFlatScratch) + 1,
    ...scratch.map(({ readyAfter }) => readyAfter),
  );

  const isPrologue = (each: Instruction): boolean => (each.flags & InstructionFlag.FrameSetup) !== 0;
  const pointer = (key: "stackPtrOffsetReg" | "frameOffsetReg"): GivenRegister => {
    const register = info[key];
    const index = isBottom
      ? code.findIndex((each) => writes(each, register) && each.operands.at(1)?.kind === "immediate")
      : code.findLastIndex((each) => writes(each, register) && isPrologue(each));
    return { original: (original ?? allocated).info[key], allocated: register, readyAfter: index + 1 };
  };
  const pointers = [pointer("stackPtrOffsetReg"), pointer("frameOffsetReg")];
  const mask = code.find(
    (each) => isPrologue(each) && each.opcode === "S_AND_B32" && writes(each, info.frameOffsetReg),
  )?.operands[2];
  const scale = target.usesFlatScratch ? 1 : target.waveSize;
  // An original whose frame is lowered has a prologue of its own.
  const isLowered = original?.frame.isCalleeSavedInfoValid === true;
  return {
    givenRegisters: isLowered
      ? scratch.filter(({ readyAfter }) => readyAfter === 0)
      : [...scratch, ...pointers],
    setUpLength: isLowered ? 0 : setUpLength,
    realignment: mask?.kind === "immediate" ? alignmentOf(Number(mask.value), scale) : undefined,
  };
}

function alignmentOf(mask: number, scale: number): number | undefined {
  const alignment = -(mask | 0) / scale;
  return alignment >= 1 && Number.isInteger(alignment) ? alignment : undefined;
}

export function setsFlatScratch({ opcode, operands }: Instruction): boolean {
  const field = opcode === "S_SETREG_B32" ? operands.at(1) : undefined;
  return (
    field?.kind === "immediate" &&
    FLAT_SCRATCH_HARDWARE_REGISTERS.includes(Number(field.value) & HARDWARE_REGISTER_MASK)
  );
}

function writes(instruction: Instruction, register: PhysicalRegister): boolean {
  const result = instruction.operands.at(0);
  const isResult = result?.kind === "physical" && isDef(result) && !isDebug(instruction);
  return isResult && overlaps(result.register, register);
}
