/** Hardware registers, clocks, messages and the mode of indexing. */
import { type AmdgpuTarget, Scalar, type DecodedInstruction } from "@wavesmith/amdgpu-machine";
import { notEmulated } from "../../fault.ts";
import { PRIVATE_APERTURE, SHARED_APERTURE } from "../../machine/address-map.ts";
import { HIDDEN_FLAT_SCRATCH, Mode, type Wave } from "../../machine/wave.ts";
import { highDword, lowMask, packHalves, unsignedField } from "../../numbers/integers.ts";
import {
  type Behaviour,
  type Builder,
  doNothing,
  immediate,
  operandOf,
  scalarOf,
  type ScalarReader,
  scalarReader,
  type Table,
} from "../behaviour.ts";
import { INDEX_MASK, INDEXED_OPERANDS_SHIFT } from "../indexing.ts";

const Message = { Interrupt: 1, GetRealTime: 0x83 };
const TICKS_PER_READ = 1000;
const HardwareRegister = { Mode: 1, TrapStatus: 3, MemoryBases: 15 };

function withField(whole: number, offset: number, width: number, value: number): number {
  const mask = lowMask(width) << offset;
  return (whole & ~mask) | ((value << offset) & mask);
}

function setMode(offset: number, width: number, read: ScalarReader): Behaviour {
  return (wave) => {
    wave.mode = withField(wave.mode, offset, width, read(wave));
  };
}

function hardwareField(instruction: DecodedInstruction): { id: number; offset: number; width: number } {
  const bits = immediate(instruction);
  return {
    id: unsignedField(bits, 0, 6),
    offset: unsignedField(bits, 6, 5),
    width: unsignedField(bits, 11, 5) + 1,
  };
}

/** Reads what the instruction holds as an operand or as a plain number. */
function operandOrField({ operands, fields }: DecodedInstruction, name: string): ScalarReader {
  const field = fields[name];
  return field === undefined ? scalarReader(operands[name]) : () => field;
}

/** The index in `Wave.scalars` of a hardware register that holds half of the address of flat scratch. */
function flatScratchHalf(id: number, { processor, code }: AmdgpuTarget): number | undefined {
  const { FLAT_SCR_LO, FLAT_SCR_HI } = code.encoding.hardwareRegisters;
  const half = [FLAT_SCR_LO, FLAT_SCR_HI].indexOf(id);
  return half >= 0 && processor.launch.flatScratch === "hardware-registers"
    ? HIDDEN_FLAT_SCRATCH + half
    : undefined;
}

function setRegister(source: string): Builder {
  return (instruction, context) => {
    const { id, offset, width } = hardwareField(instruction);
    const read = operandOrField(instruction, source);
    if (id === HardwareRegister.Mode) return setMode(offset, width, read);
    if (id === HardwareRegister.TrapStatus)
      return (wave) => {
        wave.trapStatus = withField(wave.trapStatus, offset, width, read(wave));
      };
    const half = flatScratchHalf(id, context);
    if (half === undefined) throw notEmulated(`how to set hardware register ${id}`);
    return (wave) => {
      wave.scalars[half] = withField(wave.scalars[half], offset, width, read(wave));
    };
  };
}

/** Only reading a clock moves it on, so that the times do not depend on how a kernel was compiled. */
function tick({ surroundings: { clock } }: Wave): number {
  return (clock.ticks += TICKS_PER_READ);
}

function registerReader(id: number, { code }: AmdgpuTarget): ScalarReader {
  const named = code.encoding.hardwareRegisters;
  switch (id) {
    case HardwareRegister.Mode:
      return (wave) => wave.mode;
    case HardwareRegister.TrapStatus:
      return (wave) => wave.trapStatus;
    case HardwareRegister.MemoryBases:
      return () => packHalves(PRIVATE_APERTURE >> 16, SHARED_APERTURE >> 16);
    case named.SHADER_CYCLES:
    case named.SHADER_CYCLES_LO:
      return tick;
    case named.SHADER_CYCLES_HI:
      return (wave) => highDword(wave.surroundings.clock.ticks);
    // Every wave is on the first compute unit. Its slot there is in the low bits.
    case named.HW_ID:
    case named.HW_ID1:
      return (wave) => wave.index;
    case named.HW_ID2:
    case named.XCC_ID:
      return () => 0;
    default:
      throw notEmulated(`hardware register ${id}`);
  }
}

const getRegister: Builder = (instruction, context) => {
  const { id, offset, width } = hardwareField(instruction);
  const read = registerReader(id, context);
  const destination = scalarOf(operandOf(instruction, "sdst"));
  return (wave) => {
    wave.scalars[destination] = unsignedField(read(wave), offset, width);
  };
};

const readClock: Builder = (instruction) => {
  const operand = operandOf(instruction, "sdst");
  const destination = scalarOf(operand);
  return (wave) => {
    if (operand.bits > 32) wave.setAddress(destination, tick(wave));
    else wave.scalars[destination] = tick(wave);
  };
};

const askForMessage: Builder = (instruction, context) => {
  if (instruction.fields.src0 !== Message.GetRealTime) throw notEmulated("the answer to this message");
  return readClock(instruction, context);
};

const sendMessage: Builder = (instruction) =>
  immediate(instruction) === Message.Interrupt
    ? (wave) => {
        wave.surroundings.host.interrupt(wave);
      }
    : doNothing;

function setIndexing(index: ScalarReader | undefined, operands: ScalarReader | undefined): Behaviour {
  return (wave) => {
    const { scalars } = wave;
    if (index) scalars[Scalar.M0] = (scalars[Scalar.M0] & ~INDEX_MASK) | (index(wave) & INDEX_MASK);
    if (operands)
      scalars[Scalar.M0] = withField(scalars[Scalar.M0], INDEXED_OPERANDS_SHIFT, 4, operands(wave));
    if (index && operands) wave.isIndexing = true;
  };
}

const BUILDERS: Table<Builder> = {
  S_ROUND_MODE: (instruction) => setMode(Mode.FloatRounding, 4, operandOrField(instruction, "simm16")),
  S_DENORM_MODE: (instruction) => setMode(Mode.FloatDenormals, 4, operandOrField(instruction, "simm16")),
  S_SETREG_B32: setRegister("sdst"),
  S_SETREG_IMM32_B32: setRegister("imm"),
  S_GETREG_B32: getRegister,
  S_MEMTIME: readClock,
  S_MEMREALTIME: readClock,
  S_SENDMSG: sendMessage,
  S_SENDMSG_RTN_B32: askForMessage,
  S_SENDMSG_RTN_B64: askForMessage,
  S_SET_GPR_IDX_ON: (instruction) =>
    setIndexing(operandOrField(instruction, "src0"), operandOrField(instruction, "src1")),
  S_SET_GPR_IDX_IDX: (instruction) => setIndexing(operandOrField(instruction, "src0"), undefined),
  S_SET_GPR_IDX_MODE: (instruction) => setIndexing(undefined, operandOrField(instruction, "simm16")),
  S_SET_GPR_IDX_OFF: () => (wave) => {
    wave.isIndexing = false;
  },
};

export const waveState: Builder = (instruction, context) =>
  BUILDERS[instruction.operation]?.(instruction, context);
