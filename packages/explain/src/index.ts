export { withAttributes, type AttributeChanges } from "./attributes.ts";
export { AllocatedError, explain, type ExplainOptions } from "./explain.ts";
export { reportsAtLaunch, type LaunchReport } from "./launch-reports.ts";
export * from "./model.ts";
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
