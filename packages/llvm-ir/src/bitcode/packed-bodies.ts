/**
 * Joins a module's bodies, which stay in the bitcode, to the parse of its outline.
 *
 * The outline is the module's text but for the instructions. In their place each body has as many empty lines, and then
 * its number and what it mentions. So the parser learns from the outline all that it learns by passing over a real body.
 */
import type { IrBody } from "../model/code.ts";
import type { ParsedFunction } from "../model/module.ts";
import type { ModuleScope, PackedBodies } from "../parse/cursor.ts";
import { BodyReader } from "./body.ts";
import { damaged, inFunction, type TextBudget } from "./errors.ts";
import { ModelTables } from "./model-tables.ts";
import { printBody } from "./print-body.ts";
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

export class BitcodeBodies implements PackedBodies {
  private readonly model: ModelTables;

  constructor(
    tables: Tables,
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

  fillIn(outline: string): string {
    const { model } = this;
    const names = [...this.bodies.keys()];
    const budget = model.tables.budget.renewed();
    model.readLongTypes();
    return outline.replace(OUTLINED_BODY, (_, number: string) => {
      const text = this.withBody(names[Number(number)], (fn, body) => printBody(model, fn, body, budget));
      return `{\n${text ?? ""}}`;
    });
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
