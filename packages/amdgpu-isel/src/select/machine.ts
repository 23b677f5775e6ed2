/** Nodes that already name their instruction. */
import type { AmdgpuOpcode } from "@wavesmith/amdgpu-machine";
import { immediate, physical, RegisterFlag, virtual, type Operand } from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";
import { NO_REGISTER, Node } from "../graph/node.ts";
import { DWORD, QWORD } from "../graph/operations.ts";
import { defOf } from "../mir.ts";
import { blockOperand } from "./conditions.ts";
import { selectInlineAssembly } from "./inline-assembly.ts";
import { globalAddress } from "./memory/addressing.ts";
import { narrowBufferStore } from "./memory/half-accesses.ts";
import { memoryOperands } from "./memory/operands.ts";
import type { Selection } from "./selection.ts";
import type { Argument } from "./writing/writer.ts";

const { Def, Implicit } = RegisterFlag;
/** Their first operand is a global address, which has a form with a uniform base. */
const TAKES_SCALAR_BASE = /^GLOBAL_LOAD_(LDS|TR)_/;

export function selectMachine(selection: Selection, node: Node): void {
  const { target, values, out } = selection;
  if (!node.machine) return;
  const { operands, reads, writes = [], extra = [], fixedResults, type, modifiers } = node.machine;
  const address = TAKES_SCALAR_BASE.test(node.machine.opcode) ? globalAddress(selection, node) : undefined;
  const store = node.effect === "clobbers" ? narrowBufferStore(selection, node) : undefined;
  const opcode = target.describe(store?.name ?? node.machine.opcode + (address?.mode ?? ""));
  if (!target.supports(opcode)) selection.refuse(`has no instruction ${opcode.name}`);

  // Instructions are selected last to first.
  if (opcode.name.endsWith("_STRICT_WWM")) values.isWholeWave = opcode.name.startsWith("EXIT");

  const results: (Node | undefined)[] = selection.laterResults.get(node) ?? [];
  selection.laterResults.delete(node);
  results[0] = node.register === NO_REGISTER ? undefined : node;
  if (node.machine.assembly) {
    selectInlineAssembly(selection, node, node.machine.assembly, results);
    return;
  }
  const explicitCount = node.machine.results.length - writes.length;

  let next = 0;
  const sources = operands.map((each): Argument => each ?? node.inputs[next++]);
  if (store) sources[0] = store.value;
  if (address) sources.splice(0, 1, ...Object.values(address.operands));
  const successors = node === values.block.exit ? values.block.successors : [];
  if (successors.length === 2) sources.push(blockOperand(successors[1]));
  const trailing = extra.slice();
  for (const each of reads) if (!isAmong(each, opcode.implicitUses)) trailing.push(physical(each, Implicit));
  for (const each of writes)
    if (!isAmong(each, opcode.implicitDefs)) trailing.push(physical(each, Implicit | Def));
  if (opcode.is("MIMG") && target.has("vgpr-align2"))
    trailing.push(...alignAddress(selection, opcode, sources));
  if (node.machine.startsAsZero) trailing.push(tiedZeros(selection, node.bits));
  const before = (): void => {
    reads.forEach((register, place) => {
      setRegister(selection, register, node.inputs[next + place]);
    });
  };
  const defined = fixedResults?.map((each) => physical(each, Def)) ?? results.slice(0, explicitCount);
  const memory = node.access || node.scopes ? memoryOperands(node, opcode) : undefined;
  const keepsScc = writes.includes(target.scc);
  selection.writer.write(opcode, defined, sources, { type, modifiers, memory, trailing, before, keepsScc });

  writes.forEach((register, place) => {
    const result = results.at(explicitCount + place);
    if (result) out.emitNamed("COPY", [defOf(result.register), physical(register)]);
  });
  if (successors.length > 0) out.emitNamed("S_BRANCH", [blockOperand(successors[0])]);
}

function isAmong({ unit }: PhysicalRegister, registers: readonly PhysicalRegister[]): boolean {
  return registers.some((each) => each.unit === unit);
}

/**
 * An image's address must start at an even VGPR even if it is one dword, for which there is no class. It becomes the
 * low half of a pair. Gives the implicit use that keeps the pair whole.
 */
function alignAddress(
  { registers, values }: Selection,
  opcode: AmdgpuOpcode,
  sources: Argument[],
): Operand[] {
  const place = opcode.operandIndex("vaddr") - opcode.defCount;
  const address = sources[place];
  if (!(address instanceof Node) || address.bits !== DWORD) return [];
  const pair = registers.create(registers.tuple(QWORD, true));
  values.join(defOf(pair), [values.vector(address)]);
  sources[place] = virtual(pair, 0, registers.dword(0));
  return [virtual(pair, Implicit)];
}

/** An implicit use that puts zeros in the registers of the first result. */
function tiedZeros({ registers, values, out }: Selection, bits: number): Operand {
  const zeros = Array.from({ length: bits / DWORD }, () => {
    const zero = registers.create(registers.tuple(DWORD, true));
    out.emitNamed("V_MOV_B32_e32", [defOf(zero), immediate(0)]);
    return virtual(zero);
  });
  const tuple = registers.create(registers.tuple(bits, true));
  values.join(defOf(tuple), zeros);
  return virtual(tuple, Implicit, undefined, 0);
}

function setRegister({ target, values, out }: Selection, register: PhysicalRegister, value: Node): void {
  const to = physical(register, Def);
  if (register.bank === target.banks.agpr) out.emitNamed("COPY", [to, values.vector(value)]);
  else values.move(to, value, register.bank === target.banks.vgpr);
}
