import { printable, type Diagnostic } from "@wavesmith/diagnostics";
import type { Block, MachineFunction } from "../model/function.ts";
import type { Instruction } from "../model/instruction.ts";
import type { RegisterOperand } from "../model/operand.ts";

/** One run of the verifier: the function, how strict to be, and what has been found. */
export class Findings {
  readonly list: Diagnostic[] = [];

  constructor(
    readonly fn: MachineFunction,
    /** Whether the function must be one that can be compiled and run. */
    readonly complete: boolean,
  ) {}

  /** Records an error at an instruction or block; at the function, if that did not come from the text. */
  report(place: Instruction | Block | MachineFunction, message: string, hint?: string): void {
    const location = { line: place.line > 0 ? place.line : this.fn.line };
    this.list.push(hint === undefined ? { message, location } : { message, location, hint });
  }

  /** A register as MIR spells it. */
  spell(operand: RegisterOperand): string {
    if (operand.kind === "physical") return `$${operand.register.name}`;
    const name = this.fn.virtualRegisters[operand.register]?.name ?? String(operand.register);
    return `%${printable(name)}${operand.part ? `.${operand.part.name}` : ""}`;
  }
}
