/** The panel with the module's assembly. */
import { lineNumbers } from "@codemirror/view";
import type { Failure } from "../protocol.ts";
import { byId } from "./dom.ts";
import { outputEditor, scrollTo, setText } from "./editors.ts";
import { assembly } from "./languages.ts";
import { describeFailure } from "./problems.ts";

export class AssemblyPanel {
  text = "";
  private readonly editor = outputEditor(byId("assembly", HTMLElement), "Assembly", assembly, lineNumbers());
  private functionName: string | undefined;

  /** New code for the same function leaves the reader where they were. */
  show(code: string | Failure, functionName: string): void {
    this.text = typeof code === "string" ? code : describeFailure(code).replaceAll(/^/gm, "; ");
    setText(this.editor, this.text);
    if (functionName !== this.functionName) this.goTo(functionName);
  }

  goTo(functionName: string): void {
    this.functionName = functionName;
    const labels = [functionName, JSON.stringify(functionName)].map((label) =>
      this.text.indexOf(`\n${label}:`),
    );
    scrollTo(this.editor, Math.max(...labels) + 1);
  }
}
