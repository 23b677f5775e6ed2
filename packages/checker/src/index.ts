export { checkModule, type CheckOptions } from "./check-module.ts";
export { isExpression, NO_EFFECT, opaqueEffect, operandKey, operation } from "./effect.ts";
export type {
  AssignEffect,
  Assignment,
  DeclareEffect,
  Effect,
  Expression,
  LaneEffect,
  OpaqueEffect,
  Operation,
  Operator,
  StackAccess,
} from "./effect.ts";
export type * from "./report.ts";
export type * from "./target.ts";
