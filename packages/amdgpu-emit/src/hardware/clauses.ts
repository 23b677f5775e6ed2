/**
 * `si-insert-hard-clauses`.
 *
 * `S_CLAUSE` keeps other waves from coming between a run of accesses of one type. That pays where they are
 * likely to share cache lines, which here means that they share a base. With xnack, a clause ends before
 * an access that would make its replay unsafe.
 */
import {
  amdgpu,
  namedOperand,
  perTarget,
  registerOf,
  type AmdgpuFunctionInfo,
  type AmdgpuTarget,
  type OperandName,
} from "@wavesmith/amdgpu-machine";
import { isInsideBundle, type Instruction, type MemoryPointer, type Pass } from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";
import { factTable, hasSeparateAddresses, Kind, OpcodeCache, type Facts, type FactTable } from "./facts.ts";
import { rewriteEach } from "./flow.ts";
import { extendClause, mustBreakClause, NO_CLAUSE } from "./hazards/soft-clause.ts";
import { control } from "./listing.ts";

export const insertClauses: Pass<AmdgpuFunctionInfo> = {
  name: "si-insert-hard-clauses",
  run(fn) {
    const target = amdgpu(fn);
    const { clauses } = target.code.issue;
    if (!clauses) return fn;
    const table = factTable(target);
    return rewriteEach(fn, ({ instructions }) => withClauses(table, clauses.longest, instructions));
  },
};

const NO_TYPE = "";

/** Where an access has its base: the first of these that it has. */
const BASES: readonly OperandName[] = ["sbase", "srsrc", "rsrc", "saddr", "vaddr"];

/** Only accesses of the same type may share a clause. */
function clauseType(target: AmdgpuTarget, facts: Facts): string {
  const { kind, opcode } = facts;
  if (opcode.mayStore && !target.code.issue.clauses?.takesStores) return NO_TYPE;
  if (hasSeparateAddresses(facts) && target.hasErratum("nsa-clause-bug")) return NO_TYPE;
  if (kind & Kind.Smem) return opcode.mayLoad && !opcode.mayStore ? "scalar" : NO_TYPE;
  if (!(kind & Kind.Vmem) || kind & Kind.LdsDma || !(opcode.mayLoad || opcode.mayStore)) return NO_TYPE;
  if (opcode.name.startsWith("IMAGE_BVH")) return "bvh";
  if (/^IMAGE_(SAMPLE|GATHER|MSAA)/.test(opcode.name)) return "sample";
  const unit = kind & Kind.Image ? "image" : opcode.name.startsWith("FLAT") ? "flat" : "memory";
  return `${unit} ${!opcode.mayStore ? "load" : opcode.mayLoad ? "atomic" : "store"}`;
}

const clauseTypes = perTarget((target) => new OpcodeCache((facts) => clauseType(target, facts)));

function baseOf(table: FactTable, access: Instruction): PhysicalRegister | undefined {
  const { opcode } = table.of(access);
  for (const name of BASES) {
    const base = registerOf(namedOperand(opcode, access, name));
    if (base) return base;
  }
  return undefined;
}

function isSameValue(a: MemoryPointer | undefined, b: MemoryPointer | undefined): boolean {
  return a?.kind === "ir-value" && b?.kind === "ir-value" && a.value === b.value;
}

function shareBase(table: FactTable, a: Instruction, b: Instruction): boolean {
  if (table.of(a).opcode.is("flatScratch") && table.of(b).opcode.is("flatScratch")) return true;
  return (
    baseOf(table, a) === baseOf(table, b) || isSameValue(a.memory.at(0)?.pointer, b.memory.at(0)?.pointer)
  );
}

function withClauses(table: FactTable, longest: number, instructions: readonly Instruction[]): Instruction[] {
  const types = clauseTypes(table.target);
  const out: Instruction[] = [];
  let last: Instruction | undefined;
  let [openType, start, length] = [NO_TYPE, 0, 0];
  let replayed = NO_CLAUSE;
  const close = (): void => {
    if (length > 1) out.splice(start, 0, control("S_CLAUSE", length - 1));
    length = 0;
    replayed = NO_CLAUSE;
  };
  for (const instruction of instructions) {
    const facts = table.of(instruction);
    if (!facts.opcode.isMeta) {
      const type = isInsideBundle(instruction) ? NO_TYPE : types.of(facts);
      if (
        length > 0 &&
        last &&
        (type !== openType || length === longest || !shareBase(table, last, instruction))
      )
        close();
      if (type !== NO_TYPE && table.target.usesXnack) {
        const record = { instruction, facts, kind: facts.kind };
        if (mustBreakClause(replayed, record)) close();
        replayed = extendClause(replayed, record);
      }
      if (type !== NO_TYPE && length++ === 0) start = out.length;
      openType = type;
      last = instruction;
    }
    out.push(instruction);
  }
  close();
  return out;
}
