/** The kernels that run constructors and destructors, as IR to add to a module. */
import { structorsOf, type StructorKind } from "@wavesmith/amdgpu-machine";
import type { ParsedModule } from "@wavesmith/llvm-ir";

/** The kernels must be for the same target as the functions that they call. */
const SHARED_ATTRIBUTES = ["target-cpu", "target-features"];
const POINTER = "ptr addrspace(1)";

/** Empty if the module needs none, or has them already. */
export function structorKernels(ir: ParsedModule): string {
  const lacking = structorsOf(ir).filter(({ kernel }) => !ir.symbols.has(kernel));
  return lacking.map((kind) => kernelText(kind, ir)).join("");
}

function kernelText(
  { kernel, attribute, start, end, runsBackwards }: StructorKind,
  ir: ParsedModule,
): string {
  const model = [...ir.functions.values()].find(({ isDeclaration }) => !isDeclaration);
  const target = SHARED_ATTRIBUTES.flatMap((name) => {
    const value = model?.attributes[name];
    return value === undefined ? [] : `"${name}"="${value}"`;
  });
  const bounds = [start, end].filter((name) => !ir.symbols.has(name));
  const [from, to] = runsBackwards ? [end, start] : [start, end];
  return `
${bounds.map((name) => `@${name} = external hidden addrspace(1) constant [0 x ptr]`).join("\n")}
define weak_odr amdgpu_kernel void @${kernel}() "${attribute}" "amdgpu-flat-work-group-size"="1,1" ${target.join(" ")} {
entry:
  br label %test
test:
  %at = phi ${POINTER} [ @${from}, %entry ], [ %next, %call ]
  %done = icmp eq ${POINTER} %at, @${to}
  br i1 %done, label %exit, label %call
call:
  %next = getelementptr ptr, ${POINTER} %at, i64 ${runsBackwards ? -1 : 1}
  %callee = load ptr, ${POINTER} ${runsBackwards ? "%next" : "%at"}
  call void %callee()
  br label %test
exit:
  ret void
}
`;
}
