/** The editors for the input and its sources, and the read-only ones for output. They draw only the lines in view. */
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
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

const LEAD_PIXELS = 64;

/** CodeMirror would scroll the page too, which on a phone takes the reader away from what they were doing. */
const scrollingAlone = EditorView.scrollHandler.of((view, { head }, { y, yMargin }) => {
  if (y === "start") view.scrollDOM.scrollTo(0, view.lineBlockAt(head).top - yMargin);
  return y === "start";
});

/** Tab is not bound, so that it always moves the focus on. */
function basics(label: string): Extension {
  return [
    syntaxHighlighting(classHighlighter),
    scrollingAlone,
    highlightSpecialChars(),
    highlightSelectionMatches(),
    keymap.of([...defaultKeymap, ...searchKeymap]),
    EditorView.contentAttributes.of({ "aria-label": label }),
  ];
}

function editing(hint: string, onEdit: () => void): Extension {
  return [
    placeholder(hint),
    lineNumbers(),
    highlightActiveLineGutter(),
    history(),
    keymap.of(historyKeymap),
    EditorView.updateListener.of(({ docChanged }) => {
      if (docChanged) onEdit();
    }),
  ];
}

export class InputEditor {
  readonly view: EditorView;
  private readonly extensions: Extension;

  constructor(parent: HTMLElement, onEdit: () => void) {
    this.extensions = [
      basics("LLVM IR or MIR"),
      irAndMir,
      lintGutter(),
      keymap.of(lintKeymap),
      editing("Paste LLVM IR or MIR, drop a file here, or pick an example.", onEdit),
    ];
    this.view = new EditorView({ parent, extensions: this.extensions });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Starts afresh: this is no edit, and there is nothing to undo. */
  reset(doc: string): void {
    this.view.setState(EditorState.create({ doc, extensions: this.extensions }));
  }

  /** One step to undo, apart from the typing around it. */
  replace(insert: string): void {
    const changes = { from: 0, to: this.view.state.doc.length, insert };
    this.view.dispatch({ changes, annotations: isolateHistory.of("full") });
    scrollTo(this.view, 0);
  }
}

export class SourceEditor {
  private readonly view: EditorView;
  private shown = "";

  constructor(
    parent: HTMLElement,
    private readonly onEdit: (text: string) => void,
  ) {
    this.view = new EditorView({ parent });
  }

  /** Each file has its own steps to undo, so Undo cannot bring in another's text. */
  show(name: string, doc: string, { isFixed }: { readonly isFixed: boolean }): void {
    const key = JSON.stringify([name, isFixed]);
    if (key === this.shown && doc === this.view.state.doc.toString()) return;
    this.shown = key;
    const extensions = [
      basics("Source"),
      EditorState.readOnly.of(isFixed),
      editing(`Paste ${name} here, or open it.`, () => {
        this.onEdit(this.view.state.doc.toString());
      }),
    ];
    this.view.setState(EditorState.create({ doc, extensions }));
  }
}

export function outputEditor(parent: HTMLElement, label: string, ...extensions: Extension[]): EditorView {
  return new EditorView({ parent, extensions: [basics(label), EditorState.readOnly.of(true), extensions] });
}

export function setText(view: EditorView, text: string): void {
  view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
}

/** Puts a place near the top, with a few lines above it. */
export function scrollTo(view: EditorView, anchor: number, yMargin = LEAD_PIXELS): void {
  const effects = EditorView.scrollIntoView(anchor, { y: "start", yMargin });
  view.dispatch({ selection: { anchor }, effects });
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
