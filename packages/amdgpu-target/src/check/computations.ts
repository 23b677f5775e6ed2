/** Instructions without side effects, which an allocator or frame lowering may add, drop or rewrite. */
import { inWave, UNITS_PER_DWORD } from "@wavesmith/amdgpu-machine";
import { operation, type Assignment, type Effect, type Expression, type Operator } from "@wavesmith/checker";
import { immediate, physical, withFlags, type RegisterOperand } from "@wavesmith/mir-core";
import {
  asExpression,
  asRegister,
  assign,
  impliedWrite,
  isNeutral,
  laneMask,
  named,
  signature,
  widthOf,
  type Rule,
  type Subject,
} from "./decoding.ts";

type Combine = (width: number, a: Expression, b: Expression) => Expression;

const binary =
  (operator: Operator): Combine =>
  (width, a, b) =>
    operation(operator, width, [a, b]);

const not = (width: number, value: Expression): Expression => operation("not", width, [value]);

/** By the word after `S_` in the opcode. */
const LOGIC: Readonly<Record<string, Combine | undefined>> = {
  AND: binary("and"),
  OR: binary("or"),
  XOR: binary("xor"),
  ANDN1: (width, a, b) => operation("and", width, [not(width, a), b]),
  ANDN2: (width, a, b) => operation("and", width, [a, not(width, b)]),
  ORN1: (width, a, b) => operation("or", width, [not(width, a), b]),
  ORN2: (width, a, b) => operation("or", width, [a, not(width, b)]),
  NAND: (width, a, b) => not(width, operation("and", width, [a, b])),
  NOR: (width, a, b) => not(width, operation("or", width, [a, b])),
  XNOR: (width, a, b) => not(width, operation("xor", width, [a, b])),
};

const LOW_24_BITS = 0xffffff;

const MOVES =
  /^(?:COPY|[SV]_MOV_B(?:32|64)(?:_e32|_e64|_term|_PSEUDO|_IMM_PSEUDO)?|AV_MOV_B(?:32|64)_IMM_PSEUDO|V_ACCVGPR_(?:READ|WRITE|MOV)_B32(?:_e64)?|EXIT_STRICT_W[WQ]M)$/;
const SCALAR_LOGIC = /^S_([A-Z12]+)(_SAVEEXEC)?_B(?:32|64)(?:_term)?$/;
const ADDITIONS = /^(?:S_ADD_[IU]32|V_ADD(?:_CO)?_U32_e(?:32|64))$/;
const CARRIES = /^V_(?:SUB(?:REV)?_CO|ADDC|SUBB(?:REV)?)_U32_e(?:32|64)$/;
const WIDE_MULTIPLY_ADDS = /^V_MAD_(?:U64_U32|I64_I32)(?:_gfx11)?_e64$/;
const SUBTRACTIONS = /^S_SUB_[IU]32$/;

/** The rule for an opcode, if it is pure. */
export function computationRule({ opcode }: Subject): Rule | undefined {
  const { name } = opcode;
  if (MOVES.test(name)) return (subject) => move(subject) ?? pure(subject);
  const [, word, saves] = SCALAR_LOGIC.exec(name) ?? ([] as (string | undefined)[]);
  const combine = LOGIC[word ?? ""];
  if (combine) return (subject) => (saves ? saveExec(subject, combine) : scalarLogic(subject, combine));
  if (ADDITIONS.test(name)) return (subject) => arithmetic(subject, binary("add")) ?? pure(subject);
  if (SUBTRACTIONS.test(name)) return (subject) => arithmetic(subject, subtractConstant) ?? pure(subject);
  if (WIDE_MULTIPLY_ADDS.test(name)) return wideMultiplyAdd;
  const special = BY_NAME.get(name);
  if (special) return (subject) => special(subject) ?? pure(subject);
  if (name.startsWith("V_CMP") && !opcode.is("DPP")) return compare;
  if (name.startsWith("S_CMP_") || name === "V_MOV_B16_t16_e64" || CARRIES.test(name)) return pure;
  const hasEffects = opcode.hasSideEffects || opcode.mayStore || opcode.isConvergent || opcode.isVariadic;
  if (!opcode.isRematerializable || hasEffects || opcode.defCount === 0) return undefined;
  return opcode.mayLoad ? (subject) => (loadsConstant(subject) ? pure(subject) : undefined) : pure;
}

const swapped =
  (combine: Combine): Combine =>
  (width, a, b) =>
    combine(width, b, a);

const BY_NAME = new Map<string, Rule>([
  ["S_LSHR_B32", (subject) => arithmetic(subject, binary("shiftRight"))],
  ["V_LSHR_B32_e64", (subject) => arithmetic(subject, binary("shiftRight"))],
  ["V_LSHRREV_B32_e32", (subject) => arithmetic(subject, swapped(binary("shiftRight")))],
  ["V_LSHRREV_B32_e64", (subject) => arithmetic(subject, swapped(binary("shiftRight")))],
  ["S_MUL_I32", (subject) => arithmetic(subject, binary("multiply"))],
  ["V_MAD_U32_U24_e64", multiplyAdd24],
  ["V_OR_B32_e32", (subject) => arithmetic(subject, binary("or"))],
  ["V_OR_B32_e64", (subject) => arithmetic(subject, binary("or"))],
  ["S_ADDC_U32", addWithCarry],
  ["S_BITCMP1_B32", testLowestBit],
  ["S_BITSET0_B32", clearLowestBit],
  ["S_NOT_B32", negate],
  ["S_NOT_B64", negate],
  ["S_WQM_B32", wholeQuads],
  ["S_WQM_B64", wholeQuads],
  ["S_CSELECT_B32", select],
  ["S_CMP_LG_U32", compareWithZero],
  ["V_READFIRSTLANE_B32", readFirstLane],
  ["V_SET_INACTIVE_B32", setInactive],
  ["ENTER_STRICT_WWM", (subject) => saveExec(subject, binary("or"))],
  ["ENTER_STRICT_WQM", (subject) => saveExec(subject, (width, _, exec) => withQuads(width, exec))],
  ["V_LSHL_ADD_U64_e64", pure],
  ["SI_PC_ADD_REL_OFFSET", pure],
  ["SI_PC_ADD_REL_OFFSET64", pure],
]);

function loadsConstant({ instruction: { memory } }: Subject): boolean {
  return (
    memory.length > 0 &&
    memory.every(({ flags }) => flags.includes("invariant") && !flags.includes("volatile"))
  );
}

function move(subject: Subject): Effect | undefined {
  const { instruction, opcode, target } = subject;
  const [to, value] = [asRegister(instruction.operands[0]), asExpression(instruction.operands[1])];
  if (!to || !value || opcode.operands.length !== 2) return undefined;
  const isScc = (operand: Expression): boolean =>
    operand.kind === "physical" && operand.register === target.scc;
  if (isScc(to) === isScc(value)) return assign({ to, value });
  if (isScc(to)) return assign({ to, value: operation("nonZero", target.scc.width, [value]) });
  // SCC becomes the number 1 or 0, however wide the register. It does not become a lane mask.
  const low = operation("choose", UNITS_PER_DWORD, [value, immediate(1), immediate(0)]);
  return assign({ to, value: operation("concat", 2 * UNITS_PER_DWORD, [low, immediate(0)]) });
}

/** Each output is some function of all the inputs. `first` replaces that of the first output. */
function pure(subject: Subject, first?: Expression): Effect | undefined {
  const { target, opcode, instruction } = subject;
  const { name, inputs } = signature(subject);
  const result = (index: number, width: number): Expression => {
    const own = index === 0 ? name : `${name} ${index}`;
    // A vector instruction's further outputs are carries.
    return index > 0 && opcode.is("VALU")
      ? laneMask(target, { name: own, inputs })
      : operation("pure", width, inputs, own);
  };
  const assignments: Assignment[] = [];
  for (let index = 0; index < opcode.defCount; index++) {
    const to = asRegister(instruction.operands[index]);
    if (!to) return undefined;
    assignments.push({ to, value: (index === 0 ? first : undefined) ?? result(index, widthOf(subject, to)) });
  }
  for (const register of opcode.implicitDefs) {
    assignments.push(
      impliedWrite(subject, register, result(assignments.length, inWave(target, register).width)),
    );
  }
  return { kind: "assign", assignments };
}

function arithmetic(
  subject: Subject,
  combine: (...parts: Parameters<Combine>) => Expression | undefined,
): Effect | undefined {
  const [a, b] = [asExpression(named(subject, "src0")), asExpression(named(subject, "src1"))];
  const value = a && b && isNeutral(named(subject, "clamp")) ? combine(UNITS_PER_DWORD, a, b) : undefined;
  return value && pure(subject, value);
}

/** llc uses these for 32-bit sums too, and then puts anything in the high half of the addend. */
function wideMultiplyAdd(subject: Subject): Effect | undefined {
  const { name, inputs } = signature(subject);
  const addend = asRegister(named(subject, "src2"));
  if (!addend || !isNeutral(named(subject, "clamp"))) return pure(subject);
  const place = inputs.lastIndexOf(addend);
  const low = operation(
    "pure",
    UNITS_PER_DWORD,
    inputs.with(place, operation("low", UNITS_PER_DWORD, [addend])),
    `${name} low`,
  );
  const high = operation("pure", UNITS_PER_DWORD, inputs, `${name} high`);
  return pure(subject, operation("concat", 2 * UNITS_PER_DWORD, [low, high]));
}

function multiplyAdd24(subject: Subject): Effect | undefined {
  const addend = asExpression(named(subject, "src2"));
  return arithmetic(subject, (width, a, b) => {
    const factors = [a, b].map((each) => operation("and", width, [each, immediate(LOW_24_BITS)]));
    return addend && operation("add", width, [operation("multiply", width, factors), addend]);
  });
}

function subtractConstant(width: number, a: Expression, b: Expression): Expression | undefined {
  return b.kind === "immediate" ? operation("add", width, [a, immediate(-b.value)]) : undefined;
}

/** A scalar result, with SCC set if it is not zero. */
function withScc(subject: Subject, to: RegisterOperand, value: Expression): Assignment[] {
  const { scc } = subject.target;
  return [{ to, value }, impliedWrite(subject, scc, operation("nonZero", scc.width, [value]))];
}

function scalarLogic(subject: Subject, combine: Combine): Effect | undefined {
  const [to, a, b] = subject.instruction.operands;
  const [register, left, right] = [asRegister(to), asExpression(a), asExpression(b)];
  if (!register || !left || !right) return undefined;
  const isExec = (operand: Expression): boolean =>
    operand.kind === "physical" && operand.register === subject.target.exec;
  return {
    kind: "assign",
    assignments: withScc(subject, register, combine(widthOf(subject, register), left, right)),
    reconverges: combine === LOGIC.OR && isExec(register) && isExec(left) && right.kind !== "immediate",
  };
}

function saveExec(subject: Subject, combine: Combine): Effect | undefined {
  const [to, mask] = [
    asRegister(subject.instruction.operands[0]),
    asExpression(subject.instruction.operands[1]),
  ];
  if (!to || !mask) return undefined;
  const exec = physical(subject.target.exec);
  return assign({ to, value: exec }, ...withScc(subject, exec, combine(exec.register.width, mask, exec)));
}

function unary(
  subject: Subject,
  compute: (width: number, value: Expression) => Expression,
): Effect | undefined {
  const [to, value] = [
    asRegister(subject.instruction.operands[0]),
    asExpression(subject.instruction.operands[1]),
  ];
  return to && value && assign(...withScc(subject, to, compute(widthOf(subject, to), value)));
}

function negate(subject: Subject): Effect | undefined {
  return unary(subject, not);
}

function wholeQuads(subject: Subject): Effect | undefined {
  return unary(subject, withQuads);
}

/** All that matters is that a mask's whole quads include the mask. */
function withQuads(width: number, mask: Expression): Expression {
  return operation("or", width, [mask, operation("pure", width, [mask], "whole quads")]);
}

function select(subject: Subject): Effect | undefined {
  const { inputs } = signature(subject);
  const [ifSet, ifClear, scc] = inputs;
  return inputs.length === 3
    ? pure(subject, operation("choose", UNITS_PER_DWORD, [scc, ifSet, ifClear]))
    : undefined;
}

function compareWithZero(subject: Subject): Effect | undefined {
  const [value, other] = subject.instruction.operands;
  const { scc } = subject.target;
  const register = asRegister(value);
  return register && isNeutral(other)
    ? assign(impliedWrite(subject, scc, operation("nonZero", scc.width, [register])))
    : undefined;
}

function addWithCarry(subject: Subject): Effect | undefined {
  const scc = signature(subject).inputs.at(-1);
  return arithmetic(subject, (width, a, b) => {
    const carry = scc && operation("choose", width, [scc, immediate(1), immediate(0)]);
    return carry && operation("add", width, [operation("add", width, [a, b]), carry]);
  });
}

/** Frame code keeps SCC in the lowest bit of an address. This gets it back, and the next rule the address. */
function testLowestBit(subject: Subject): Effect | undefined {
  const value = asExpression(named(subject, "src0"));
  const { scc } = subject.target;
  if (!value || !isNeutral(subject.instruction.operands[1])) return undefined;
  const lowest = operation("and", UNITS_PER_DWORD, [value, immediate(1)]);
  return assign(impliedWrite(subject, scc, operation("nonZero", scc.width, [lowest])));
}

function clearLowestBit(subject: Subject): Effect | undefined {
  const value = asExpression(subject.instruction.operands.at(2));
  if (!value || !isNeutral(named(subject, "src0"))) return undefined;
  return pure(subject, operation("and", UNITS_PER_DWORD, [value, immediate(~1)]));
}

function readFirstLane(subject: Subject): Effect | undefined {
  return pure(subject, operation("firstLane", UNITS_PER_DWORD, signature(subject).inputs));
}

/** llc leaves `undef` on the mask when it fills it in, though the instruction depends on it. */
function setInactive(subject: Subject): Effect | undefined {
  const [active, inactive] = [asExpression(named(subject, "src0")), asExpression(named(subject, "src1"))];
  const mask = asRegister(named(subject, "src2"));
  const isPlain = isNeutral(named(subject, "src0_modifiers")) && isNeutral(named(subject, "src1_modifiers"));
  if (!active || !inactive || !mask || !isPlain) return undefined;
  return pure(subject, operation("chooseByLane", UNITS_PER_DWORD, [withFlags(mask, 0), active, inactive]));
}

/** A `V_CMPX` gives exec what the `V_CMP` of the same name gives its result. */
function compare(subject: Subject): Effect | undefined {
  const { target, opcode, instruction } = subject;
  const value = laneMask(
    target,
    signature(subject, opcode.name.replace("V_CMPX_", "V_CMP_").replace("_nosdst", "")),
  );
  const to = opcode.defCount > 0 ? asRegister(instruction.operands[0]) : undefined;
  const implied = opcode.implicitDefs.map((register) => impliedWrite(subject, register, value));
  return assign(...(to ? [{ to, value }] : []), ...implied);
}
