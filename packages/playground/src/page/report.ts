/** The panel with the page of `explain`. That runs in a sandbox, and tells this one where its reader is. */
import type { Reply } from "../protocol.ts";
import { byId } from "./dom.ts";
import { describeFailure } from "./problems.ts";

/** The messages in both directions. */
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
    this.html = "value" in reply ? reply.value : undefined;
    this.view = { ...this.view, function: functionName };
    byId("no-report", HTMLElement).textContent = "failure" in reply ? describeFailure(reply.failure) : "";
    const frame = this.frame.cloneNode() as HTMLIFrameElement;
    frame.srcdoc = this.html ?? "";
    frame.addEventListener("load", () => {
      frame.contentWindow?.postMessage(this.view, "*");
    });
    this.frame.replaceWith(frame);
    this.frame = frame;
    this.root.ariaBusy = "false";
  }

  goTo(functionName: string): void {
    this.view = { ...this.view, function: functionName };
    this.frame.contentWindow?.postMessage({ function: functionName }, "*");
  }
}
