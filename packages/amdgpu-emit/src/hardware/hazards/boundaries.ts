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
import { isDebug, type Instruction, type MachineModule } from "@wavesmith/mir-core";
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

/** The functions whose bodies are these for certain, and that leave the return only to others of which that holds. */
function ownReturners(module: AmdgpuModule): ReadonlySet<string> {
  let names = knownReturners.get(module);
  if (!names) knownReturners.set(module, (names = findOwnReturners(module)));
  return names;
}

function findOwnReturners({ functions }: AmdgpuModule): ReadonlySet<string> {
  const own = new Set(functions.filter((fn) => isFinalDefinition(fn.ir)).map(({ name }) => name));
  /** By the callee's name, which an indirect call lacks. */
  const tailCallers = new Map<string | undefined, string[]>();
  for (const { name, blocks } of functions) {
    for (const { instructions } of blocks) {
      const last = instructions.findLast((each) => !isDebug(each));
      if (!last?.opcode.startsWith("SI_TCRETURN")) continue;
      const callee = calleeOf(last);
      const callers = tailCallers.get(callee) ?? [];
      if (callers.push(name) === 1) tailCallers.set(callee, callers);
    }
  }
  const foreign = [...tailCallers.keys()].filter((callee) => callee === undefined || !own.has(callee));
  for (const callee of foreign)
    for (const caller of tailCallers.get(callee) ?? []) if (own.delete(caller)) foreign.push(caller);
  return own;
}
