/**
 * A run of instructions under one exec mask, as nodes and the webs that pass between them.
 *
 * A web is the life of one value in one VGPR, with the values that tied operands put in its place. Only what a web
 * carries orders two nodes. That two webs share a register does not: `Placement` keeps them apart.
 */
import { UNITS_PER_DWORD, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import {
  isDebug,
  RegisterFlag,
  tiedDefIndex,
  type Instruction,
  type PhysicalOperand,
} from "@wavesmith/mir-core";
import {
  endUnit,
  indexInBank,
  type PhysicalRegister,
  type ReadonlyRegisterSet,
} from "@wavesmith/register-info";
import type { Half } from "../halves.ts";
import type { Freedom } from "./freedom.ts";
import { rolesOf, type Role } from "./roles.ts";

export class Node {
  /** For each operand that is one VGPR, its web. */
  readonly webs: (Web | undefined)[];
  /** Every web that it reads or writes. */
  readonly touched: Web[] = [];
  /** The nodes that must stay before it and after it. The latter are listed only if it is movable. */
  readonly before: Node[] = [];
  readonly after: Node[] = [];
  partner: Node | undefined;
  isMovable: boolean;
  /** The most loads on a path that leads to it, and whether a path leads from it to one. */
  loadDepth = 0;
  feedsLoad = false;
  /** How many loads stood before it at first. */
  loadsBefore = 0;

  constructor(
    readonly instruction: Instruction,
    readonly role: Role,
    readonly half: Half | undefined,
    /** Its place in the order. There is an empty one between every two nodes at first. */
    public slot: number,
  ) {
    this.isMovable = role.isMovable;
    this.webs = new Array<Web | undefined>(instruction.operands.length);
  }
}

/** Where the accesses to a register have got to. */
interface Location {
  writer: Node | undefined;
  /** Those that read what the last write left. */
  readers: Node[];
}

export class Web implements Location {
  writer: Node | undefined;
  readers: Node[] = [];
  /** The paired nodes that name it, whose banks it must go on suiting. */
  readonly paired: Node[] = [];
  /** How many halves write it. */
  halves = 0;
  isLiveOut = false;
  /** The positions at which it holds its register. */
  start = 0;
  end = 0;

  constructor(
    /** The number of its VGPR. */
    public register: number,
    /** `undefined` if it is there when the region starts. */
    readonly definer: Node | undefined,
    /** It may be renamed to a VGPR below this number, so 0 pins it. */
    public limit: number,
  ) {}
}

/** A debug instruction. It takes no part, so that it cannot change the code. */
export interface Note {
  readonly instruction: Instruction;
  readonly slot: number;
  /** For each operand that names VGPRs, the webs that they hold. */
  readonly webs: readonly (readonly Web[] | undefined)[];
}

export const SLOTS_PER_NODE = 2;

export class Region {
  readonly nodes: Node[] = [];
  readonly webs: Web[] = [];
  readonly notes: Note[] = [];
  /** By VGPR, the web that is last in it. */
  readonly last: (Web | undefined)[];
  /** The VGPRs that it does not name, but whose values pass through it. */
  readonly passing: number[] = [];
  private readonly scalars = new Map<number, Location>();

  constructor(
    private readonly target: AmdgpuTarget,
    private readonly freedom: Freedom,
  ) {
    this.last = new Array<undefined>(freedom.isUsable.length).fill(undefined);
  }

  add(instruction: Instruction, half: Half | undefined): void {
    const slot = SLOTS_PER_NODE * this.nodes.length;
    const { operands } = instruction;
    const role = rolesOf(this.target, instruction.opcode);
    if (role.opcode.isMeta && isDebug(instruction)) {
      const webs = operands.map((each) =>
        each.kind === "physical" && each.register.bank === this.target.banks.vgpr
          ? this.observe(each.register)
          : undefined,
      );
      this.notes.push({ instruction, slot, webs });
      return;
    }
    const node = new Node(instruction, role, half, slot + SLOTS_PER_NODE);
    const previous = this.nodes.at(-1);
    if (previous) node.loadsBefore = previous.loadsBefore + Number(previous.role.isLoad);
    this.nodes.push(node);
    for (let at = 0; at < operands.length; at++) {
      const operand = operands[at];
      if (operand.kind === "physical" && !(operand.flags & RegisterFlag.Def)) this.read(node, operand, at);
    }
    for (let at = 0; at < operands.length; at++) {
      const operand = operands[at];
      if (operand.kind === "physical" && operand.flags & RegisterFlag.Def) this.write(node, operand, at);
    }
  }

  /** Finds what leads to loads, and pins the webs that outlive the region. */
  close(live: ReadonlyRegisterSet): void {
    for (const node of this.nodes.toReversed())
      if (node.feedsLoad || node.role.isLoad) for (const needed of node.before) needed.feedsLoad = true;
    const { firstUnit } = this.target.banks.vgpr;
    this.last.forEach((web, register) => {
      const unit = firstUnit + register * UNITS_PER_DWORD;
      if (this.freedom.isUsable[register] && !live.hasUnit(unit) && !live.hasUnit(unit + 1)) return;
      if (!web && !this.freedom.isUsable[register]) return;
      if (web) {
        web.isLiveOut = true;
        web.limit = 0;
      } else this.passing.push(register);
    });
  }

  /** A web that only a debug instruction names holds its register for no time. */
  private observe(register: PhysicalRegister): Web[] {
    const webs: Web[] = [];
    for (let vgpr = indexInBank(register); vgpr < endVgpr(register); vgpr++)
      webs.push(this.last[vgpr] ?? this.open(vgpr, undefined));
    return webs;
  }

  private read(node: Node, operand: PhysicalOperand, at: number): void {
    const { register } = operand;
    if (register.bank !== this.target.banks.vgpr) {
      for (let unit = register.unit; unit < endUnit(register); unit += UNITS_PER_DWORD)
        noteRead(this.scalar(unit), node);
      return;
    }
    for (let vgpr = indexInBank(register); vgpr < endVgpr(register); vgpr++) {
      const web = this.last[vgpr] ?? this.open(vgpr, undefined);
      noteRead(web, node);
      touch(node, web, operand, at);
    }
  }

  private write(node: Node, operand: PhysicalOperand, at: number): void {
    const { register, flags } = operand;
    if (register.bank !== this.target.banks.vgpr || flags & RegisterFlag.Implicit) node.isMovable = false;
    if (register.bank !== this.target.banks.vgpr) {
      for (let unit = register.unit; unit < endUnit(register); unit += UNITS_PER_DWORD)
        noteWrite(this.scalar(unit), node);
      return;
    }
    const isPartial = register.width < UNITS_PER_DWORD || (flags & RegisterFlag.Implicit) !== 0;
    const continues = isPartial || isTied(node, at);
    for (let vgpr = indexInBank(register); vgpr < endVgpr(register); vgpr++) {
      const old = this.last[vgpr];
      const web =
        continues || old?.writer === node ? (old ?? this.open(vgpr, undefined)) : this.open(vgpr, node);
      if (!(flags & RegisterFlag.Renamable) && !node.role.isMove) web.limit = 0;
      if (node.half) web.halves++;
      noteWrite(web, node);
      touch(node, web, operand, at);
    }
  }

  private open(register: number, definer: Node | undefined): Web {
    const { isUsable } = this.freedom;
    const web = new Web(register, definer, definer && isUsable[register] ? isUsable.length : 0);
    this.webs.push((this.last[register] = web));
    return web;
  }

  private scalar(unit: number): Location {
    const dword = Math.floor(unit / UNITS_PER_DWORD);
    let location = this.scalars.get(dword);
    if (!location) this.scalars.set(dword, (location = { writer: undefined, readers: [] }));
    return location;
  }
}

function endVgpr(register: PhysicalRegister): number {
  return Math.ceil((endUnit(register) - register.bank.firstUnit) / UNITS_PER_DWORD);
}

function isTied({ instruction, role }: Node, definition: number): boolean {
  for (let at = 0; at < instruction.operands.length; at++)
    if (tiedDefIndex(role.opcode, instruction, at) === definition) return true;
  return false;
}

function touch(node: Node, web: Web, { register, flags }: PhysicalOperand, at: number): void {
  const isWhole = register.width === UNITS_PER_DWORD && !(flags & RegisterFlag.Implicit);
  web.limit = isWhole ? Math.min(web.limit, node.role.limits[at] ?? 0) : 0;
  if (isWhole) node.webs[at] = web;
  if (node.isMovable && !node.touched.includes(web)) node.touched.push(web);
}

function noteRead(location: Location, node: Node): void {
  const { readers } = location;
  if (readers.length > 0 && readers[readers.length - 1] === node) return;
  if (location.writer) order(location.writer, node);
  // Most values are read once, and a first `push` would make room for many.
  if (readers.length === 0) location.readers = [node];
  else readers.push(node);
}

function noteWrite(location: Location, node: Node): void {
  if (location.writer) order(location.writer, node);
  for (const reader of location.readers) order(reader, node);
  location.writer = node;
  if (location.readers.length > 0) location.readers = [];
}

function order(first: Node, second: Node): void {
  if (first === second) return;
  if (first.isMovable) first.after.push(second);
  second.before.push(first);
  second.loadDepth = Math.max(second.loadDepth, first.loadDepth + Number(first.role.isLoad));
}
