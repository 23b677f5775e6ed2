export type { FrameAddress, FrameCode, FramePlan, FrameTarget } from "./frame-target.ts";
export { hasDynamicObjects, strictestAlignment, type FrameLayout, type StackShape } from "./layout.ts";
export { lowerFrame } from "./lower-frame.ts";
export { registersToSave, SlotMaker } from "./save-plan.ts";
export type { Site } from "./site.ts";
export type { Usage, UsageQuestions } from "./usage.ts";
