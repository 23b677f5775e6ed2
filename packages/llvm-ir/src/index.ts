export type { IrFunction, IrModule } from "./model.ts";
