import type { IrValue } from "./code.ts";
import type { IrType } from "./types.ts";

/** The values that a body uses before it defines them. Each has a stand-in until the body ends. */
export class StandIns<Use> {
  private readonly uses = new Map<IrValue, Use>();
  private readonly lists: (readonly IrValue[])[] = [];
  private seen = 0;

  add(type: IrType, use: Use): IrValue {
    const standIn: IrValue = { kind: "opaque", type, keyword: "" };
    this.uses.set(standIn, use);
    return standIn;
  }

  /** Takes charge of a list of values, if it may hold a stand-in of the current statement. */
  track(values: readonly IrValue[]): void {
    if (this.uses.size > this.seen) this.lists.push(values);
  }

  /** Ends an instruction or a record, all of whose lists have been tracked. */
  endStatement(): void {
    this.seen = this.uses.size;
  }

  resolve(lookUp: (use: Use, type: IrType) => IrValue): void {
    for (const list of this.lists) {
      for (let index = 0; index < list.length; index++) {
        const use = list[index].kind === "opaque" ? this.uses.get(list[index]) : undefined;
        // The list is still ours: the body has not been handed out.
        if (use !== undefined) (list as IrValue[])[index] = lookUp(use, list[index].type);
      }
    }
  }
}
