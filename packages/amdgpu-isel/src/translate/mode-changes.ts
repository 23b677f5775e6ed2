/** Whether the floating-point mode may change while a function runs. */
import type { IrBody, IrInstruction, ParsedFunction, ParsedModule } from "@wavesmith/llvm-ir";

const SETTER = /^llvm\.(?:amdgcn\.s\.setreg|set\.rounding|(?:re)?set\.fp(?:env|mode))\b/;
const SETTING_ASSEMBLY = /\bs_(?:setreg|round_mode|denorm_mode)/i;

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
export function mayChangeMode(module: ParsedModule, fn: ParsedFunction, body: IrBody): boolean {
  const changesMode = ({ opcode, operands }: IrInstruction): boolean => {
    if (opcode !== "call") return false;
    const callee = operands[operands.length - 1];
    if (callee.kind === "assembly") return SETTING_ASSEMBLY.test(callee.text);
    return callee.kind === "global" && callee.name.startsWith("llvm.")
      ? SETTER.test(callee.name)
      : hasSetters(module);
  };
  return (
    "strictfp" in fn.attributes || body.blocks.some(({ instructions }) => instructions.some(changesMode))
  );
}
