/** Writes a body of bitcode as text, a line to each label, debug record and instruction. */
import { BINARY_RULES, CAST_RULES } from "../check/computations.ts";
import type { IrAtomicity, IrCallSite, IrValue } from "../model/code.ts";
import type { ParsedFunction } from "../model/module.ts";
import { IrFlag } from "../model/opcodes.ts";
import { FAST_MATH, type Operation } from "../model/operation.ts";
import type { IrType } from "../model/types.ts";
import { quoteName, quoteString } from "../names.ts";
import type { ModuleScope } from "../parse/cursor.ts";
import { BodyReader, isDescribed, type WrittenRecord } from "./body.ts";
import type { TextBudget } from "./errors.ts";
import { ModelTables } from "./model-tables.ts";
import { addressSpace, convention, flagText } from "./spelling.ts";
import type { SurveyedBody } from "./survey.ts";
import type { Tables } from "./tables.ts";

/** Gives the function that prints each body of one module. */
export function bodyPrinterFor(
  tables: Tables,
  scope: ModuleScope,
): (fn: ParsedFunction, body: SurveyedBody) => string {
  const spellings = new Map<object, string>();
  const model = new ModelTables(tables, scope, spellings);
  model.readLongTypes();
  const budget = tables.budget.renewed();
  return (fn, body) => printBody(fn, body, { model, spellings, budget });
}

interface Printing {
  readonly model: ModelTables;
  readonly spellings: ReadonlyMap<object, string>;
  readonly budget: TextBudget;
}

function printBody(fn: ParsedFunction, body: SurveyedBody, { model, spellings, budget }: Printing): string {
  const written = new Map<Operation, WrittenRecord[]>();
  const reader = new BodyReader(model, fn, body, written);
  const { blocks } = reader.read();
  const labels = blocks.map(({ index, name }) => body.blockNames.get(index) ?? name);
  const printer = new BodyPrinter(spellings, labels, budget);
  let unnamedCount = 0;
  const define = ({ id, name }: { id: number; name: string | undefined }): void => {
    printer.names[id] = `%${name === undefined ? unnamedCount++ : quoteName(name)}`;
  };
  fn.arguments.forEach(define);
  for (const { index, instructions } of blocks) {
    if (!body.blockNames.has(index)) unnamedCount++;
    for (const instruction of instructions) if (instruction.type.kind !== "void") define(instruction);
  }
  let text = "";
  let block = -1;
  for (const operation of reader.statements) {
    if (operation.block !== block) text += `${labels[(block = operation.block)]}:\n`;
    for (const record of written.get(operation) ?? []) text += `    ${printer.debugRecord(record)}\n`;
    text += `  ${printer.statement(operation)}\n`;
  }
  return text;
}

class BodyPrinter {
  /** By the ids of arguments and instructions. */
  readonly names: string[] = [];

  constructor(
    private readonly spellings: ReadonlyMap<object, string>,
    private readonly labels: readonly string[],
    private readonly budget: TextBudget,
  ) {}

  debugRecord({ keyword, operands }: WrittenRecord): string {
    return `#dbg_${keyword}(${this.budget.list(operands, (each) => (each.kind === "metadata" ? this.value(each) : this.typed(each)))})`;
  }

  statement(operation: Operation): string {
    const { type, id, debugLocation, metadata } = operation;
    let text = (type.kind === "void" ? "" : `${this.names[id]} = `) + this.operation(operation);
    if (debugLocation) text += `, !dbg !${debugLocation.id ?? ""}`;
    for (const [kind, node] of metadata) text += `, !${kind} ${this.spelled(node)}`;
    return this.budget.spend(text);
  }

  private operation(operation: Operation): string {
    const {
      opcode,
      type,
      operands,
      targets,
      elementType = type,
      indices,
      predicate,
      atomicity,
      align,
    } = operation;
    const flags = flagText(operation.flags);
    const ending = atomicityText(atomicity) + (align === undefined ? "" : `, align ${align}`);
    if (operation.call) return this.call(operation, operation.call);
    if (opcode in BINARY_RULES || opcode === "icmp" || opcode === "fcmp")
      return `${opcode}${flags}${predicate && ` ${predicate}`} ${this.typed(operands[0])}, ${this.value(operands[1])}`;
    if (opcode in CAST_RULES) return `${opcode}${flags} ${this.list(operands)} to ${this.type(type)}`;
    switch (opcode) {
      case "getelementptr":
        return `${opcode}${flags} ${this.type(elementType)}, ${this.list(operands)}`;
      case "shufflevector": {
        const mask = this.budget.list(indices, (index) => `i32 ${index < 0 ? "poison" : index}`);
        return `${opcode} ${this.list(operands)}, <${indices.length} x i32> <${mask}>`;
      }
      case "extractvalue":
      case "insertvalue":
        return `${opcode} ${this.list(operands)}, ${indices.join(", ")}`;
      case "phi":
        return `phi${flags} ${this.type(type)} ${this.budget.list(operands, (each, index) => `[ ${this.value(each)}, %${this.labels[targets[index]]} ]`)}`;
      case "alloca": {
        const space = addressSpaceOf(type);
        return `alloca ${[this.type(elementType), ...operands.map((each) => this.typed(each))].join(", ")}${ending}${space && `,${space}`}`;
      }
      case "load":
        return `load${atomicity ? " atomic" : ""}${flags} ${this.type(type)}, ${this.list(operands)}${ending}`;
      case "store":
        return `store${atomicity ? " atomic" : ""}${flags} ${this.list(operands)}${ending}`;
      case "va_arg":
        return `va_arg ${this.list(operands)}, ${this.type(type)}`;
      case "ret":
        return `ret ${this.list(operands) || "void"}`;
      case "br":
        return `br ${operands.length > 0 ? `${this.list(operands)}, ` : ""}${this.budget.list(targets, (each) => this.label(each))}`;
      case "switch": {
        const arms = operands.map((each, index) =>
          this.budget.spend(`${this.typed(each)}, ${this.label(targets[index])}`),
        );
        return `switch ${arms[0]} [ ${arms.slice(1).join(" ")} ]`;
      }
      default:
        return `${opcode}${flags}${predicate && ` ${predicate}`}${operands.length > 0 ? ` ${this.list(operands)}` : ""}${ending}`;
    }
  }

  private call({ type, operands, elementType, flags }: Operation, site: IrCallSite): string {
    const callee = operands[operands.length - 1];
    const tail = flagText(flags & (IrFlag.tail | IrFlag.musttail | IrFlag.notail)).trim();
    const opening = `${tail && `${tail} `}call${flagText(flags & FAST_MATH)}${convention(site.callingConvention)}`;
    const result = elementType?.kind === "function" && elementType.isVariadic ? elementType : type;
    const passed = this.budget.list(site.arguments, (attributes, index) =>
      this.typed(operands[index], this.spelled(attributes)),
    );
    const bundles = this.budget.list(
      site.bundles,
      ({ tag, operands }) => `${quoteString(tag)}(${this.list(operands)})`,
    );
    return (
      `${opening}${this.spelled(site.returnAttributes)}${addressSpaceOf(callee.type)} ${this.type(result)} ` +
      `${this.value(callee)}(${passed})${this.spelled(site.attributes)}${bundles && ` [ ${bundles} ]`}`
    );
  }

  private list(values: readonly IrValue[]): string {
    return this.budget.list(values, (each) => this.typed(each));
  }

  private typed(value: IrValue, attributes = ""): string {
    return `${this.type(value.type)}${attributes} ${this.value(value)}`;
  }

  private value(value: IrValue): string {
    if (value.kind === "instruction" || value.kind === "argument") return this.names[value.id];
    if (!isDescribed(value))
      return this.spelled(value.kind === "metadata" && value.metadata ? value.metadata : value);
    return value.metadata ? `!DIArgList(${this.list(value.values)})` : this.list(value.values);
  }

  private label(block: number): string {
    return `label %${this.labels[block]}`;
  }

  private type(type: IrType): string {
    return this.spellings.get(type) ?? type.text;
  }

  private spelled(thing: object): string {
    return this.spellings.get(thing) ?? "";
  }
}

function addressSpaceOf(type: IrType): string {
  return type.kind === "pointer" ? addressSpace(type.addressSpace) : "";
}

function atomicityText(atomicity: IrAtomicity | undefined): string {
  if (!atomicity) return "";
  const { scope, ordering, failureOrdering } = atomicity;
  return `${scope && ` syncscope(${quoteString(scope)})`} ${ordering}${failureOrdering ? ` ${failureOrdering}` : ""}`;
}
