/** A kernel as its source declares it. OpenCL's metadata names the types, and HIP's mangled names do. */
import type { Kernel, KernelArgument } from "@wavesmith/amdgpu-emulator";
import { demangle } from "@wavesmith/diagnostics";

export type Signature = Pick<Kernel, "name" | "arguments">;

export function signatureOf({ name, arguments: declared }: Kernel): Signature {
  const types = parametersOf(demangle(name));
  // An empty struct takes no argument, and then the two lists cannot be paired.
  const isPaired = types.length === declared.length;
  return {
    name: demangle(name, { signature: false }),
    arguments: declared.map((each, position) => ({
      ...each,
      typeName: each.typeName ?? (isPaired ? types[position] : undefined),
    })),
  };
}

/** The list in the last brackets of a C++ function's name. */
function parametersOf(text: string): string[] {
  const parameters: string[] = [];
  let [depth, end] = [0, text.length - 1];
  for (let at = end - 1; at >= 0 && depth >= 0 && text.endsWith(")"); at--) {
    depth += Number(")>".includes(text[at])) - Number("(<".includes(text[at]));
    if (depth < 0 || (depth === 0 && text[at] === ",")) {
      parameters.push(text.slice(at + 1, end).trim());
      end = at;
    }
  }
  return parameters.filter(Boolean).reverse();
}

/** Such as `saxpy takes 0: float a, 1: float* x`, for hints. */
export function describeArguments({ name, arguments: declared }: Signature): string {
  if (declared.length === 0) return `${name} has no arguments`;
  return `${name} takes ${declared.map((each, position) => `${position}: ${describeArgument(each)}`).join(", ")}`;
}

export function describeArgument({ name, typeName, kind, size }: KernelArgument): string {
  const type =
    typeName ?? { buffer: "buffer", value: `${size}-byte value`, lds: "pointer", handle: "handle" }[kind];
  return [kind === "lds" && "local", type, name].filter(Boolean).join(" ");
}
