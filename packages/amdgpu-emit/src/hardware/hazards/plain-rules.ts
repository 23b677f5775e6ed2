/** The hazards that wait states cure, but for those of the matrix unit. */
import { reads, registerOf, writes, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { isDef, type Operand } from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";
import { hasSeparateAddresses, isVector, Kind, namedImmediate, sourceOf } from "../facts.ts";
import { mayBe } from "./assembly.ts";
import { changes, Effect, feeds, rule, registerNamed, type Rule } from "./rule.ts";
import type { InstructionRecord } from "./recent.ts";

const HARDWARE_REGISTER_MASK = 0x3f;
const TRAP_STATUS = 3;
/** The bits of a buffer access's offset that `nsa-to-vmem-bug` concerns. */
const MISREAD_OFFSET_BITS = 6;

function scalarUse(operand: Operand): PhysicalRegister | undefined {
  return operand.kind === "physical" && !isDef(operand) && !isVector(operand.register)
    ? operand.register
    : undefined;
}

function vectorUse(operand: Operand): PhysicalRegister | undefined {
  return operand.kind === "physical" && !isDef(operand) && isVector(operand.register)
    ? operand.register
    : undefined;
}

function scalarSource(operand: Operand): PhysicalRegister | undefined {
  return sourceOf(operand) && scalarUse(operand);
}

/** The hardware register that an instruction sets or gets. `S_RFE` names none, but reads the trap status. */
function hardwareRegister({ facts, instruction }: InstructionRecord): number {
  return (namedImmediate(facts, instruction, "simm16") ?? TRAP_STATUS) & HARDWARE_REGISTER_MASK;
}

function laneSelect(record: InstructionRecord): PhysicalRegister | undefined {
  return registerNamed(record, "src1");
}

function overwritesData(store: InstructionRecord, later: InstructionRecord): boolean {
  return changes(later, registerNamed(store, "vdata"));
}

/** A buffer store that takes its offset from an SGPR reads its data one state sooner. */
function storeDataRule(states: number): Rule {
  return {
    from: Effect.WideStore,
    to: Kind.Valu | Kind.Asm,
    longest: states,
    states: (store, later) =>
      overwritesData(store, later) ? states - (registerNamed(store, "soffset") ? 1 : 0) : 0,
    acrossCalls: () => states,
  };
}

function commonRules({ exec, vcc }: AmdgpuTarget): Rule[] {
  return [
    rule(Effect.ValuToScalar, Kind.Vmem, 5, (earlier, later) => feeds(earlier, later, scalarUse)),
    rule(Effect.ValuToScalar, Kind.Dpp, 5, (earlier) => writes(earlier.instruction, exec)),
    rule(Effect.ValuToScalar, Kind.DivFmas, 4, (earlier) => writes(earlier.instruction, vcc)),
    rule(Effect.ValuToScalar, Kind.OneLane, 4, (earlier, later) => changes(earlier, laneSelect(later))),
    // A callee starts with a wait, and every caller obeys the next rule, as llc's do too.
    {
      ...rule(Effect.WritesVector, Kind.Dpp, 2, (earlier, later) => feeds(earlier, later, vectorUse)),
      acrossCalls: () => 0,
    },
    { ...rule(Kind.Call, Kind.Dpp, 2, () => true), acrossCalls: () => 0 },
    rule(Effect.SaluToM0 | Kind.Call, Kind.EarlyM0, 1, () => true),
    rule(Kind.SetReg, Kind.SetReg | Kind.GetReg, 2, (earlier, later) => {
      return (
        ((earlier.kind | later.kind) & Kind.Asm) !== 0 ||
        hardwareRegister(earlier) === hardwareRegister(later)
      );
    }),
  ];
}

/** A CPU that issues VALU instructions side by side forwards fewer results. */
function forwardingRules({ exec, vcc }: AmdgpuTarget): Rule[] {
  return [
    rule(
      Kind.Trans,
      Kind.Valu,
      1,
      (earlier, later) => !later.facts.opcode.is("TRANS") && feeds(earlier, later),
    ),
    rule(Effect.PartialResult, Kind.Valu | Kind.Asm, 1, (earlier, later) =>
      feeds(earlier, later, vectorOperand),
    ),
    rule(Effect.ValuToScalar, Kind.Valu, 2, (earlier, later) => feeds(earlier, later, scalarSource)),
    rule(Effect.ValuToScalar, Kind.Valu, 2, (earlier, later) => {
      return writes(earlier.instruction, vcc) && reads(later.instruction, vcc);
    }),
    rule(Effect.ValuToScalar, Kind.OneLane, 4, (earlier) => writes(earlier.instruction, exec)),
    rule(Kind.Valu, Kind.OneLane, 1, (earlier, later) => {
      return later.instruction.opcode !== "V_WRITELANE_B32" && feeds(earlier, later);
    }),
    // Inline assembly may write part of any register that it names.
    rule(Kind.Asm, Kind.Valu | Kind.Asm, 1, (earlier, later) => feeds(earlier, later, registerOf)),
  ];
}

function vectorOperand(operand: Operand): PhysicalRegister | undefined {
  const register = registerOf(operand);
  return register && isVector(register) ? register : undefined;
}

function permlaneRules({ exec }: AmdgpuTarget): Rule[] {
  return [
    rule(Effect.ValuToScalar, Kind.Permlane, 4, (earlier) => writes(earlier.instruction, exec)),
    rule(Kind.Valu, Kind.Permlane, 2, (earlier, later) => feeds(earlier, later, vectorUse)),
  ];
}

function denormalModeRule(states: number): Rule {
  const isFloatAtomic = ({ facts }: InstructionRecord): boolean =>
    (facts.kind & Kind.Asm) !== 0 || /ATOMIC_(F|.*_B?F\d)/.test(facts.opcode.name);
  return {
    ...rule(Kind.Vmem, Kind.Salu, states, (earlier, later) => {
      return mayBe(later, "S_DENORM_MODE") && isFloatAtomic(earlier);
    }),
    acrossCalls: (earlier) => (isFloatAtomic(earlier) ? states : 0),
  };
}

const SEPARATE_ADDRESS_RULE = rule(Kind.Vmem, Kind.Vmem, 1, (earlier, later) => {
  if (!(earlier.kind & Kind.Asm) && !hasSeparateAddresses(earlier.facts)) return false;
  if (later.kind & (Kind.Flat | Kind.Image)) return false;
  const offset = namedImmediate(later.facts, later.instruction, "offset") ?? MISREAD_OFFSET_BITS;
  return (offset & MISREAD_OFFSET_BITS) !== 0;
});

export function plainRules(target: AmdgpuTarget): Rule[] {
  const { hazards } = target.code;
  return [
    ...(hazards.hasInterlocks ? [] : commonRules(target)),
    ...(hazards.storeDataStates > 0 ? [storeDataRule(hazards.storeDataStates)] : []),
    ...(hazards.hasLimitedForwarding ? forwardingRules(target) : []),
    ...(hazards.hasEarlyPermlane ? permlaneRules(target) : []),
    ...(hazards.denormalModeStates > 0 ? [denormalModeRule(hazards.denormalModeStates)] : []),
    ...(target.hasErratum("nsa-to-vmem-bug") ? [SEPARATE_ADDRESS_RULE] : []),
  ];
}
