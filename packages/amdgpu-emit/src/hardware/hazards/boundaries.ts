/**
 * Where a hazard could pass from one function to another.
 *
 * Our code lets every hazard end before it calls or returns. llc's does not, so where control comes from
 * code that may not be ours, any instruction may just have run.
 */
import {
  hasOnlyKnownCallers,
  isEntryPoint,
  isFinalDefinition,
  type AmdgpuFunction,
  type AmdgpuFunctionInfo,
} from "@wavesmith/amdgpu-machine";
import type { Instruction, MachineModule } from "@wavesmith/mir-core";
import { calleeOf } from "@wavesmith/mir-core/internal";
import type { Facts } from "../facts.ts";

type AmdgpuModule = MachineModule<AmdgpuFunctionInfo>;

/** Whether it is a call, a tail call or a return. */
export function leavesFunction({ opcode }: Facts): boolean {
  return (opcode.isCall || opcode.isReturn) && !opcode.name.startsWith("S_ENDPGM");
}

/** Which ways into one function may come from another compiler's code. */
export class Boundaries {
  readonly isCalled: boolean;
  readonly hasForeignCallers: boolean;

  constructor(
    fn: AmdgpuFunction,
    private readonly module: AmdgpuModule,
  ) {
    this.isCalled = !isEntryPoint(fn);
    this.hasForeignCallers = this.isCalled && !hasOnlyKnownCallers(fn.ir);
  }

  /** Whether it is a call from which such code may return. */
  isForeignCall(instruction: Instruction, { opcode }: Facts): boolean {
    if (!opcode.isCall || opcode.isReturn) return false;
    const callee = calleeOf(instruction);
    return callee === undefined || !ownReturners(this.module).has(callee);
  }
}

const knownReturners = new WeakMap<AmdgpuModule, ReadonlySet<string>>();

/** The functions whose bodies are these for certain, and that leave the return to no other. */
function ownReturners(module: AmdgpuModule): ReadonlySet<string> {
  let names = knownReturners.get(module);
  if (!names) {
    const own = module.functions.filter((fn) => isFinalDefinition(fn.ir) && !hasTailCall(fn));
    knownReturners.set(module, (names = new Set(own.map(({ name }) => name))));
  }
  return names;
}

function hasTailCall({ blocks }: AmdgpuFunction): boolean {
  return blocks.some(({ instructions }) => instructions.at(-1)?.opcode.startsWith("SI_TCRETURN"));
}
