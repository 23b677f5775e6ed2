export { isBitcode } from "./bitcode/container.ts";
export { Bitcode, openInput, textOf, withOutline, withText, type IrInput } from "./input.ts";
export type { IrAttributes, IrFunction, IrModule, IrParameter } from "./model/summary.ts";
export { quoteName, quoteString, unescapeString } from "./names.ts";
export {
  parseIrModule,
  plainFunction,
  readIrModule,
  type ParseIrOptions,
  type ReadIrOptions,
} from "./read-module.ts";
export {
  layOutConstant,
  type ConstantImage,
  type ConstantImageOptions,
  type IrRelocation,
} from "./constant-image.ts";
export { findSourceFiles, sourcePath, type IrSourceFile } from "./source-files.ts";
export { DataLayout } from "./data-layout.ts";
export type * from "./model/code.ts";
export type * from "./model/constants.ts";
export type * from "./model/metadata.ts";
export type * from "./model/module.ts";
export {
  IrFlag,
  type IrBinaryOpcode,
  type IrCastOpcode,
  type IrOpcode,
  type IrTerminatorOpcode,
} from "./model/opcodes.ts";
export * from "./model/types.ts";
