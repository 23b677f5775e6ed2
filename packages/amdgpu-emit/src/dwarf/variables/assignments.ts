/**
 * Finds which IR values the source variables have at each source location. It reads only the IR, so no pass can disturb it.
 *
 * A variable is said to have a value at a location only if it has that value before every instruction with that
 * location, on every path. The method is forward data flow over the debug records, and over the accesses to those
 * allocas that did not stay in memory.
 */
import { plainFragment, withoutSpaceCast, type Fragment } from "@wavesmith/amdgpu-machine";
import type {
  IrBlock,
  IrBody,
  IrDebugRecord,
  IrInstruction,
  IrMetadataNode,
  IrValue,
} from "@wavesmith/llvm-ir";
import { lookUp } from "../look-up.ts";
import type { Scope, ScopeTree } from "../scopes.ts";
import type { SourceLocation, SourceLocations } from "../source.ts";

/** One copy of a source variable: a function that is inlined twice has two. */
export interface Variable {
  readonly node: IrMetadataNode;
  readonly scope: Scope;
}

export interface Assigned extends Fragment {
  readonly value: IrValue;
}

export type Values = Map<Variable, readonly Assigned[]>;

/** Gives the variable that a record speaks of, or `undefined` if it is not to be followed. */
export type VariableOf = (record: IrDebugRecord) => Variable | undefined;

interface Declared {
  readonly variable: Variable;
  readonly fragment: Fragment;
  /** The pointers that are the alloca's own address. */
  readonly isAtStart: boolean;
}

export class Assignments {
  /** For each location, the variables that are in scope there and have a value. */
  readonly at = new Map<SourceLocation, Values>();
  private readonly declared = new Map<IrValue, Declared>();
  private readonly stores = new Map<Variable, number>();
  /** For each scope, the place in the body's order of the last block that it has code in. */
  private readonly lastBlocks = new Map<Scope, number>();
  private readonly scopes = new Map<SourceLocation, Scope>();

  constructor(
    private readonly body: IrBody,
    private readonly locations: SourceLocations,
    private readonly tree: ScopeTree,
    private readonly variableOf: VariableOf,
    private readonly variablesOf: (scope: Scope) => Iterable<Variable>,
  ) {
    const blocks = body.order.map((index) => body.blocks[index]);
    this.findAllocas(blocks.flatMap(({ instructions }) => instructions));
    this.findLastBlocks(blocks);
    const atStart = this.solve();
    for (const { index, instructions } of blocks) {
      const values = new Map(atStart.get(index));
      for (const instruction of instructions) {
        this.applyRecords(values, instruction);
        this.note(values, instruction);
        this.applyAccess(values, instruction);
      }
    }
  }

  /** Keeps only the allocas whose every write can be seen. */
  private findAllocas(instructions: readonly IrInstruction[]): void {
    const { declared, stores } = this;
    for (const record of instructions.flatMap(({ debugRecords }) => debugRecords)) {
      if (record.kind !== "declare" || record.values.length !== 1) continue;
      const alloca = withoutSpaceCast(record.values[0]);
      const variable = this.variableOf(record);
      const fragment = plainFragment(record.expression);
      if (variable && fragment && alloca.kind === "instruction" && alloca.opcode === "alloca")
        declared.set(alloca, { variable, fragment, isAtStart: true });
    }
    if (declared.size === 0) return;
    const derives = ({ opcode }: IrInstruction): boolean =>
      opcode === "addrspacecast" || opcode === "getelementptr";
    for (const each of instructions.filter(derives)) {
      const base = declared.get(each.operands[0]);
      if (base) declared.set(each, { ...base, isAtStart: base.isAtStart && each.opcode === "addrspacecast" });
    }
    const escaped = new Set<Variable>();
    for (const each of instructions) {
      each.operands.forEach((operand, place) => {
        const variable = declared.get(operand)?.variable;
        if (!variable || derives(each) || each.opcode === "load" || isMemoryIntrinsic(each)) return;
        if (each.opcode === "store" && place === 1) stores.set(variable, (stores.get(variable) ?? 0) + 1);
        else escaped.add(variable);
      });
    }
    for (const [pointer, { variable }] of declared) if (escaped.has(variable)) declared.delete(pointer);
  }

  private findLastBlocks(blocks: readonly IrBlock[]): void {
    for (let place = blocks.length - 1; place >= 0; place--) {
      for (const { debugLocation } of blocks[place].instructions) {
        const location = debugLocation && this.locations.get(debugLocation);
        let scope = location && this.scopeOf(location);
        for (; scope && !this.lastBlocks.has(scope); scope = scope.parent) this.lastBlocks.set(scope, place);
      }
    }
  }

  private solve(): Map<number, Values> {
    const { order, blocks } = this.body;
    const atStart = new Map<number, Values>([[0, new Map()]]);
    const pending = new Set(order.slice(0, 1));
    while (pending.size > 0) {
      order.forEach((index, place) => {
        if (!pending.delete(index)) return;
        const values = new Map(atStart.get(index));
        for (const instruction of blocks[index].instructions) {
          this.applyRecords(values, instruction);
          this.applyAccess(values, instruction);
        }
        // Without this, the variables of every inlined call would be carried to the end of the function.
        for (const variable of values.keys())
          if (variable.scope.inlinedAt && (this.lastBlocks.get(variable.scope) ?? 0) + LOOP_REACH < place)
            values.delete(variable);
        for (const next of blocks[index].successors) {
          const known = atStart.get(next);
          if (!known) atStart.set(next, new Map(values));
          if (!known || keepCommon(known, values)) pending.add(next);
        }
      });
    }
    return atStart;
  }

  private applyRecords(values: Values, { debugRecords }: IrInstruction): void {
    for (const record of debugRecords) {
      const variable =
        record.kind === "value" || record.kind === "assign" ? this.variableOf(record) : undefined;
      if (!variable) continue;
      // After a `#dbg_assign` the variable's memory may change without a record.
      const value = record.kind === "value" && record.values.length === 1 ? record.values[0] : undefined;
      assign(values, variable, plainFragment(record.expression), value);
    }
  }

  private applyAccess(values: Values, instruction: IrInstruction): void {
    if (this.declared.size === 0) return;
    const { opcode, operands } = instruction;
    if (opcode !== "load" && opcode !== "store" && opcode !== "call") return;
    const declared = this.declared.get(operands[opcode === "store" ? 1 : 0]);
    if (!declared) return;
    const { variable, fragment, isAtStart } = declared;
    if (opcode !== "load")
      assign(values, variable, fragment, opcode === "store" && isAtStart ? operands[0] : undefined);
    // Where two stores meet, only a load gives the value a name.
    else if (isAtStart && (this.stores.get(variable) ?? 0) > 1)
      assign(values, variable, fragment, instruction);
  }

  private note(values: Values, { debugLocation, opcode }: IrInstruction): void {
    const location = debugLocation && this.locations.get(debugLocation);
    if (!location) return;
    const visible: Values = new Map();
    // What is left of a phi stands in the blocks before it.
    for (let scope = opcode === "phi" ? undefined : this.scopeOf(location); scope; scope = scope.parent) {
      for (const variable of this.variablesOf(scope)) {
        const assigned = values.get(variable);
        if (assigned) visible.set(variable, assigned);
      }
    }
    const known = this.at.get(location);
    if (known) keepCommon(known, visible);
    else this.at.set(location, visible);
  }

  private scopeOf(location: SourceLocation): Scope {
    return lookUp(this.scopes, location, () => this.tree.around(location));
  }
}

/** For how many blocks after its scope's last a variable is kept, since a loop may lead back from them. */
const LOOP_REACH = 16;

function isMemoryIntrinsic({ opcode, operands }: IrInstruction): boolean {
  const callee = operands[operands.length - 1];
  return (
    opcode === "call" &&
    callee.kind === "global" &&
    /^llvm\.(?:lifetime|memcpy|memmove|memset)\./.test(callee.name)
  );
}

/** Without a fragment, nothing is known of the variable any more. */
function assign(
  values: Values,
  variable: Variable,
  fragment: Fragment | undefined,
  value: IrValue | undefined,
): void {
  const kept = (values.get(variable) ?? []).filter(
    ({ offset, bits }) =>
      fragment && (offset + bits <= fragment.offset || offset >= fragment.offset + fragment.bits),
  );
  if (fragment && value) kept.push({ ...fragment, value });
  if (kept.length > 0)
    values.set(
      variable,
      kept.sort((a, b) => a.offset - b.offset),
    );
  else values.delete(variable);
}

/** Says whether anything was dropped from `known`. */
function keepCommon(known: Values, other: Values): boolean {
  let changed = false;
  for (const [variable, own] of known) {
    const others = other.get(variable);
    if (others === own) continue;
    const common = own.filter((a) => others?.some((b) => isSame(a, b)));
    if (common.length === own.length) continue;
    if (common.length > 0) known.set(variable, common);
    else known.delete(variable);
    changed = true;
  }
  return changed;
}

function isSame(a: Assigned, b: Assigned): boolean {
  if (a.offset !== b.offset || a.bits !== b.bits) return false;
  const [x, y] = [a.value, b.value];
  return x === y || (x.kind === "number" && y.kind === "number" && x.bits === y.bits && x.type === y.type);
}
