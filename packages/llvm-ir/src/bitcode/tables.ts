import { AttributeTable } from "./attributes.ts";
import type { Bitstream } from "./bitstream.ts";
import type { TextBudget } from "./errors.ts";
import { MetadataTable } from "./metadata.ts";
import { TypeTable } from "./types.ts";
import { ValueTable } from "./values.ts";

export const BlockId = {
  module: 8,
  attributeLists: 9,
  attributeGroups: 10,
  constants: 11,
  function: 12,
  identification: 13,
  names: 14,
  metadata: 15,
  attachments: 16,
  types: 17,
  bundleTags: 21,
  metadataKinds: 22,
  strings: 23,
  syncScopes: 26,
} as const;

/** All that a module's records refer to by number. */
export class Tables {
  readonly types: TypeTable;
  readonly attributes: AttributeTable;
  readonly values: ValueTable;
  readonly metadata: MetadataTable;
  readonly bundleTags: string[] = [];
  readonly syncScopes: string[] = [];
  /** The address space of an `alloca` that names none, by the data layout. */
  stackSpace = 0;

  constructor(
    readonly stream: Bitstream,
    readonly budget: TextBudget,
  ) {
    this.types = new TypeTable(budget);
    this.attributes = new AttributeTable(this.types, budget);
    this.values = new ValueTable(this.types, budget);
    this.metadata = new MetadataTable(this.types, this.values, budget);
  }
}
