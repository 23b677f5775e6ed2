/** The panel that lists a function's passes, and shows what the chosen one changed. */
import type { Changes, PassSummary, Reply } from "../protocol.ts";
import { byId, element, setChildren } from "./dom.ts";
import { diffLines, outputEditor, scrollTo, setText } from "./editors.ts";
import { irAndMir } from "./languages.ts";
import { describeFailure } from "./problems.ts";

/** A line that a pass added, and that stores to the stack or copies to an AGPR. */
const SPILL_STORE = /^\+.*(?:store .* into %stack\.|\$agpr\w+ = COPY .*\$vgpr)/m;

export class PassesPanel {
  /** What the user chose. Until they do, the worker chooses. */
  wanted = "";
  private readonly root = byId("passes", HTMLElement);
  private readonly passes = byId("pass", HTMLSelectElement);
  private readonly spillers = byId("spillers", HTMLElement);
  private readonly summary = byId("changes-summary", HTMLElement);
  private readonly editor = outputEditor(byId("changes", HTMLElement), "Changes", irAndMir, diffLines);

  constructor(private readonly onChoice: () => void) {
    this.passes.addEventListener("change", () => {
      this.choose(this.passes.value);
    });
  }

  expect(): void {
    this.root.ariaBusy = "true";
  }

  show(reply: Reply<"inspectPass">): void {
    this.root.ariaBusy = "false";
    if ("failure" in reply) {
      this.summary.textContent = describeFailure(reply.failure);
      setText(this.editor, "");
      return;
    }
    const { passes, chosen } = reply.value;
    const spillers = passes.filter(({ hasSpilled }) => hasSpilled);
    this.list(passes);
    this.pointTo(spillers);
    this.passes.value = chosen?.label ?? "";
    this.summary.textContent = chosen ? summarize(chosen.label, chosen.changes) : "No pass changed anything.";
    const text = chosen?.changes.text ?? "";
    const hasSpilled = spillers.some(({ label }) => label === chosen?.label);
    setText(this.editor, text);
    scrollTo(this.editor, hasSpilled ? Math.max(0, text.search(SPILL_STORE)) : 0);
  }

  private choose(label: string): void {
    this.wanted = label;
    this.onChoice();
  }

  /** The options that are there are used again, so that the list keeps its place. */
  private list(passes: readonly PassSummary[]): void {
    const { options } = this.passes;
    options.length = passes.length;
    for (const [place, { label, isIdle, hasSpilled }] of passes.entries()) {
      const option = options[place];
      option.value = option.title = label;
      option.text = hasSpilled ? `${label} · spilled` : label;
      option.className = hasSpilled ? "spilled" : isIdle ? "idle" : "";
    }
  }

  /** Buttons that are still right stay, so that one keeps the focus. */
  private pointTo(spillers: readonly PassSummary[]): void {
    const labels = spillers.map(({ label }) => label);
    if (this.spillers.textContent === labels.join("")) return;
    const buttons = labels.map((label) => {
      const button = element("button", "spilled", label);
      button.addEventListener("click", () => {
        this.choose(label);
      });
      return button;
    });
    setChildren(this.spillers, buttons);
  }
}

function summarize(label: string, { added, removed }: Changes): string {
  return added + removed === 0 ? `${label} changed nothing` : `${label}: +${added} −${removed} lines`;
}
