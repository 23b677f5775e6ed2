/** YAML forbids tabs in indentation, but editors put them there. */

/** A stretch of the file, perhaps respaced. */
export interface Excerpt {
  readonly text: string;
  /** From an offset in `text` to the one in the file. */
  readonly locate: (offset: number) => number;
}

/** The text with spaces for the tabs that indent it. `origin` is its offset in the file. */
export function expandTabs(text: string, origin: number, width: number): Excerpt {
  const offsets: number[] = [];
  const characters: string[] = [];
  let column = 0;
  let isIndent = true;
  for (let offset = 0; offset < text.length; offset++) {
    const character = text[offset];
    const isExpanded: boolean = isIndent && character === "\t";
    const count = isExpanded ? width - (column % width) : 1;
    characters.push(isExpanded ? " ".repeat(count) : character);
    for (let each = 0; each < count; each++) offsets.push(offset);
    column = character === "\n" ? 0 : column + count;
    isIndent = character === "\n" || isExpanded || (isIndent && character === " ");
  }
  return { text: characters.join(""), locate: (offset) => origin + (offsets.at(offset) ?? text.length) };
}
