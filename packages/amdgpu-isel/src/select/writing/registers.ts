/** The virtual registers of the function that is being selected, and their classes. */
import { UNITS_PER_DWORD, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import type { VirtualRegister } from "@wavesmith/mir-core";
import type { Part, RegisterClass } from "@wavesmith/register-info";
import { NO_REGISTER, type Node } from "../../graph/node.ts";
import { BOOL, DWORD, tupleSize } from "../../graph/operations.ts";

const NO_FLAGS: readonly string[] = [];

export class Registers {
  readonly list: VirtualRegister[] = [];
  /** The class of a lane mask. */
  readonly mask: RegisterClass;
  private readonly scalarClasses: (RegisterClass | undefined)[] = [];
  private readonly vectorClasses: (RegisterClass | undefined)[] = [];
  private readonly unnamed = new Map<RegisterClass, VirtualRegister>();
  private readonly nameCounts = new Map<string, number>();
  private readonly alignsVgprs: boolean;

  constructor(
    private readonly target: AmdgpuTarget,
    private readonly accumulators: ReadonlySet<Node>,
  ) {
    this.mask = target.registerClass(target.waveSize === 32 ? "sreg_32_xm0_xexec" : "sreg_64_xexec");
    this.alignsVgprs = target.has("vgpr-align2");
  }

  create(registerClass: RegisterClass, name?: string): number {
    if (name !== undefined)
      return this.list.push({ class: registerClass, flags: NO_FLAGS, name: this.unique(name) }) - 1;
    let entry = this.unnamed.get(registerClass);
    if (!entry) this.unnamed.set(registerClass, (entry = { class: registerClass, flags: NO_FLAGS }));
    return this.list.push(entry) - 1;
  }

  /** A node's register. Asking for it is what makes the node be selected. */
  of(node: Node): number {
    if (node.register === NO_REGISTER) node.register = this.create(this.classOf(node), node.origin?.name);
    return node.register;
  }

  classOf(node: Node): RegisterClass {
    const { bits, inVgpr } = node;
    if (bits === BOOL) return this.mask;
    if (this.accumulators.size > 0 && this.accumulators.has(node)) return this.agprs(bits);
    // What inline assembly writes keeps the class of its constraint, which also has the halves of vcc.
    const { machine } = node.op === "result" ? node.inputs[0] : node;
    const stated = bits === DWORD && !inVgpr ? machine?.assembly?.[node.value].registerClass : undefined;
    return stated ?? this.tuple(bits, inVgpr);
  }

  agprs(bits: number): RegisterClass {
    return this.target.registerClass(`areg_${bits}`);
  }

  /** Whether a node, or the tuple that it is part of, is in AGPRs. */
  isInAgprs(node: Node): boolean {
    return this.accumulators.size > 0 && this.accumulators.has(node.op === "part" ? node.inputs[0] : node);
  }

  tuple(bits: number, inVgpr: boolean): RegisterClass {
    const classes = inVgpr ? this.vectorClasses : this.scalarClasses;
    return (classes[bits / DWORD] ??= this.target.registerClass(this.className(bits / DWORD, inVgpr)));
  }

  /** Some dwords of a tuple, if they form a register that an instruction can name. */
  part(firstDword: number, dwords: number, inVgpr: boolean): Part | undefined {
    const alignment = dwords === 1 ? 1 : inVgpr ? (this.alignsVgprs ? 2 : 1) : dwords === 2 ? 2 : 4;
    if (firstDword % alignment !== 0) return undefined;
    return this.target.registers.partAt(firstDword * UNITS_PER_DWORD, dwords * UNITS_PER_DWORD);
  }

  dword(index: number): Part {
    const part = this.part(index, 1, false);
    if (!part) throw new Error(`no register has a dword ${index}`);
    return part;
  }

  private className(dwords: number, inVgpr: boolean): string {
    const bits = tupleSize(dwords) * DWORD;
    if (!inVgpr) return `sgpr_${bits}`;
    return dwords === 1 ? "vgpr_32" : `vreg_${bits}${this.alignsVgprs ? "_align2" : ""}`;
  }

  /** MIR's names take fewer characters than the IR's, and one IR value may need many registers. */
  private unique(name: string): string {
    const plain = name.replace(/[^A-Za-z0-9_]|^(?=\d|$)/g, "_");
    const count = this.nameCounts.get(plain) ?? 0;
    this.nameCounts.set(plain, count + 1);
    return count === 0 && !RESERVED_NAMES.has(plain) ? plain : `${plain}-${count}`;
  }
}

/** After a `%`, and before a dot, these mean something else in MIR. */
const RESERVED_NAMES: ReadonlySet<string> = new Set(["bb", "stack", "const", "ir", "subreg"]);
