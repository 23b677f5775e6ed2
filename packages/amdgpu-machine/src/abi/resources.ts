/**
 * What each function of a module needs of the hardware. A function needs the most registers that it
 * or any callee names, and its own frame on top of the deepest callee's. Where the callee is unknown,
 * it needs the most registers that any callable function of the module names. A function that calls one
 * which the module only declares offers it all of its budget, up to a bound.
 */
import type { IrModule } from "@wavesmith/llvm-ir";
import { isDebug, type Instruction, type MachineModule } from "@wavesmith/mir-core";
import { endUnit, overlaps, RegisterSet, type RegisterBank } from "@wavesmith/register-info";
import { calleeOf } from "@wavesmith/mir-core/internal";
import type { AmdgpuFunction, AmdgpuFunctionInfo } from "../function-info/function-info.ts";
import { amdgpu, type AmdgpuTarget } from "../target.ts";
import { initializesFlatScratch, registerBudget } from "./budget.ts";
import { isEntryPoint, RETURN_ADDRESS } from "./calling-convention.ts";
import { mayBeReplaced } from "./linkage.ts";
import { occupancy } from "./occupancy.ts";
import { extraSgprs, scalarFile, SGPRS_WITH_INIT_BUG } from "./register-files.ts";
import { agprCopyRegister, hasBasePointer } from "./reserved.ts";

/** What a compiled function needs of the hardware, its callees included. */
export interface Resources {
  /** With vcc and the other extra SGPRs. */
  readonly sgprs: number;
  readonly vgprs: number;
  readonly agprs: number;
  /** For each lane. */
  readonly scratchBytes: number;
  /** Whether recursion, an unknown callee or a dynamic alloca may need more than `scratchBytes`. */
  readonly hasDynamicStack: boolean;
  /** Whether some callee, at any depth, does not promise `norecurse`. */
  readonly mayRecurse: boolean;
  /** Whether some callee, at any depth, is a function that the module does not define. */
  readonly callsUndefined: boolean;
  /** Its own callees whose code may come from another object. */
  readonly outsideCallees: readonly string[];
  /** Which of the extra SGPRs it needs. */
  readonly uses: { readonly vcc: boolean; readonly flatScratch: boolean };
  readonly occupancy: number;
}

/** As `Resources`, but with the extra SGPRs still apart. */
interface Usage {
  readonly sgprs: number;
  readonly vgprs: number;
  readonly agprs: number;
  readonly vcc: boolean;
  readonly flatScratch: boolean;
  readonly scratchBytes: number;
  readonly hasDynamicStack: boolean;
  readonly mayRecurse: boolean;
  readonly callsUndefined: boolean;
}

const NOTHING: Usage = {
  sgprs: 0,
  vgprs: 0,
  agprs: 0,
  vcc: false,
  flatScratch: false,
  scratchBytes: 0,
  hasDynamicStack: false,
  mayRecurse: false,
  callsUndefined: false,
};

const RECURSION: Usage = { ...NOTHING, hasDynamicStack: true };

/** Stands for the callee of an indirect call. No function has this name. */
export const INDIRECT_CALLEE = "";

/** The fewest that a function has if it may call code of another object: those that the calling convention names. */
export const OUTSIDE_CALL_REGISTERS = { sgprs: 34, vgprs: 32 } as const;
const OUTSIDE_CALL: Usage = {
  ...NOTHING,
  ...OUTSIDE_CALL_REGISTERS,
  vcc: true,
  flatScratch: true,
  hasDynamicStack: true,
};
/** More would cost most kernels over half of their waves. */
const MOST_OFFERED_VGPRS = 128;

/** These read the return address without naming it. */
const RETURNS = ["SI_RETURN", "SI_WHOLE_WAVE_FUNC_RETURN"];

interface Body {
  readonly own: Usage;
  readonly callees: readonly string[];
  readonly outsideCallees: readonly string[];
}

/** Both the report and the code object ask for them. */
const known = new WeakMap<MachineModule<AmdgpuFunctionInfo>, ReadonlyMap<string, Resources>>();

/** The resources of each function of an allocated and framed module, by name. */
export function moduleResources(module: MachineModule<AmdgpuFunctionInfo>): ReadonlyMap<string, Resources> {
  let resources = known.get(module);
  if (!resources) known.set(module, (resources = findResources(module)));
  return resources;
}

function findResources(module: MachineModule<AmdgpuFunctionInfo>): Map<string, Resources> {
  const outside = new OutsideCalls(module);
  const bodies = new Map(module.functions.map((fn) => [fn.name, scanBody(fn, module.ir, outside)]));
  const callable = module.functions.flatMap((fn) =>
    isEntryPoint(fn) ? [] : (bodies.get(fn.name)?.own ?? []),
  );
  const unknown = {
    ...callable.reduce(either, NOTHING),
    vcc: true,
    flatScratch: true,
    scratchBytes: 0,
    hasDynamicStack: true,
  };
  const usages = withCallees(bodies, unknown);
  closeCycles(bodies, usages);
  return new Map(
    module.functions.map((fn) => [
      fn.name,
      resourcesOf(fn, usages.get(fn.name) ?? NOTHING, bodies.get(fn.name)?.outsideCallees ?? []),
    ]),
  );
}

/** Which calls may leave the module, and what their callers must have for that. */
class OutsideCalls {
  private readonly ir: IrModule;
  private readonly defined: ReadonlySet<string>;
  private readonly pointsToUndefined: boolean;

  constructor({ ir, functions }: MachineModule<AmdgpuFunctionInfo>) {
    this.ir = ir;
    this.defined = new Set(functions.map(({ name }) => name));
    this.pointsToUndefined = [...ir.functions.values()].some((fn) => fn.isDeclaration && fn.isAddressTaken);
  }

  /** An alias counts, as it may be weak. */
  mayLeave(callee: string): boolean {
    const source = this.ir.functions.get(callee);
    return !this.defined.has(callee) || (source !== undefined && mayBeReplaced(source));
  }

  usage(caller: AmdgpuFunction, callee: string): Usage {
    const isUndefined =
      callee === INDIRECT_CALLEE
        ? this.pointsToUndefined
        : !this.defined.has(callee) && !this.ir.aliases.has(callee);
    if (!isUndefined) return OUTSIDE_CALL;
    const { sgprs, vgprs } = registerBudget(caller);
    return either(OUTSIDE_CALL, {
      ...NOTHING,
      sgprs,
      vgprs: Math.min(vgprs, MOST_OFFERED_VGPRS),
      callsUndefined: true,
    });
  }
}

function either(a: Usage, b: Usage): Usage {
  return {
    sgprs: Math.max(a.sgprs, b.sgprs),
    vgprs: Math.max(a.vgprs, b.vgprs),
    agprs: Math.max(a.agprs, b.agprs),
    vcc: a.vcc || b.vcc,
    flatScratch: a.flatScratch || b.flatScratch,
    scratchBytes: Math.max(a.scratchBytes, b.scratchBytes),
    hasDynamicStack: a.hasDynamicStack || b.hasDynamicStack,
    mayRecurse: a.mayRecurse || b.mayRecurse,
    callsUndefined: a.callsUndefined || b.callsUndefined,
  };
}

/** Adds callees to callers, depth first. A callee that is still open when its caller closes calls back. */
function withCallees(bodies: ReadonlyMap<string, Body>, unknown: Usage): Map<string, Usage> {
  const usages = new Map<string, Usage>();
  const opened = new Set<string>();
  const pending = [...bodies.keys()].reverse();
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    const body = bodies.get(name);
    if (!body || usages.has(name)) continue;
    if (opened.has(name)) {
      const below = body.callees
        .map((callee) => usages.get(callee) ?? (bodies.has(callee) ? RECURSION : unknown))
        .reduce(either, NOTHING);
      usages.set(name, {
        ...either(body.own, below),
        scratchBytes: body.own.scratchBytes + below.scratchBytes,
      });
      continue;
    }
    opened.add(name);
    pending.push(name);
    for (const callee of body.callees) if (!opened.has(callee)) pending.push(callee);
  }
  return usages;
}

/** Passes register needs on to callers until none grows, so that all the functions of a cycle need the same. */
function closeCycles(bodies: ReadonlyMap<string, Body>, usages: Map<string, Usage>): void {
  const callers = new Map(Array.from(bodies.keys(), (name) => [name, new Array<string>()]));
  for (const [name, { callees }] of bodies) for (const callee of callees) callers.get(callee)?.push(name);
  // A Set's iterator also visits what is added on the way.
  const pending = new Set(
    [...usages].flatMap(([name, { hasDynamicStack }]) => (hasDynamicStack ? name : [])),
  );
  for (const callee of pending) {
    pending.delete(callee);
    for (const caller of callers.get(callee) ?? []) {
      const before = usages.get(caller) ?? NOTHING;
      const after = { ...either(before, usages.get(callee) ?? NOTHING), scratchBytes: before.scratchBytes };
      if ((Object.keys(after) as (keyof Usage)[]).every((key) => after[key] === before[key])) continue;
      usages.set(caller, after);
      pending.add(caller);
    }
  }
}

function resourcesOf(fn: AmdgpuFunction, usage: Usage, outsideCallees: readonly string[]): Resources {
  const { agprs, scratchBytes, hasDynamicStack, mayRecurse, callsUndefined } = usage;
  const target = amdgpu(fn);
  const uses = { vcc: usage.vcc, flatScratch: usage.flatScratch && target.has("flat-address-space") };
  // The hardware writes an entry point's arguments whether or not the code reads them.
  const needed = Math.max(usage.sgprs, fn.info.numWaveDispatchSGPRs) + extraSgprs(target, uses);
  const sgprs = target.hasErratum("sgpr-init-bug") && isEntryPoint(fn) ? SGPRS_WITH_INIT_BUG : needed;
  const vgprs = Math.max(usage.vgprs, fn.info.numWaveDispatchVGPRs);
  return {
    sgprs,
    vgprs,
    agprs,
    scratchBytes,
    hasDynamicStack,
    mayRecurse,
    callsUndefined,
    outsideCallees,
    uses,
    occupancy: occupancy(fn, { sgprs, vgprs, agprs }),
  };
}

function scanBody(fn: AmdgpuFunction, ir: IrModule, outside: OutsideCalls): Body {
  const target = amdgpu(fn);
  const flatScratch = target.register("flat_scr");
  const vcc = target.register("vcc");
  const named = new RegisterSet(target.registers.unitCount);
  const relay = agprCopyRegister(fn);
  const called = new Set<string>();
  for (const { instructions } of fn.blocks) {
    for (const each of instructions) {
      const opcode = target.describe(each.opcode);
      if (opcode.isMeta && isDebug(each)) continue;
      const callee = opcode.isCall ? (calleeOf(each) ?? INDIRECT_CALLEE) : undefined;
      if (callee !== undefined) called.add(callee);
      if (opcode.isReturn && RETURNS.includes(each.opcode)) named.add(target.sgpr(RETURN_ADDRESS, 2));
      if (relay && copiesThroughVgpr(each, target)) named.add(relay);
      const { operands } = each;
      for (let at = 0; at < operands.length; at++) {
        const operand = operands[at];
        if (operand.kind === "physical") {
          // Every flat instruction names flat_scratch, even where no address can lead to the stack.
          if (!overlaps(operand.register, flatScratch) || !opcode.is("FLAT")) named.add(operand.register);
        } else if (operand.kind === "register-mask" && !operand.mask.preserved.hasAll(vcc)) {
          // As in llc, a call that is free to overwrite vcc counts as using it.
          named.add(vcc);
        }
      }
    }
  }
  const callees = Array.from(called, (name) => ir.aliases.get(name) ?? name);
  const outsideCallees = [...called].filter((name) => outside.mayLeave(name));
  const own: Usage = {
    sgprs: countUsed(named, target.banks.sgpr, endUnit(target.sgpr(scalarFile(target).addressable - 1))),
    vgprs: countUsed(named, target.banks.vgpr),
    agprs: countUsed(named, target.banks.agpr),
    vcc: named.hasAny(vcc),
    flatScratch: named.hasAny(flatScratch) || isGivenFlatScratch(fn),
    scratchBytes: fn.frame.stackSize + uncountedRealignment(fn),
    hasDynamicStack: fn.stack.some(({ type }) => type === "variable-sized"),
    mayRecurse: callees.some((name) => ir.functions.get(name)?.attributes.norecurse === undefined),
    callsUndefined: false,
  };
  const withOutside = outsideCallees.map((name) => outside.usage(fn, name)).reduce(either, own);
  return { own: withOutside, callees, outsideCallees };
}

/** The room for realigning a frame, unless `offsetAdjustment` says that `stackSize` already holds it. */
export function uncountedRealignment(fn: AmdgpuFunction): number {
  const { maxAlignment, offsetAdjustment } = fn.frame;
  return hasBasePointer(fn) && offsetAdjustment !== maxAlignment ? maxAlignment : 0;
}

function copiesThroughVgpr({ opcode, operands }: Instruction, { banks }: AmdgpuTarget): boolean {
  if (opcode !== "COPY") return false;
  const [to, from] = operands.map((each) => (each.kind === "physical" ? each.register.bank : undefined));
  return to === banks.agpr && from !== banks.vgpr;
}

function isGivenFlatScratch(fn: AmdgpuFunction): boolean {
  const given = fn.info.argumentInfo.flatScratchInit?.reg;
  return initializesFlatScratch(fn) && fn.liveIns.some(({ register }) => register === given);
}

/** One more than the highest register of the bank that has any of these units. */
function countUsed(units: RegisterSet, bank: RegisterBank, end = bank.firstUnit + bank.unitCount): number {
  let last = end - 1;
  while (last >= bank.firstUnit && !units.hasUnit(last)) last--;
  return last < bank.firstUnit ? 0 : Math.floor((last - bank.firstUnit) / bank.registerWidth) + 1;
}
