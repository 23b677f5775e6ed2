/**
 * Remembers the calls of a block whose results follow from their arguments, so that none is made twice. All are
 * forgotten at a call that writes anything, since it may also change the lanes or the floating-point mode.
 */
import { IrFlag, type IrInstruction, type ParsedModule } from "@wavesmith/llvm-ir";
import { touchesNoMemory, writesNoMemory } from "../abi/call-effects.ts";
import type { Call } from "../abi/calls.ts";
import type { Block, Node } from "../graph/node.ts";

export class RepeatedCalls {
  private readonly results = new Map<string, readonly Node[]>();
  private block: Block | undefined;

  constructor(private readonly module: ParsedModule) {}

  /** Is shown every call, those of intrinsics and of inline assembly too. */
  pass(instruction: IrInstruction): void {
    if (this.results.size > 0 && !writesNoMemory(this.module, instruction)) this.results.clear();
  }

  /** The result of an equal call in this block, or else of `make`. */
  resultOf(block: Block, call: Call, make: () => readonly Node[] | undefined): readonly Node[] | undefined {
    const { instruction, symbol } = call;
    const callee = symbol === undefined ? undefined : this.module.functions.get(symbol);
    if (!callee || callee.type !== instruction.elementType || callee.type.isVariadic) return make();
    if (instruction.flags & IrFlag.musttail || !touchesNoMemory(this.module, instruction)) return make();
    // What is passed by value is read from memory by the caller.
    const parameters = [...callee.arguments, ...(instruction.call?.arguments ?? [])];
    if (parameters.some(({ attributes }) => attributes.byval !== undefined)) return make();
    const key = `${call.arguments
      .flat()
      .map(({ id }) => id)
      .join()} ${callee.name}`;
    if (block !== this.block) this.results.clear();
    this.block = block;
    const result = this.results.get(key) ?? make();
    if (result) this.results.set(key, result);
    return result;
  }
}
