/**
 * The variables of a Triton kernel. Triton's records give all that a statement computes the name that it assigns to,
 * addresses and half-way results too. So a register counts as the variable only if it is loaded, or read by another statement.
 */
import { amdgpu, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import type { Instruction } from "@wavesmith/mir-core";
import type { Place, Value } from "../model.ts";
import { outwards, type DebugInfo } from "./debug-info.ts";
import type { Claim, Evidence } from "./evidence.ts";
import type { Flow } from "./flow.ts";

export class PythonVariables implements Evidence {
  private readonly results = new Map<number, boolean>();

  constructor(
    private readonly fn: AmdgpuFunction,
    private readonly debug: DebugInfo,
    private readonly flow: Flow,
  ) {}

  /** The source knows better, as a record may be of a later statement that only casts the value. */
  recordedBy(record: Instruction, register?: number): Claim | undefined {
    const name = this.debug.describedBy(record)?.name;
    if (name === undefined || !this.isResult(register)) return undefined;
    const writers = register === undefined ? [record] : this.flow.writersOf(register);
    const writer = writers.findLast((each) => this.debug.placeOf(each));
    return { ...claim(name, "debug-info", writer && this.debug.placeOf(writer)), isLastResort: true };
  }

  inferredFor(writer: Instruction, _width: number, register?: number): Claim | undefined {
    const place = writer.opcode === "COPY" ? undefined : this.assignmentOf(writer);
    const name = place && this.debug.statementAt(place)?.target;
    return name !== undefined && this.isResult(register) ? claim(name, "assignment", place) : undefined;
  }

  /** What a helper returns belongs to the statement that calls it. */
  private assignmentOf(instruction: Instruction): Place | undefined {
    const shown = this.debug.shownFrameOf(instruction);
    const frames = shown ? outwards(shown) : [];
    const assigning = frames.find(
      ({ place }) => place && this.debug.statementAt(place)?.target !== undefined,
    );
    return (assigning ?? shown)?.place;
  }

  /** Without the source, a line stands for its statement. */
  private statementOf(instruction: Instruction): unknown {
    const place = this.assignmentOf(instruction);
    return place && (this.debug.statementAt(place) ?? `${place.line} ${place.file}`);
  }

  private isResult(register: number | undefined): boolean {
    if (register === undefined) return true;
    let isResult = this.results.get(register);
    if (isResult === undefined) {
      const writers = this.flow.writersOf(register);
      const own = new Set(writers.map((each) => this.statementOf(each)).filter(Boolean));
      const readers = this.flow.describeReaders(register, (each) => this.statementOf(each));
      const isLoaded = writers.some(({ opcode }) => amdgpu(this.fn).describe(opcode).mayLoad);
      isResult = isLoaded || own.size > 1 || readers.some((each) => !own.has(each));
      this.results.set(register, isResult);
    }
    return isResult;
  }
}

/** A variable that is assigned on several lines, or in a helper and its caller, is one. */
function claim(name: string, namedBy: Value["namedBy"], place: Place | undefined): Claim {
  return {
    value: { name, namedBy, ...(place && { place }) },
    key: name,
    inlineDepth: 0,
    isLastResort: false,
  };
}
