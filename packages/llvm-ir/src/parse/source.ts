import { invalid, plainText, unsupported, type CompileError, type Location } from "@wavesmith/diagnostics";

/** The magic numbers of bitcode and of its wrapper, decoded as UTF-8 or as Latin-1. */
const BITCODE = /^(?:BC[\u00c0\ufffd]|[\u00de\ufffd]{1,2}\u00c0?\p{Cc}\v)/u;

export function refuseDecodedBitcode(text: string): void {
  if (BITCODE.test(text)) {
    throw invalid({
      message: "this is LLVM bitcode, decoded as if it were text",
      hint: "pass its bytes, as a Uint8Array",
    });
  }
}

/** A module's text, and the way from an offset in it to a line and a column. */
export class Source {
  readonly text: string;
  private readonly lineStarts = [0];
  /** Offsets are mostly asked for in rising order, so the search starts from the last answer. */
  private recent = 0;

  constructor(
    raw: string,
    private readonly firstLine: number,
  ) {
    this.text = plainText(raw);
  }

  /** Where the next line starts; past the end of the text if there is none. */
  nextLine(offset: number): number {
    return this.text.indexOf("\n", offset) + 1 || this.text.length + 1;
  }

  lineOf(offset: number): number {
    return this.firstLine + this.lineIndex(offset);
  }

  columnOf(offset: number): number {
    return offset - this.lineStarts[this.lineIndex(offset)] + 1;
  }

  locate(offset: number): Location {
    const place = offset < this.text.length ? offset : this.text.trimEnd().length;
    return { line: this.lineOf(place), column: this.columnOf(place) };
  }

  invalid(message: string, offset: number, hint?: string): CompileError {
    return invalid({ message, location: this.locate(offset), ...(hint === undefined ? {} : { hint }) });
  }

  unsupported(message: string, offset: number): CompileError {
    return unsupported({ message, location: this.locate(offset) });
  }

  private lineIndex(offset: number): number {
    const { lineStarts: starts, recent } = this;
    if (recent + 1 < starts.length && starts[recent] <= offset && offset < starts[recent + 1]) return recent;
    while (starts[starts.length - 1] <= offset) {
      starts.push(this.nextLine(starts[starts.length - 1]));
    }
    let low = starts[recent] <= offset ? recent : 0;
    let high = low + 2 < starts.length && starts[low + 2] > offset ? low + 2 : starts.length - 1;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (starts[middle] <= offset) low = middle;
      else high = middle;
    }
    return (this.recent = low);
  }
}
