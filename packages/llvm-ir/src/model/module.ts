/** The top level of a module. */
import type { Location } from "@wavesmith/diagnostics";
import type { DataLayout } from "../data-layout.ts";
import type { IrArgument, IrBody } from "./code.ts";
import type { IrConstant } from "./constants.ts";
import type { IrAttachments, IrMetadata, IrMetadataNode } from "./metadata.ts";
import type { IrAttributes, IrFunction, IrModule } from "./summary.ts";
import type { IrFunctionType, IrType } from "./types.ts";

export type IrSymbol = ParsedFunction | IrVariable | IrAlias;

/** What functions, variables and aliases have in common. */
export interface IrSymbolProperties {
  /** Without the `@`. An unnamed symbol has its number. */
  readonly name: string;
  /** As written, such as `internal`; `external` where the text gives none. */
  readonly linkage: string;
  readonly visibility: "default" | "hidden" | "protected";
  /** Written, or implied by the linkage or the visibility. */
  readonly isDsoLocal: boolean;
  readonly unnamedAddress: "unnamed_addr" | "local_unnamed_addr" | undefined;
  readonly addressSpace: number;
  readonly section: string | undefined;
  readonly comdat: string | undefined;
  readonly align: number | undefined;
  readonly metadata: IrAttachments;
  readonly location: Location;
}

export interface ParsedFunction extends IrFunction, IrSymbolProperties {
  readonly kind: "function";
  readonly type: IrFunctionType;
  /** The parameters, as typed values. */
  readonly arguments: readonly IrArgument[];
  readonly returnAttributes: IrAttributes;
  /** The globals that the body names, callees included. Known without reading it. */
  readonly references: ReadonlySet<string>;
  /** In characters, as a measure of the work that it holds. */
  readonly bodyLength: number;
  /** Reads and checks the body, anew on each call. Throws a located `CompileError`. A declaration has no blocks. */
  readBody(): IrBody;
}

export interface IrVariable extends IrSymbolProperties {
  readonly kind: "variable";
  readonly valueType: IrType;
  readonly isConstant: boolean;
  readonly isThreadLocal: boolean;
  readonly isExternallyInitialized: boolean;
  /** `undefined` for a declaration. It is parsed on first use, which may throw a located `CompileError`. */
  readonly initializer: IrConstant | undefined;
  /** The globals that the initializer names. */
  readonly references: ReadonlySet<string>;
  readonly attributes: IrAttributes;
}

export interface IrAlias extends IrSymbolProperties {
  readonly kind: "alias" | "ifunc";
  readonly valueType: IrType;
  readonly target: IrConstant;
}

/** A whole module. */
export interface ParsedModule extends IrModule {
  /** What was read, with `\n` at the ends of its lines and no byte order mark. Of bitcode, the outline. */
  readonly text: string;
  readonly sourceFileName: string | undefined;
  readonly dataLayout: DataLayout;
  readonly functions: ReadonlyMap<string, ParsedFunction>;
  readonly variables: ReadonlyMap<string, IrVariable>;
  /** Every function, variable and alias, in the text's order. */
  readonly symbols: ReadonlyMap<string, IrSymbol>;
  /** Such as `opencl.ocl.version`. */
  readonly namedMetadata: ReadonlyMap<string, readonly IrMetadataNode[]>;
  /** The node `!N`, if the module defines it. */
  metadataNode(id: number): IrMetadataNode | undefined;
  /** The values in `!llvm.module.flags`, by key. */
  readonly flags: ReadonlyMap<string, IrMetadata>;
  /** The lines of `module asm`. */
  readonly assembly: readonly string[];
}
