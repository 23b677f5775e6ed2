/**
 * Cuts a file into its YAML documents, and a function's document into its parts. The IR, the body
 * and the `registers:` list are nearly all of a file, so they are found by their indentation and
 * never shown to the YAML library.
 */
import { TextError } from "../source.ts";
import { movedEntries, type YamlMapping } from "../yaml/node.ts";
import { readEntries } from "../yaml/read.ts";

/** The text from `start` up to, but not including, `end`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Documents {
  readonly ir: Span | undefined;
  readonly functions: readonly Span[];
}

type Entries = YamlMapping["entries"];

/** The first reading of each piece of a function's header, by its text. */
export type KnownSections = Map<string, { readonly start: number; readonly entries: Entries }>;

export interface FunctionDocument {
  /** Every key but those that are cut out below. */
  readonly entries: Entries;
  /** The lines under `registers:`, if it is written as a block. */
  readonly registers: Span | undefined;
  readonly body: Span | undefined;
}

const MARKER = /(?:^|\n)(?:---|\.\.\.)(?=[ \t\n])/g;
const CONTENT = /^[ \t]*[^\s#]/m;
const LITERAL_HEADER = /^\s*\|[-+\d]*[ \t]*(?:#.*)?\n/;
const DIRECTIVES = /^%(?:YAML|TAG) .*/gm;

export function splitDocuments(text: string): Documents {
  const spans: Span[] = [];
  let start = 0;
  for (const { index, 0: marker } of text.matchAll(MARKER)) {
    spans.push({ start, end: index + marker.length - "---".length });
    start = index + marker.length;
  }
  spans.push({ start, end: text.length });
  const documents = spans.filter((span, index) => {
    const content = text.slice(span.start, span.end);
    return CONTENT.test(index === 0 ? content.replace(DIRECTIVES, "") : content);
  });
  const first = documents.at(0);
  const header = first && LITERAL_HEADER.exec(text.slice(first.start, first.end));
  if (!header) return { ir: undefined, functions: documents };
  const ir = { start: first.start + header[0].length, end: first.end };
  return { ir: withoutTrailingComments(text, ir), functions: documents.slice(1) };
}

/** A YAML comment that is indented less than the IR ends it. No line of IR starts with `#`. */
function withoutTrailingComments(text: string, { start, end }: Span): Span {
  const comment = /\n ?#(?!\d)/.exec(text.slice(start - 1, end));
  return { start, end: comment ? start + comment.index : end };
}

export function readFunctionDocument(
  text: string,
  { start, end }: Span,
  known: KnownSections,
): FunctionDocument {
  const document = text.slice(start, end);
  const indent = /^ *(?=[^\s#])/m.exec(document)?.[0].length ?? 0;
  const body = findSection(document, indent, String.raw`body[ \t]*:[ \t]*\|[-+\d]*`, "");
  const header = body ? document.slice(0, body.key) : document;
  const registers = findSection(header, indent, "registers:", "-");
  let position = 0;
  let entries: Entries = [];
  for (const section of [registers, body, { key: document.length, end: document.length }]) {
    if (!section) continue;
    entries = entries.concat(readSections(document.slice(position, section.key), start + position, known));
    position = section.end;
  }
  for (const { key } of entries) {
    if ((key.text === "body" && body) || (key.text === "registers" && registers)) {
      throw new TextError(
        key.start,
        `the key '${key.text}' is given twice`,
        "put '---' between two functions",
      );
    }
  }
  const inFile = (span: Span | undefined): Span | undefined =>
    span && { start: start + span.start, end: start + span.end };
  return { entries, registers: inFile(registers), body: inFile(body) };
}

/** Where llc starts a run of keys that tends to read the same in many of a file's functions. */
const SECTION_START = /^(?=(?:alignment|liveins|frameInfo|fixedStack|machineFunctionInfo):)/m;

function readSections(text: string, origin: number, known: KnownSections): Entries {
  let start = origin;
  return text.split(SECTION_START).flatMap((section) => {
    const first = known.get(section) ?? { start, entries: readEntries(mendCallSites(section), start) };
    known.set(section, first);
    const entries = movedEntries(first.entries, start - first.start);
    start += section.length;
    return entries;
  });
}

/** A top-level key and the lines under it: those indented further, or that start with one of `continuing`. */
function findSection(
  document: string,
  indent: number,
  key: string,
  continuing: string,
): (Span & { readonly key: number }) | undefined {
  const match = new RegExp(String.raw`(?<![^\n]) {${indent}}${key}[ \t]*(?:#.*)?\n`).exec(document);
  if (!match) return undefined;
  const start = match.index + match[0].length;
  const nextKey = new RegExp(String.raw`\n {0,${indent}}[^\s#${continuing}]`, "g");
  nextKey.lastIndex = start - 1;
  return { key: match.index, start, end: (nextKey.exec(document)?.index ?? document.length - 1) + 1 };
}

/**
 * llc writes a call site's registers as a block list inside braces, which YAML does not allow.
 * This puts them in brackets, and moves no character.
 */
function mendCallSites(text: string): string {
  if (!text.includes("fwdArgRegs")) return text;
  return text.replace(/(?<=fwdArgRegs: *\n)(?:\s*- \{[^{}]* \})+/g, (list) =>
    list.replace("- {", "[ {").replaceAll("- {", ", {").replace(/ \}$/, "}]"),
  );
}
