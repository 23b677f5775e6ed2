/** Calls and the ways out of a function. Every callee takes two VGPRs and gives back one. */
import { mir } from "../line.ts";
import { destination, source } from "../operands.ts";
import { def, type Part } from "../values.ts";
import { SCRATCH_RESOURCE, type Writer } from "../writer.ts";

export const EXTERNAL = "external";
export const ARGUMENT_VGPRS = 2;
const STACK_ADJUSTMENT = "0, 0, implicit-def dead $scc, implicit-def $sgpr32, implicit $sgpr32";

function chooseCallee(w: Writer): string {
  return w.setting.callee !== undefined && !w.dice.oneIn(3) ? w.setting.callee : EXTERNAL;
}

function addressOf(callee: string): string {
  const halves = ["lo", "hi"].map((half) => `target-flags(amdgpu-rel32-${half}) @${callee}`);
  return `SI_PC_ADD_REL_OFFSET ${halves.join(", ")}, implicit-def dead $scc`;
}

/** Copies the arguments into place, and gives the call's operands from its mask on. */
function passArguments(w: Writer, values: readonly Part[]): string {
  values.forEach((value, index) => {
    w.emit(mir`$vgpr${index} = COPY ${value}`);
  });
  const mask = w.machine.hasSharedFile ? "csr_amdgpu_gfx90ainsts" : "csr_amdgpu";
  const resource = w.machine.hasFlatScratch ? "" : `implicit ${SCRATCH_RESOURCE}, `;
  return `${mask}, ${resource}implicit $vgpr0, implicit $vgpr1`;
}

export function call(w: Writer): void {
  w.hasCalls = true;
  const values = [source(w, "vector"), source(w, "vector")];
  const callee = w.dice.oneIn(6) ? undefined : chooseCallee(w);
  const address = callee === undefined ? source(w, "scalar", 2) : w.temporary("scalar", 2);
  w.emit(mir`ADJCALLSTACKUP ${STACK_ADJUSTMENT}`);
  if (callee !== undefined) w.emit(mir`${def(address)} = ${addressOf(callee)}`);
  const rest = passArguments(w, values);
  const name = callee === undefined ? "0" : `@${callee}`;
  w.emit(mir`dead $sgpr30_sgpr31 = SI_CALL ${address}, ${name}, ${rest}, implicit-def $vgpr0`);
  w.emit(mir`${def(destination(w, "vector"))} = COPY $vgpr0`);
  w.emit(mir`ADJCALLSTACKDOWN ${STACK_ADJUSTMENT}`);
}

/** Ends the program, returns, or makes a tail call. */
export function leave(w: Writer): void {
  if (w.setting.isKernel) {
    w.emit(mir`S_ENDPGM 0`);
  } else if (w.dice.oneIn(4)) {
    w.hasTailCall = true;
    const values = [source(w, "vector"), source(w, "vector")];
    const [callee, { value }] = [chooseCallee(w), w.temporary("scalar", 2)];
    w.emit(mir`%${value.number}:ccr_sgpr_64 = ${addressOf(callee)}`);
    w.emit(mir`SI_TCRETURN %${value.number}, @${callee}, 0, ${passArguments(w, values)}`);
  } else {
    w.emit(mir`$vgpr0 = COPY ${source(w, "vector")}`);
    w.emit(mir`SI_RETURN implicit $vgpr0`);
  }
}
