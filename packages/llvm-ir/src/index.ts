export type { IrAttributes, IrFunction, IrModule, IrParameter } from "./model.ts";
export { quoteName, quoteString, unescapeString } from "./names.ts";
export { plainFunction, readIrModule, type ReadIrOptions } from "./read-module.ts";
