/** The panel that shows the source files that the input names, and takes the text of those that are missing. */
import type { Sources } from "../protocol.ts";
import { byId, setChildren } from "./dom.ts";
import { SourceEditor } from "./editors.ts";
import { sourceFilesOf, type SourceFile } from "./source-files.ts";

export class SourcePanel {
  private readonly picker = byId("source-file", HTMLSelectElement);
  private readonly note = byId("source-note", HTMLElement);
  private readonly pane = byId("source-text", HTMLElement);
  private readonly editor: SourceEditor;
  /** They outlast the input that named them, which may come back. */
  private texts = new Map<string, string>();
  private files: readonly SourceFile[] = [];

  constructor(onEdit: () => void) {
    this.editor = new SourceEditor(this.pane, (text) => {
      if (text === "") this.texts.delete(this.picker.value);
      else this.texts.set(this.picker.value, text);
      onEdit();
    });
    this.picker.addEventListener("change", () => {
      this.showChosen();
    });
  }

  /** All that the user gave. */
  get given(): Sources {
    return Object.fromEntries(this.texts);
  }

  set given(sources: Sources) {
    this.texts = new Map(Object.entries(sources));
  }

  /** The text of each file that the input names, where there is any. */
  get known(): Sources {
    const texts = this.files.map((file) => [file.name, this.textOf(file)] as const);
    return Object.fromEntries(texts.filter(([, text]) => text !== ""));
  }

  /** Whether the input names this file, and needs its text from the user. */
  wants(name: string): boolean {
    return this.files.some((file) => file.name === name && file.ownText === undefined);
  }

  /** Whether files in several folders have this name, so that each goes by its path. */
  hasSeveral(name: string): boolean {
    return this.files.some((file) => file.name.replaceAll("\\", "/").endsWith(`/${name}`));
  }

  follow(input: string): void {
    const { value } = this.picker;
    this.files = sourceFilesOf(input);
    setChildren(
      this.picker,
      this.files.map(({ name }) => new Option(name, name, false, name === value)),
    );
    this.showChosen();
  }

  private textOf({ name, ownText }: SourceFile): string {
    return ownText ?? this.texts.get(name) ?? "";
  }

  private showChosen(): void {
    const file = this.files.find(({ name }) => name === this.picker.value);
    this.picker.hidden = this.pane.hidden = !file;
    this.note.textContent = file
      ? "The report quotes it. It is not compiled."
      : "This input names no source file. Make it with -g, and the report speaks of your own lines and variables.";
    if (file) this.editor.show(file.name, this.textOf(file), { isFixed: file.ownText !== undefined });
  }
}
