import type { Place, SourceFile } from "../model.ts";

const LONGEST_QUOTE = 240;

/** The files that places refer to. Each is read once. */
export class Sources {
  private readonly files = new Map<string, readonly string[] | undefined>();
  private readonly paths = new Map<string, string>();
  private readonly numbered: string[] = [];

  constructor(private readonly read: (path: string) => string | undefined) {}

  /**
   * Makes a file known. Its text is the one given, or else what lies at the path. Gives what to call it from now on:
   * its path, if a file in another folder has its name.
   */
  open(name: string, { text, path = name }: { text?: string; path?: string }): string {
    const file = [name, path].find((each) => (this.paths.get(each) ?? path) === path) ?? `./${path}`;
    if (!this.files.has(file)) {
      this.paths.set(file, path);
      this.files.set(file, (text ?? this.read(path))?.replace(/^\uFEFF/, "").split(/\r\n?|\n/));
    }
    return file;
  }

  /** None, if it could not be read. */
  lines(file: string): readonly string[] {
    return this.files.get(file) ?? [];
  }

  line(file: string, line: number): string | undefined {
    return this.files.get(file)?.[line - 1];
  }

  place(file: string, line: number): Place {
    const text = this.line(file, line)?.trim();
    return text ? { file, line, text: text.slice(0, LONGEST_QUOTE) } : { file, line };
  }

  /** Numbers the files in the order in which they are asked for. */
  indexOf(file: string): number {
    return this.numbered.includes(file) ? this.numbered.indexOf(file) : this.numbered.push(file) - 1;
  }

  /** Those that have numbers. */
  indexed(): SourceFile[] {
    return this.numbered.map((file) => ({ file, text: this.lines(file).join("\n") }));
  }
}
