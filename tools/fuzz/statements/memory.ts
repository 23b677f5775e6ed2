/** Loads and stores. They give values that cannot be recomputed, and uses that cannot be dropped. */
import { mir } from "../line.ts";
import { destination, source } from "../operands.ts";
import { bitsOf, def, isDefined, partsOf, whole, type Part, type Value } from "../values.ts";
import { SCRATCH_RESOURCE, type Writer } from "../writer.ts";

const VECTOR_WIDTHS = [1, 1, 2, 3, 4];
const SCALAR_WIDTHS = [1, 2, 4, 4, 8, 8, 16];
const LARGEST_STACK_OFFSET = 2044;

function suffix({ dwords }: Part): string {
  return dwords === 1 ? "DWORD" : `DWORDX${dwords}`;
}

/** The address's operands are chosen before `target` is called. */
export function loadInto(w: Writer, target: () => Part): Part {
  const [base, offset] = [source(w, "scalar", 2), source(w, "vector")];
  const to = target();
  if (to.value.bank === "scalar") w.emit(mir`${def(to)} = S_LOAD_${suffix(to)}_IMM ${base}, 0, 0`);
  else w.emit(mir`${def(to)} = GLOBAL_LOAD_${suffix(to)}_SADDR ${base}, ${offset}, 0, 0, implicit $exec`);
  return to;
}

export function storeFrom(w: Writer, data: Part): void {
  if (w.dice.oneIn(2)) {
    w.emit(mir`GLOBAL_STORE_${suffix(data)} ${source(w, "vector", 2)}, ${data}, 0, 0, implicit $exec`);
    return;
  }
  const [offset, base] = [source(w, "vector"), source(w, "scalar", 2)];
  w.emit(mir`GLOBAL_STORE_${suffix(data)}_SADDR ${offset}, ${data}, ${base}, 0, 0, implicit $exec`);
}

export function load(w: Writer): void {
  loadInto(w, () => destination(w, "vector", w.dice.pick(VECTOR_WIDTHS)));
}

export function scalarLoad(w: Writer): void {
  loadInto(w, () => destination(w, "scalar", w.dice.pick(SCALAR_WIDTHS)));
}

export function store(w: Writer): void {
  storeFrom(w, source(w, "vector", w.dice.pick(VECTOR_WIDTHS)));
}

/** Reads all that is defined of a value, in the widest pieces that a store takes. */
export function consume(w: Writer, value: Value): void {
  const widths = value.bank === "scalar" ? [8, 4, 2, 1] : [4, 2, 1];
  let left = value.defined;
  for (const part of widths.flatMap((dwords) => partsOf(w.machine, value, dwords))) {
    if (!isDefined(part) || (left & bitsOf(part)) !== bitsOf(part)) continue;
    left &= ~bitsOf(part);
    if (value.bank === "vector" && w.dice.oneIn(4)) storeFrom(w, part);
    else w.emit(mir`S_NOP 0, implicit ${value.bank === "half" ? whole(value) : part}`);
  }
}

function chooseObject(w: Writer): { object: string; offset: number } {
  const index = w.dice.below(w.setting.stack.length);
  const last = Math.min(w.setting.stack[index].size - 4, LARGEST_STACK_OFFSET);
  return { object: `%stack.${index}`, offset: w.dice.pick([0, last]) };
}

export function stackAccess(w: Writer): void {
  if (w.setting.stack.length === 0) return;
  const { object, offset } = chooseObject(w);
  const [family, address] = w.machine.hasFlatScratch
    ? ["SCRATCH_*_DWORD_SADDR", `${object}, ${offset}, 0, implicit $exec, implicit $flat_scr`]
    : ["BUFFER_*_DWORD_OFFEN", `${object}, ${SCRATCH_RESOURCE}, 0, ${offset}, 0, 0, implicit $exec`];
  if (w.dice.oneIn(2))
    w.emit(mir`${def(destination(w, "vector"))} = ${family.replace("*", "LOAD")} ${address}`);
  else w.emit(mir`${family.replace("*", "STORE")} ${source(w, "vector")}, ${address}`);
}

/** Takes an object's address without touching SCC. */
export function stackAddress(w: Writer): void {
  if (w.setting.stack.length === 0) return;
  const { object } = chooseObject(w);
  const index = source(w, "vector");
  const form = w.dice.below(3);
  const to = def(destination(w, form === 0 ? "scalar" : "vector"));
  if (form === 0) w.emit(mir`${to} = S_MOV_B32 ${object}`);
  else if (form === 1) w.emit(mir`${to} = V_MOV_B32_e32 ${object}, implicit $exec`);
  else w.emit(mir`${to} = V_ADD_U32_e32 ${object}, ${index}, implicit $exec`);
}

export function stackElement(w: Writer): void {
  if (w.setting.stack.length === 0) return;
  const { object } = chooseObject(w);
  const index = source(w, "scalar");
  const opcode = w.dice.pick(["S_ADD_I32", "S_LSHL2_ADD_U32"]);
  w.emit(mir`${def(destination(w, "scalar"))} = ${opcode} ${index}, ${object}, implicit-def dead $scc`);
}
