/** Reads one function's document. */
import { didYouMean } from "@wavesmith/diagnostics";
import { plainFunction, type IrFunction } from "@wavesmith/llvm-ir";
import type { Block, FrameInfo, FunctionProperties, MachineFunction } from "../../model/function.ts";
import type { InstructionExtras } from "../../model/instruction.ts";
import { describe } from "../../model/query.ts";
import type { Target } from "../../model/target.ts";
import type { ParseOptions } from "../dialect.ts";
import { frameInfo } from "../fields/frame.ts";
import {
  FUNCTION_KEYS,
  PROPERTY_FIELDS,
  TABLE_FIELDS,
  TRAILER_FIELDS,
  type CallPlace,
  type DerivedProperty,
  type Tables,
  type Trailer,
} from "../fields/function.ts";
import { MAX_ID } from "../limits.ts";
import { quoted, TextError } from "../source.ts";
import { surveyBody } from "../survey.ts";
import { badNode, indexEntries, readFields } from "../yaml/codec.ts";
import type { YamlNode, YamlScalar } from "../yaml/node.ts";
import { readBody } from "./body.ts";
import { readFunctionDocument, type FunctionDocument, type KnownSections, type Span } from "./documents.ts";
import { SharedOperands } from "./operands.ts";
import { readRegisterLines, readRegisterNode } from "./register-list.ts";
import { FunctionSymbols, type FunctionScope, type ModuleScope } from "./scope.ts";
import { VirtualRegisterTable } from "./virtual-registers.ts";

type Values = ReadonlyMap<string, YamlNode>;

/** Reads the functions of one file. */
export class FunctionReader<Info> {
  readonly names = new Set<string>();
  private readonly sections: KnownSections = new Map();
  private readonly shared = new Map<Target, SharedOperands>();
  /** Each selection's target; `undefined` for one that has been reported as bad. */
  private readonly targets = new Map<string, Target | undefined>();
  /** How many more register numbers, used or skipped, the file's functions may span. */
  private registerRoom: number;

  constructor(
    private readonly module: ModuleScope,
    private readonly options: ParseOptions<Info>,
  ) {
    this.registerRoom = MAX_ID + module.source.text.length;
  }

  /** `undefined` if an error, which has been recorded, leaves nothing to read the rest by. */
  read(span: Span): MachineFunction<Info> | undefined {
    const { source } = this.module;
    const document = readFunctionDocument(source.text, span, this.sections);
    const values = indexEntries(document.entries, FUNCTION_KEYS, {
      recover: (error, node) => {
        source.recover(error, node.start);
      },
    });
    const name = this.readName(values, document.entries.at(0)?.key.start ?? span.start);
    const ir = this.findIr(name);
    const target = this.selectTarget(ir, name);
    if (!target) return undefined;
    const registers = new VirtualRegisterTable(target, source, span, this.registerRoom);
    const scope = new FunctionSymbols(this.module, name.text, target, registers);
    const fn = { ...this.readContents(document, values, name, scope), ir };
    this.registerRoom -= fn.virtualRegisters.length;
    const context = { target, fn, recover: scope.recover.bind(scope) };
    return {
      ...fn,
      info: this.options.dialect.functionInfo.read(values.get("machineFunctionInfo"), context),
    };
  }

  private readName(values: Values, start: number): YamlScalar {
    const name = values.get("name");
    if (!name) throw new TextError(start, "this function has no name", "add a line such as 'name: f'");
    if (name.kind !== "scalar" || name.text === "") throw badNode(name, "expected the function's name");
    if (this.names.has(name.text)) throw badNode(name, `the function ${quoted(name.text)} is defined twice`);
    this.names.add(name.text);
    return name;
  }

  private findIr(name: YamlScalar): IrFunction {
    const { ir, checksIr, impliedGlobals } = this.module;
    const found = ir.functions.get(name.text);
    if (found) return found;
    if (impliedGlobals ?? !checksIr) return plainFunction(name.text);
    const hint = didYouMean(name.text, ir.functions.keys()) ?? "define it there, or leave the IR out";
    throw badNode(name, `the file's IR has no function ${quoted(name.text)}`, hint);
  }

  private selectTarget({ attributes }: IrFunction, name: YamlScalar): Target | undefined {
    const { options, module, targets } = this;
    const selection = {
      triple: options.triple ?? module.ir.triple,
      cpu: attributes["target-cpu"] ?? options.cpu,
      features: [attributes["target-features"], options.features].filter(Boolean).join(","),
    };
    const key = JSON.stringify(selection);
    if (targets.has(key)) return targets.get(key);
    try {
      targets.set(key, options.dialect.target(selection));
    } catch (error) {
      targets.set(key, undefined);
      module.source.recover(error, name.start);
    }
    return targets.get(key);
  }

  private readContents(
    document: FunctionDocument,
    values: Values,
    name: YamlScalar,
    scope: FunctionScope,
  ): Omit<MachineFunction<undefined>, "ir"> {
    const { source } = this.module;
    const line = source.lineAt(name.start);
    const errorsBefore = source.errorCount;
    readRegisters(document, values.get("registers"), scope);
    const tables = readFields(TABLE_FIELDS, values, name, scope);
    const trailer = readFields(TRAILER_FIELDS, values, name, scope);
    const blocks = this.readBlocks(document, values.get("body"), scope);
    // A line that was dropped may have held a register's class, or shifted a call's place.
    const isWhole = source.errorCount === errorsBefore;
    if (isWhole) scope.registers.check();
    scope.checkReferences();
    const { registers, order } = scope.registers.finish();
    return {
      name: name.text,
      target: scope.target,
      properties: readProperties(values, name, blocks, registers.length, scope),
      virtualRegisters: registers,
      registerOrder: order,
      liveIns: tables.liveins,
      calleeSavedRegisters: tables.calleeSavedRegisters,
      frame: completeFrame(tables, name, scope),
      fixedStack: tables.fixedStack,
      stack: tables.stack,
      entryValues: tables.entry_values,
      debugValueSubstitutions: tables.debugValueSubstitutions,
      constants: tables.constants,
      jumpTable: trailer.jumpTable,
      machineMetadataNodes: trailer.machineMetadataNodes,
      info: undefined,
      blocks: isWhole ? attachCallEntries(blocks, tables, trailer, scope) : blocks,
      line,
    };
  }

  private readBlocks(
    { body }: FunctionDocument,
    node: YamlNode | undefined,
    scope: FunctionScope,
  ): readonly Block[] {
    if (node && (node.kind !== "scalar" || node.text !== "")) {
      scope.recover(
        badNode(node, "the body is not a literal block", "write 'body: |', and indent the blocks under it"),
        node,
      );
    }
    if (!body) return [];
    const shared = this.shared.get(scope.target) ?? new SharedOperands();
    this.shared.set(scope.target, shared);
    return readBody(body, scope, shared);
  }
}

function readRegisters(
  { registers }: FunctionDocument,
  node: YamlNode | undefined,
  scope: FunctionScope,
): void {
  if (registers) readRegisterLines(registers, scope);
  if (!node) return;
  try {
    readRegisterNode(node, scope);
  } catch (error) {
    scope.recover(error, node);
  }
}

/** What makes each claim false. */
const CONTRADICTIONS: Readonly<Record<DerivedProperty, string>> = {
  noPhis: "has a PHI",
  isSSA: "defines a virtual register twice, or only a part of one",
  noVRegs: "has virtual registers",
  hasFakeUses: "has a FAKE_USE",
};

function readProperties(
  values: Values,
  owner: YamlNode,
  blocks: readonly Block[],
  registerCount: number,
  scope: FunctionScope,
): FunctionProperties {
  const stated = readFields(PROPERTY_FIELDS, values, owner, scope);
  const survey = { ...surveyBody(blocks, registerCount), noVRegs: registerCount === 0 };
  /** The text may always say less than the body shows. `claim` is the value that has to be earned. */
  const resolve = (key: DerivedProperty, claim: boolean): boolean => {
    if (stated[key] !== claim || survey[key] === claim) return stated[key] ?? survey[key];
    const node = values.get(key) ?? owner;
    const message = `${key} is ${String(claim)}, but the function ${CONTRADICTIONS[key]}`;
    scope.recover(badNode(node, message, "remove the line, and it will be worked out"), node);
    return survey[key];
  };
  return {
    ...stated,
    noPhis: resolve("noPhis", true),
    isSSA: resolve("isSSA", true),
    noVRegs: resolve("noVRegs", true),
    hasFakeUses: resolve("hasFakeUses", false),
  };
}

function completeFrame(tables: Tables, owner: YamlScalar, scope: FunctionScope): FrameInfo {
  const frame =
    tables.frameInfo ?? frameInfo.read({ kind: "mapping", entries: [], start: owner.start }, scope);
  const maxAlignment = tables.stack.reduce(
    (most, { stackId, alignment }) => (stackId === "default" ? Math.max(most, alignment) : most),
    frame.maxAlignment,
  );
  return { ...frame, maxAlignment };
}

/** Moves each entry of `callSites` and `calledGlobals` onto its call. */
function attachCallEntries(
  blocks: readonly Block[],
  { callSites }: Tables,
  { calledGlobals }: Trailer,
  scope: FunctionScope,
): readonly Block[] {
  if (callSites.length + calledGlobals.length === 0) return blocks;
  const copies = blocks.map(({ instructions }) => [...instructions]);
  const attach = ({ bb, offset, node }: CallPlace, extras: InstructionExtras): void => {
    const call = copies.at(bb)?.at(offset);
    if (call && (call.opcode === "BUNDLE" || describe(scope.target, call.opcode).isCall)) {
      copies[bb][offset] = { ...call, extras: { ...call.extras, ...extras } };
    } else if (node) {
      scope.recover(badNode(node, `block ${bb} has no call at offset ${offset}`, "both count from 0"), node);
    }
  };
  for (const { fwdArgRegs, calleeTypeIds, ...place } of callSites)
    attach(place, { callSite: { fwdArgRegs, calleeTypeIds } });
  for (const { callee, flags, ...place } of calledGlobals) attach(place, { calledGlobal: { callee, flags } });
  return blocks.map((block, index) => ({ ...block, instructions: copies[index] }));
}
