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
 * - A buffer takes a typed array, which the kernel reads and writes in place, an `Interior`, or `null`.
 * - A value takes a typed array of exactly its bytes, a bigint, or a number. A number is stored as a float if
 *   the type's name is `half`, `float` or `double`, and must otherwise be an integer.
 * - A pointer to LDS takes the number of bytes to set aside.
 * - A buffer or a value that holds pointers takes a `Struct`.
 */
export type ArgumentValue = number | bigint | ArrayBufferView | Interior | Struct | null;

/** A pointer to some byte of a buffer. */
export interface Interior {
  readonly bytes: ArrayBufferView;
  readonly offset: number;
}

/** Bytes with pointers among them. The launch writes each buffer's address into `bytes`. */
export interface Struct {
  readonly bytes: ArrayBufferView;
  readonly pointers: readonly Pointer[];
}

/** Eight bytes of a struct that point to a buffer, which the kernel reads and writes in place. */
export interface Pointer {
  readonly offset: number;
  readonly to: ArrayBufferView | Interior | Struct;
  /** What a fault calls the buffer. */
  readonly name?: string;
}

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
  /** Takes what `printf` and a failed `assert` print. Without it, that is dropped. */
  readonly print?: Print;
}

/** Where a kernel prints: `printf` to the first, and `assert` to the second. */
export type Stream = "stdout" | "stderr";

/** It is called while the kernel runs, once for each `printf` of each work-item. */
export type Print = (text: string, stream: Stream) => void;

/** What a finished launch cost. */
export interface LaunchResult {
  /** How many instructions all waves together ran. */
  readonly steps: number;
}

/** A loaded code object. Its global variables and its heap keep their values from one launch to the next. */
export interface CodeObject {
  /** Such as `gfx942`. */
  readonly cpu: string;
  readonly kernels: readonly Kernel[];
  /** Runs a kernel to its end. Throws a `CompileError` for a wrong launch, and a `Fault` for a wrong kernel. */
  launch(kernel: string, launch: Launch): LaunchResult;
}

/** What one translation unit was compiled to for one target: a code object or, before a link, bitcode. */
export interface DeviceCode {
  /** A CPU and perhaps its features, such as `gfx942:xnack-`. */
  readonly target: string;
  readonly bytes: Uint8Array;
}

/** Undoes a bundle's compression. It gives `undefined` if the data is damaged or makes more than `size` bytes. */
export type Decompress = (
  method: "zlib" | "zstd",
  compressed: Uint8Array,
  size: number,
) => Uint8Array | undefined;
