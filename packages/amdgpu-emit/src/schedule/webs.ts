/**
 * The webs of a region: the sets of operands that must keep their registers in step, because one reads what another
 * wrote. One forward walk finds them, and the spans for which they hold each dword.
 */
import { endDword, firstDword, UNITS_PER_DWORD, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import {
  isDebug,
  isDef,
  isImplicit,
  NOT_TIED,
  tiedDefIndex,
  type Instruction,
  type PhysicalOperand,
} from "@wavesmith/mir-core";
import { overlaps, type PhysicalRegister, type RegisterSet } from "@wavesmith/register-info";
import { factTable, Kind, type Facts } from "../hardware/facts.ts";
import { dwordTotal } from "./roles.ts";

const BEFORE = -1;

export interface Mention {
  /** The places of the instruction in the region, and of the operand in the instruction. */
  readonly at: number;
  readonly index: number;
  readonly register: PhysicalRegister;
  readonly facts: Facts;
  readonly web: Web;
}

export class Web {
  private parent: Web | undefined;
  /** Without those of debug instructions. Only a root has any. */
  readonly mentions: Mention[] = [];
  /** By how many dwords it has been moved. */
  shift = 0;

  constructor(public isPinned: boolean) {}

  get root(): Web {
    let root = this.parent;
    if (!root) return this;
    while (root.parent) root = root.parent;
    return (this.parent = root);
  }

  join(other: Web): Web {
    const [a, b] = [this.root, other.root];
    if (a === b) return a;
    b.parent = a;
    a.isPinned ||= b.isPinned;
    return a;
  }
}

/** From a write to its last read. Times count the instructions that are not for debugging. */
export interface Span {
  readonly web: Web;
  readonly start: number;
  end: number;
}

export class Webs {
  /** Those of debug instructions too. */
  readonly mentions: Mention[] = [];
  /** In order, by dword. */
  readonly spans: (Span[] | undefined)[];
  /** By place in the region. */
  readonly times: number[] = [];
  /** The webs that may move, in the order of their starts. */
  readonly movable: Web[] = [];
  private readonly usedDwords: number[] = [];
  private execWrittenAt = BEFORE;

  constructor(
    private readonly target: AmdgpuTarget,
    region: readonly Instruction[],
    liveAfter: RegisterSet,
  ) {
    const table = factTable(target);
    this.spans = new Array<Span[] | undefined>(dwordTotal(target)).fill(undefined);
    for (let at = 0, time = 0; at < region.length; at++) {
      const instruction = region[at];
      const facts = table.of(instruction);
      this.times.push(time);
      if (facts.opcode.isMeta && isDebug(instruction)) this.addDebug(instruction, facts, at);
      else this.add(instruction, facts, at, time++);
    }
    for (const dword of this.usedDwords) {
      const last = isLive(liveAfter, dword) ? this.lastSpan(dword) : undefined;
      if (!last) continue;
      last.end = Infinity;
      last.web.root.isPinned = true;
    }
    for (const mention of this.mentions) {
      const { root } = mention.web;
      if (root.isPinned || (mention.facts.opcode.isMeta && isDebug(region[mention.at]))) continue;
      if (root.mentions.push(mention) === 1) this.movable.push(root);
    }
  }

  private add(instruction: Instruction, facts: Facts, at: number, time: number): void {
    const { operands } = instruction;
    let tied: (Web | undefined)[] | undefined;
    const accumulator = facts.kind & (Kind.Mfma | Kind.Wmma) ? facts.opcode.operandIndex("src2") : undefined;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (!this.isGeneral(operand) || (isDef(operand) && isWhole(operand))) continue;
      const web = this.read(operand.register, time);
      if (!isWhole(operand) || index === accumulator) web.isPinned = true;
      const def = tiedDefIndex(facts.opcode, instruction, index);
      if (def !== NOT_TIED) (tied ??= [])[def] = web;
      this.mentions.push({ at, index, register: operand.register, facts, web });
    }
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind !== "physical" || !isDef(operand)) continue;
      if (overlaps(operand.register, this.target.exec)) this.execWrittenAt = time;
      if (!this.isGeneral(operand) || !isWhole(operand)) continue;
      // These write lanes that are switched off.
      const own = new Web((facts.kind & (Kind.Mfma | Kind.Wmma | Kind.Silent)) !== 0);
      const web = tied?.at(index)?.join(own) ?? own;
      for (let dword = firstDword(operand.register); dword < endDword(operand.register); dword++) {
        // An implicit operand of the same instruction may name the tuple around it.
        if (this.lastSpan(dword)?.end === time && this.namesInPart(instruction)) web.root.isPinned = true;
        this.open(dword, web, time);
      }
      this.mentions.push({ at, index, register: operand.register, facts, web });
    }
  }

  private namesInPart({ operands }: Instruction): boolean {
    return operands.some((each) => this.isGeneral(each) && !isWhole(each));
  }

  private read(register: PhysicalRegister, time: number): Web {
    let web: Web | undefined;
    for (let dword = firstDword(register); dword < endDword(register); dword++) {
      const span = this.lastSpan(dword) ?? this.open(dword, new Web(true), BEFORE);
      span.end = time;
      web = span.web.join(web ?? span.web);
      // Under another exec it may read lanes that an earlier write left there.
      if (span.start <= this.execWrittenAt) web.isPinned = true;
    }
    return web ?? new Web(true);
  }

  private addDebug({ operands }: Instruction, facts: Facts, at: number): void {
    operands.forEach((operand, index) => {
      if (operand.kind !== "physical") return;
      const web = this.lastSpan(firstDword(operand.register))?.web;
      if (web) this.mentions.push({ at, index, register: operand.register, facts, web });
    });
  }

  private lastSpan(dword: number): Span | undefined {
    const spans = this.spans[dword];
    return spans?.[spans.length - 1];
  }

  private open(dword: number, web: Web, start: number): Span {
    const span = { web, start, end: start };
    const spans = this.spans[dword];
    if (spans) spans.push(span);
    else {
      this.spans[dword] = [span];
      this.usedDwords.push(dword);
    }
    return span;
  }

  private isGeneral(operand: Instruction["operands"][number]): operand is PhysicalOperand {
    if (operand.kind !== "physical") return false;
    const { banks, vcc } = this.target;
    const { bank, unit } = operand.register;
    return bank === banks.vgpr || (bank === banks.sgpr && unit < vcc.unit);
  }
}

/** Whether the instruction names the register itself, and all of each dword. */
function isWhole(operand: PhysicalOperand): boolean {
  return !isImplicit(operand) && operand.register.width % UNITS_PER_DWORD === 0;
}

export function isLive(live: RegisterSet, dword: number): boolean {
  return live.hasUnit(dword * UNITS_PER_DWORD) || live.hasUnit(dword * UNITS_PER_DWORD + 1);
}
