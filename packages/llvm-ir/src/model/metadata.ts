import type { IrConstant } from "./constants.ts";

/** `undefined` stands for `null`. */
export type IrMetadata = IrMetadataNode | IrMetadataString | IrConstant | undefined;

export interface IrMetadataString {
  readonly kind: "string";
  readonly text: string;
}

/** A field's value: a node, a constant, or as text a string, a number, a keyword or `A | B`. */
export type IrMetadataField = IrMetadata | string;

/** A node. It is parsed when it is first looked into, which may throw a located `CompileError`. */
export interface IrMetadataNode {
  readonly kind: "node";
  /** The N of `!N`; `undefined` for a node that is written in place. */
  readonly id: number | undefined;
  /** Such as `DILocation`; empty for a tuple. */
  readonly tag: string;
  /** A tuple's members. The words and numbers of a `DIExpression` are strings. */
  readonly operands: readonly IrMetadata[];
  /** The `name: value` pairs of a specialized node. */
  readonly fields: ReadonlyMap<string, IrMetadataField>;
}

/** Nodes by the name that attaches them, without its `!`. */
export type IrAttachments = ReadonlyMap<string, IrMetadataNode>;
