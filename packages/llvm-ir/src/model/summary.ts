/** Attributes by name. A bare one such as `nounwind` has the value `""`; `align 4` and `byval(i32)` have `4` and `i32`. */
export type IrAttributes = Readonly<Record<string, string | undefined>>;

export interface IrParameter {
  /** As written, such as `ptr addrspace(1)`. */
  readonly type: string;
  /** Without the `%`; `undefined` if the text gives none. */
  readonly name: string | undefined;
  readonly attributes: IrAttributes;
}

/** A function's signature and attributes. */
export interface IrFunction {
  readonly name: string;
  readonly isDeclaration: boolean;
  /** As written, such as `internal`; `external` where the text gives none. */
  readonly linkage: string;
  /** By name, such as `amdgpu_kernel`; `ccc` where the text gives none. */
  readonly callingConvention: string;
  readonly returnType: string;
  readonly parameters: readonly IrParameter[];
  readonly isVariadic: boolean;
  /** Function attributes, groups resolved. */
  readonly attributes: IrAttributes;
  /** Whether the module mentions the function other than as the callee of a call. */
  readonly isAddressTaken: boolean;
  /** Whether the body has an `unreachable` or may get one by inlining, after which machine code may simply stop. */
  readonly hasUnreachable: boolean;
}

export interface IrModule {
  readonly triple: string | undefined;
  readonly functions: ReadonlyMap<string, IrFunction>;
  /** The global that each alias stands for. */
  readonly aliases: ReadonlyMap<string, string>;
  /** The name of every function, variable and alias. */
  readonly globals: ReadonlySet<string>;
  /** The N of every `!N` that the module defines. */
  readonly metadata: ReadonlySet<number>;
  /** The names of a function's parameters, values and blocks. Each call reads the function's body. */
  localNames(functionName: string): ReadonlySet<string>;
  /** Puts the instructions and the metadata nodes into a text that was made of this module's, if that is an outline of bitcode. */
  withBodies(text: string): string;
}
