/** Sums and products of 64-bit integers. */
import { constantBusWidth } from "@wavesmith/amdgpu-machine";
import { signedBits, unsignedBits } from "../../graph/known-bits.ts";
import { smallValue } from "../../graph/match.ts";
import type { Node } from "../../graph/node.ts";
import { BOOL, DWORD, QWORD } from "../../graph/operations.ts";
import { defOf } from "../../mir.ts";
import type { Selection } from "../selection.ts";
import { AS_INTEGERS } from "../writing/writer.ts";
import { fastFactors, fastKind, productCost, wideMultiplyAdd } from "./products.ts";

const AS_WIDE = { type: "i64" } as const;
const MAX_FUSED_SHIFT = 4;
/** The largest power of two that is an inline constant. */
const MAX_INLINE_SHIFT = 6;
/** The same for a literal that is also positive. */
const MAX_LITERAL_SHIFT = 30;
/** Far less than a relocation's addend holds. */
const MAX_SYMBOL_OFFSET = 2 ** 20;

/** Tells whether it has selected the node. */
export function selectWide(selection: Selection, node: Node): boolean {
  if (node.op === "shl") return shiftNarrow(selection, node);
  if (node.op === "mul") selectProduct(selection, node);
  else if (node.op !== "add" && node.op !== "sub") return false;
  else if (!node.inVgpr) {
    if (!offsetSymbol(selection, node)) selectScalarSum(selection, node);
  } else if (node.op === "sub" || !fuseSum(selection, node)) selectVectorSum(selection, node);
  return true;
}

/** Whether a dword holds each, with or without its sign; `undefined` if it does not. */
function narrowness(values: readonly Node[]): { signed: boolean } | undefined {
  if (values.every((each) => unsignedBits(each) <= DWORD)) return { signed: false };
  return values.every((each) => signedBits(each) <= DWORD) ? { signed: true } : undefined;
}

/** A value that was extended from 32 bits gives each half by a plain shift, and needs no extension. */
function shiftNarrow(selection: Selection, node: Node): boolean {
  const [value, amount] = node.inputs;
  const by = amount.op === "constant" ? amount.value : 0;
  const narrow = node.inVgpr && value.op === "pack" && by > 0 && by < DWORD ? narrowness([value]) : undefined;
  if (!narrow) return false;
  const { build } = selection;
  const [low] = value.inputs;
  const halves = [build.int("shl", low, by), build.int(narrow.signed ? "ashr" : "lshr", low, DWORD - by)];
  selection.alias(node, build.pack(halves));
  return true;
}

/** In plain instructions, what adding an extended index takes without a multiply-add. Its users share its halves. */
function stepwiseCost({ target }: Selection, term: Node, addend: Node): number {
  // The carry takes the constant bus, so a scalar high half may need a move.
  const move = !addend.inVgpr && constantBusWidth(target.processor.alu, "V_ADDC_U32_e64") === 1 ? 1 : 0;
  return (term.op === "shl" ? 2 : 1) / term.uses + 2 + move;
}

function fuseSum(selection: Selection, node: Node): boolean {
  const { build } = selection;
  const hasShiftAdd = selection.has("V_LSHL_ADD_U64");
  const maxShift = selection.target.processor.alu.hasLongLiterals ? MAX_LITERAL_SHIFT : MAX_INLINE_SHIFT;
  for (const side of [1, 0]) {
    const term = node.inputs[side];
    const addend = node.inputs[1 - side];
    if (!term.inVgpr || term.block !== node.block) continue;
    const isShift = term.op === "shl" && term.type === "i64" && term.inputs[1].op === "constant";
    const isProduct = term.op === "mul" && term.type === "i64" && term.uses === 1;
    const by = isShift ? term.inputs[1].value & (QWORD - 1) : 0;
    const factors = isProduct ? term.inputs : [isShift ? term.inputs[0] : term, build.constant64(1 << by, 0)];
    // An index is extended, scaled and added by one multiply-add, in place of up to four instructions.
    const isWorthIt = isProduct || (isShift ? by <= maxShift : term.op === "pack" && term.highZeros !== -1);
    const isFaster =
      isWorthIt &&
      selection.target.processor.alu.hasFastWideMultiplyAdd &&
      (isProduct || productCost(selection) <= stepwiseCost(selection, term, addend));
    const narrow = isFaster ? narrowness(factors) : undefined;
    if (narrow) {
      const sources = [...factors.map((each) => build.part(each, 0)), addend];
      selection.write(wideMultiplyAdd(selection, narrow.signed), node, sources, AS_WIDE);
      return true;
    }
    if (hasShiftAdd && isShift && by <= MAX_FUSED_SHIFT) {
      selection.write("V_LSHL_ADD_U64", node, [term.inputs[0], by, addend], AS_WIDE);
      return true;
    }
  }
  if (hasShiftAdd) selection.write("V_LSHL_ADD_U64", node, [node.inputs[0], 0, node.inputs[1]], AS_WIDE);
  return hasShiftAdd;
}

function selectVectorSum(selection: Selection, node: Node): void {
  const { build, writer } = selection;
  const isAdd = node.op === "add";
  const inputs = isAdd && !node.inputs[1].inVgpr ? node.inputs.toReversed() : node.inputs;
  const half = (index: number): Node[] => inputs.map((each) => build.part(each, index));
  const halves = [selection.temporary(DWORD, true), selection.temporary(DWORD, true)];
  const carry = selection.temporary(BOOL, false);
  writer.write(selection.opcode(isAdd ? "V_ADD_CO_U32" : "V_SUB_CO_U32"), [halves[0], carry], half(0));
  selection.write(isAdd ? "V_ADDC_U32" : "V_SUBB_U32", halves[1], [...half(1), carry]);
  selection.values.sequence(defOf(node.register), halves, true);
}

/** A constant that is added to a symbol's address goes into the relocation. */
function offsetSymbol(selection: Selection, node: Node): boolean {
  const [symbol, addend] = node.inputs;
  if (node.op !== "add" || symbol.machine?.opcode !== "SI_PC_ADD_REL_OFFSET") return false;
  const offset = smallValue(addend) ?? Infinity;
  if (Math.abs(offset) > MAX_SYMBOL_OFFSET || !selection.absorbs(node, symbol)) return false;
  const halves = symbol.machine.operands.flatMap((each) =>
    typeof each === "object" && each.kind === "global" ? { ...each, offset } : [],
  );
  selection.write(symbol.machine.opcode, node, halves);
  return true;
}

function selectScalarSum(selection: Selection, node: Node): void {
  const isAdd = node.op === "add";
  const whole = isAdd ? "S_ADD_U64" : "S_SUB_U64";
  if (selection.has(whole)) {
    selection.write(whole, node, node.inputs, AS_WIDE);
    return;
  }
  const half = (index: number): Node[] => node.inputs.map((each) => selection.build.part(each, index));
  const halves = [selection.temporary(DWORD, false), selection.temporary(DWORD, false)];
  selection.write(isAdd ? "S_ADD_U32" : "S_SUB_U32", halves[0], half(0), { keepsScc: true });
  selection.write(isAdd ? "S_ADDC_U32" : "S_SUBB_U32", halves[1], half(1));
  selection.values.sequence(defOf(node.register), halves, false);
}

function selectProduct(selection: Selection, node: Node): void {
  const { build } = selection;
  const narrow = narrowness(node.inputs);
  const [a, b] = node.inputs.map((each) => build.part(each, 0));
  const fast = node.inVgpr && productCost(selection) > 2 ? fastKind(node.inputs) : undefined;
  if (fast) {
    const halves = [selection.temporary(DWORD, true), selection.temporary(DWORD, true)];
    selection.write(`V_MUL_${fast}`, halves[0], fastFactors([a, b]), AS_INTEGERS);
    selection.write(`V_MUL_HI_${fast}`, halves[1], fastFactors([a, b]), AS_INTEGERS);
    selection.values.sequence(defOf(node.register), halves, true);
  } else if (narrow && node.inVgpr)
    selection.write(wideMultiplyAdd(selection, narrow.signed), node, [a, b, 0], AS_WIDE);
  else if (narrow) {
    const high = build.int(narrow.signed ? "mulHighSigned" : "mulHighUnsigned", a, b);
    selection.alias(node, build.pack([build.int("mul", a, b), high]));
  } else if (!node.inVgpr && selection.has("S_MUL_U64"))
    selection.write("S_MUL_U64", node, node.inputs, AS_WIDE);
  else {
    const [aHigh, bHigh] = node.inputs.map((each) => build.part(each, 1));
    const product = build.op("mul", "i64", [build.widen(a, false), build.widen(b, false)]);
    const withOne = build.int("add", build.int("mul", a, bHigh), build.part(product, 1));
    selection.alias(
      node,
      build.pack([build.part(product, 0), build.int("add", build.int("mul", aHigh, b), withOne)]),
    );
  }
}
