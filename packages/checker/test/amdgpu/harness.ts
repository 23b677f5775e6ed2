import { checkModule } from "@wavesmith/checker";
import { parseMir } from "@wavesmith/mir-core";
import { amdgpuBackend } from "@wavesmith/amdgpu-target";

export interface Options {
  cpu?: string;
  features?: string;
  /** The IR of the module. Its function is `f`, a kernel, unless this says otherwise. */
  ir?: string;
}

export const KERNEL = "machineFunctionInfo: { isEntryFunction: true, stackPtrOffsetReg: '$sgpr32' }";
export const CALLABLE = "machineFunctionInfo: { stackPtrOffsetReg: '$sgpr32', frameOffsetReg: '$sgpr33' }";

/** A frame of spill slots, a dword each. */
export function slots(count: number): string {
  const objects = Array.from(
    { length: count },
    (_, id) => `{ id: ${id}, type: spill-slot, offset: ${4 * id}, size: 4, alignment: 4 }`,
  );
  return `frameInfo: { stackSize: ${4 * count}, isCalleeSavedInfoValid: true }\nstack: [${objects.join(", ")}]`;
}

/** One function's document. `!` at the end of a line stands for `, implicit $exec`. */
export function fn(head: string, body: string, name = "f"): string {
  const lines = body
    .trim()
    .split("\n")
    .map((line) => line.trim().replace(/ ?!$/, ", implicit $exec"));
  const code = (lines[0].startsWith("bb.") ? lines : ["bb.0:", ...lines]).map(
    (line) => (line.startsWith("bb.") ? "  " : "    ") + line,
  );
  return `---\nname: ${name}\ntracksRegLiveness: true\n${head}\nbody: |\n${code.join("\n")}\n...\n`;
}

export function verdicts(allocated: string, original?: string, options: Options = {}) {
  const { cpu = "gfx942", features, ir = "define amdgpu_kernel void @f() { ret void }" } = options;
  const whole = (text: string) => `--- |\n  ${ir.replaceAll("\n", "\n  ")}\n...\n${text}`;
  const read = (text: string) =>
    parseMir(whole(text), { dialect: amdgpuBackend.dialect, triple: "amdgcn-amd-amdhsa", cpu, features });
  const result = checkModule(read(allocated), {
    target: amdgpuBackend,
    original: original === undefined ? undefined : read(original),
  });
  const lines = whole(allocated).split("\n");
  const findings = result.functions.flatMap((each) => each.findings);
  return { ...result, findings, finding: findings.at(0), textAt: (line = 0) => lines[line - 1]?.trim() };
}

/** The text with one change, which must apply. */
export function edited(text: string, from: string | RegExp, to: string): string {
  const result = text.replace(from, () => to);
  if (result === text) throw new Error(`no ${String(from)} in the text`);
  return result;
}
