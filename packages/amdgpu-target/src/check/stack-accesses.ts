/** Loads and stores of a lane's own stack. All ways of addressing one come out as the same effect. */
import { UNITS_PER_DWORD } from "@wavesmith/amdgpu-machine";
import { opaqueEffect, operation, type Effect, type Expression } from "@wavesmith/checker";
import { immediate, isImplicit, isRegister, physical, type Operand } from "@wavesmith/mir-core";
import { asExpression, asRegister, isNeutral, named, type Rule, type Subject } from "./decoding.ts";

const SCRATCH = /^(SCRATCH_(?:LOAD|STORE)_.*?)(?:_SADDR|_SVS|_ST)?(_t16)?$/;
const BUFFER = /^(BUFFER_(?:LOAD|STORE)_.*?)_(?:OFFEN|OFFSET)(_t16)?$/;
/** Those that move a whole register and nothing else. */
const PLAIN = /_(?:DWORD(?:X[234])?|BLOCK|STORE_SHORT_t16|LOAD_SHORT_D16_t16)$/;

export function stackAccessRule({ opcode }: Subject): Rule | undefined {
  const match = SCRATCH.exec(opcode.name) ?? BUFFER.exec(opcode.name);
  if (!match) return undefined;
  const name = match[1] + (match.at(2) ?? "");
  const isPlain = PLAIN.test(name);
  return (subject) => stackAccess(subject, name, isPlain);
}

function stackAccess(subject: Subject, name: string, isPlain: boolean): Effect | undefined {
  const { target, fn, opcode, instruction } = subject;
  const descriptor = asRegister(named(subject, "srsrc"));
  const isScratch =
    !descriptor || (descriptor.kind === "physical" && descriptor.register === fn.info.scratchRSrcReg);
  if (!isScratch && instruction.memory.at(0)?.pointer?.kind !== "stack") return undefined;
  const parts = (["vaddr", "saddr", "offset", "soffset"] as const).map((each) => opcode.operandIndex(each));
  const [vector, scalar, offset, wave] = parts.map((index) =>
    index < 0 ? undefined : asExpression(instruction.operands[index]),
  );
  // A buffer's `soffset` counts the bytes of all the wave's lanes.
  const unscaled =
    wave && operation("shiftRight", UNITS_PER_DWORD, [wave, immediate(Math.log2(target.waveSize))]);
  const address = [vector, scalar, offset, unscaled]
    .filter((each) => each !== undefined)
    .reduce<Expression>((sum, term) => operation("add", UNITS_PER_DWORD, [sum, term]), immediate(0));

  const isOther = (operand: Operand, index: number): boolean =>
    index >= opcode.defCount && !parts.includes(index) && !(isRegister(operand) && isImplicit(operand));
  const effect = {
    ...opaqueEffect(instruction),
    name,
    inputs: [address, ...instruction.operands.filter(isOther)],
  };
  const data = asRegister(opcode.mayStore ? named(subject, "vdata") : instruction.operands[0]);
  if (!isPlain || !data || !isNeutral(named(subject, "swz"))) return effect;
  const wordMask = name.endsWith("_BLOCK") ? physical(target.m0) : undefined;
  const context = descriptor ?? physical(target.register("flat_scr"));
  const direction = opcode.mayStore ? "store" : "load";
  return { ...effect, stackAccess: { direction, address, data, context, wordMask } };
}
