/** Files that the user picks or drops: one input, and any number of sources. */
import { CompileError } from "@wavesmith/diagnostics";
import { isBitcode, textOf } from "@wavesmith/llvm-ir";
import type { Sources } from "../protocol.ts";
import { byId } from "./dom.ts";
import { attempt } from "./notice.ts";
import { withHint } from "./problems.ts";
import { MOST_BYTES, MOST_MEBIBYTES } from "./session.ts";

/** Triton calls its IR `.llir`. */
const INPUT_NAME = /\.(?:ll|llir|mir)$/i;
const INPUT_OPENING = /^(?:; ModuleID|source_filename|target (?:triple|datalayout)|define |declare |--- \|)/;

interface OpenedFile {
  readonly name: string;
  readonly text: string;
  readonly isInput: boolean;
}

export interface Opened {
  readonly input?: OpenedFile;
  readonly sources: Sources;
}

export function onOpen(take: (opened: Opened) => void): void {
  const picker = byId("files", HTMLInputElement);
  const open = (list: FileList | null | undefined): void => {
    const files = [...(list ?? [])];
    attempt(async () => {
      take(await readAll(files));
    });
  };
  byId("open", HTMLElement).addEventListener("click", () => {
    picker.click();
  });
  picker.addEventListener("change", () => {
    open(picker.files);
    // The same file may be opened again, once it has changed.
    picker.value = "";
  });
  // An editor would put a dropped file's text at its cursor, so the page takes it first.
  const takeDrag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    // While files are over the page, the report's frame lets them through.
    const hasLeft = event.type === "drop" || (event.type === "dragleave" && !event.relatedTarget);
    document.body.classList.toggle("taking-files", !hasLeft);
    if (event.type === "drop") open(event.dataTransfer.files);
  };
  for (const type of ["dragover", "dragleave", "drop"] as const)
    addEventListener(type, takeDrag, { capture: true });
}

async function readAll(files: readonly File[]): Promise<Opened> {
  const read = await Promise.all(files.map(readOne));
  const inputs = read.filter(({ isInput }) => isInput);
  if (inputs.length > 1)
    throw new Error(`${inputs[0].name} and ${inputs[1].name} are both IR or MIR. Open one at a time.`);
  const sources = read.filter(({ isInput }) => !isInput).map(({ name, text }) => [name, text] as const);
  return { input: inputs.at(0), sources: Object.fromEntries(sources) };
}

async function readOne(file: File): Promise<OpenedFile> {
  const { name, size } = file;
  if (size > MOST_BYTES)
    throw new Error(`${name} is larger than ${MOST_MEBIBYTES} MiB. Give it to the wavesmith command.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (!isBitcode(bytes) && bytes.includes(0))
    throw new Error(`${name} is neither LLVM bitcode nor text in UTF-8.`);
  try {
    const text = textOf(bytes);
    return {
      name,
      text,
      isInput: isBitcode(bytes) || INPUT_NAME.test(name) || INPUT_OPENING.test(text.trimStart()),
    };
  } catch (cause) {
    throw cause instanceof CompileError
      ? new Error(`${name}: ${withHint(cause.diagnostics[0])}`, { cause })
      : cause;
  }
}
