import { entryOf, type TextBudget } from "./errors.ts";
import type { Type } from "./types.ts";

export interface Metadata {
  /** How it is referred to. A value of a function has no text of its own. */
  readonly text: string;
  /** The values that it stands for. */
  readonly values: readonly { readonly type: Type; readonly id: number }[] | undefined;
  /** Whether they are a `DIArgList`. */
  readonly isList: boolean;
}

/** Bitcode numbers strings, values and nodes together. Each function numbers its own on from the module's. */
export class MetadataIds {
  private readonly entries: Metadata[] = [];

  constructor(
    private readonly budget: TextBudget,
    private readonly ofModule: readonly Metadata[] = [],
  ) {}

  forFunction(): MetadataIds {
    return new MetadataIds(this.budget, this.entries);
  }

  add(text: string, values?: Metadata["values"], isList = false): void {
    this.entries.push({ text, values, isList });
  }

  at(id: number): Metadata {
    const { ofModule } = this;
    return id >= 0 && id < ofModule.length
      ? ofModule[id]
      : entryOf(this.entries, id - ofModule.length, "metadata");
  }

  readonly text = (id: number): string => this.budget.spend(this.at(id).text);
}
