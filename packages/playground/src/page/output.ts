/** The output's panels, which all speak of one chosen function. The slow ones are filled only while in view. */
import type { Compiled, Job, Sources } from "../protocol.ts";
import { AssemblyPanel } from "./assembly.ts";
import { byId } from "./dom.ts";
import { FunctionBar } from "./function-bar.ts";
import { copyOnClick, download } from "./giving.ts";
import { attempt } from "./notice.ts";
import { PassesPanel } from "./passes.ts";
import { describeFailure } from "./problems.ts";
import type { Remote } from "./remote.ts";
import { ReportPanel } from "./report.ts";
import type { Settings } from "./session.ts";
import { Tabs } from "./tabs.ts";
import { showVerdicts } from "./verdicts.ts";

/** Advice compiles several times over, so for a large module it has a worker of its own and holds up nothing else. */
export interface Workers {
  readonly compiler: Remote;
  readonly adviser: Remote;
}

export interface Result {
  readonly job: Job;
  readonly sources: Sources;
  readonly compiled: Compiled;
}

/** In characters. Below this, advice comes sooner than a second worker would start. */
const LARGE_ASSEMBLY = 150_000;
const LONGEST_FILE_NAME = 80;

export class Output {
  private readonly root = byId("output", HTMLElement);
  private readonly widener = byId("widen", HTMLButtonElement);
  private readonly bar = new FunctionBar(() => {
    this.followFunction();
  });
  private readonly assembly = new AssemblyPanel();
  private readonly report = new ReportPanel((name) => {
    this.bar.choose(name);
    this.followFunction();
  });
  private readonly passes = new PassesPanel(() => {
    this.inspected = undefined;
    this.chose();
  });
  private readonly tabs = new Tabs(byId("tabs", HTMLElement), () => {
    this.chose();
  });
  /** What the panels are to show; `undefined` while the input has not compiled. */
  private result: Result | undefined;
  private explained: Result | undefined;
  private inspected: Result | undefined;

  constructor(
    private readonly workers: Workers,
    private readonly onChoice: () => void,
  ) {
    this.widener.addEventListener("click", () => {
      this.widener.ariaPressed = String(!this.isWide);
      this.chose();
    });
    copyOnClick("copy-assembly", () => this.assembly.text);
    this.downloadOnClick("save-assembly", "s", () => this.assembly.text);
    this.downloadOnClick("save-report", "html", () => this.report.html);
    this.downloadOnClick("save-code-object", "hsaco", async (job) => {
      const reply = await workers.compiler.ask("codeObject", job);
      if (reply && "failure" in reply) throw new Error(describeFailure(reply.failure));
      return reply?.value.slice();
    });
  }

  get settings(): Settings {
    const wide = this.isWide ? "1" : "";
    return { panel: this.tabs.current, function: this.bar.wanted, pass: this.passes.wanted, wide };
  }

  set settings({ panel = "", function: name = "", pass = "", wide }: Settings) {
    this.tabs.current = panel;
    this.bar.choose(name);
    this.passes.wanted = pass;
    this.widener.ariaPressed = String(wide === "1");
  }

  /** What is there stays in view, dimmed, so that nothing jumps while one types. */
  outdate(): void {
    this.result = undefined;
    this.workers.adviser.cancel();
    this.root.classList.add("outdated");
    this.offerActions();
  }

  show(result: Result): void {
    const { assembly, functions } = result.compiled;
    this.result = result;
    this.root.classList.remove("outdated");
    this.bar.show(functions);
    this.assembly.show(assembly, this.bar.chosen);
    showVerdicts(byId("verdicts", HTMLElement), functions);
    this.fillPanel();
  }

  private get isWide(): boolean {
    return this.widener.ariaPressed === "true";
  }

  private followFunction(): void {
    this.assembly.goTo(this.bar.chosen);
    this.report.goTo(this.bar.chosen);
    this.inspected = undefined;
    this.chose();
  }

  private chose(): void {
    this.fillPanel();
    this.onChoice();
  }

  private fillPanel(): void {
    const { result } = this;
    const { current } = this.tabs;
    if (result && current === "passes" && this.inspected !== result) void this.inspectPass(result);
    if (result && current === "report" && this.explained !== result) void this.explain(result);
    this.offerActions();
  }

  private async explain(result: Result): Promise<void> {
    const { job, sources, compiled } = result;
    const isLarge = typeof compiled.assembly === "string" && compiled.assembly.length > LARGE_ASSEMBLY;
    this.explained = result;
    this.report.expect();
    const first = await this.workers.compiler.ask("explain", job, { sources, advice: !isLarge });
    if (!first || result !== this.result) return;
    this.report.show(first, this.bar.chosen);
    if (isLarge && "value" in first) {
      this.report.expectAdvice();
      const advised = await this.workers.adviser.ask("explain", job, { sources, advice: true });
      if (advised) this.report.addAdvice(advised);
    }
    this.offerActions();
  }

  private async inspectPass(result: Result): Promise<void> {
    this.inspected = result;
    this.passes.expect();
    const choice = { functionName: this.bar.chosen, label: this.passes.wanted };
    const reply = await this.workers.compiler.ask("inspectPass", result.job, choice);
    if (reply) this.passes.show(reply);
  }

  /** Nothing that is out of date can be taken away. */
  private offerActions(): void {
    const { result } = this;
    const isReady = {
      assembly: typeof result?.compiled.assembly === "string",
      report: result !== undefined && this.report.html !== undefined,
    };
    for (const [panel, isOffered] of Object.entries(isReady)) {
      const actions = byId(`${panel}-actions`, HTMLFieldSetElement);
      actions.hidden = panel !== this.tabs.current;
      actions.disabled = !isOffered;
    }
  }

  /** The file is named after the chosen function. */
  private downloadOnClick(
    id: string,
    extension: string,
    contentsOf: (job: Job) => Promise<BlobPart | undefined> | BlobPart | undefined,
  ): void {
    byId(id, HTMLElement).addEventListener("click", () => {
      attempt(async () => {
        const stem = /[\w.-]+/.exec(this.bar.title)?.[0].slice(0, LONGEST_FILE_NAME) ?? "module";
        const contents = this.result && (await contentsOf(this.result.job));
        if (contents !== undefined) download(`${stem}.${extension}`, contents);
      });
    });
  }
}
