export { withAttributes, type AttributeChanges } from "./attributes.ts";
export { explain } from "./explain.ts";
export { AllocatedError } from "./given-allocation.ts";
export { reportsAtLaunch, type LaunchReport } from "./launch-reports.ts";
export * from "./model.ts";
export type { ExplainOptions } from "./options.ts";
export {
  findRegressions,
  readBaseline,
  type Baseline,
  type Regression,
  type Requirements,
} from "./regressions.ts";
export { renderHtml, type HtmlOptions } from "./render/html.ts";
export type { Remedies } from "./render/overview.ts";
export { renderText, type TextOptions } from "./render/text.ts";
