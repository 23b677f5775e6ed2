/**
 * Makes linking fail where a function needs more than a caller in another object has.
 *
 * A kernel's registers, stack and LDS are fixed before its callees in other objects are known. The check rests on
 * a rule of ld.lld: objects may define the same absolute symbol only if all give it the same value, other than 0.
 * A symbol's name is a claim, such as "f needs more than 64 VGPRs". The object that defines f affirms each claim
 * that is true. An object that calls f denies the claim for just the amount that it has. So the two clash exactly
 * when the callee needs more, and the linker's error gives the reason.
 */
import { alignUp } from "@wavesmith/mir-core/internal";
import {
  amdgpu,
  extraSgprs,
  INDIRECT_CALLEE,
  isEntryPoint,
  OUTSIDE_CALL_REGISTERS,
  type AmdgpuFunction,
  type Resources,
} from "@wavesmith/amdgpu-machine";
import { ASSUMED_STACK_BYTES } from "./descriptor.ts";
import type { ModuleFacts } from "./hidden-arguments.ts";
import type { Output } from "./output.ts";
import type { Symbols } from "./symbols.ts";

/** An object that both affirms and denies a claim is right by itself, and clashes with any other that makes it. */
const Answer = { Both: 0, No: 1, Yes: 2 } as const;
/** What the HIP runtime gives a dynamic stack unless it is told otherwise. */
const DEFAULT_STACK_BYTES = 1024;
const VGPR_GRANULE = 4;
const BY_POINTER = "a function that may be called through a pointer";

interface Amount {
  readonly unit: string;
  /** Every caller has at least this, and then a multiple of `granule`. */
  readonly least: number;
  readonly granule: number;
  readonly count: number;
}

type Claims = Map<string, number>;

export function writeLinkChecks(
  functions: readonly AmdgpuFunction[],
  resourcesOf: (fn: AmdgpuFunction) => Resources | undefined,
  { ir, lds }: ModuleFacts,
  symbols: Symbols,
  output: Output,
): void {
  const claims: Claims = new Map();
  const ldsUsers = lds.users();
  const aliases = aliasesByTarget(ir.aliases);
  for (const fn of functions) {
    const resources = resourcesOf(fn);
    if (!resources) continue;
    for (const callee of resources.outsideCallees) {
      if (callee === INDIRECT_CALLEE) deny(claims, BY_POINTER, fn, resources);
      else if (!symbols.isLocal(callee)) deny(claims, symbols.nameOf(callee), fn, resources);
    }
    if (isEntryPoint(fn)) continue;
    const names = [fn.name];
    for (const name of names) names.push(...(aliases.get(name) ?? []));
    const subjects = names.filter((name) => !symbols.isLocal(name)).map((name) => symbols.nameOf(name));
    if (subjects.length > 0 || fn.ir.isAddressTaken) subjects.push(BY_POINTER);
    for (const subject of subjects) affirm(claims, subject, fn, resources, ldsUsers.has(fn.name));
  }
  for (const [name, value] of claims) output.absolute(name, value);
}

function aliasesByTarget(aliases: ReadonlyMap<string, string>): Map<string, string[]> {
  const byTarget = new Map<string, string[]>();
  for (const [alias, target] of aliases) {
    const others = byTarget.get(target);
    if (others) others.push(alias);
    else byTarget.set(target, [alias]);
  }
  return byTarget;
}

function deny(claims: Claims, callee: string, caller: AmdgpuFunction, resources: Resources): void {
  for (const { unit, granule, count } of registersOf(caller, resources))
    answer(claims, needsMore(callee, alignUp(count, granule), unit), Answer.No);
  const stackBytes = resources.callsUndefined ? ASSUMED_STACK_BYTES : DEFAULT_STACK_BYTES;
  answer(claims, needsMoreStack(callee, stackBytes), Answer.No);
  answer(claims, usesLds(callee), Answer.No);
  stateWaveSize(claims, callee, caller);
}

function affirm(
  claims: Claims,
  name: string,
  fn: AmdgpuFunction,
  resources: Resources,
  hasLds: boolean,
): void {
  for (const { unit, least, granule, count } of registersOf(fn, resources)) {
    for (let given = least; given < count; given += granule)
      answer(claims, needsMore(name, given, unit), Answer.Yes);
  }
  for (const given of [DEFAULT_STACK_BYTES, ASSUMED_STACK_BYTES])
    if (resources.scratchBytes > given) answer(claims, needsMoreStack(name, given), Answer.Yes);
  if (hasLds) answer(claims, usesLds(name), Answer.Yes);
  stateWaveSize(claims, name, fn);
}

/** The banks that a descriptor allocates. A caller has all the extra SGPRs, which lie above the others. */
function registersOf(fn: AmdgpuFunction, { vgprs, agprs, sgprs, uses }: Resources): Amount[] {
  const target = amdgpu(fn);
  const amounts: Amount[] = [
    { unit: "VGPRs", least: OUTSIDE_CALL_REGISTERS.vgprs, granule: VGPR_GRANULE, count: vgprs },
  ];
  if (target.processor.registerFiles.agprs !== "none")
    amounts.push({ unit: "AGPRs", least: 0, granule: VGPR_GRANULE, count: agprs });
  const { sgprBlock } = target.code.descriptor;
  if (sgprBlock === undefined) return amounts;
  const extra = extraSgprs(target, { vcc: true, flatScratch: true });
  const least = alignUp(OUTSIDE_CALL_REGISTERS.sgprs + extra, sgprBlock);
  const count = sgprs - extraSgprs(target, uses) + extra;
  return [...amounts, { unit: "SGPRs", least, granule: sgprBlock, count }];
}

function stateWaveSize(claims: Claims, name: string, fn: AmdgpuFunction): void {
  const { processor, waveSize } = amdgpu(fn);
  if (processor.computeUnit.waveSizes.length > 1)
    answer(claims, `${name} has another wave size than a caller in another object`, waveSize);
}

function answer(claims: Claims, claim: string, value: number): void {
  claims.set(claim, (claims.get(claim) ?? value) === value ? value : Answer.Both);
}

function needsMore(name: string, count: number, unit: string): string {
  return `${name} needs more than the ${count} ${unit} of a caller in another object`;
}

function needsMoreStack(name: string, bytes: number): string {
  return needsMore(name, bytes, "bytes of stack");
}

function usesLds(name: string): string {
  return `${name} uses LDS that a caller in another object does not reserve`;
}
