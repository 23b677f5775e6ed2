/** The wait states that the manuals of Vega and CDNA ask software to insert, but for the matrix unit's. */
import { Special, type DecodedInstruction } from "@wavesmith/amdgpu-machine";
import {
  EXEC,
  isLaneSwap,
  isSalu,
  isTranscendental,
  isValu,
  isVectorMemory,
  M0,
  named,
  not,
  operands,
  reads,
  scalars,
  VCC,
  vectors,
  when,
  writes,
} from "./roles.ts";
import type { Measure, Role, Rule, Test } from "./rule.ts";

const NOP_COUNT_MASK = 0xf;
const HARDWARE_REGISTER_MASK = 0x3f;
const WHOLE_DWORD = 6;

const WAIT_STATES: Measure = {
  name: "wait state",
  of: ({ operation, fields }) => (operation === "S_NOP" ? ((fields.simm16 ?? 0) & NOP_COUNT_MASK) + 1 : 1),
};

export function waitStates(distance: Rule["distance"], first: Role, second: Role, what: string): Rule {
  return { distance, first, second, what, measure: WAIT_STATES };
}

const valuWrites = when(isValu, writes);
const valuReads = when(isValu, reads);
const isDpp: Test = ({ extension }) => extension === "dpp";
const hardwareRegister: Role = ({ fields }) => [(fields.simm16 ?? 0) & HARDWARE_REGISTER_MASK];

const readsZeroFlag: Test = (instruction) =>
  isValu(instruction) &&
  Object.values(instruction.operands).some(
    (each) =>
      each?.value.kind === "register" &&
      each.value.bank === "special" &&
      (each.value.index === Special.Vccz || each.value.index === Special.Execz),
  );

const readsM0Early: Test = ({ operation, fields }) =>
  /^S_(MOVREL|SENDMSG|TTRACEDATA)|_ADDTID_/.test(operation) || Boolean(fields.gds) || Boolean(fields.lds);

/** A buffer store with its offset in an SGPR is exempt. */
function isWideStore(instruction: DecodedInstruction): boolean {
  const { vdata, soffset } = instruction.operands;
  const isStore = /^(BUFFER|FLAT|GLOBAL|SCRATCH)_(STORE|ATOMIC)/.test(instruction.operation);
  return isStore && vdata !== undefined && vdata.bits > 64 && soffset?.value.kind !== "register";
}

function storeData(distance: number): Rule {
  return waitStates(
    distance,
    when(isWideStore, operands("vdata")),
    valuWrites,
    "overwrites the data of a wide store",
  );
}

const COMMON: readonly Rule[] = [
  waitStates(
    2,
    when(named(/^S_SETREG/), hardwareRegister),
    when(named(/^S_[GS]ETREG/), hardwareRegister),
    "uses a hardware register that was just set",
  ),
  waitStates(
    5,
    scalars(valuWrites),
    when(isVectorMemory, reads),
    "takes an address from an SGPR that the VALU wrote",
  ),
  waitStates(
    5,
    scalars(valuWrites),
    when(readsZeroFlag, [...VCC, ...EXEC]),
    "reads vccz or execz after the VALU wrote a mask",
  ),
  waitStates(
    4,
    scalars(valuWrites),
    when(named(/^V_(READ|WRITE)LANE/), operands("src1")),
    "selects a lane by an SGPR that the VALU wrote",
  ),
  waitStates(4, scalars(valuWrites), when(named(/^V_DIV_FMAS/), VCC), "reads vcc that the VALU wrote"),
  waitStates(5, scalars(valuWrites), when(isDpp, EXEC), "uses DPP after the VALU wrote exec"),
  waitStates(2, vectors(valuWrites), when(isDpp, reads), "uses DPP on a result of the VALU"),
  waitStates(1, when(isSalu, writes), when(readsM0Early, M0), "reads m0 that the SALU wrote"),
];

const writesPart: Test = ({ fields, operands: { vdst } }) =>
  (fields.dst_sel ?? WHOLE_DWORD) !== WHOLE_DWORD || vdst?.opSel === true;

export const VEGA: readonly Rule[] = [...COMMON, storeData(1)];

export const CDNA3: readonly Rule[] = [
  ...COMMON,
  storeData(2),
  waitStates(2, scalars(valuWrites), valuReads, "reads an SGPR that the VALU wrote"),
  waitStates(
    4,
    scalars(valuWrites),
    when(named(/^V_(READ|READFIRST|WRITE)LANE/), EXEC),
    "picks a lane after the VALU wrote exec",
  ),
  waitStates(
    1,
    vectors(valuWrites),
    when(named(/^V_READ(FIRST)?LANE/), reads),
    "reads one lane of a result of the VALU",
  ),
  waitStates(
    1,
    when(writesPart, vectors(valuWrites)),
    valuReads,
    "reads a register of which a part was just written",
  ),
  waitStates(
    1,
    when(isTranscendental, writes),
    when(not(isTranscendental), valuReads),
    "reads a transcendental result",
  ),
];

export const LANE_SWAPS: readonly Rule[] = [
  waitStates(2, vectors(valuWrites), when(isLaneSwap, reads), "swaps the lanes of a result of the VALU"),
  waitStates(
    4,
    when(named(/^V_CMPX/), EXEC),
    when(isLaneSwap, EXEC),
    "swaps lanes after a comparison wrote exec",
  ),
];
