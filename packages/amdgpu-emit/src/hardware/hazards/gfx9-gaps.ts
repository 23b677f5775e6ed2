/** The hazards of gfx900 and gfx942 that wait states cure, but for those of the matrix unit. */
import { reads, registerOf, writes, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { isDef, type Operand } from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";
import { isVector, Kind, namedImmediate, sourceOf } from "../facts.ts";
import { changes, Effect, feeds, gap, registerNamed, type Gap } from "./gap.ts";
import type { Step } from "./recent.ts";

/** The longest gap in this file. */
export const LONGEST_PLAIN_GAP = 5;

const HARDWARE_REGISTER_MASK = 0x3f;
const TRAP_STATUS = 3;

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
function hardwareRegister({ facts, instruction }: Step): number {
  return (namedImmediate(facts, instruction, "simm16") ?? TRAP_STATUS) & HARDWARE_REGISTER_MASK;
}

function laneSelect(step: Step): PhysicalRegister | undefined {
  return registerNamed(step, "src1");
}

function overwritesData(store: Step, later: Step): boolean {
  return changes(later, registerNamed(store, "vdata"));
}

/** A buffer store that takes its offset from an SGPR reads its data one state sooner. */
function storeDataGap(states: number): Gap {
  return {
    from: Effect.WideStore,
    to: Kind.Valu | Kind.Asm,
    states: (store, later) =>
      overwritesData(store, later) ? states - (registerNamed(store, "soffset") ? 1 : 0) : 0,
    acrossCalls: () => states,
  };
}

function commonGaps({ exec, vcc }: AmdgpuTarget): Gap[] {
  return [
    gap(Effect.ValuToScalar, Kind.Vmem, 5, (earlier, later) => feeds(earlier, later, scalarUse)),
    gap(Effect.ValuToScalar, Kind.Dpp, 5, (earlier) => writes(earlier.instruction, exec)),
    gap(Effect.ValuToScalar, Kind.DivFmas, 4, (earlier) => writes(earlier.instruction, vcc)),
    gap(Effect.ValuToScalar, Kind.OneLane, 4, (earlier, later) => changes(earlier, laneSelect(later))),
    // A callee starts with a wait, and every caller keeps the next gap, as llc's do too.
    {
      ...gap(Effect.WritesVector, Kind.Dpp, 2, (earlier, later) => feeds(earlier, later, vectorUse)),
      acrossCalls: () => 0,
    },
    { ...gap(Kind.Call, Kind.Dpp, 2, () => true), acrossCalls: () => 0 },
    gap(Effect.SaluToM0 | Kind.Call, Kind.EarlyM0, 1, () => true),
    gap(Kind.SetReg, Kind.SetReg | Kind.GetReg, 2, (earlier, later) => {
      return (
        ((earlier.kind | later.kind) & Kind.Asm) !== 0 ||
        hardwareRegister(earlier) === hardwareRegister(later)
      );
    }),
  ];
}

/** gfx942 issues VALU instructions side by side, and forwards fewer results. */
function forwardingGaps({ exec, vcc }: AmdgpuTarget): Gap[] {
  return [
    gap(
      Kind.Trans,
      Kind.Valu,
      1,
      (earlier, later) => !later.facts.opcode.is("TRANS") && feeds(earlier, later),
    ),
    gap(Effect.PartialResult, Kind.Valu | Kind.Asm, 1, (earlier, later) =>
      feeds(earlier, later, vectorOperand),
    ),
    gap(Effect.ValuToScalar, Kind.Valu, 2, (earlier, later) => feeds(earlier, later, scalarSource)),
    gap(Effect.ValuToScalar, Kind.Valu, 2, (earlier, later) => {
      return writes(earlier.instruction, vcc) && reads(later.instruction, vcc);
    }),
    gap(Effect.ValuToScalar, Kind.OneLane, 4, (earlier) => writes(earlier.instruction, exec)),
    gap(Kind.Valu, Kind.OneLane, 1, (earlier, later) => {
      return later.instruction.opcode !== "V_WRITELANE_B32" && feeds(earlier, later);
    }),
    // Inline assembly may write part of any register that it names.
    gap(Kind.Asm, Kind.Valu | Kind.Asm, 1, (earlier, later) => feeds(earlier, later, registerOf)),
  ];
}

function vectorOperand(operand: Operand): PhysicalRegister | undefined {
  const register = registerOf(operand);
  return register && isVector(register) ? register : undefined;
}

export function plainGaps(target: AmdgpuTarget): Gap[] {
  if (!target.has("gfx940-insts")) return [...commonGaps(target), storeDataGap(1)];
  return [...commonGaps(target), storeDataGap(2), ...forwardingGaps(target)];
}
