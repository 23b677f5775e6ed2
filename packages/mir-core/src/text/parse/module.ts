import { readIrModule, type IrModule } from "@wavesmith/llvm-ir";
import type { MachineFunction, MachineModule } from "../../model/function.ts";
import type { ParseOptions } from "../dialect.ts";
import { NOT_MIR_HINT, Source } from "../source.ts";
import { splitDocuments, type Documents, type Span } from "./documents.ts";
import { FunctionReader } from "./function.ts";
import { undefinedGlobal, type ModuleScope, type NamesInUse } from "./scope.ts";

/** Files that are easily taken for MIR, each with a line that gives it away. */
const LOOK_ALIKES = [
  {
    sign: /^# (?:\*\*\* IR Dump |Machine code for function )/m,
    message: "this is a dump from -print-after or -print-before, not MIR",
    hint: "a dump leaves out the frame and the function's state; write MIR with -stop-after=PASS instead",
  },
  {
    sign: /^(?:; ModuleID = |target (?:triple|datalayout) = |define [^\n:]*@)/m,
    message: "this is LLVM IR, not MIR",
    hint: "make MIR from it with llc -stop-before=greedy",
  },
  {
    sign: /^[ \t]*\.(?:text|amdgcn_target|globl|section)\b/m,
    message: "this is assembly, not MIR",
    hint: NOT_MIR_HINT,
  },
  { sign: /\0/, message: "this is a binary file, not MIR", hint: "MIR is text, in UTF-8" },
];

/**
 * Reads a MIR file. Throws one `CompileError` with every error that it finds. It checks syntax and
 * references; whether instructions are well formed is for `verifyFunction` to say.
 */
export function parseMir<Info>(text: string, options: ParseOptions<Info>): MachineModule<Info> {
  const source = new Source(text);
  const documents = splitDocuments(source.text);
  refuseOtherFiles(source, documents);
  const irText = documents.ir && source.text.slice(documents.ir.start, documents.ir.end);
  const ir = documents.ir ? readIr(source, documents.ir) : options.ir;
  const impliedGlobals: NamesInUse | undefined = (documents.ir ?? ir) ? undefined : new Map();
  const checksIr = ir !== undefined || !documents.ir;
  const scope: ModuleScope = {
    source,
    dialect: options.dialect,
    ir: ir ?? readIrModule(""),
    checksIr,
    impliedGlobals,
  };
  const reader = new FunctionReader(scope, options);
  const functions: MachineFunction<Info>[] = [];
  for (const span of documents.functions) {
    try {
      const fn = reader.read(span);
      if (fn) functions.push(fn);
    } catch (error) {
      source.recover(error, span.start);
    }
  }
  for (const [name, offset] of impliedGlobals ?? []) {
    if (!reader.names.has(name)) source.recover(undefinedGlobal(name, offset, reader.names), offset);
  }
  source.throwErrors();
  const irLine = documents.ir && source.lineAt(documents.ir.start);
  return { irText, irLine, ir: scope.ir, functions };
}

function refuseOtherFiles(source: Source, { ir, functions }: Documents): void {
  if (ir || /^ *name *:/m.test(source.text)) return;
  for (const { sign, message, hint } of LOOK_ALIKES) {
    const match = sign.exec(source.text);
    if (match) source.report(match.index, message, hint);
    source.throwErrors();
  }
  if (functions.length > 0) return;
  source.report(0, "the file is empty: it has no function", NOT_MIR_HINT);
  source.throwErrors();
}

function readIr(source: Source, { start, end }: Span): IrModule | undefined {
  try {
    return readIrModule(source.text.slice(start, end), { firstLine: source.lineAt(start) });
  } catch (error) {
    source.recover(error, start);
    return undefined;
  }
}
