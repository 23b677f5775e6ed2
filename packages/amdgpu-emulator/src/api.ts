/** The types of the public interface. */

/** One of the arguments that a kernel's source declares. Hidden arguments are filled in by the emulator. */
export interface KernelArgument {
  /** The metadata holds the name only if the source was compiled to keep it. */
  readonly name: string | undefined;
  /** The source's type, such as `float*` or `uint`. Only OpenCL's metadata holds it. */
  readonly typeName: string | undefined;
  /** A pointer to global or constant memory, a value, a pointer to LDS, or a handle such as an image. */
  readonly kind: "buffer" | "value" | "lds" | "handle";
  /** In bytes. */
  readonly size: number;
}

/** What a code object says of one kernel. */
export interface Kernel {
  readonly name: string;
  readonly arguments: readonly KernelArgument[];
  readonly waveSize: number;
  /** The most work-items that a work-group may have. */
  readonly maxBlockSize: number;
  /** The work-group's size, if the kernel demands one. */
  readonly requiredBlock: readonly number[] | undefined;
}

/**
 * What is passed for an argument.
 * - A buffer takes a typed array, which the kernel reads and writes in place, or `null`.
 * - A value takes a typed array of exactly its bytes, a bigint, or a number. A number is stored as a float if
 *   the type's name is `half`, `float` or `double`, and must otherwise be an integer.
 * - A pointer to LDS takes the number of bytes to set aside.
 */
export type ArgumentValue = number | bigint | ArrayBufferView | null;

/** A size in one to three dimensions. */
export type Extent = number | readonly number[];

/** How to run a kernel. */
export interface Launch {
  /** How many work-groups. */
  readonly grid: Extent;
  /** How many work-items in each. */
  readonly block: Extent;
  readonly arguments?: readonly ArgumentValue[];
  /** Bytes of LDS beyond what the kernel declares and its arguments ask for. */
  readonly dynamicLds?: number;
  /** How many instructions all waves together may run. The default is 100 million. */
  readonly stepLimit?: number;
}

/** What a finished launch cost. */
export interface LaunchResult {
  /** How many instructions all waves together ran. */
  readonly steps: number;
}

/** A loaded code object. Its global variables keep their values from one launch to the next. */
export interface CodeObject {
  /** Such as `gfx942`. */
  readonly cpu: string;
  readonly kernels: readonly Kernel[];
  /** Runs a kernel to its end. Throws a `CompileError` for a wrong launch, and a `Fault` for a wrong kernel. */
  launch(kernel: string, launch: Launch): LaunchResult;
}
