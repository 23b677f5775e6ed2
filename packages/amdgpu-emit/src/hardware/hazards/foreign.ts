/** What stands for another compiler's code among the recent instructions. */
import { perTarget, UNITS_PER_DWORD, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { instruction, physical, RegisterFlag, type Instruction } from "@wavesmith/mir-core";
import { endUnit, type PhysicalRegister } from "@wavesmith/register-info";

const SCALAR_RUN = 2 * UNITS_PER_DWORD;
const VECTOR_RUN = 32 * UNITS_PER_DWORD;

function runs({ registers }: AmdgpuTarget, first: number, end: number, width: number): PhysicalRegister[] {
  const starts = Array.from({ length: Math.ceil((end - first) / width) }, (_, at) => first + at * width);
  return starts.flatMap((unit) => registers.registerAt(unit, width) ?? []);
}

/** Inline assembly that writes every register but exec, which only the SALU sets around a call. */
function writingEverything(target: AmdgpuTarget): Instruction {
  const { sgpr, vgpr, agpr } = target.banks;
  const written = [
    ...runs(target, sgpr.firstUnit, endUnit(target.vcc), SCALAR_RUN),
    ...[vgpr, agpr].flatMap(({ firstUnit, unitCount }) =>
      runs(target, firstUnit, firstUnit + unitCount, VECTOR_RUN),
    ),
  ];
  return instruction(
    "INLINEASM",
    written.map((register) => physical(register, RegisterFlag.Def)),
  );
}

/** They are two, because a return may leave the caller's hazards to the caller. */
export const foreignCode = perTarget((target) => ({
  caller: writingEverything(target),
  callee: writingEverything(target),
}));
