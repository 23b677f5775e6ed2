/** Reads `.debug_frame`: the rules that find the caller's registers at each address. */
import { Cfa, CIE_ID, FRAME_VERSION } from "@wavesmith/amdgpu-machine";
import { Cursor, type DebugSections } from "./cursor.ts";

const ADDRESS_BYTES = 8;
/** Stands for the canonical frame address (CFA) among the registers. */
export const FRAME_ADDRESS = -1;

export type Rule =
  | { readonly kind: "undefined" }
  | { readonly kind: "register"; readonly register: number }
  | { readonly kind: "offset"; readonly offset: number }
  | { readonly kind: "expression"; readonly expression: Uint8Array };

/** By register. Nothing is known of one without a rule. */
export type Rules = ReadonlyMap<number, Rule>;

/** The entry of one function. */
interface Description {
  readonly start: number;
  readonly size: number;
  /** Offsets in the section: of its common entry, and of the start and the end of its instructions. */
  readonly common: number;
  readonly first: number;
  readonly end: number;
}

export class CallFrames {
  private readonly descriptions: Description[] = [];

  constructor(private readonly sections: DebugSections) {
    for (const cursor = new Cursor(sections, "frame"); !cursor.isAtEnd;) {
      const end = cursor.fixed(4) + cursor.at;
      const common = cursor.fixed(4);
      if (common !== CIE_ID) {
        const [start, size] = [cursor.fixed(ADDRESS_BYTES), cursor.fixed(ADDRESS_BYTES)];
        this.descriptions.push({ start, size, common, first: cursor.at, end });
      }
      cursor.at = end;
    }
  }

  rulesAt(address: number): Rules {
    const rules = new Map<number, Rule>();
    const description = this.descriptions.find(
      ({ start, size }) => address >= start && address < start + size,
    );
    if (!description) return rules;
    const cursor = new Cursor(this.sections, "frame", description.common);
    const commonEnd = cursor.fixed(4) + cursor.at;
    // An augmentation or a segment would change the layout.
    const header = [cursor.fixed(4), cursor.byte(), cursor.byte(), cursor.byte(), cursor.byte()];
    if (header.join() !== [CIE_ID, FRAME_VERSION, 0, ADDRESS_BYTES, 0].join()) throw new RangeError();
    const [codeFactor, dataFactor] = [cursor.unsigned(), cursor.signed()];
    // The column of the return address is always the program counter's.
    cursor.unsigned();

    let reached = description.start;
    const runTo = (end: number): void => {
      while (cursor.at < end && reached <= address) {
        const opcode = cursor.byte();
        if (opcode === Cfa.Advance4) reached += cursor.fixed(4) * codeFactor;
        else if (opcode !== Cfa.Nop) {
          const register = opcode === Cfa.DefineByExpression ? FRAME_ADDRESS : cursor.unsigned();
          rules.set(register, readRule(cursor, opcode, register, dataFactor));
        }
      }
    };
    runTo(commonEnd);
    cursor.at = description.first;
    runTo(description.end);
    return rules;
  }
}

function readRule(cursor: Cursor, opcode: number, register: number, dataFactor: number): Rule {
  switch (opcode) {
    case Cfa.Undefined:
      return { kind: "undefined" };
    case Cfa.SameValue:
      return { kind: "register", register };
    case Cfa.Register:
      return { kind: "register", register: cursor.unsigned() };
    case Cfa.Offset:
      return { kind: "offset", offset: cursor.unsigned() * dataFactor };
    case Cfa.DefineByExpression:
    case Cfa.Expression:
    case Cfa.ValueExpression:
      return { kind: "expression", expression: cursor.block() };
    default:
      throw new RangeError();
  }
}
