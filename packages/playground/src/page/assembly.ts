/** The panel with the module's assembly. */
import { lineNumbers } from "@codemirror/view";
import type { Failure } from "../protocol.ts";
import { byId } from "./dom.ts";
import { outputEditor, scrollTo, setText } from "./editors.ts";
import { assembly } from "./languages.ts";
import { describeFailure } from "./problems.ts";

const LEAD_LINES = 3;

export class AssemblyPanel {
  text = "";
  private readonly editor = outputEditor(byId("assembly", HTMLElement), "Assembly", assembly, lineNumbers());
  private functionName: string | undefined;
  private labelLine = 1;
  /** The first line in view, counted from the function's label. */
  private linesDown = 0;

  constructor() {
    const { editor } = this;
    editor.scrollDOM.addEventListener("scroll", () => {
      if (!editor.inView) return;
      const { from } = editor.lineBlockAtHeight(editor.scrollDOM.scrollTop + 1);
      this.linesDown = editor.state.doc.lineAt(from).number - this.labelLine;
    });
  }

  /** New code for the same function leaves the reader where they were. */
  show(code: string | Failure, functionName: string): void {
    this.text = typeof code === "string" ? code : describeFailure(code).replaceAll(/^/gm, "; ");
    setText(this.editor, this.text);
    this.goTo(functionName, functionName === this.functionName ? this.linesDown : undefined);
  }

  goTo(functionName: string, linesDown = -LEAD_LINES): void {
    const { doc } = this.editor.state;
    const labels = [functionName, JSON.stringify(functionName)].map((label) =>
      this.text.indexOf(`\n${label}:`),
    );
    this.functionName = functionName;
    this.labelLine = doc.lineAt(Math.max(...labels) + 1).number;
    this.linesDown = linesDown;
    scrollTo(this.editor, doc.line(Math.min(Math.max(this.labelLine + linesDown, 1), doc.lines)).from, 0);
  }
}
