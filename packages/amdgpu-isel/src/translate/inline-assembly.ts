/** Inline assembly: its constraints become the groups of operands of an `INLINEASM`. */
import type { IrInlineAssembly, IrInstruction, IrType, IrValue } from "@wavesmith/llvm-ir";
import { UNIT_BITS, type PhysicalRegister } from "@wavesmith/register-info";
import { isVectorGroup, type AssemblyGroup, type Node } from "../graph/node.ts";
import { BOOL, DWORD, HALF, LOW_HALF, MAX_TUPLE_DWORDS } from "../graph/operations.ts";
import { fromBits, toBits } from "./bits.ts";
import type { Context, Value } from "./context.ts";
import { placeOf, storeBytes } from "./memory/places.ts";
import { signedConstant } from "./operands.ts";
import { lengthOf } from "./shapes.ts";

/** The bits of the instruction's second operand. */
const Extra = { SideEffects: 1, AlignStack: 2, MayLoad: 8, MayStore: 16, Convergent: 32 } as const;

const CONSTRAINT = /^([=~]?)(\*?)(&?)%?(.*)$/;
/** A constraint is a list of choices. */
const CHOICE = /\{[^}]*\}|\^..|\d+|./g;
const REGISTER_RANGE = /^\{([vsa])(?:(\d+)|\[(\d+)(?::(\d+))?\])\}$/;
const REGISTER_HALF = /(?<=^\{v\d+)\.([lh])(?=\}$)/;
const OPERAND = /\$(?:\$|(\d+)|\{(\d+)(?::r)?\})/g;
const ONLY_FOR_HALVES = /\bv_(?:mov|swap)_b16(?!.*\.[lh]\b)/i;
const IMMEDIATE = /^(?:[inIJABC]|\^D[AB])$/;
/** For one dword, and the start of the name for more. */
const CLASS_NAMES: Readonly<Record<string, readonly [string, string] | undefined>> = {
  v: ["vgpr_32", "vreg"],
  a: ["agpr_32", "areg"],
  s: ["sreg_32", "sgpr"],
  r: ["sreg_32", "sgpr"],
  "^VA": ["av_32", "av"],
};

type Home = Pick<AssemblyGroup, "register" | "registerClass">;

export function translateInlineAssembly(
  context: Context,
  call: IrInstruction,
  assembly: IrInlineAssembly,
): Value {
  const { build } = context;
  const statement = new Statement(context, call);
  if (assembly.constraints !== "")
    for (const constraint of assembly.constraints.split(",")) statement.add(constraint.trim());
  statement.checkComplete();
  const { groups, outputs, halves, touchesMemory } = statement;
  const isConvergent = call.call?.attributes.convergent !== undefined;
  const extra =
    (assembly.hasSideEffects ? Extra.SideEffects : 0) |
    (assembly.alignsStack ? Extra.AlignStack : 0) |
    (touchesMemory ? Extra.MayLoad | Extra.MayStore : 0) |
    (isConvergent ? Extra.Convergent : 0);
  const isScalar = !groups.slice(0, outputs.length).some(isVectorGroup);
  const node = build.machine(
    "INLINEASM",
    [
      { kind: "external", name: withHalves(assembly.text, statement), offset: 0, targetFlags: [] },
      extra,
      ...statement.inputNodes(),
    ],
    {
      assembly: groups,
      results: outputs.map(({ type }) => statement.widthOf(type)),
      divergence:
        isScalar && outputs.every(({ type }) => statement.widthOf(type) !== BOOL) ? "never" : "always",
      effect: assembly.hasSideEffects || touchesMemory ? "clobbers" : "pinned",
    },
  );
  const results = outputs.map((_, index) => build.result(node, index));
  return outputs.flatMap(({ type, pointer }, index) => {
    const result = halves.get(index) === "h" ? build.int("lshr", results[index], HALF) : results[index];
    const field = context.field(type);
    const value = result.bits === BOOL ? [result] : fromBits(build, build.dwordsOf(result), field);
    if (!pointer) return value;
    const place = placeOf(context, pointer, context.layout.alignOf(type), []);
    storeBytes(context, place, 0, context.layout.storeSizeOf(type), toBits(build, value, field));
    return [];
  });
}

/**
 * An operand in half of a register takes the whole one, and the text names the half. Any other of 16 bits is in the low
 * half, which is named only where the instruction has no form for a whole register.
 */
function withHalves(text: string, { groups, halves, narrow }: Statement): string {
  const named = (line: string): string =>
    line.replace(OPERAND, (whole, bare?: string, braced?: string) => {
      const group = Number(bare ?? braced);
      const isLow = narrow.has(group) && isVectorGroup(groups[group]) && ONLY_FOR_HALVES.test(line);
      const half = halves.get(group) ?? (isLow ? "l" : undefined);
      return half === undefined ? whole : `${whole}.${half}`;
    });
  return text.split("\n").map(named).join("\n");
}

function wholeOf(choice: string): string {
  return choice.replace(REGISTER_HALF, "");
}

interface Output {
  readonly type: IrType;
  /** Where an indirect output is stored. */
  readonly pointer?: IrValue;
}

class Statement {
  readonly groups: AssemblyGroup[] = [];
  readonly outputs: Output[] = [];
  /** `l` or `h`, by the number of the group. */
  readonly halves = new Map<number, string>();
  /** The numbers of the groups whose value has 16 bits. */
  readonly narrow = new Set<number>();
  touchesMemory = false;
  private readonly inputs: { readonly group: number; readonly node: Node }[] = [];
  /** Those that no constraint has taken yet, the next one last. */
  private readonly arguments: IrValue[];
  private readonly results: IrType[];

  constructor(
    private readonly context: Context,
    private readonly call: IrInstruction,
  ) {
    const { type, operands } = call;
    this.results = type.kind === "struct" ? type.fields.toReversed() : type.kind === "void" ? [] : [type];
    this.arguments = operands.slice(0, -1).reverse();
  }

  /** Two inputs in the halves of one register each bring both halves. */
  inputNodes(): Node[] {
    const { groups, halves } = this;
    const { build } = this.context;
    const dwords = new Map<PhysicalRegister | undefined, Node>();
    for (const { group, node } of this.inputs.filter((input) => halves.has(input.group))) {
      const { register } = groups[group];
      const placed =
        halves.get(group) === "h" ? build.int("shl", node, HALF) : build.int("and", node, LOW_HALF);
      dwords.set(register, build.int("or", placed, dwords.get(register) ?? 0));
    }
    return this.inputs.map(({ group, node }) => dwords.get(groups[group].register) ?? node);
  }

  /** An `i1` is a lane mask. */
  widthOf(type: IrType): number {
    const { context } = this;
    const isPlain =
      type.kind !== "struct" && type.kind !== "array" && context.shape(type).fields.length === 1;
    if (!isPlain) throw context.unsupported(`'${type.text}' as an operand of inline assembly`);
    return type.text === "i1"
      ? BOOL
      : Math.ceil((context.elementBits(type) * lengthOf(type)) / DWORD) * DWORD;
  }

  add(constraint: string): void {
    const [, role, star, early, code] = CONSTRAINT.exec(constraint) ?? ["", "", "", "", constraint];
    if (role === "=") this.addOutput(code, early ? "regdef-ec" : "regdef", star !== "");
    else if (star) throw this.context.unsupported(`the indirect input '${constraint}' in inline assembly`);
    else if (role === "~") this.addClobber(code);
    else this.addInput(code);
  }

  checkComplete(): void {
    if (this.arguments.length > 0 || this.results.length > 0) throw this.mismatch();
  }

  private addOutput(code: string, kind: AssemblyGroup["kind"], isIndirect: boolean): void {
    const pointer = isIndirect ? this.arguments.pop() : undefined;
    const place = this.call.operands.length - this.arguments.length - 2;
    const type = isIndirect ? pointer && this.call.call?.arguments[place].pointeeType : this.results.pop();
    if (!type || this.outputs.length !== this.groups.length || (pointer && pointer.type.kind !== "pointer"))
      throw this.mismatch();
    this.outputs.push({ type, pointer });
    this.groups.push({ kind, ...this.homeOf(code, type) });
  }

  /** LLVM passes over names that it does not know, such as those that clang adds for other targets. */
  private addClobber(code: string): void {
    const register = this.registerOf(wholeOf(code));
    if (code === "{memory}") this.touchesMemory = true;
    else if (register) this.groups.push({ kind: "clobber", register });
  }

  private addInput(code: string): void {
    const { context } = this;
    const value = this.arguments.pop();
    if (!value) throw this.mismatch();
    if (value.kind === "number" && code.match(CHOICE)?.some((choice) => IMMEDIATE.test(choice))) {
      const bits = context.elementBits(value.type);
      // Integers are written with their sign, but `true` is 1.
      const narrow = (bits === BOOL ? undefined : signedConstant(value)) ?? Number(value.bits);
      this.groups.push({ kind: "imm", immediate: bits <= DWORD ? narrow : BigInt.asIntN(bits, value.bits) });
      return;
    }
    const width = this.widthOf(value.type);
    if (/^\d+$/.test(code)) {
      const tiedTo = Number(code);
      const isFree = tiedTo < this.outputs.length && !this.groups.some((group) => group.tiedTo === tiedTo);
      if (!isFree) throw this.mismatch();
      if (this.widthOf(this.outputs[tiedTo].type) !== width)
        throw context.unsupported("a tie between operands of different sizes in inline assembly");
      const half = this.halves.get(tiedTo);
      if (half) this.halves.set(this.groups.length, half);
      if (this.narrow.has(tiedTo)) this.narrow.add(this.groups.length);
      this.groups.push({ ...this.groups[tiedTo], kind: "reguse", tiedTo });
    } else this.groups.push({ kind: "reguse", ...this.homeOf(code, value.type) });
    const nodes = context.value(value);
    const node =
      width === BOOL ? nodes[0] : context.build.pack(toBits(context.build, nodes, context.field(value.type)));
    this.inputs.push({ group: this.groups.length - 1, node });
  }

  /** For the group that is added next. */
  private homeOf(code: string, type: IrType): Home {
    const isNarrow = this.widthOf(type) === DWORD && this.context.layout.bitsOf(type) === HALF;
    if (isNarrow) this.narrow.add(this.groups.length);
    for (const choice of code.match(CHOICE) ?? []) {
      const half = isNarrow ? REGISTER_HALF.exec(choice)?.[1] : undefined;
      const home = this.homeFor(half ? wholeOf(choice) : choice, this.widthOf(type));
      if (home && half) this.halves.set(this.groups.length, half);
      if (home) return home;
    }
    throw this.context.unsupported(`the constraint '${code}' for this '${type.text}' in inline assembly`);
  }

  private homeFor(choice: string, width: number): Home | undefined {
    const { target } = this.context;
    const bits = width === BOOL ? target.waveSize : width;
    const register = this.registerOf(choice);
    if (register === target.scc) return width === DWORD ? { register } : undefined;
    const names = CLASS_NAMES[choice];
    const suffix = names?.[1] !== "sgpr" && target.has("vgpr-align2") ? "_align2" : "";
    const registerClass =
      names && target.registers.registerClass(bits === DWORD ? names[0] : `${names[1]}_${bits}${suffix}`);
    const bank = register?.bank ?? registerClass?.banks[0];
    if (
      (width === BOOL && bank !== target.banks.sgpr) ||
      (bank === target.banks.agpr && !target.has("mai-insts"))
    )
      return undefined;
    if (registerClass) return { registerClass };
    return register && register.width * UNIT_BITS === bits ? { register } : undefined;
  }

  private registerOf(code: string): PhysicalRegister | undefined {
    const { registers } = this.context.target;
    const match = REGISTER_RANGE.exec(code);
    if (!match)
      return /^\{\w+\}$/.test(code) ? registers.register(code.slice(1, -1).toLowerCase()) : undefined;
    const first = Number(match.at(2) ?? match[3]);
    const count = Math.min(Number(match.at(4) ?? first) - first + 1, MAX_TUPLE_DWORDS + 1);
    return registers.register(
      Array.from({ length: Math.max(count, 0) }, (_, index) => `${match[1]}gpr${first + index}`).join("_"),
    );
  }

  private mismatch(): Error {
    return this.context.invalid("the constraints of this inline assembly do not match its operands");
  }
}
