import { loadCodeObject } from "@wavesmith/amdgpu-emulator";
import { compile } from "@wavesmith/compiler";

export const CPUS = ["gfx900", "gfx942", "gfx1100", "gfx1200"];

/** Code that computes `%r` from `%a` and `%b`. */
export interface Expression {
  readonly type: string;
  readonly result?: string;
  readonly code: string;
  readonly attributes?: string;
}

/** How many 64-bit words each value has to itself. */
function slotWords({ type, result = type }: Expression) {
  const words = (each: string) => Math.ceil(Number(/^i(\d+)$/.exec(each)?.[1] ?? 0) / 128) * 2;
  return Math.max(2, words(type), words(result));
}

function kernel(name: string, index: string, expression: Expression) {
  const { type, result = type, code, attributes = "" } = expression;
  const slot = `[${slotWords(expression)} x i64]`;
  return `
define amdgpu_kernel void @${name}(ptr addrspace(4) %as, ptr addrspace(4) %bs, ptr addrspace(1) %out) ${attributes} {
  %i = call i32 @llvm.amdgcn.${index}.id.x()
  %pa = getelementptr ${slot}, ptr addrspace(4) %as, i32 %i
  %pb = getelementptr ${slot}, ptr addrspace(4) %bs, i32 %i
  %pr = getelementptr ${slot}, ptr addrspace(1) %out, i32 %i
  %a = load ${type}, ptr addrspace(4) %pa, align 16
  %b = load ${type}, ptr addrspace(4) %pb, align 16
  ${code}
  store ${result} %r, ptr addrspace(1) %pr, align 16
  ret void
}`;
}

/** The bits of the result for each pair of inputs: once with divergent inputs, and once with uniform ones. */
export function evaluate(cpu: string, expression: Expression, pairs: readonly (readonly [bigint, bigint])[]) {
  const kernels = kernel("divergent", "workitem", expression) + kernel("uniform", "workgroup", expression);
  const text = `target triple = "amdgcn-amd-amdhsa"\n${kernels}\n!0 = !{float 2.5}\n`;
  const code = loadCodeObject(compile(text, { cpu, verifyEach: true }).codeObject());
  const shifts = Array.from({ length: slotWords(expression) }, (_, word) => BigInt(64 * word));
  const inputs = [0, 1].map((side) =>
    BigUint64Array.from(pairs.flatMap((pair) => shifts.map((by) => pair[side] >> by))),
  );
  const run = (name: string, grid: number, block: number) => {
    const out = new BigUint64Array(pairs.length * shifts.length);
    code.launch(name, { grid, block, arguments: [...inputs, out] });
    return pairs.map((_, place) =>
      shifts.reduce((sum, by, word) => sum | (out[place * shifts.length + word] << by), 0n),
    );
  };
  return [run("divergent", 1, pairs.length), run("uniform", pairs.length, 1)];
}
