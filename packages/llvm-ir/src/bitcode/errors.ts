import { CompileError, invalid, unsupported } from "@wavesmith/diagnostics";
import { quoteName } from "../names.ts";

export function damaged(reason: string): CompileError {
  return invalid({ message: `this bitcode is damaged: ${reason}` });
}

/** Something well formed that has no meaning here, such as `the instruction code 99`. */
export function unknown(what: string): CompileError {
  return unsupported({
    message: `this bitcode has ${what}, which is not read`,
    hint: "the file may be damaged",
  });
}

/** Does work on a function's body. Its errors name the function, since they can be on no line. */
export function inFunction<Result>(name: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    const diagnostics = error.diagnostics.map(({ message, hint }) => ({
      message: `in @${quoteName(name)}: ${message.replace(/ from line \d+/, "")}`,
      hint,
    }));
    throw new CompileError(error.kind, diagnostics);
  }
}

/** The entry that the file refers to by number. */
export function entryOf<Entry>(table: readonly (Entry | undefined)[], index: number, what: string): Entry {
  const entry = table[index];
  if (entry === undefined) throw damaged(`there is no ${what} ${index}`);
  return entry;
}

const BASE_CHARACTERS = 2 ** 24;
const CHARACTERS_PER_BYTE = 256;
/** Under the longest string that engines make. */
const MOST_CHARACTERS = 500_000_000;

/** Bitcode shares what text repeats, so a small file could stand for any amount of text. This bounds it. */
export class TextBudget {
  private left: number;

  constructor(private readonly fileBytes: number) {
    this.left = Math.min(BASE_CHARACTERS + CHARACTERS_PER_BYTE * fileBytes, MOST_CHARACTERS);
  }

  /** As much again, for another text of the same file. */
  renewed(): TextBudget {
    return new TextBudget(this.fileBytes);
  }

  spend(text: string): string {
    this.left -= text.length;
    if (this.left < 0) throw unknown("types or constants that expand to far more than its own size");
    return text;
  }

  /** The items' texts, between commas. */
  list<Item>(items: readonly Item[], textOf: (item: Item, index: number) => string): string {
    let text = "";
    for (let index = 0; index < items.length; index++)
      text += (index > 0 ? ", " : "") + this.spend(textOf(items[index], index));
    return text;
  }
}
