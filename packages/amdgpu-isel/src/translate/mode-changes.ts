/** Whether the floating-point mode may change while a function runs. */
import type { IrBody, IrInstruction, ParsedFunction, ParsedModule } from "@wavesmith/llvm-ir";

const SETTER = /^llvm\.(?:amdgcn\.s\.setreg|set\.rounding|(?:re)?set\.fp(?:env|mode))\b/;
const SETTING_ASSEMBLY = /\bs_(?:setreg|round_mode|denorm_mode)/i;

/** `hwreg(HW_REG_MODE, 23, 1)`: whether narrow floats overflow to their largest number. Triton sets it for fp8. */
const OVERFLOW_FIELD = 0x5c1n;

const modulesWithSetters = new WeakMap<ParsedModule, boolean>();

function hasSetters(module: ParsedModule): boolean {
  let found = modulesWithSetters.get(module);
  if (found === undefined) {
    found = [...module.functions.keys()].some((name) => SETTER.test(name));
    modulesWithSetters.set(module, found);
  }
  return found;
}

/** LLVM asks for `strictfp` on such a function, but the device library and users set the mode without it. */
export function modeChanges(
  module: ParsedModule,
  fn: ParsedFunction,
  body: IrBody,
): "none" | "overflow" | "any" {
  if ("strictfp" in fn.attributes) return "any";
  const changesMode = ({ opcode, operands }: IrInstruction): boolean => {
    if (opcode !== "call") return false;
    const callee = operands[operands.length - 1];
    if (callee.kind === "assembly") return SETTING_ASSEMBLY.test(callee.text);
    return callee.kind === "global" && callee.name.startsWith("llvm.")
      ? SETTER.test(callee.name)
      : hasSetters(module);
  };
  const changes = body.blocks.flatMap(({ instructions }) => instructions.filter(changesMode));
  if (changes.length === 0) return "none";
  return changes.every(setsOverflow) ? "overflow" : "any";
}

function setsOverflow({ operands }: IrInstruction): boolean {
  const [field, callee] = [operands[0], operands[operands.length - 1]];
  const isSetter = callee.kind === "global" && callee.name === "llvm.amdgcn.s.setreg";
  return isSetter && field.kind === "number" && field.bits === OVERFLOW_FIELD;
}
