import { loadCodeObject } from "@wavesmith/amdgpu-emulator";
import { compile } from "@wavesmith/compiler";

export const CPUS = ["gfx900", "gfx942", "gfx1100", "gfx1200"];

const SLOT_BYTES = 16;

/** Code that computes `%r` from `%a` and `%b`. */
export interface Expression {
  readonly type: string;
  readonly result?: string;
  readonly code: string;
  readonly attributes?: string;
}

function kernel(name: string, index: string, { type, result = type, code, attributes = "" }: Expression) {
  return `
define amdgpu_kernel void @${name}(ptr addrspace(4) %as, ptr addrspace(4) %bs, ptr addrspace(1) %out) ${attributes} {
  %i = call i32 @llvm.amdgcn.${index}.id.x()
  %pa = getelementptr i128, ptr addrspace(4) %as, i32 %i
  %pb = getelementptr i128, ptr addrspace(4) %bs, i32 %i
  %pr = getelementptr i128, ptr addrspace(1) %out, i32 %i
  %a = load ${type}, ptr addrspace(4) %pa, align 16
  %b = load ${type}, ptr addrspace(4) %pb, align 16
  ${code}
  store ${result} %r, ptr addrspace(1) %pr, align 16
  ret void
}`;
}

function slots(values: readonly bigint[]) {
  return BigUint64Array.from(values.flatMap((each) => [each, each >> 64n]));
}

/** The bits of the result for each pair of inputs: once with divergent inputs, and once with uniform ones. */
export function evaluate(cpu: string, expression: Expression, pairs: readonly (readonly [bigint, bigint])[]) {
  const kernels = kernel("divergent", "workitem", expression) + kernel("uniform", "workgroup", expression);
  const text = `target triple = "amdgcn-amd-amdhsa"\n${kernels}\n!0 = !{float 2.5}\n`;
  const code = loadCodeObject(compile(text, { cpu, verifyEach: true }).codeObject());
  const inputs = [0, 1].map((side) => slots(pairs.map((pair) => pair[side])));
  const run = (name: string, grid: number, block: number) => {
    const out = new BigUint64Array((pairs.length * SLOT_BYTES) / 8);
    code.launch(name, { grid, block, arguments: [...inputs, out] });
    return pairs.map((_, place) => out[2 * place] | (out[2 * place + 1] << 64n));
  };
  return [run("divergent", 1, pairs.length), run("uniform", pairs.length, 1)];
}
