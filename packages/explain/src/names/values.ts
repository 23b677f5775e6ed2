/**
 * Gives each part of each virtual register the value that a person would know it as. Equal values are one
 * object, so that the pieces of a variable add up.
 *
 * Where several variables claim a part, the one nearest to the kernel wins, then the one that is written in the
 * deepest loop. A part that none claims takes the name of one that it is copied or summed to or from, or else the IR's.
 */
import { amdgpu, namedOperand, UNITS_PER_DWORD, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { isDebug, isDef, type Instruction, type Loop, type VirtualOperand } from "@wavesmith/mir-core";
import type { Place, Value } from "../model.ts";
import { CVariables } from "./c-variables.ts";
import type { DebugInfo } from "./debug-info.ts";
import type { Claim, Evidence } from "./evidence.ts";
import { Flow } from "./flow.ts";
import { PythonVariables } from "./python-variables.ts";

const IR_RESULT = /^\s*(%(?:[-\w$.]+|"[^"]*")) = /;
/** What LLVM adds to the names of the pieces of an aggregate. */
const PIECE_SUFFIX = /\.sroa\..*/;
const MATRIX_PRODUCT = /^V_(MFMA|WMMA)/;
const MULTIPLY_ADD = /^V_(PK_)?(FMAC?|MAD|MAC)_F/;
/** A scalar may also be kept as it was a trip ago, or as it was when a lane left the loop. */
const SPARE_COPIES = 2;
const UNTRACED = "(unnamed)";

interface PartClaim {
  readonly claim: Claim;
  readonly operand: VirtualOperand;
  readonly loopDepth: number;
}

/** An instruction that hands a value on. The result of a sum names its addend, but not the other way round. */
interface Copy {
  readonly from: VirtualOperand;
  readonly to: VirtualOperand;
  readonly isSum: boolean;
}

export class ValueNames {
  private readonly flow: Flow;
  private readonly evidence: Evidence;
  private readonly interned = new Map<string, Value>();
  /** By register, then by dword. */
  private readonly named: (Value | undefined)[][] = [];
  private readonly fallbacks: (Value | undefined)[] = [];

  constructor(
    private readonly fn: AmdgpuFunction,
    readonly debug: DebugInfo,
    private readonly isFromIr: boolean,
  ) {
    this.flow = new Flow(fn);
    this.evidence = new (debug.language === "triton" ? PythonVariables : CVariables)(fn, debug, this.flow);
    if (debug.level === "none") return;
    const claims = this.withoutOverfull(this.findClaims()).sort(
      (a, b) => a.claim.inlineDepth - b.claim.inlineDepth || b.loopDepth - a.loopDepth,
    );
    // A variable is shown with the line of its widest piece.
    const weight = ({ claim, operand }: PartClaim): number => (claim.value.place ? this.widthOf(operand) : 0);
    for (const { claim } of claims.toSorted((a, b) => weight(b) - weight(a))) this.intern(claim);
    const copies = this.flow.code.flatMap((each) => this.copiesIn(each));
    for (const isLastResort of [false, true]) {
      for (const { claim, operand } of claims) {
        if (claim.isLastResort === isLastResort) this.fill(operand, () => this.intern(claim));
      }
      for (const { from, to, isSum } of copies) if (!isSum) this.passOn(from, to);
      for (const { from, to } of copies.toReversed()) this.passOn(to, from);
    }
  }

  /** The value in the part of a register that starts at this unit. */
  of(register: number, offset: number): Value {
    const known = this.named.at(register)?.[Math.floor(offset / UNITS_PER_DWORD)];
    return known ?? (this.fallbacks[register] ??= this.irValue(register));
  }

  /** The value in a physical register, by the instruction that computed it and a record that speaks of it. */
  ofAllocated(writer: Instruction | undefined, record: Instruction | undefined): Value {
    const result = writer?.operands.at(0);
    const width = result?.kind === "physical" ? result.register.width : 0;
    const claim =
      (record && this.evidence.recordedBy(record)) ?? (writer && this.evidence.inferredFor(writer, width));
    const place = writer && this.debug.shownFrameOf(writer)?.place;
    const value: Value = { name: UNTRACED, namedBy: "ir", ...(place && { place }) };
    return this.intern(claim ?? { value, key: [UNTRACED, place?.line, place?.file].join(" ") });
  }

  /** An assignment comes before a record, which may be of any variable that the value is later copied to. */
  private findClaims(): PartClaim[] {
    const { flow, evidence } = this;
    const recorded: PartClaim[] = [];
    const inferred: PartClaim[] = [];
    const deepestWrites: (number | undefined)[] = [];
    for (const each of flow.code) {
      const operand = each.operands.at(0);
      if (operand?.kind !== "virtual") continue;
      const { register } = operand;
      const loopDepth = flow.loopDepthOf(each);
      if (isDebug(each)) {
        const claim = evidence.recordedBy(each, register);
        deepestWrites[register] ??= flow
          .writersOf(register)
          .reduce((most, writer) => Math.max(most, flow.loopDepthOf(writer)), 0);
        if (claim) recorded.push({ claim, operand, loopDepth: Math.min(loopDepth, deepestWrites[register]) });
      } else if (isDef(operand)) {
        const claim = evidence.inferredFor(each, this.widthOf(operand), register);
        if (claim) inferred.push({ claim, operand, loopDepth });
      }
    }
    const isGuess = ({ claim }: PartClaim): boolean => claim.value.namedBy === "type";
    return [...inferred.filter((each) => !isGuess(each)), ...recorded, ...inferred.filter(isGuess)];
  }

  /** A loop carries one value of a scalar. More are the elements of an array, which only pass through it. */
  private withoutOverfull(claims: readonly PartClaim[]): PartClaim[] {
    const loops = new Map<number, Loop | undefined>();
    const carried = new Map<string, Set<string>>();
    const overfull = new Set<string>();
    for (const { claim, operand } of claims) {
      if (claim.scalarDwords === undefined) continue;
      const { register } = operand;
      if (!loops.has(register)) loops.set(register, this.flow.loopCarrying(register));
      const loop = loops.get(register);
      if (!loop) continue;
      const key = `${loop.blocks[0]} ${claim.key}`;
      const parts = carried.get(key) ?? new Set();
      carried.set(key, parts.add(`${register} ${firstDword(operand)}`));
      if (parts.size > claim.scalarDwords + SPARE_COPIES) overfull.add(claim.key);
    }
    return claims.filter(({ claim }) => !overfull.has(claim.key));
  }

  /** A product of matrices carries its accumulator on, as a copy would. So does a multiply-add, of a sum that only it reads. */
  private copiesIn(instruction: Instruction): Copy[] {
    const { opcode, operands } = instruction;
    const isSum = MULTIPLY_ADD.test(opcode);
    if (!isSum && opcode !== "COPY" && !MATRIX_PRODUCT.test(opcode)) return [];
    const from =
      opcode === "COPY" ? operands[1] : namedOperand(amdgpu(this.fn).describe(opcode), instruction, "src2");
    const [to] = operands;
    if (from?.kind !== "virtual" || to.kind !== "virtual") return [];
    return !isSum || this.flow.feedsOnly(from.register, instruction) ? [{ from, to, isSum }] : [];
  }

  private intern({ key, value }: Pick<Claim, "key" | "value">): Value {
    if (!this.interned.has(key)) this.interned.set(key, value);
    return this.interned.get(key) ?? value;
  }

  private irValue(register: number): Value {
    const { debug, flow, isFromIr } = this;
    const writers = flow.writersOf(register);
    const computing = writers.filter(({ opcode }) => opcode !== "COPY" && opcode !== "IMPLICIT_DEF");
    // Of a value that is carried round a loop, the last write says more than the first.
    const writer = computing.findLast((each) => debug.placeOf(each)) ?? computing.at(-1) ?? writers.at(0);
    const own = this.fn.virtualRegisters[register]?.name;
    const inIr = isFromIr && writer ? IR_RESULT.exec(debug.inputLine(writer) ?? "")?.[1] : undefined;
    // The number of a register that selection made would be mistaken for that of an IR value.
    const numbered = isFromIr ? `%t${register}` : `%${register}`;
    const name = (inIr ?? (own === undefined ? numbered : `%${own}`)).replace(PIECE_SUFFIX, "");
    const place = (writer && debug.placeOf(writer)) ?? this.firstUse(register);
    // With lines alone, a name that clang kept in the IR is the best that there is.
    const isTelling =
      debug.level === "none" ||
      (debug.level === "lines" && debug.language !== "triton" && !/^%t?\d+$/.test(name));
    const role = isTelling ? undefined : flow.isAddress(register) ? "address" : "temporary";
    return this.intern({
      key: [name, role].join(" "),
      value: { name, namedBy: "ir", ...(role && { role }), ...(place && { place }) },
    });
  }

  /** What is hoisted out of a loop loses its line. */
  private firstUse(register: number): Place | undefined {
    return this.flow.describeReaders(register, (reader) => this.debug.placeOf(reader)).at(0);
  }

  private widthOf({ register, part }: VirtualOperand): number {
    return part?.width ?? this.fn.virtualRegisters[register]?.class?.width ?? 0;
  }

  private passOn(from: VirtualOperand, to: VirtualOperand): void {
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
