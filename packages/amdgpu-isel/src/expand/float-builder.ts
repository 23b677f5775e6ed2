import type { Builder } from "../graph/builder.ts";
import { isConstant } from "../graph/match.ts";
import type { Node } from "../graph/node.ts";
import type { Arithmetic } from "../graph/operations.ts";
import type { ScalarFloat } from "./accuracy.ts";
/** Builds operations of one float type. A number stands for a constant of that type. */
export class Floats {
  constructor(
    private readonly build: Builder,
    private readonly type: ScalarFloat,
  ) {}

  op(op: Arithmetic, ...inputs: (Node | number)[]): Node {
    return this.build.op(
      op,
      this.type,
      inputs.map((each) => this.lift(each)),
    );
  }

  subtract(a: Node, b: Node): Node {
    return this.op("fadd", a, this.op("fneg", b));
  }

  /** `c - a * b`, rounded once. */
  residual(a: Node, b: Node | number, c: Node | number): Node {
    return this.op("fma", this.op("fneg", a), b, c);
  }

  select(condition: Node, ifTrue: Node | number, ifFalse: Node | number): Node {
    return this.build.select(condition, this.lift(ifTrue), this.lift(ifFalse));
  }

  /** Times 2 to the `exponent` where the condition holds. */
  scaleIf(condition: Node, value: Node, exponent: number): Node {
    const { build } = this;
    if (isConstant(condition, 0)) return value;
    return this.op("ldexp", value, build.select(condition, build.constant(exponent), build.constant(0)));
  }

  private lift(value: Node | number): Node {
    return typeof value === "number" ? this.build.float(this.type, value) : value;
  }
}
