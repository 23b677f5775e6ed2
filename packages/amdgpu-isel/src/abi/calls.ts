/** The caller's side of a call. */
import {
  DWORD_BYTES,
  isEntryPoint,
  preservedByCall,
  RESOURCE_DWORDS,
  RETURN_ADDRESS,
  stackPointer,
} from "@wavesmith/amdgpu-machine";
import { printable, unsupported } from "@wavesmith/diagnostics";
import {
  IrFlag,
  type IrAttributes,
  type IrCallSite,
  type IrInstruction,
  type ParsedModule,
} from "@wavesmith/llvm-ir";
import { physical, RegisterFlag, type Operand } from "@wavesmith/mir-core";
import { alignUp } from "@wavesmith/mir-core/internal";
import type { PhysicalRegister } from "@wavesmith/register-info";
import type { Builder } from "../graph/builder.ts";
import type { MachineOptions, Node } from "../graph/node.ts";
import { sparesGlobalMemory } from "./call-effects.ts";
import {
  assignPlaces,
  CALLABLE_CONVENTIONS,
  mayUse,
  SCALAR_INPUTS,
  WORK_ITEM_IDS,
  WORK_ITEM_IDS_VGPR,
  type Assignment,
  type Result,
  type Signature,
} from "./convention.ts";
import { fromDwords, toDwords } from "./dwords.ts";
import type { Inputs } from "./inputs.ts";
import { scratchResource } from "./machine-function.ts";
import { loadDword, loadFields, privateArea, type Area } from "./memory.ts";
import type { Stack } from "./stack.ts";
import { storeArguments } from "./stack-arguments.ts";
import { LIST_PARAMETER, storeVariadicArguments } from "./variadics.ts";

export interface Call {
  readonly instruction: IrInstruction;
  /** Its address. */
  readonly callee: Node;
  /** Its name, in a direct call. */
  readonly symbol?: string;
  readonly arguments: readonly (readonly Node[])[];
  /** Whether all that follows is to return its result, or nothing. */
  readonly inTailPosition: boolean;
}

/** The function that makes the call. */
export interface Caller {
  readonly builder: Builder;
  readonly module: ParsedModule;
  readonly inputs: Inputs;
  readonly stack: Stack;
  /** `undefined` for an entry point. */
  readonly result: Result | undefined;
}

type Reads = [PhysicalRegister, Node][];

export function returnDwords(
  build: Builder,
  registers: readonly PhysicalRegister[],
  dwords: readonly Node[],
): void {
  const reads = registers.map((register, index) => [register, dwords[index]] as const);
  build.finish(build.machine("SI_RETURN", [], { reads, effect: "clobbers" }), []);
}

/** The result; or `undefined` if the call may be a tail call, which has then also ended the block with a return. */
export function lowerCall(caller: Caller, call: Call): Node[] | undefined {
  const { builder: build, module } = caller;
  const { graph, target } = build;
  const signature = signatureOf(module, call);
  const { parameters, values } = passedArguments(caller, call, signature);
  const assignment = assignPlaces(target, module.dataLayout, { ...signature, parameters });
  const { result, stackBytes } = assignment;
  const tail = tailOf(caller, call, assignment);
  graph.fn = { ...graph.fn, frame: { ...graph.fn.frame, hasCalls: true } };

  const reads = implicitInputs(caller, signature.attributes);
  const resultArea = result.memory && resultObject(caller.stack, result.memory);
  if (resultArea) reads.push([target.vgpr(0), resultArea.address]);
  const onStack = placeArguments(build, assignment, values, reads);
  adjustStack(build, "ADJCALLSTACKUP", 0);
  storeArguments(build, onStack);
  const name: Operand | number =
    call.symbol === undefined ? 0 : { kind: "global", name: call.symbol, offset: 0, targetFlags: [] };
  const node = build.machine("SI_CALL", [call.callee, name], {
    fixedResults: [target.sgpr(RETURN_ADDRESS, 2)],
    extra: preservedRegisters(build),
    reads,
    writes: result.registers,
    divergence: "always",
    effect: "clobbers",
    sparesGlobalMemory: sparesGlobalMemory(module, call.instruction),
    tail,
  });
  const dwords = result.registers.map((_, index) => build.result(node, index));
  adjustStack(build, "ADJCALLSTACKDOWN", stackBytes);
  if (tail) {
    returnDwords(build, caller.result?.registers ?? [], dwords);
    return undefined;
  }
  if (resultArea) return loadFields(build, resultArea, 0, result.fields);
  return fromDwords(build, dwords, result.fields, result.extension);
}

/** As in LLVM, a direct call also has the attributes that only its callee states, such as `inreg` or `signext`. */
function signatureOf(
  module: ParsedModule,
  { instruction, symbol }: Call,
): Signature & { readonly attributes: IrAttributes } {
  const site = siteOf(instruction);
  const callee = symbol === undefined ? undefined : module.functions.get(symbol);
  const declared = callee?.type === instruction.elementType ? callee : undefined;
  return {
    parameters: site.arguments.map(({ attributes, pointeeType }, index) => ({
      type: instruction.operands[index].type,
      attributes: merged(declared?.arguments.at(index)?.attributes, attributes),
      pointeeType: pointeeType ?? declared?.arguments.at(index)?.pointeeType,
    })),
    result: instruction.type,
    resultAttributes: merged(declared?.returnAttributes, site.returnAttributes),
    attributes: merged(callee?.attributes, site.attributes),
    callee: declared,
    location: instruction,
  };
}

/** The reader shares equal tables, so few pairs of them occur. */
const mergedTables = new WeakMap<IrAttributes, WeakMap<IrAttributes, IrAttributes>>();

function merged(callee: IrAttributes | undefined, site: IrAttributes): IrAttributes {
  if (!callee || callee === site) return site;
  let bySite = mergedTables.get(callee);
  if (!bySite) mergedTables.set(callee, (bySite = new WeakMap<IrAttributes, IrAttributes>()));
  let both = bySite.get(site);
  if (!both) bySite.set(site, (both = { ...callee, ...site }));
  return both;
}

/** How many parameters the callee names, if it is variadic. */
function namedParameters({ instruction: { elementType } }: Call): number | undefined {
  return elementType?.kind === "function" && elementType.isVariadic
    ? elementType.parameters.length
    : undefined;
}

function passedArguments(
  caller: Caller,
  call: Call,
  { parameters, location }: Signature,
): { parameters: Signature["parameters"]; values: Call["arguments"] } {
  const named = namedParameters(call);
  if (named === undefined) return { parameters, values: call.arguments };
  const list = storeVariadicArguments(caller, parameters.slice(named), call.arguments.slice(named), location);
  return {
    parameters: [...parameters.slice(0, named), LIST_PARAMETER],
    values: [...call.arguments.slice(0, named), [list]],
  };
}

function siteOf(instruction: IrInstruction): IrCallSite {
  const { call: site } = instruction;
  if (!site) throw new Error("only a call has a call site");
  if (!CALLABLE_CONVENTIONS.includes(site.callingConvention)) {
    const message = `calls with the convention '${printable(site.callingConvention)}' are not supported`;
    throw unsupported({ message, location: instruction });
  }
  return site;
}

function tailOf(
  { builder, result: own }: Caller,
  call: Call,
  { result, stackBytes }: Assignment,
): MachineOptions["tail"] {
  const { fn } = builder.graph;
  const { flags } = call.instruction;
  const isRequired = (flags & IrFlag.musttail) !== 0;
  const isAsked =
    isRequired || ((flags & IrFlag.tail) !== 0 && fn.ir.attributes["disable-tail-calls"] !== "true");
  const returnsAlike = own && !own.memory && (own.extension === "any" || own.extension === result.extension);
  if (
    isAsked &&
    call.inTailPosition &&
    !isEntryPoint(fn) &&
    returnsAlike &&
    !result.memory &&
    namedParameters(call) === undefined &&
    stackBytes === 0
  )
    return isRequired ? "required" : "allowed";
  if (!isRequired) return undefined;
  throw unsupported({
    message: "a 'musttail' call must be made by a function, and pass and return everything in registers",
    location: call.instruction,
  });
}

function resultObject(stack: Stack, { size, alignment }: NonNullable<Result["memory"]>): Area {
  const aligned = Math.max(alignment, DWORD_BYTES);
  return privateArea(stack.addObject(alignUp(size, DWORD_BYTES), aligned), aligned);
}

function implicitInputs({ builder: build, inputs }: Caller, attributes: IrAttributes): Reads {
  const { target } = build;
  const reads: Reads = [];
  for (const [name, first, dwords] of SCALAR_INPUTS) {
    const value = mayUse(attributes, name) ? inputs.forCallee(name) : undefined;
    if (value) reads.push([target.sgpr(first, dwords), value]);
  }
  const ids = inputs.packedWorkItemIds([0, 1, 2].filter((axis) => mayUse(attributes, WORK_ITEM_IDS[axis])));
  if (ids) reads.push([target.vgpr(WORK_ITEM_IDS_VGPR), ids]);
  if (!target.usesFlatScratch)
    reads.push([target.sgpr(0, RESOURCE_DWORDS), build.reserved(scratchResource(build.graph.fn, true))]);
  return reads;
}

function preservedRegisters({ target }: Builder): Operand[] {
  const mask = preservedByCall(target);
  if (!mask) throw new Error("AMDGPU has no mask for calls");
  return [{ kind: "register-mask", mask }];
}

/** Adds to `reads` what goes in registers, and gives the rest by its offset in the argument area. */
function placeArguments(
  build: Builder,
  { parameters }: Assignment,
  values: Call["arguments"],
  reads: Reads,
): Map<number, Node> {
  const onStack = new Map<number, Node>();
  parameters.forEach((parameter, index) => {
    if (parameter.kind === "copy") {
      const { offset, size, alignment } = parameter;
      const source = privateArea(values[index][0], alignment);
      for (let done = 0; done < size; done += DWORD_BYTES)
        onStack.set(offset + done, loadDword(build, source, done, Math.min(DWORD_BYTES, size - done)));
      return;
    }
    toDwords(build, values[index], parameter.fields, parameter.extension).forEach((dword, at) => {
      const place = parameter.places[at];
      if (typeof place !== "number") reads.push([place, dword]);
      else if (dword.op !== "undefined") onStack.set(place, dword);
    });
  });
  return onStack;
}

function adjustStack(build: Builder, opcode: string, bytes: number): void {
  const pointer = stackPointer(build.graph.fn);
  const extra = [
    physical(pointer, RegisterFlag.Implicit | RegisterFlag.Def),
    physical(pointer, RegisterFlag.Implicit),
  ];
  build.machine(opcode, [0, bytes], { extra, effect: "kept" });
}
