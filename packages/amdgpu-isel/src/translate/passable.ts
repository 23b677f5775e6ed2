import type { IrType } from "@wavesmith/llvm-ir";
import type { Context } from "./context.ts";
import { isFatField } from "./memory/fat-pointers.ts";

/** llc passes all the resources of a vector of fat pointers before all its offsets, which is not how other vectors go. */
export function checkPassable(context: Context, types: readonly IrType[]): void {
  for (const type of types) {
    if (context.shape(type).fields.some((field) => field.isVector && isFatField(field)))
      throw context.unsupported(`an argument or a result of the type '${type.text}'`);
  }
}
