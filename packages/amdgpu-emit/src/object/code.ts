/** Writes the instructions of a function. */
import { alignUp } from "@wavesmith/mir-core/internal";
import {
  amdgpu,
  DWORD_BYTES,
  instructionSet,
  isEntryPoint,
  type AmdgpuFunction,
  type AmdgpuTarget,
  type InstructionSet,
} from "@wavesmith/amdgpu-machine";
import { unsupported } from "@wavesmith/diagnostics";
import type { ParsedFunction } from "@wavesmith/llvm-ir";
import { withOperands, type Instruction } from "@wavesmith/mir-core";
import type { CodeObserver, DebugInfo } from "../dwarf/debug-info.ts";
import { inlineAssemblyText } from "./inline-assembly.ts";
import { codeAlignment, codeKind, located } from "./machine-code.ts";
import { TEXT, type LinkerSymbol, type Output } from "./output.ts";
import { requireWritable, type Symbols } from "./symbols.ts";

export const S_NOP = 0xbf80_0000;
const S_CODE_END = 0xbf9f_0000;
const ENTRY_ALIGNMENT = 256;

/** A function as it was written out. */
export interface WrittenFunction {
  readonly fn: AmdgpuFunction;
  readonly symbol: LinkerSymbol;
  readonly codeBytes: number;
}

export function writeFunction(
  fn: AmdgpuFunction,
  ir: ParsedFunction | undefined,
  symbols: Symbols,
  debugInfo: DebugInfo,
  output: Output,
): WrittenFunction {
  const symbol = symbols.define(fn.name);
  if (ir?.section !== undefined) requireWritable(ir.section, ir.location);
  output.switchTo(ir?.section === undefined ? TEXT : { name: ir.section, kind: "code" });
  output.align(
    Math.max(isEntryPoint(fn) ? ENTRY_ALIGNMENT : DWORD_BYTES, fn.properties.alignment, ir?.align ?? 0),
  );
  const observer = debugInfo.startFunction(fn, ir);
  if (observer) output.label(observer.label);
  const writer = new CodeWriter(fn, symbols, output, observer);
  const write = (): void => {
    output.define(symbol, () => {
      writer.writeBlocks();
    });
  };
  const ownCopy = symbols.ownCopy(fn.name);
  if (ownCopy) output.define(ownCopy, write);
  else write();
  return { fn, symbol, codeBytes: writer.size };
}

class CodeWriter {
  size = 0;
  private readonly instructions: InstructionSet;

  constructor(
    private readonly fn: AmdgpuFunction,
    private readonly symbols: Symbols,
    private readonly output: Output,
    private readonly observer: CodeObserver | undefined,
  ) {
    this.instructions = instructionSet(amdgpu(fn));
  }

  writeBlocks(): void {
    for (const { id, attributes, instructions } of this.fn.blocks) {
      const alignment = attributes?.alignment ?? DWORD_BYTES;
      if (alignment > DWORD_BYTES) {
        this.output.align(alignment);
        this.size = alignUp(this.size, alignment);
      }
      this.output.block(id);
      this.observer?.startBlock(id, this.size);
      let at = 0;
      try {
        for (; at < instructions.length; at++) {
          const start = this.size;
          this.write(instructions[at]);
          this.observer?.add(instructions[at], start, this.size);
        }
      } catch (error) {
        throw located(error, this.fn, instructions[at]);
      }
    }
  }

  private write(instruction: Instruction): void {
    const kind = codeKind(this.fn, instruction.opcode);
    if (kind === "assembly") this.writeInlineAssembly(instruction);
    if (kind !== "instruction") return;
    const lowered = this.instructions.lower(this.withLinkerNames(instruction));
    this.output.instruction(this.instructions, lowered);
    this.size += lowered.size;
  }

  private withLinkerNames(instruction: Instruction): Instruction {
    let { operands } = instruction;
    for (let at = 0; at < operands.length; at++) {
      const operand = operands[at];
      if (operand.kind !== "global" && operand.kind !== "external") continue;
      const name = this.symbols.use(operand.name);
      if (name !== operand.name) operands = operands.with(at, { ...operand, name });
    }
    return operands === instruction.operands ? instruction : withOperands(instruction, operands);
  }

  private writeInlineAssembly(statement: Instruction): void {
    const { output, instructions } = this;
    const text = inlineAssemblyText(statement);
    const alignment = codeAlignment(this.fn, statement);
    if (this.size % alignment !== 0 || alignment > Math.max(this.fn.properties.alignment, DWORD_BYTES)) {
      throw unsupported({
        message: "inline assembly that aligns its code, in a block that is less aligned",
        hint: "start before the pass 'branch-relaxation'",
      });
    }
    output.comment(";#ASMSTART");
    for (const [, remark] of text.matchAll(/^[ \t]*;(.*)/gm)) output.comment(remark);
    for (const each of instructions.assemble(text)) {
      if ("encoding" in each) output.instruction(instructions, each);
      else for (const word of each.words) output.fill(1, word);
      this.size += each.size;
    }
    output.comment(";#ASMEND");
  }
}

/** The hardware fetches some cache lines ahead, so that many must follow the last instruction. */
export function padCodeEnd(target: AmdgpuTarget, output: Output): void {
  const padding = target.code.encoding.endPadding;
  if (!padding) return;
  const { filler, lineBytes, lines } = padding;
  const word = filler === "s_nop" ? S_NOP : S_CODE_END;
  output.switchTo(TEXT);
  output.align(lineBytes, word);
  output.fill((lines * lineBytes) / DWORD_BYTES, word);
}
