/**
 * Constructors and destructors. Each object lists its own in sections that the linker joins in order of
 * priority, and a weak kernel, which the runtime launches, calls all that lie between two symbols.
 */
import type { IrVariable, ParsedModule } from "@wavesmith/llvm-ir";

export interface StructorKind {
  /** The IR's variable that lists them. */
  readonly list: string;
  readonly kernel: string;
  /** Marks the kernel for the runtime. */
  readonly attribute: string;
  readonly section: string;
  readonly start: string;
  readonly end: string;
  readonly runsBackwards: boolean;
}

function kindOf(name: "init" | "fini", list: string): StructorKind {
  return {
    list,
    kernel: `amdgcn.device.${name}`,
    attribute: `device-${name}`,
    section: `.${name}_array`,
    start: `__${name}_array_start`,
    end: `__${name}_array_end`,
    runsBackwards: name === "fini",
  };
}

const KINDS = [kindOf("init", "llvm.global_ctors"), kindOf("fini", "llvm.global_dtors")];

/** The kinds of which the module lists any. */
export function structorsOf({
  variables,
}: ParsedModule): (StructorKind & { readonly variable: IrVariable })[] {
  return KINDS.flatMap((kind) => {
    const variable = variables.get(kind.list);
    return variable?.initializer?.kind === "aggregate" && variable.initializer.elements.length > 0
      ? { ...kind, variable }
      : [];
  });
}
