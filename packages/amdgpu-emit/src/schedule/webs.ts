/**
 * The webs of a region: the sets of operands that must keep their registers in step, because one reads what another
 * wrote. One forward walk finds them, and the spans for which they hold each dword.
 */
import { UNITS_PER_DWORD, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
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
import { endDword, firstDword } from "./roles.ts";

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
  readonly spans = new Map<number, Span[]>();
  /** By place in the region. */
  readonly times: number[] = [];
  /** The webs that may move, in the order of their starts. */
  readonly movable: Web[] = [];
  private execWrittenAt = BEFORE;

  constructor(
    private readonly target: AmdgpuTarget,
    region: readonly Instruction[],
    liveAfter: RegisterSet,
  ) {
    const table = factTable(target);
    let time = 0;
    region.forEach((instruction, at) => {
      this.times.push(time);
      if (isDebug(instruction)) this.addDebug(instruction, table.of(instruction), at);
      else this.add(instruction, table.of(instruction), at, time++);
    });
    for (const [dword, spans] of this.spans) {
      if (!isLive(liveAfter, dword)) continue;
      const last = spans[spans.length - 1];
      last.end = Infinity;
      last.web.root.isPinned = true;
    }
    for (const mention of this.mentions) {
      const { root } = mention.web;
      if (root.isPinned || isDebug(region[mention.at])) continue;
      if (root.mentions.push(mention) === 1) this.movable.push(root);
    }
  }

  private add(instruction: Instruction, facts: Facts, at: number, time: number): void {
    const { operands } = instruction;
    const tied: (Web | undefined)[] = [];
    const accumulator = facts.kind & (Kind.Mfma | Kind.Wmma) ? facts.opcode.operandIndex("src2") : undefined;
    operands.forEach((operand, index) => {
      if (!this.isGeneral(operand) || (isDef(operand) && isWhole(operand))) return;
      const web = this.read(operand.register, time);
      if (!isWhole(operand) || index === accumulator) web.isPinned = true;
      const def = tiedDefIndex(facts.opcode, instruction, index);
      if (def !== NOT_TIED) tied[def] = web;
      this.mentions.push({ at, index, register: operand.register, facts, web });
    });
    operands.forEach((operand, index) => {
      if (operand.kind !== "physical" || !isDef(operand)) return;
      if (overlaps(operand.register, this.target.exec)) this.execWrittenAt = time;
      if (!this.isGeneral(operand) || !isWhole(operand)) return;
      // These write lanes that are switched off.
      const own = new Web((facts.kind & (Kind.Mfma | Kind.Wmma | Kind.Silent)) !== 0);
      const web = tied.at(index)?.join(own) ?? own;
      for (let dword = firstDword(operand.register); dword < endDword(operand.register); dword++) {
        const spans = this.spansOf(dword);
        // An implicit operand of the same instruction may name the tuple around it.
        if (spans.at(-1)?.end === time && operands.some((each) => this.isGeneral(each) && !isWhole(each)))
          web.root.isPinned = true;
        spans.push({ web, start: time, end: time });
      }
      this.mentions.push({ at, index, register: operand.register, facts, web });
    });
  }

  private read(register: PhysicalRegister, time: number): Web {
    let web: Web | undefined;
    for (let dword = firstDword(register); dword < endDword(register); dword++) {
      const spans = this.spansOf(dword);
      if (spans.length === 0) spans.push({ web: new Web(true), start: BEFORE, end: time });
      const span = spans[spans.length - 1];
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
      const web = this.spans.get(firstDword(operand.register))?.at(-1)?.web;
      if (web) this.mentions.push({ at, index, register: operand.register, facts, web });
    });
  }

  private spansOf(dword: number): Span[] {
    let spans = this.spans.get(dword);
    if (!spans) this.spans.set(dword, (spans = []));
    return spans;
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
