/** The intrinsics of a `va_list`, which holds the flat address of the next argument. */
import { DWORD_BYTES } from "@wavesmith/amdgpu-machine";
import type { IrValue } from "@wavesmith/llvm-ir";
import type { Context } from "../context.ts";
import { loadBytes, placeOf, storeBytes, type MemoryPlace } from "../memory/places.ts";
import { row, type IntrinsicTable } from "./rows.ts";

const LIST_BYTES = 8;

function listAt(context: Context, pointer: IrValue): MemoryPlace {
  return placeOf(context, pointer, DWORD_BYTES, []);
}

export function variadicIntrinsics(): IntrinsicTable {
  return {
    va_start: row("v:p", (context, { operands: [list] }) => {
      const address = context.abi.variadicArguments;
      if (!address) throw context.invalid("@llvm.va_start in a function that is not variadic");
      storeBytes(context, listAt(context, list), 0, LIST_BYTES, context.build.dwordsOf(address));
      return [];
    }),
    va_copy: row("v:pp", (context, { operands: [to, from] }) => {
      const address = loadBytes(context, listAt(context, from), 0, LIST_BYTES);
      storeBytes(context, listAt(context, to), 0, LIST_BYTES, address);
      return [];
    }),
    va_end: row("v:p", () => []),
  };
}
