/**
 * Gives each part of each virtual register the value that a person would know it as. Equal values are one
 * object, so that the pieces of a variable add up. The evidence, the best first: a debug record, an
 * assignment in the source, a vector type that only one variable has, a copy of a named part, the IR's name.
 */
import { amdgpu, UNITS_PER_DWORD, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import {
  isDebug,
  isDef,
  registerMaskOf,
  type Instruction,
  type Metadata,
  type VirtualOperand,
} from "@wavesmith/mir-core";
import { UNIT_BITS } from "@wavesmith/register-info";
import type { Place, Value } from "../model.ts";
import { assignedName } from "./assignments.ts";
import type { DebugInfo, Variable } from "./debug-info.ts";

/** Anything narrower is as likely to be a pointer or a pair of numbers as a vector. */
const TELLING_VECTOR_BITS = 128;
const IR_RESULT = /^\s*(%(?:[-\w$.]+|"[^"]*")) = /;
/** What LLVM adds to the names of the pieces of an aggregate. */
const PIECE_SUFFIX = /\.sroa\..*/;

export class ValueNames {
  private readonly interned = new Map<string, Value>();
  /** By register, then by dword. */
  private readonly named: (Value | undefined)[][] = [];
  private readonly fallbacks: (Value | undefined)[] = [];
  private readonly writers: (Instruction[] | undefined)[] = [];
  private readonly recorded = new Set<string>();
  /** The debug locations of the calls. */
  private readonly calls: ReadonlySet<Metadata | undefined>;

  constructor(
    private readonly fn: AmdgpuFunction,
    readonly debug: DebugInfo,
    private readonly isFromIr: boolean,
  ) {
    const code = fn.blocks.flatMap(({ instructions }) => instructions);
    this.calls = new Set(code.filter(registerMaskOf).map(({ extras }) => extras?.debugLocation));
    for (const each of code) {
      const [operand] = each.operands;
      const value = this.recordedBy(each);
      if (value && operand.kind === "virtual") this.name(operand, value);
    }
    const real = code.filter((each) => !isDebug(each));
    for (const each of real) {
      for (const result of resultsOf(each)) (this.writers[result.register] ??= []).push(each);
      const [result] = each.operands;
      if (each.operands.length > 0 && result.kind === "virtual" && isDef(result))
        this.name(result, this.inferredFor(each, this.widthOf(result)));
    }
    const copies = real.filter(({ opcode }) => opcode === "COPY");
    for (const { operands } of copies) this.passOn(operands[1], operands[0]);
    for (const { operands } of copies.reverse()) this.passOn(operands[0], operands[1]);
  }

  /** The value in the part of a register that starts at this unit. */
  of(register: number, offset: number): Value {
    const known = this.named.at(register)?.[Math.floor(offset / UNITS_PER_DWORD)];
    return known ?? (this.fallbacks[register] ??= this.irValue(register));
  }

  recordedBy(instruction: Instruction): Value | undefined {
    const variable = this.debug.describedBy(instruction);
    if (variable) this.recorded.add(variable.name);
    return variable && this.intern(variable.name, "debug-info", variable.place);
  }

  /** The variable that an instruction's result, of this many units, belongs to although no record says so. */
  inferredFor(instruction: Instruction, width: number): Value | undefined {
    // All the code around a call has the call's column, and only a copy out of a fixed register is its result.
    const isOfCall = this.calls.has(instruction.extras?.debugLocation);
    const isCopy = instruction.opcode === "COPY";
    const computes = isOfCall ? isCopy && instruction.operands[1].kind === "physical" : !isCopy;
    const origin = computes ? this.debug.originOf(instruction) : undefined;
    if (!origin) return undefined;
    const visible = this.debug.visibleAt(origin);
    // Triton gives lines but no variables, and then there is no need to read the source.
    if (visible.length === 0) return undefined;
    const { mayLoad } = amdgpu(this.fn).describe(instruction.opcode);
    const assigned =
      origin.text === undefined ? undefined : assignedName(origin.text, origin.column, mayLoad);
    const variable = assigned === undefined ? undefined : visible.find(({ name }) => name === assigned);
    // What is stored through a pointer is no part of it.
    if (variable && !variable.isPointer) return this.intern(variable.name, "assignment", variable.place);

    // Loads are merged, so their widths say nothing of their types.
    if (mayLoad || width * UNIT_BITS < TELLING_VECTOR_BITS) return undefined;
    const fits = ({ name, vectorBits }: Variable): boolean =>
      vectorBits === width * UNIT_BITS && !this.recorded.has(name);
    const candidates = visible.filter(fits);
    return candidates.length === 1 ? this.intern(candidates[0].name, "type", candidates[0].place) : undefined;
  }

  intern(name: string, namedBy: Value["namedBy"], place: Place | undefined): Value {
    const key = name.startsWith("%") ? name : [name, place?.line, place?.file].join(" ");
    let value = this.interned.get(key);
    if (!value) this.interned.set(key, (value = { name, namedBy, ...(place && { place }) }));
    return value;
  }

  private irValue(register: number): Value {
    const writers = this.writers[register] ?? [];
    const computing = writers.filter(({ opcode }) => opcode !== "COPY" && opcode !== "IMPLICIT_DEF");
    // Of a value that is carried round a loop, the last write says more than the first.
    const writer =
      computing.findLast((each) => this.debug.placeOf(each)) ?? computing.at(-1) ?? writers.at(0);
    const own = this.fn.virtualRegisters[register]?.name;
    const inIr =
      this.isFromIr && writer ? IR_RESULT.exec(this.debug.inputLine(writer) ?? "")?.[1] : undefined;
    // The number of a register that selection made would be mistaken for that of an IR value.
    const numbered = this.isFromIr ? `%t${register}` : `%${register}`;
    const name = inIr ?? (own === undefined ? numbered : `%${own}`);
    return this.intern(name.replace(PIECE_SUFFIX, ""), "ir", writer && this.debug.placeOf(writer));
  }

  private widthOf({ register, part }: VirtualOperand): number {
    return part?.width ?? this.fn.virtualRegisters[register]?.class?.width ?? 0;
  }

  private name(operand: VirtualOperand, value: Value | undefined): void {
    if (value) this.fill(operand, () => value);
  }

  private passOn(from: Instruction["operands"][number], to: Instruction["operands"][number]): void {
    if (from.kind === "virtual" && to.kind === "virtual")
      this.fill(to, (dword) => this.named.at(from.register)?.[firstDword(from) + dword]);
  }

  private fill(operand: VirtualOperand, valueAt: (dword: number) => Value | undefined): void {
    const dwords = (this.named[operand.register] ??= []);
    for (let dword = 0; dword < this.widthOf(operand) / UNITS_PER_DWORD; dword++)
      dwords[firstDword(operand) + dword] ??= valueAt(dword);
  }
}

function firstDword({ part }: VirtualOperand): number {
  return Math.floor((part?.offset ?? 0) / UNITS_PER_DWORD);
}

function resultsOf({ operands }: Instruction): VirtualOperand[] {
  return operands.filter((each) => each.kind === "virtual").filter(isDef);
}
