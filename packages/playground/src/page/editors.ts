/** The editor for the input, and the read-only ones for output. They draw only the lines in view. */
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { syntaxHighlighting } from "@codemirror/language";
import { lintGutter, lintKeymap } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState, RangeSetBuilder, type Extension } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { MARKS } from "../protocol.ts";
import { irAndMir } from "./languages.ts";

/** Tab is not bound, so that it always moves the focus on. */
function basics(label: string): Extension {
  return [
    syntaxHighlighting(classHighlighter),
    highlightSpecialChars(),
    highlightSelectionMatches(),
    keymap.of([...defaultKeymap, ...searchKeymap]),
    EditorView.contentAttributes.of({ "aria-label": label }),
  ];
}

export function inputEditor(parent: HTMLElement, onEdit: () => void): EditorView {
  return new EditorView({
    parent,
    extensions: [
      basics("LLVM IR or MIR"),
      irAndMir,
      placeholder("Paste LLVM IR or MIR, or pick an example."),
      lintGutter(),
      lineNumbers(),
      highlightActiveLineGutter(),
      history(),
      keymap.of([...historyKeymap, ...lintKeymap]),
      EditorView.updateListener.of(({ docChanged }) => {
        if (docChanged) onEdit();
      }),
    ],
  });
}

export function outputEditor(parent: HTMLElement, label: string, ...extensions: Extension[]): EditorView {
  return new EditorView({ parent, extensions: [basics(label), EditorState.readOnly.of(true), extensions] });
}

export function setText(view: EditorView, text: string): void {
  view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
}

export function scrollToTop(view: EditorView): void {
  view.dispatch({ selection: { anchor: 0 }, scrollIntoView: true });
}

const LINE_STYLES = new Map<string, Decoration>(
  (["added", "removed", "folded"] as const).map((kind) => [MARKS[kind], Decoration.line({ class: kind })]),
);

/** Colours each line of a diff by its mark. */
export const diffLines: Extension = EditorView.decorations.of(({ viewport, state: { doc } }) => {
  const lines = new RangeSetBuilder<Decoration>();
  for (let at = viewport.from; at < viewport.to; at = doc.lineAt(at).to + 1) {
    const style = LINE_STYLES.get(doc.sliceString(at, at + 1));
    if (style) lines.add(at, at, style);
  }
  return lines.finish();
});
