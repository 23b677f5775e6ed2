/**
 * The model of what a module's bodies refer to by number. The tables hold types, constants, attributes and metadata as
 * text, so the parser of text reads each, once, when an instruction first needs it.
 */
import { add } from "../maps.ts";
import type { IrCallSite, IrMetadataValue, IrValue } from "../model/code.ts";
import type { IrMetadataNode } from "../model/metadata.ts";
import { NONE } from "../model/operation.ts";
import { MAX_TEXT_LENGTH, type TypeTable } from "../model/type-table.ts";
import type { IrType } from "../model/types.ts";
import { conventionName, readAttributeList } from "../parse/attributes.ts";
import { readAssembly, readCallAttributes } from "../parse/calls.ts";
import { readConstant } from "../parse/constants.ts";
import { Cursor, type ModuleScope } from "../parse/cursor.ts";
import { numberedNode, readMetadata } from "../parse/metadata.ts";
import { integerBits } from "../parse/numbers.ts";
import { Source } from "../parse/source.ts";
import { readType } from "../parse/types.ts";
import type { AttributeList } from "./attributes.ts";
import type { Tables } from "./tables.ts";
import type { Type } from "./types.ts";
import type { Value } from "./values.ts";

export class ModelTables {
  readonly types: TypeTable;
  private readonly knownTypes = new Map<Type, IrType>();
  private readonly moduleValues = new Map<number, IrValue>();
  private readonly constants = new Map<IrType, Map<string, IrValue>>();
  private readonly knownMetadata = new Map<string, IrMetadataValue>();
  /** The last one for each list of attributes. */
  private readonly callSites = new Map<AttributeList, IrCallSite>();

  constructor(
    readonly tables: Tables,
    private readonly scope: ModuleScope,
    /** Gets the text of each thing that is read. */
    private readonly spellings?: Map<object, string>,
  ) {
    this.types = scope.types;
  }

  type(type: Type): IrType {
    return this.knownTypes.get(type) ?? add(this.knownTypes, type, this.read(type.text, readType));
  }

  /** The model cuts the text of a long type short, so printing needs the spellings of those that no record names. */
  readLongTypes(): void {
    for (const type of this.tables.types.all) if (type.text.length > MAX_TEXT_LENGTH) this.type(type);
  }

  moduleValue(id: number): IrValue {
    return this.moduleValues.get(id) ?? add(this.moduleValues, id, this.value(this.tables.values.at(id)));
  }

  value(value: Value): IrValue {
    const type = this.type(value.type);
    const known = this.constants.get(type) ?? add(this.constants, type, new Map<string, IrValue>());
    return known.get(value.text) ?? add(known, value.text, this.constant(value.text, type));
  }

  metadata(text: string): IrMetadataValue {
    const known = this.knownMetadata.get(text);
    if (known) return known;
    const metadata = this.read(text, readMetadata);
    return add(this.knownMetadata, text, { kind: "metadata", type: this.types.metadata, metadata });
  }

  node(id: number): IrMetadataNode | undefined {
    return numberedNode(this.scope, id);
  }

  callSite(list: AttributeList, convention: number, argumentCount: number): IrCallSite {
    const callingConvention = conventionName(convention);
    const known = this.callSites.get(list);
    if (known?.callingConvention === callingConvention && known.arguments.length === argumentCount)
      return known;
    return add(this.callSites, list, {
      callingConvention,
      attributes: this.read(list.ofFunction, readCallAttributes),
      returnAttributes: this.read(list.of(0), (cursor) => readAttributeList(cursor).attributes),
      arguments: Array.from({ length: argumentCount }, (_, index) =>
        this.read(list.of(index + 1), readAttributeList),
      ),
      bundles: NONE,
    });
  }

  private constant(text: string, type: IrType): IrValue {
    // Most are integers, which need no lexer.
    const bits = type.kind === "integer" ? integerBits(text, type.bits) : undefined;
    if (bits !== undefined) return this.spelled<IrValue>({ kind: "number", type, bits }, text);
    return this.read(text, (cursor) =>
      cursor.acceptWord("asm") ? readAssembly(cursor, type) : readConstant(cursor, type),
    );
  }

  private read<Result extends object | undefined>(text: string, read: (cursor: Cursor) => Result): Result {
    return this.spelled(read(new Cursor(this.scope, 0, new Source(text, 1))), text);
  }

  private spelled<Thing extends object | undefined>(thing: Thing, text: string): Thing {
    if (thing) this.spellings?.set(thing, text);
    return thing;
  }
}
