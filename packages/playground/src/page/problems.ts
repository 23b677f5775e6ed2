/** Shows errors: underlined in the editor, and in a list that leads there. */
import { setDiagnostics } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import type { Diagnostic, ErrorKind, Location } from "@wavesmith/diagnostics";
import type { Failure } from "../protocol.ts";
import { element, setChildren } from "./dom.ts";

export const FAILURE_WORDS: Readonly<Record<ErrorKind, string>> = {
  invalid: "The input has an error",
  unsupported: "The input needs something that Wavesmith lacks",
  internal: "Wavesmith has a bug",
};

const MAX_PROBLEMS = 100;
const WORD = /^[%@!#]?[\w.$-]+/;

export function showProblems(editor: EditorView, list: HTMLElement, failure?: Failure): void {
  const diagnostics = failure?.diagnostics.slice(0, MAX_PROBLEMS) ?? [];
  const marks = diagnostics.flatMap((each) =>
    each.location
      ? { ...rangeOf(editor.state.doc, each.location), severity: "error" as const, message: withHint(each) }
      : [],
  );
  editor.dispatch(setDiagnostics(editor.state, marks));
  setChildren(
    list,
    diagnostics.map((each) => element("li", "", entryFor(editor, each))),
  );
}

export function describeFailure({ kind, diagnostics }: Failure): string {
  return [`${FAILURE_WORDS[kind]}:`, ...diagnostics.slice(0, MAX_PROBLEMS).map(withHint)].join("\n");
}

export function withHint({ message, hint }: Diagnostic): string {
  return hint === undefined ? message : `${message}\nhint: ${hint}`;
}

function entryFor(editor: EditorView, diagnostic: Diagnostic): HTMLElement {
  const { location } = diagnostic;
  if (!location) return element("div", "", withHint(diagnostic));
  const button = element("button", "", element("b", "", `Line ${location.line}: `), withHint(diagnostic));
  button.addEventListener("click", () => {
    const { from, to } = rangeOf(editor.state.doc, location);
    editor.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    editor.focus();
  });
  return button;
}

/** Without a column, the whole line; without a length, one word. A place past the end moves back to it. */
function rangeOf(doc: Text, { line, column, length }: Location): { from: number; to: number } {
  const { from, to, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  if (column === undefined) return { from: to - text.trimStart().length, to };
  const start = Math.min(from + column - 1, to);
  const width = length ?? WORD.exec(text.slice(start - from))?.[0].length ?? 1;
  return { from: start, to: Math.min(start + width, to) };
}
