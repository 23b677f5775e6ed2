export { withEmission } from "./pipeline.ts";
