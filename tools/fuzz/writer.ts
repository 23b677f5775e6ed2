/** Writes the body of one function, and keeps track of which values may be read where. */
import { demandOf, type Demand, type Step } from "./demand.ts";
import { Dice } from "../testing/dice.ts";
import { mir, type Line } from "./line.ts";
import type { Machine } from "./machines.ts";
import {
  bitsOf,
  className,
  spell,
  whole,
  type Bank,
  type Definition,
  type Part,
  type Value,
} from "./values.ts";

export interface Block {
  readonly name: string;
  readonly lines: string[];
  readonly successors: Block[];
}

export interface StackObject {
  readonly size: number;
  readonly alignment: number;
}

/** What the statements need to know of the function that they are in. */
export interface Setting {
  readonly isKernel: boolean;
  readonly stack: readonly StackObject[];
  /** A function of the same module that may be called. */
  readonly callee?: string;
}

/** Stands for the scratch resource until the budget, and so its place, is known. */
export const SCRATCH_RESOURCE = "$private_rsrc_reg";

export class Writer {
  dice = new Dice(0);
  /** The values that statements may read and write. */
  visible: Value[] = [];
  /** How many of them belong to enclosing scopes. */
  outerCount = 0;
  /** Whether some lanes that entered the function may be switched off here. */
  isDivergent = false;
  hasCalls = false;
  hasTailCall = false;
  /** The wave-sized exec and vcc, and the suffix of the opcodes that work on them. */
  readonly exec: string;
  readonly vcc: string;
  readonly maskType: string;

  readonly #blocks: Block[] = [];
  readonly #steps: Step[] = [];
  #block = this.newBlock();
  #run: Step | undefined;
  #valueCount = 0;

  constructor(
    readonly machine: Machine,
    readonly setting: Setting,
  ) {
    const suffix = machine.waveSize === 32 ? "_lo" : "";
    this.exec = `$exec${suffix}`;
    this.vcc = `$vcc${suffix}`;
    this.maskType = `B${machine.waveSize}`;
  }

  /** A new value that only its maker knows of. */
  temporary(bank: Bank, dwords = 1): Part {
    return whole({ number: this.#valueCount++, bank, dwords, defined: 0, isKept: false, isWholeWave: false });
  }

  temporaryMask(): Part {
    return this.temporary("scalar", this.machine.waveSize / 32);
  }

  /** Lets later statements use a value. */
  publish(part: Part, isKept = !this.dice.oneIn(4)): Part {
    part.value.isKept = isKept;
    this.visible.push(part.value);
    return part;
  }

  /** Adds one instruction, and notes what its operands need. */
  emit({ strings, operands }: Line): void {
    const step = this.#run ?? { reads: [], writes: [] };
    let line = strings[0];
    operands.forEach((operand, index) => {
      if (typeof operand !== "object") line += String(operand);
      else if ("target" in operand) line += this.#write(step, operand);
      else line += this.#read(step, operand);
      line += strings[index + 1];
    });
    this.#block.lines.push(line);
    if (!this.#run) this.#steps.push(step);
  }

  /** Writes instructions that no spill code may come between. */
  unbroken(write: () => void): void {
    this.#steps.push((this.#run = { reads: [], writes: [], isRun: true }));
    write();
    this.#run = undefined;
  }

  /** Blocks are laid out in the order in which they are made. */
  newBlock(): Block {
    const block = { name: `bb.${this.#blocks.length}`, lines: [], successors: [] };
    this.#blocks.push(block);
    return block;
  }

  enter(block: Block): void {
    this.#block = block;
  }

  branch(condition: "EXECZ" | "EXECNZ" | "SCC1" | "VCCNZ", target: Block): void {
    const tested = { EXECZ: "$exec", EXECNZ: "$exec", SCC1: "$scc", VCCNZ: "$vcc" }[condition];
    this.emit(mir`S_CBRANCH_${condition} %${target.name}, implicit ${tested}`);
    this.#block.successors.push(target);
  }

  jump(target: Block): void {
    const fallsThrough = this.#blocks.indexOf(target) === this.#blocks.indexOf(this.#block) + 1;
    if (!fallsThrough || this.#block.successors.length > 0) this.emit(mir`S_BRANCH %${target.name}`);
    this.#block.successors.push(target);
  }

  /** Jumps to a block, a new one by default, and goes on writing there. */
  continueIn(block = this.newBlock()): Block {
    this.jump(block);
    this.enter(block);
    return block;
  }

  demand(): Demand {
    return demandOf(this.machine, this.#steps);
  }

  text(liveIns: readonly string[]): string {
    const blocks = this.#blocks.map(({ name, lines, successors }, index) => {
      const header = [
        ...(successors.length > 0
          ? [`successors: ${successors.map((each) => `%${each.name}`).join(", ")}`]
          : []),
        ...(index === 0 ? [`liveins: ${liveIns.join(", ")}`] : []),
      ];
      return [`  ${name}:`, ...header, ...lines].join("\n    ");
    });
    return blocks.join("\n\n");
  }

  #read(step: Step, part: Part): string {
    step.reads.push(part);
    return spell(part);
  }

  #write(step: Step, definition: Definition): string {
    const { target, manner } = definition;
    const { value } = target;
    if (manner === "restart") value.defined = 0;
    const isFirstPart = value.defined === 0 && (target.dwords < value.dwords || target.half !== undefined);
    value.defined |= bitsOf(target);
    step.writes.push(definition);
    const flags = (isFirstPart ? "undef " : "") + (manner === "early-clobber" ? "early-clobber " : "");
    return `${flags}${spell(target)}:${className(this.machine, value)}`;
  }
}
