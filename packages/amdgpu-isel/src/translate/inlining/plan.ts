/**
 * Decides which calls are inlined, and which functions are then left to compile.
 *
 * A call is inlined if it or its callee is `alwaysinline`. The module's text stays as it is, but for new debug
 * locations: what it says that a function may reach, such as LDS, is still true of the inlined code.
 */
import { AddressSpace, isEntryPoint } from "@wavesmith/amdgpu-machine";
import type { Refusals } from "@wavesmith/diagnostics";
import {
  IrFlag,
  type DataLayout,
  type IrBody,
  type IrInstruction,
  type ParsedFunction,
  type ParsedModule,
} from "@wavesmith/llvm-ir";
import { calleeName } from "../operands.ts";
import { InlinedLocations } from "./locations.ts";
import { inlineCalls, type Callee, type Inliner } from "./splice.ts";

/** For a whole module. Once so many instructions have been copied, the remaining calls stay calls. */
const MAX_INLINED_INSTRUCTIONS = 100_000;
const DISCARDABLE_LINKAGES = ["internal", "private", "linkonce", "linkonce_odr", "available_externally"];

export interface Inlining {
  /** The module, with the debug locations of the inlined code. */
  readonly ir: ParsedModule;
  /** The bodies to translate in place of the functions' own. */
  readonly bodies: ReadonlyMap<ParsedFunction, IrBody>;
  /** The functions that nothing needs any more. */
  readonly dropped: ReadonlySet<ParsedFunction>;
  /** The `alwaysinline` functions of which a call is left. */
  readonly stillCalled: ReadonlySet<ParsedFunction>;
}

export function inlineModule(ir: ParsedModule, leftOut: ReadonlySet<string>, refusals: Refusals): Inlining {
  const bodies = new Map<ParsedFunction, IrBody>();
  const stillCalled = new Set<ParsedFunction>();
  if (!ir.text.includes("alwaysinline")) return { ir, bodies, dropped: new Set(), stillCalled };
  const callees = new Callees(ir, leftOut);
  const { locations } = callees;
  const defined = [...ir.functions.values()].filter(({ isDeclaration }) => !isDeclaration);
  const dropped = new Set(defined.filter(isDiscardable));
  const needed = new Set(defined.filter((fn) => !dropped.has(fn)));
  for (const fn of needed) {
    if (![...fn.references].some((name) => ir.functions.get(name)?.isDeclaration === false)) continue;
    refusals.attempt(() => {
      const body = inlineCalls({ fn, body: callees.bodyOf(fn) }, callees);
      bodies.set(fn, body);
      for (const instruction of body.blocks.flatMap(({ instructions }) => instructions)) {
        const callee = ir.functions.get(calleeName(instruction));
        if (callee && "alwaysinline" in callee.attributes) stillCalled.add(callee);
        if (callee && dropped.delete(callee)) needed.add(callee);
      }
    });
  }
  // Wrong IR is an error even where it is not compiled.
  for (const fn of dropped) refusals.attempt(() => callees.bodyOf(fn));
  return { ir: locations.extendedModule(), bodies, dropped, stillCalled };
}

function isDiscardable(fn: ParsedFunction): boolean {
  const isCalledOnly = !fn.isAddressTaken && !isEntryPoint({ ir: fn });
  return "alwaysinline" in fn.attributes && isCalledOnly && DISCARDABLE_LINKAGES.includes(fn.linkage);
}

class Callees implements Inliner {
  readonly layout: DataLayout;
  readonly locations: InlinedLocations;
  private readonly bodies = new Map<ParsedFunction, IrBody>();
  private readonly viable = new Map<ParsedFunction, boolean>();
  private room = MAX_INLINED_INSTRUCTIONS;

  constructor(
    private readonly ir: ParsedModule,
    private readonly leftOut: ReadonlySet<string>,
  ) {
    this.layout = ir.dataLayout;
    this.locations = new InlinedLocations(ir);
  }

  bodyOf(fn: ParsedFunction): IrBody {
    const body = this.bodies.get(fn) ?? fn.readBody();
    this.bodies.set(fn, body);
    return body;
  }

  take(instruction: IrInstruction, caller: ParsedFunction): Callee | undefined {
    const { call, opcode, elementType, flags } = instruction;
    const fn = this.ir.functions.get(calleeName(instruction));
    if (!call || opcode !== "call" || !fn || fn.isDeclaration || fn.type !== elementType) return undefined;
    const isAsked = "alwaysinline" in fn.attributes || "alwaysinline" in call.attributes;
    const mustStay =
      this.leftOut.has(fn.name) ||
      "noinline" in call.attributes ||
      (flags & IrFlag.musttail) !== 0 ||
      call.bundles.some(({ tag }) => tag !== "convergencectrl") ||
      ("strictfp" in fn.attributes && !("strictfp" in caller.attributes));
    if (!isAsked || mustStay || !this.isViable(fn)) return undefined;
    const body = this.bodyOf(fn);
    if (body.valueCount > this.room) return undefined;
    this.room -= body.valueCount;
    return { fn, body };
  }

  private isViable(fn: ParsedFunction): boolean {
    const needsOwnFrame = (name: string): boolean => name === fn.name || name.startsWith("llvm.va_start");
    const isViable =
      this.viable.get(fn) ??
      (!isEntryPoint({ ir: fn }) &&
        fn.arguments.every(
          ({ type, attributes }) =>
            attributes.byval === undefined ||
            (type.kind === "pointer" && type.addressSpace === AddressSpace.Private),
        ) &&
        !this.bodyOf(fn).blocks.some(({ instructions }) => instructions.map(calleeName).some(needsOwnFrame)));
    this.viable.set(fn, isViable);
    return isViable;
  }
}
