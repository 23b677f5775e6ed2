/** Prints a module as llc would, except where llc could not read that back. */
import type { MachineFunction, MachineModule } from "../../model/function.ts";
import type { PhysicalOperand } from "../../model/operand.ts";
import type { MirDialect, PrintOptions, WriteContext } from "../dialect.ts";
import {
  PROPERTY_FIELDS,
  TABLE_FIELDS,
  TRAILER_FIELDS,
  type Tables,
  type Trailer,
} from "../fields/function.ts";
import { surveyBody, type BodySurvey } from "../survey.ts";
import { writeFields } from "../yaml/codec.ts";
import type { YamlEntry } from "../yaml/node.ts";
import { quoteScalar, writeEntries } from "../yaml/write.ts";
import { printBlockHeader } from "./blocks.ts";
import { InstructionPrinter } from "./instructions.ts";
import { listedRegisters, printRegisterEntries, withListableRegisters } from "./register-list.ts";

/** Lines are joined this many at a time. Until then, each is a tree of its pieces, many times its size. */
const CHUNK_LINES = 512;
/** The body is handed out once it has this many characters. */
const CHUNK_LENGTH = 1 << 15;

/** The module as MIR text. */
export function printMir<Info>(module: MachineModule<Info>, options: PrintOptions<Info>): string {
  return Array.from(printMirChunks(module, options)).join("");
}

/** The text of `printMir` a piece at a time, so that a large module need never be one string. */
export function* printMirChunks<Info>(
  module: MachineModule<Info>,
  options: PrintOptions<Info>,
): Generator<string> {
  const physicalTexts = new Map<PhysicalOperand, string>();
  if (module.irText !== undefined) yield* printIr(module.ir.withBodies(module.irText));
  for (const fn of module.functions.map(withListableRegisters)) {
    const survey = surveyBody(fn.blocks, fn.virtualRegisters.length);
    const context = { fn, simplify: options.simplify ?? false };
    yield* printHeader(fn, survey, options.dialect, context);
    yield* printBody(new InstructionPrinter(fn, options.dialect, survey, physicalTexts), context);
  }
}

function* printIr(text: string): Generator<string> {
  yield "--- |\n";
  // YAML takes the indentation of the first line, so no other may have less.
  const lines = /(?:^|\n)[^ \n]/.test(text) ? text.trimStart().replace(/^(?=.)/gm, "  ") : text;
  if (lines !== "") yield lines.endsWith("\n") ? lines : `${lines}\n`;
  yield "...\n";
}

function* printHeader<Info>(
  fn: MachineFunction<Info>,
  survey: BodySurvey,
  dialect: MirDialect<Info>,
  context: WriteContext,
): Generator<string> {
  // llc refuses a property that the body belies, so a pass need not keep these up to date.
  const properties = {
    ...fn.properties,
    noPhis: fn.properties.noPhis && survey.noPhis,
    isSSA: fn.properties.isSSA && survey.isSSA,
    noVRegs: fn.properties.noVRegs && !survey.mentionsVirtual,
    hasFakeUses: fn.properties.hasFakeUses || survey.hasFakeUses,
  };
  yield `---\n${writeEntries([["name", quoteScalar(fn.name)], ...writeFields(PROPERTY_FIELDS, properties, context)])}`;
  yield* printRegisters(properties.noVRegs ? [] : listedRegisters(fn), context);
  const { callSites, calledGlobals } = collectCallEntries(survey.hasCallEntries ? fn.blocks : []);
  const hasRegister = (number: number | undefined): boolean =>
    !properties.noVRegs && number !== undefined && fn.virtualRegisters.at(number) !== undefined;
  const tables: Tables = {
    liveins: fn.liveIns.map((each) => (hasRegister(each.virtual) ? each : { ...each, virtual: undefined })),
    calleeSavedRegisters: fn.calleeSavedRegisters,
    frameInfo: fn.frame,
    fixedStack: fn.fixedStack,
    stack: fn.stack,
    entry_values: fn.entryValues ?? [],
    callSites,
    debugValueSubstitutions: fn.debugValueSubstitutions ?? [],
    constants: fn.constants ?? [],
  };
  const trailer = {
    jumpTable: fn.jumpTable,
    machineMetadataNodes: fn.machineMetadataNodes ?? [],
    calledGlobals,
  };
  const info: YamlEntry = ["machineFunctionInfo", dialect.functionInfo.write(fn.info, context)];
  yield writeEntries([
    ...writeFields(TABLE_FIELDS, tables, context),
    info,
    ...writeFields(TRAILER_FIELDS, trailer, context),
  ]);
}

function* printRegisters(listed: readonly number[], context: WriteContext): Generator<string> {
  if (listed.length === 0) {
    if (!context.simplify) yield writeEntries([["registers", "[]"]]);
    return;
  }
  yield "registers:\n";
  for (let start = 0; start < listed.length; start += CHUNK_LINES) {
    yield printRegisterEntries(listed.slice(start, start + CHUNK_LINES), context);
  }
}

function collectCallEntries(
  blocks: MachineFunction["blocks"],
): Pick<Tables, "callSites"> & Pick<Trailer, "calledGlobals"> {
  const calls = blocks.flatMap(({ instructions }, bb) =>
    instructions.map(({ extras }, offset) => ({ bb, offset, extras })),
  );
  return {
    callSites: calls.flatMap(({ extras, ...place }) =>
      extras?.callSite ? { ...place, ...extras.callSite } : [],
    ),
    calledGlobals: calls.flatMap(({ extras, ...place }) =>
      extras?.calledGlobal ? { ...place, ...extras.calledGlobal } : [],
    ),
  };
}

function* printBody(printer: InstructionPrinter, context: WriteContext): Generator<string> {
  const { blocks } = context.fn;
  let chunk = blocks.length > 0 || !context.simplify ? "body:             |\n" : "";
  for (const [place, block] of blocks.entries()) {
    chunk += (place > 0 ? "  \n" : "") + printBlockHeader(block, blocks.at(place + 1), context);
    const { instructions } = block;
    for (let start = 0; start < instructions.length; start += CHUNK_LINES) {
      chunk += printer.printLines(instructions, start, Math.min(start + CHUNK_LINES, instructions.length));
      if (chunk.length < CHUNK_LENGTH) continue;
      yield chunk;
      chunk = "";
    }
  }
  yield `${chunk}...\n`;
}
