/**
 * The variables of C, C++ and OpenCL. The evidence is a debug record, an assignment in the source,
 * or a vector type that only one variable has. An inlined helper's parameter is followed to its argument.
 */
import { amdgpu, UNITS_PER_DWORD, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { registerMaskOf, type Instruction, type Metadata } from "@wavesmith/mir-core";
import { UNIT_BITS } from "@wavesmith/register-info";
import type { Value } from "../model.ts";
import { assignedName, callAt } from "./c-source.ts";
import { outwards, type DebugInfo, type Frame, type Variable } from "./debug-info.ts";
import type { Claim, Evidence } from "./evidence.ts";
import type { Flow } from "./flow.ts";

/** Anything narrower is as likely to be a pointer or a pair of numbers as a vector. */
const TELLING_VECTOR_BITS = 128;
const DWORD_BITS = UNITS_PER_DWORD * UNIT_BITS;
const LINES_OF_A_CALL = 12;
const LAMBDA = "operator()";

/** A variable in one copy of its function. */
interface Local {
  readonly variable: Variable;
  readonly frame: Frame;
  /** Whether the value is an element or a member of it, or what it points to. */
  readonly isPart: boolean;
}

export class CVariables implements Evidence {
  private readonly recorded: ReadonlySet<Variable | undefined>;
  /** The debug locations of the calls. */
  private readonly calls: ReadonlySet<Metadata | undefined>;

  constructor(
    private readonly fn: AmdgpuFunction,
    private readonly debug: DebugInfo,
    private readonly flow: Flow,
  ) {
    this.recorded = new Set(flow.code.map((each) => debug.describedBy(each)));
    this.calls = new Set(flow.code.filter(registerMaskOf).map(({ extras }) => extras?.debugLocation));
  }

  recordedBy(record: Instruction, register?: number): Claim | undefined {
    const variable = this.debug.describedBy(record);
    const frame = variable && this.debug.frameOf(record);
    if (!variable || !frame) return undefined;
    const local = { variable, frame, isPart: false };
    if (register !== undefined && this.mayBeElement(register, local)) return undefined;
    return this.claim(this.argumentOf(local), "debug-info") ?? this.claim(local, "debug-info");
  }

  inferredFor(writer: Instruction, width: number, register?: number): Claim | undefined {
    // All the code around a call has the call's column, and only a copy out of a fixed register is its result.
    const isOfCall = this.calls.has(writer.extras?.debugLocation);
    const isCopy = writer.opcode === "COPY";
    const computes = isOfCall ? isCopy && writer.operands[1].kind === "physical" : !isCopy;
    const innermost = computes ? this.debug.frameOf(writer) : undefined;
    if (!innermost) return undefined;
    const { mayLoad } = amdgpu(this.fn).describe(writer.opcode);
    const frames = outwards(innermost);
    for (const frame of frames.toReversed()) {
      const isCall = frame !== innermost;
      const claim = this.assignedAt(frame, mayLoad || isCall);
      // Of all that a helper computes, only what outlasts it can be its result.
      if (claim && (!isCall || (register !== undefined && this.outlasts(register, frame)))) return claim;
    }
    // Loads are merged, so their widths say nothing of their types.
    const frame = this.debug.shownFrameOf(writer);
    return mayLoad || !frame ? undefined : this.typedAt(frame, width * UNIT_BITS);
  }

  /** A number that was computed before its variable is declared is a copy, perhaps from an array that has no records. */
  private mayBeElement(register: number, { variable, frame }: Local): boolean {
    const { place, scalarBits, parameter } = variable;
    if (!place || scalarBits === 0 || parameter > 0) return false;
    const written = this.flow
      .writersOf(register)
      .flatMap((writer) => this.debug.frameOf(writer) ?? [])
      .flatMap(outwards)
      .flatMap((each) =>
        each.caller === frame.caller && each.place?.file === place.file ? each.place.line : [],
      );
    return (
      written.length > 0 &&
      written.every((line) => line < place.line) &&
      this.debug.visibleAt(frame).some((each) => each.scalarBits === 0 && !this.recorded.has(each))
    );
  }

  private assignedAt(frame: Frame, isLoad: boolean): Claim | undefined {
    const name = frame.text === undefined ? undefined : assignedName(frame.text, frame.column, isLoad);
    const local = name === undefined ? undefined : this.lookUp(name, frame, true);
    if (!local) return undefined;
    // A parameter that is passed by value is the helper's own once it is assigned to.
    const owner = local.variable.isPointer ? this.argumentOf(local) : local;
    return this.claim(owner, this.recorded.has(owner.variable) ? "debug-info" : "assignment");
  }

  private typedAt(frame: Frame, bits: number): Claim | undefined {
    if (bits < TELLING_VECTOR_BITS) return undefined;
    const fitting = this.debug
      .visibleAt(frame)
      .filter((each) => each.vectorBits === bits && !this.recorded.has(each));
    return fitting.length === 1
      ? this.claim({ variable: fitting[0], frame, isPart: false }, "type")
      : undefined;
  }

  private outlasts(register: number, call: Frame): boolean {
    const frames = this.flow.describeReaders(register, (reader) => this.debug.frameOf(reader));
    return frames.some((frame) => !outwards(frame).includes(call));
  }

  /** What a lambda captures is found in a function that it is inlined into. */
  private lookUp(name: string, frame: Frame, isPart: boolean): Local | undefined {
    for (const each of frame.function === LAMBDA ? outwards(frame) : [frame]) {
      const variable = this.debug.visibleAt(each).find((visible) => visible.name === name);
      if (variable) return { variable, frame: each, isPart };
    }
    return undefined;
  }

  /** The outermost variable that was passed, through any number of helpers, as this one. */
  private argumentOf(start: Local): Local {
    let local = start;
    for (let passed = this.passedAs(local); passed; passed = this.passedAs(local)) local = passed;
    return local;
  }

  private passedAs({ variable: { parameter }, frame, isPart }: Local): Local | undefined {
    const { caller } = frame;
    if (parameter === 0 || !caller?.place) return undefined;
    const call = callAt(this.debug.textFrom(caller.place, LINES_OF_A_CALL), caller.column);
    // What a macro calls has the macro's column.
    if (!call || (frame.function !== LAMBDA && frame.function?.replace(/<.*/, "") !== call.callee))
      return undefined;
    const unwritten = this.debug.visibleAt(frame).filter(({ name }) => name === "this").length;
    const argument = parameter > unwritten ? call.arguments.at(parameter - unwritten - 1) : undefined;
    return argument && this.lookUp(argument.name, caller, isPart || argument.isPart);
  }

  private claim({ variable, frame, isPart }: Local, namedBy: Value["namedBy"]): Claim | undefined {
    const { name, isPointer, scalarBits, parameter } = variable;
    const inlineDepth = outwards(frame).length - 1;
    // What is stored through a pointer is no part of it.
    if ((isPointer && isPart) || (frame.isLibrary && inlineDepth > 0)) return undefined;
    const isLastResort = parameter > 0 && inlineDepth > 0;
    const place = (isLastResort ? frame.caller?.place : undefined) ?? variable.place;
    const parameterOf = isLastResort ? frame.function : undefined;
    return {
      value: { name, namedBy, ...(parameterOf && { parameterOf }), ...(place && { place }) },
      key: [name, place?.line, place?.file].join(" "),
      inlineDepth,
      isLastResort,
      scalarDwords: scalarBits > 0 && !isLastResort ? Math.ceil(scalarBits / DWORD_BITS) : undefined,
    };
  }
}
