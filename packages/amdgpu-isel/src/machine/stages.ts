/** What a function must be like for each pass. MIR may enter the pipeline at any of them. */
import type { AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { unsupported } from "@wavesmith/diagnostics";
import { isPhi, locate, type Instruction } from "@wavesmith/mir-core";

/** These switch lanes on or off in ways that only shaders need, and that no pass here follows. */
const SHADER_MASKING =
  /^(STRICT_W|(SOFT_)?WQM$|V_SET_INACTIVE|SI_(KILL|DEMOTE|LIVE_MASK|PS_LIVE|INIT_EXEC|INIT_WHOLE))/;

export function expectSsa(fn: AmdgpuFunction, pass: string): void {
  if (!fn.properties.isSSA) throw refusal(fn, `${pass} needs SSA form`);
}

export function expectNoPhis(fn: AmdgpuFunction, pass: string): void {
  for (const { instructions } of fn.blocks) {
    const first = instructions.at(0);
    if (first && isPhi(first)) throw refusal(fn, `${pass} cannot take a PHI`, first);
  }
}

/** Refuses what the passes would get wrong. */
export function expectSelected(fn: AmdgpuFunction): void {
  const classless = fn.virtualRegisters.findIndex((each) => each !== undefined && !each.class);
  const seen = new Set<string>();
  for (const { instructions } of fn.blocks) {
    for (const each of instructions) {
      if (classless >= 0 && namesClassless(fn, each)) throw refusal(fn, "a register has no class", each);
      if (seen.has(each.opcode)) continue;
      seen.add(each.opcode);
      if (SHADER_MASKING.test(each.opcode)) {
        throw unsupported({
          message: `${each.opcode} is not supported: it needs whole-wave or whole-quad mode, or ends lanes early`,
          location: locate(fn, each),
          hint: "make the MIR with llc -stop-before=greedy",
        });
      }
    }
  }
}

function namesClassless({ virtualRegisters }: AmdgpuFunction, { operands }: Instruction): boolean {
  return operands.some((operand) => operand.kind === "virtual" && !virtualRegisters[operand.register]?.class);
}

function refusal(fn: AmdgpuFunction, reason: string, at?: Instruction): Error {
  return unsupported({
    message: `'${fn.name}' is at the wrong stage: ${reason}`,
    location: locate(fn, at),
    hint: "make the MIR with llc -stop-after=finalize-isel, and name no pass to start at",
  });
}
