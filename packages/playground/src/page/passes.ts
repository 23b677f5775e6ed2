/** The panel that lists a function's passes, and shows what the chosen one changed. */
import type { Changes, PassChoice, PassDetail, PassSummary } from "../protocol.ts";
import { byId, setChildren } from "./dom.ts";
import { diffLines, outputEditor, scrollToTop, setText } from "./editors.ts";
import { irAndMir } from "./languages.ts";

export class PassesPanel {
  private readonly functions = byId("function", HTMLSelectElement);
  private readonly passes = byId("pass", HTMLSelectElement);
  private readonly summary = byId("changes-summary", HTMLElement);
  private readonly editor = outputEditor(byId("changes", HTMLElement), "Changes", irAndMir, diffLines);

  constructor(onChoice: () => void) {
    for (const select of [this.functions, this.passes]) select.addEventListener("change", onChoice);
  }

  get choice(): PassChoice {
    return { functionName: this.functions.value, label: this.passes.value };
  }

  /** The function that was chosen stays so, if it is still there. */
  setFunctions(names: readonly string[]): void {
    const { value } = this.functions;
    setChildren(
      this.functions,
      names.map((name) => new Option(name, name, false, name === value)),
    );
  }

  show({ passes, chosen }: PassDetail): void {
    this.list(passes);
    this.passes.value = chosen?.label ?? "";
    this.summary.textContent = chosen ? summarize(chosen.label, chosen.changes) : "No pass changed anything.";
    setText(this.editor, chosen?.changes.text ?? "");
    scrollToTop(this.editor);
  }

  showProblem(problem: string): void {
    this.summary.textContent = problem;
    setText(this.editor, "");
  }

  /** The options that are there are used again, so that the list keeps its place. */
  private list(passes: readonly PassSummary[]): void {
    const { options } = this.passes;
    options.length = passes.length;
    for (const [place, { label, isIdle }] of passes.entries()) {
      const option = options[place];
      option.text = option.title = label;
      option.classList.toggle("idle", isIdle);
    }
  }
}

function summarize(label: string, { added, removed }: Changes): string {
  return added + removed === 0 ? `${label} changed nothing` : `${label}: +${added} −${removed} lines`;
}
