/** Inline assembly: its constraints become the groups of operands of an `INLINEASM`. */
import type { IrInlineAssembly, IrInstruction, IrType, IrValue } from "@wavesmith/llvm-ir";
import { UNIT_BITS, type PhysicalRegister } from "@wavesmith/register-info";
import { isVectorGroup, type AssemblyGroup, type Node } from "../graph/node.ts";
import { BOOL, DWORD } from "../graph/operations.ts";
import { dwordsOf, fromBits, toBits } from "./bits.ts";
import type { Context, Value } from "./context.ts";
import { MAX_TUPLE_DWORDS } from "./indexing.ts";
import { signedConstant } from "./memory/offsets.ts";
import { lengthOf } from "./shapes.ts";

/** The bits of the instruction's second operand. */
const Extra = { SideEffects: 1, AlignStack: 2, MayLoad: 8, MayStore: 16, Convergent: 32 } as const;

const CONSTRAINT = /^([=~]?)(&?)%?(.*)$/;
/** A constraint is a list of choices. */
const CHOICE = /\{[^}]*\}|\^..|\d+|./g;
const REGISTER_RANGE = /^\{([vsa])(?:(\d+)|\[(\d+)(?::(\d+))?\])\}$/;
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
  const { groups, inputs, outputs, touchesMemory } = statement;
  const isConvergent = call.call?.attributes.convergent !== undefined;
  const extra =
    (assembly.hasSideEffects ? Extra.SideEffects : 0) |
    (assembly.alignsStack ? Extra.AlignStack : 0) |
    (touchesMemory ? Extra.MayLoad | Extra.MayStore : 0) |
    (isConvergent ? Extra.Convergent : 0);
  const isScalar = !groups.slice(0, outputs.length).some(isVectorGroup);
  const node = build.machine(
    "INLINEASM",
    [{ kind: "external", name: assembly.text, offset: 0, targetFlags: [] }, extra, ...inputs],
    {
      assembly: groups,
      results: outputs.map((type) => statement.widthOf(type)),
      divergence: isScalar && outputs.every((type) => statement.widthOf(type) !== BOOL) ? "never" : "always",
      effect: assembly.hasSideEffects || touchesMemory ? "clobbers" : "pinned",
    },
  );
  const results = outputs.map((_, index) => build.result(node, index));
  return results.flatMap((result, index) =>
    result.bits === BOOL ? [result] : fromBits(build, dwordsOf(build, result), context.field(outputs[index])),
  );
}

class Statement {
  readonly groups: AssemblyGroup[] = [];
  readonly inputs: Node[] = [];
  readonly outputs: readonly IrType[];
  touchesMemory = false;
  private readonly arguments: IrValue[];
  private outputsTaken = 0;

  constructor(
    private readonly context: Context,
    { type, operands }: IrInstruction,
  ) {
    this.outputs = type.kind === "struct" ? type.fields : type.kind === "void" ? [] : [type];
    this.arguments = operands.slice(0, -1).reverse();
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
    const [, role, early, code] = CONSTRAINT.exec(constraint) ?? ["", "", "", constraint];
    if (code.startsWith("*"))
      throw this.context.unsupported(`the indirect constraint '${constraint}' in inline assembly`);
    if (role === "~") this.addClobber(code);
    else if (role === "") this.addInput(code);
    else if (this.outputsTaken !== this.groups.length || this.outputsTaken === this.outputs.length)
      throw this.mismatch();
    else
      this.groups.push({
        kind: early ? "regdef-ec" : "regdef",
        ...this.homeOf(code, this.outputs[this.outputsTaken++]),
      });
  }

  checkComplete(): void {
    if (this.arguments.length > 0 || this.outputsTaken < this.outputs.length) throw this.mismatch();
  }

  /** LLVM passes over names that it does not know, such as those that clang adds for other targets. */
  private addClobber(code: string): void {
    const register = this.registerOf(code);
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
      const isFree = tiedTo < this.outputsTaken && !this.groups.some((group) => group.tiedTo === tiedTo);
      if (!isFree) throw this.mismatch();
      if (this.widthOf(this.outputs[tiedTo]) !== width)
        throw context.unsupported("a tie between operands of different sizes in inline assembly");
      this.groups.push({ ...this.groups[tiedTo], kind: "reguse", tiedTo });
    } else this.groups.push({ kind: "reguse", ...this.homeOf(code, value.type) });
    const nodes = context.value(value);
    this.inputs.push(
      width === BOOL ? nodes[0] : context.build.pack(toBits(context.build, nodes, context.field(value.type))),
    );
  }

  private homeOf(code: string, type: IrType): Home {
    for (const choice of code.match(CHOICE) ?? []) {
      const home = this.homeFor(choice, this.widthOf(type));
      if (home) return home;
    }
    throw this.context.unsupported(`the constraint '${code}' for this '${type.text}' in inline assembly`);
  }

  private homeFor(choice: string, width: number): Home | undefined {
    const { target } = this.context;
    const bits = width === BOOL ? target.waveSize : width;
    const register = this.registerOf(choice);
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
