/** How a function's attributes want denormals treated, in either of LLVM's spellings. */
import { invalid, printable, unsupported } from "@wavesmith/diagnostics";
import type { MachineFunction } from "@wavesmith/mir-core";
import type { AmdgpuFunction } from "../function-info/function-info.ts";

/** `dynamic` is whichever of the other two the caller has set. */
export type DenormalRule = "keep" | "flush" | "dynamic";

export interface DenormalMode {
  readonly inputs: DenormalRule;
  readonly outputs: DenormalRule;
}

export interface DenormalModes {
  readonly floats: DenormalMode;
  /** For halves and doubles. */
  readonly others: DenormalMode;
}

type Source = Pick<MachineFunction, "ir" | "line">;

const RULES: ReadonlyMap<string, DenormalRule> = new Map([
  ["ieee", "keep"],
  ["preserve-sign", "flush"],
  ["preservesign", "flush"],
  ["dynamic", "dynamic"],
]);
const FLOAT_LABEL = /^float\s*:/;

const known = new WeakMap<Source["ir"], DenormalModes>();

export function denormalModes(fn: Source): DenormalModes {
  let modes = known.get(fn.ir);
  if (!modes) known.set(fn.ir, (modes = readModes(fn)));
  return modes;
}

/** The two bits of the mode register that the function expects for these types. */
export function denormalField({ info: { mode } }: AmdgpuFunction, types: "fp32" | "fp64-fp16"): number {
  return Number(mode[`${types}-input-denormals`]) | (Number(mode[`${types}-output-denormals`]) << 1);
}

function readModes(fn: Source): DenormalModes {
  const { attributes } = fn.ir;
  const parts = attributes.denormal_fpenv?.split(",").map((part) => part.trim()) ?? [];
  const general = parts.find((part) => !FLOAT_LABEL.test(part)) ?? attributes["denormal-fp-math"] ?? "";
  const forFloats =
    parts.find((part) => FLOAT_LABEL.test(part))?.replace(FLOAT_LABEL, "") ??
    attributes["denormal-fp-math-f32"];
  return { floats: readMode(fn, forFloats ?? general), others: readMode(fn, general) };
}

/** `OUTPUTS,INPUTS` or `OUTPUTS|INPUTS`, or one rule for both. */
function readMode(fn: Source, text: string): DenormalMode {
  const words = text.split(/[,|]/).map((word) => word.trim());
  const outputs = readRule(fn, words[0] || "ieee");
  return { outputs, inputs: words[1] ? readRule(fn, words[1]) : outputs };
}

function readRule({ ir, line }: Source, word: string): DenormalRule {
  const rule = RULES.get(word);
  if (rule) return rule;
  const subject = `'${printable(ir.name)}' has the denormal mode '${printable(word)}'`;
  if (!/^positive-?zero$/.test(word))
    throw invalid({ message: `${subject}, which LLVM does not define`, location: { line } });
  throw unsupported({
    message: `${subject}, but the hardware keeps the sign of what it flushes`,
    location: { line },
    hint: "use preserve-sign",
  });
}
