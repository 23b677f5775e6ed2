/** The panel with the page of `explain`. That runs in a sandbox, and tells this one where its reader is. */
import type { Reply } from "../protocol.ts";
import { byId } from "./dom.ts";
import { describeFailure } from "./problems.ts";

/** Where the reader is. Either side may say so. */
interface View {
  readonly function?: string;
  /** Whether the chart is in sight, rather than the findings. */
  readonly isExploring?: boolean;
}

export class ReportPanel {
  /** The page, unless a newer one is on its way. */
  html: string | undefined;
  private readonly root = byId("report", HTMLElement);
  private frame = byId("report-page", HTMLIFrameElement);
  private loaded: Promise<unknown> | undefined;
  private view: View = {};

  constructor(onChoice: (functionName: string) => void) {
    addEventListener("message", ({ source, data }: MessageEvent<View>) => {
      if (source !== this.frame.contentWindow) return;
      this.view = { ...this.view, ...data };
      if (data.function !== undefined) onChoice(data.function);
    });
  }

  expect(): void {
    this.html = undefined;
    this.root.ariaBusy = "true";
  }

  /** Each page gets a new frame, since a second page in the same one would add to the history. */
  show(reply: Reply<"explain">, functionName: string): void {
    this.take(reply);
    this.view = { ...this.view, function: functionName };
    const frame = this.frame.cloneNode() as HTMLIFrameElement;
    frame.srcdoc = this.html ?? "";
    this.loaded = new Promise((resolve) => {
      frame.addEventListener("load", resolve);
    });
    this.frame.replaceWith(frame);
    this.frame = frame;
    this.send(this.view);
  }

  expectAdvice(): void {
    this.html = undefined;
    this.root.classList.add("advising");
  }

  /** The page in view takes the new findings, so the chart stays as its reader has it. */
  addAdvice(reply: Reply<"explain">): void {
    this.take(reply);
    this.send({ fullerPage: this.html });
  }

  goTo(functionName: string): void {
    this.view = { ...this.view, function: functionName };
    this.send({ function: functionName });
  }

  private take(reply: Reply<"explain">): void {
    this.html = "value" in reply ? reply.value : undefined;
    byId("no-report", HTMLElement).textContent = "failure" in reply ? describeFailure(reply.failure) : "";
    this.root.ariaBusy = "false";
    this.root.classList.remove("advising");
  }

  private send(message: View | { readonly fullerPage?: string }): void {
    const { frame } = this;
    void this.loaded?.then(() => frame.contentWindow?.postMessage(message, "*"));
  }
}
