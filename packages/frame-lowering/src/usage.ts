/** One scan of an allocated function, which gathers all that planning its frame needs. */
import { invalid } from "@wavesmith/diagnostics";
import {
  describe,
  isDebug,
  isDef,
  isInlineAsm,
  locate,
  type Instruction,
  type MachineFunction,
} from "@wavesmith/mir-core";
import {
  overlaps,
  RegisterSet,
  type PhysicalRegister,
  type ReadonlyRegisterSet,
} from "@wavesmith/register-info";

/** What the scan asks of a target. */
export interface UsageQuestions {
  readonly stackPointer: PhysicalRegister;
  /** For a call-frame pseudo, the bytes that it takes (positive) or gives back; otherwise `undefined`. */
  callFrameBytes(instruction: Instruction): number | undefined;
}

/** What a function does with registers and the stack. Debug instructions play no part. */
export interface Usage {
  /** Read, written or live on entry. */
  readonly mentioned: ReadonlyRegisterSet;
  /** Written by the function's own instructions. */
  readonly written: ReadonlyRegisterSet;
  /** Lost in some call that comes back. */
  readonly clobberedByCalls: ReadonlyRegisterSet;
  /** Whether some call comes back. */
  readonly makesCalls: boolean;
  /** The returns and tail calls. */
  readonly exits: readonly Instruction[];
  /** The ids of the stack objects that operands name. */
  readonly objects: ReadonlySet<number>;
  readonly usesFixedObjects: boolean;
  /** Whether the program itself uses the stack pointer. Call-frame and spill pseudos don't count. */
  readonly readsStackPointer: boolean;
  readonly writesStackPointer: boolean;
  readonly maxCallFrameBytes: number;
}

export function hasStackOperand({ operands }: Instruction): boolean {
  for (let at = 0; at < operands.length; at++) if (operands[at].kind === "stack") return true;
  return false;
}

export function surveyUsage(fn: MachineFunction, questions: UsageQuestions): Usage {
  const survey = new Survey(fn, questions);
  for (const { register } of fn.blocks.at(0)?.liveIns ?? []) survey.mentioned.add(register);
  for (const block of fn.blocks) {
    for (const instruction of block.instructions) if (!isDebug(instruction)) survey.add(instruction);
  }
  return survey;
}

class Survey implements Usage {
  readonly mentioned: RegisterSet;
  readonly written: RegisterSet;
  readonly clobberedByCalls: RegisterSet;
  readonly exits: Instruction[] = [];
  readonly objects = new Set<number>();
  makesCalls = false;
  usesFixedObjects = false;
  readsStackPointer = false;
  writesStackPointer = false;
  maxCallFrameBytes = 0;

  constructor(
    private readonly fn: MachineFunction,
    private readonly questions: UsageQuestions,
  ) {
    const { unitCount } = fn.target.registers;
    this.mentioned = new RegisterSet(unitCount);
    this.written = new RegisterSet(unitCount);
    this.clobberedByCalls = new RegisterSet(unitCount);
  }

  add(instruction: Instruction): void {
    const callFrameBytes = this.questions.callFrameBytes(instruction);
    if (callFrameBytes !== undefined) {
      this.maxCallFrameBytes = Math.max(this.maxCallFrameBytes, callFrameBytes);
      return;
    }
    const { isCall, isReturn } = describe(this.fn.target, instruction.opcode);
    if (isReturn) this.exits.push(instruction);
    else if (isCall) this.makesCalls = true;
    for (const operand of instruction.operands) {
      if (operand.kind === "immediate") continue;
      if (operand.kind === "physical") this.addRegister(instruction, operand.register, isDef(operand));
      else if (operand.kind === "stack" && operand.fixed) this.usesFixedObjects = true;
      else if (operand.kind === "stack") this.objects.add(operand.object);
      else if (operand.kind === "register-mask" && !isReturn) this.addCall(operand.mask.preserved);
      else if (operand.kind === "virtual") {
        throw invalid({
          message: `%${operand.register} is still virtual, so the frame of '${this.fn.name}' cannot be built`,
          location: locate(this.fn, instruction),
          hint: "allocate registers first",
        });
      }
    }
  }

  private addRegister(instruction: Instruction, register: PhysicalRegister, writes: boolean): void {
    this.mentioned.add(register);
    if (writes) this.written.add(register);
    if (!overlaps(register, this.questions.stackPointer) || (hasStackOperand(instruction) && !writes)) return;
    // Inline assembly must put the stack pointer back by itself.
    if (writes && !isInlineAsm(instruction)) this.writesStackPointer = true;
    else this.readsStackPointer = true;
  }

  private addCall({ words }: ReadonlyRegisterSet): void {
    for (let index = 0; index < words.length; index++) this.clobberedByCalls.words[index] |= ~words[index];
  }
}
