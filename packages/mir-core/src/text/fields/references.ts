/** Codecs for YAML strings that hold a piece of MIR's instruction syntax, such as `'%bb.1'`. */
import type { PhysicalRegister } from "@wavesmith/register-info";
import type { Metadata, StackOperand } from "../../model/operand.ts";
import type { WriteContext } from "../dialect.ts";
import { MAX_ID } from "../limits.ts";
import { Cursor } from "../parse/cursor.ts";
import { readVirtualRegister } from "../parse/operands.ts";
import { acceptStackObject, readBlockReference, readMetadata } from "../parse/references.ts";
import type { FunctionScope } from "../parse/scope.ts";
import { printStackObject, printVirtualRegister } from "../print/values.ts";
import { convert, type Codec } from "../yaml/codec.ts";
import { integer, register, string } from "../yaml/scalars.ts";

export type ScopedCodec<T> = Codec<T, FunctionScope>;

/** The number of an object, a table's entry or a virtual register. */
export const id: Codec<number> = integer(0, MAX_ID);

function embedded<T>(
  read: (cursor: Cursor, scope: FunctionScope) => T,
  print: (value: T, context: WriteContext) => string,
): ScopedCodec<T> {
  return convert(
    string,
    (text, node, scope: FunctionScope) => {
      const cursor = new Cursor(`${text}\n`, 0, node.start);
      const value = read(cursor, scope);
      cursor.expectLineEnd();
      return value;
    },
    print,
  );
}

export const blockReference: ScopedCodec<number> = embedded(readBlockReference, (block) => `%bb.${block}`);

export const metadata: ScopedCodec<Metadata> = embedded(readMetadata, (node) => node);

export const virtualRegister: ScopedCodec<number> = embedded(readVirtualRegister, (number, { fn }) =>
  printVirtualRegister(fn, number),
);

export const anyRegister: ScopedCodec<PhysicalRegister | number> = {
  read: (node, scope) =>
    node.kind === "scalar" && node.text.startsWith("%")
      ? virtualRegister.read(node, scope)
      : register.read(node, scope),
  write: (value, context) =>
    typeof value === "number" ? virtualRegister.write(value, context) : register.write(value, context),
};

export const stackReference: ScopedCodec<StackOperand> = embedded(
  (cursor, scope) => {
    const object = acceptStackObject(cursor, scope);
    if (!object) throw cursor.expected("a stack object, such as '%stack.0'");
    return object;
  },
  (operand, { fn }) => printStackObject(operand, fn.stack.find((each) => each.id === operand.object)?.name),
);
