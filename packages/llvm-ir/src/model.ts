/** A function's signature and attributes. */
export interface IrFunction {
  readonly name: string;
  readonly isDeclaration: boolean;
  /** As written, such as `internal`; `external` where the text gives none. */
  readonly linkage: string;
  /** As written, such as `amdgpu_kernel`; `ccc` where the text gives none. */
  readonly callingConvention: string;
  /** Function attributes, groups resolved. A bare one such as `nounwind` has the value `""`. */
  readonly attributes: Readonly<Record<string, string | undefined>>;
  /** Whether the module mentions the function other than as the callee of a call. */
  readonly isAddressTaken: boolean;
}

export interface IrModule {
  readonly triple: string | undefined;
  readonly functions: ReadonlyMap<string, IrFunction>;
}
