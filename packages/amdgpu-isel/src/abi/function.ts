/** One function's side of the ABI: its arguments, its calls and its returns. */
import { DWORD_BYTES, isEntryPoint, isKernel, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { printable, unsupported } from "@wavesmith/diagnostics";
import type { ParsedFunction, ParsedModule } from "@wavesmith/llvm-ir";
import { Builder } from "../graph/builder.ts";
import { Graph } from "../graph/graph.ts";
import type { Node } from "../graph/node.ts";
import { lowerCall, returnDwords, type Call, type Caller } from "./calls.ts";
import {
  assignPlaces,
  CALLABLE_CONVENTIONS,
  type Assignment,
  type ArgumentPlace,
  type Result,
} from "./convention.ts";
import { fromDwords, toDwords } from "./dwords.ts";
import { receiveKernelArguments, receivePixelArguments } from "./entry-points.ts";
import { Inputs, largestWorkItemIds } from "./inputs.ts";
import { emptyFunction, settleInfo, withInfo } from "./machine-function.ts";
import { INVARIANT, loadAt, privateArea, storeFields } from "./memory.ts";
import { Stack } from "./stack.ts";
import { LIST_PARAMETER } from "./variadics.ts";

export interface FunctionSource {
  readonly ir: ParsedFunction;
  readonly module: ParsedModule;
  readonly target: AmdgpuTarget;
  /** Variadic calls reach the stack by flat addresses, whatever a kernel's attributes say. */
  readonly hasVariadicCalls?: boolean;
}

/** Makes a function's graph and its entry block. Every method builds where `builder` stands. */
export class FunctionAbi implements Caller {
  readonly graph: Graph;
  readonly builder: Builder;
  readonly module: ParsedModule;
  readonly inputs: Inputs;
  readonly stack: Stack;
  /** The nodes of each parameter. */
  readonly arguments: Node[][];
  /** The flat address of those that a variadic function does not name. */
  readonly variadicArguments: Node | undefined;
  readonly result: Result | undefined;

  constructor({ ir, module, target, hasVariadicCalls = false }: FunctionSource) {
    refuseUnknownConvention(ir);
    const fn = emptyFunction(ir, target, ir.location.line);
    const largestIds = largestWorkItemIds(fn, ir);
    this.module = module;
    this.graph = new Graph(fn);
    this.builder = new Builder(this.graph, this.graph.addBlock());
    this.inputs = new Inputs(this.builder, module, largestIds);
    this.stack = new Stack(this.builder);
    if (isKernel(fn))
      this.arguments = receiveKernelArguments(
        this.builder,
        ir,
        module.dataLayout,
        largestIds,
        hasVariadicCalls,
      );
    else if (isEntryPoint(fn)) this.arguments = receivePixelArguments(this.builder, ir, module.dataLayout);
    else {
      const assignment = assignPlaces(target, module.dataLayout, {
        parameters: ir.isVariadic ? [...ir.arguments, LIST_PARAMETER] : ir.arguments,
        result: ir.type.result,
        resultAttributes: ir.returnAttributes,
        callee: ir,
        location: ir.location,
      });
      this.result = assignment.result;
      this.arguments = this.receive(assignment);
      if (ir.isVariadic) this.variadicArguments = this.arguments.pop()?.[0];
    }
  }

  /** The result; or `undefined` if the call has also returned it, and so ended the block. */
  call(call: Call): Node[] | undefined {
    return lowerCall(this, call);
  }

  /** Ends the block. */
  return(values: readonly Node[]): void {
    const { builder: build, result } = this;
    if (!result) {
      build.finish(build.machine("S_ENDPGM", [0], { effect: "clobbers" }), []);
    } else if (result.memory) {
      const area = privateArea(build.liveIn(build.target.vgpr(0)), result.memory.alignment);
      storeFields(build, area, result.fields, values);
      returnDwords(build, [], []);
    } else returnDwords(build, result.registers, toDwords(build, values, result.fields, result.extension));
  }

  /** Completes the frame and the info, once the whole body is built. */
  finish(): void {
    this.graph.fn = settleInfo(this.stack.placeIn(this.graph.fn));
  }

  private receive({ parameters, result, stackBytes, nextSgpr, nextVgpr }: Assignment): Node[][] {
    const { builder: build, graph, stack } = this;
    graph.fn = withInfo(graph.fn, {
      bytesInStackArgArea: stackBytes,
      returnsVoid: result.registers.length === 0,
      numWaveDispatchSGPRs: nextSgpr,
      numWaveDispatchVGPRs: nextVgpr,
    });
    const dwordIn = (place: ArgumentPlace): Node => {
      if (typeof place !== "number") return build.liveIn(place);
      const slot = privateArea(stack.addArgument(place, DWORD_BYTES, true), DWORD_BYTES);
      return loadAt(build, { ...slot, flags: INVARIANT }, 0, DWORD_BYTES);
    };
    return parameters.map((each) =>
      each.kind === "copy"
        ? [stack.addArgument(each.offset, each.size, false)]
        : fromDwords(build, each.places.map(dwordIn), each.fields, each.extension),
    );
  }
}

function refuseUnknownConvention(ir: ParsedFunction): void {
  const { callingConvention, location } = ir;
  const refuse = (what: string): never => {
    throw unsupported({ message: `'${printable(ir.name)}' ${what}, which is not supported`, location });
  };
  if (CALLABLE_CONVENTIONS.includes(callingConvention)) return;
  if (ir.isVariadic) refuse("is a variadic entry point");
  if (!isKernel({ ir }) && callingConvention !== "amdgpu_ps")
    refuse(`has the calling convention '${printable(callingConvention)}'`);
  if (ir.type.result.kind !== "void") refuse("is an entry point that returns a value");
}
