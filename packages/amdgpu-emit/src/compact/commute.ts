import type { AmdgpuOpcode, AmdgpuTarget } from "@wavesmith/amdgpu-machine";

/** The operations whose first two sources may change places. */
const SYMMETRIC =
  /^[VS]_(ADD|ADDC|MUL|MIN|MAX|AND|OR|XOR|XNOR|FMA|FMAC|FMAAK|MAC|CMPX?_(EQ|NE|LG|NEQ|NLG|O|U))_/;

/** The opcode that does the same with the first two sources exchanged, if this CPU has one. */
export function commuted(target: AmdgpuTarget, opcode: AmdgpuOpcode): AmdgpuOpcode | undefined {
  const name = opcode.related("commuted");
  if (name === undefined) return SYMMETRIC.test(opcode.name) ? opcode : undefined;
  return supported(target, name);
}

export function supported(target: AmdgpuTarget, name: string | undefined): AmdgpuOpcode | undefined {
  const opcode = name === undefined ? undefined : target.opcode(name);
  return opcode && target.supports(opcode) ? opcode : undefined;
}
