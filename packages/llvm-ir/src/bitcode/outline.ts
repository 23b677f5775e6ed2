/**
 * Joins a module's bodies and metadata nodes, which stay in the bitcode, to the parse of its outline.
 *
 * The outline is the module's text but for the instructions and the nodes. For each instruction a body has an empty line, and then
 * its number and what it mentions. So the parser learns from the outline all that it learns by passing over a real body.
 */
import type { IrBody } from "../model/code.ts";
import type { ParsedFunction } from "../model/module.ts";
import type { ModuleScope, PackedParts } from "../parse/cursor.ts";
import { BodyReader } from "./body.ts";
import { damaged, inFunction, type TextBudget } from "./errors.ts";
import { ModelTables } from "./model-tables.ts";
import { bodyPrinterFor } from "./print-body.ts";
import { plainName } from "./spelling.ts";
import type { SurveyedBody } from "./survey.ts";
import type { Tables } from "./tables.ts";

const OUTLINED_BODY = /\{\n+\^(\d+) .*/g;

/** By the function's name, in the order of their numbers. */
export type SurveyedBodies = ReadonlyMap<string, SurveyedBody>;

export function outlinedBody(
  { lineCount, mentions }: SurveyedBody,
  number: number,
  budget: TextBudget,
): string {
  return `{${"\n".repeat(lineCount + 1)}^${number} ${budget.list([...mentions], String)} }`;
}

export class BitcodeParts implements PackedParts {
  private readonly model: ModelTables;

  constructor(
    private readonly tables: Tables,
    private readonly bodies: SurveyedBodies,
    private readonly scope: ModuleScope,
  ) {
    this.model = new ModelTables(tables, scope);
  }

  read(name: string): IrBody | undefined {
    return this.withBody(name, (fn, body) => new BodyReader(this.model, fn, body).read());
  }

  localNames(name: string): string[] {
    const body = this.bodies.get(name);
    return body ? [...body.valueNames.values(), ...body.blockNames.values()].map(plainName) : [];
  }

  get nodeCount(): number {
    return this.tables.metadata.nodeCount;
  }

  nodeText(id: number): string {
    return this.tables.metadata.nodeText(id);
  }

  fillIn(outline: string): string {
    const names = [...this.bodies.keys()];
    const print = bodyPrinterFor(this.tables, this.scope);
    const code = outline.replace(
      OUTLINED_BODY,
      (_, number: string) => `{\n${this.withBody(names[Number(number)], print) ?? ""}}`,
    );
    const nodes = Array.from({ length: this.nodeCount }, (_, id) => `!${id} = ${this.nodeText(id)}\n`);
    return `${code}\n${nodes.join("")}`;
  }

  private withBody<Result>(
    name: string,
    work: (fn: ParsedFunction, body: SurveyedBody) => Result,
  ): Result | undefined {
    const body = this.bodies.get(name);
    const fn = this.scope.symbols.get(name);
    if (!body) return undefined;
    return inFunction(name, () => {
      if (fn?.kind !== "function") throw damaged("a body belongs to no function");
      return work(fn, body);
    });
  }
}
