/** The output's panels. The report and a pass's changes are asked for only while they are in view. */
import { lineNumbers } from "@codemirror/view";
import type { Compiled, Job, Sources } from "../protocol.ts";
import { byId } from "./dom.ts";
import { outputEditor, setText } from "./editors.ts";
import { assembly } from "./languages.ts";
import { PassesPanel } from "./passes.ts";
import { describeFailure } from "./problems.ts";
import type { Remote } from "./remote.ts";
import { Tabs } from "./tabs.ts";
import { showVerdicts } from "./verdicts.ts";

/** Explaining compiles several times over, so it has a worker of its own and holds up nothing else. */
export interface Workers {
  readonly compiler: Remote;
  readonly explainer: Remote;
}

export class Output {
  private readonly root = byId("output", HTMLElement);
  private readonly assembly = outputEditor(
    byId("assembly", HTMLElement),
    "Assembly",
    assembly,
    lineNumbers(),
  );
  private readonly passes = new PassesPanel(() => void this.inspectPass());
  private readonly tabs = new Tabs(byId("tabs", HTMLElement), () => {
    this.fillPanel();
  });
  /** What the panels are to show; `undefined` while the input has not compiled. */
  private job: Job | undefined;
  private explained: Job | undefined;
  private inspected: Job | undefined;

  constructor(
    private readonly workers: Workers,
    private readonly sources: Sources,
  ) {}

  /** What is there stays in view, dimmed, so that nothing jumps while one types. */
  outdate(): void {
    this.job = undefined;
    this.workers.explainer.cancel();
    this.root.classList.add("outdated");
  }

  show(job: Job, { assembly: code, functions }: Compiled): void {
    this.job = job;
    this.root.classList.remove("outdated");
    setText(this.assembly, typeof code === "string" ? code : describeFailure(code).replaceAll(/^/gm, "; "));
    showVerdicts(byId("verdicts", HTMLElement), functions);
    this.passes.setFunctions(functions.map(({ name }) => name));
    this.fillPanel();
  }

  private fillPanel(): void {
    const { current } = this.tabs;
    if (current === "passes" && this.inspected !== this.job) void this.inspectPass();
    if (current === "report" && this.explained !== this.job) void this.explain();
  }

  private async explain(): Promise<void> {
    const { job } = this;
    if (!job) return;
    this.explained = job;
    setBusy("report", true);
    const reply = await this.workers.explainer.ask("explain", job, this.sources);
    if (!reply) return;
    setBusy("report", false);
    byId("no-report", HTMLElement).textContent = "failure" in reply ? describeFailure(reply.failure) : "";
    byId("report-page", HTMLIFrameElement).srcdoc = "value" in reply ? reply.value : "";
  }

  private async inspectPass(): Promise<void> {
    const { job } = this;
    if (!job) return;
    this.inspected = job;
    setBusy("passes", true);
    const reply = await this.workers.compiler.ask("inspectPass", job, this.passes.choice);
    if (!reply) return;
    setBusy("passes", false);
    if ("value" in reply) this.passes.show(reply.value);
    else this.passes.showProblem(describeFailure(reply.failure));
  }
}

function setBusy(panel: string, isBusy: boolean): void {
  byId(panel, HTMLElement).ariaBusy = String(isBusy);
}
