/** A function's `frameInfo`, `fixedStack` and `stack`. */
import type { PhysicalRegister } from "@wavesmith/register-info";
import type { DebugVariable, FrameInfo, SavePoint, StackObject } from "../../model/function.ts";
import type { Metadata } from "../../model/operand.ts";
import type { FunctionScope } from "../parse/scope.ts";
import {
  badNode,
  convert,
  emptyIfAbsent,
  ifPresent,
  list,
  optional,
  record,
  required,
  type Fields,
} from "../yaml/codec.ts";
import type { YamlNode } from "../yaml/node.ts";
import * as scalar from "../yaml/scalars.ts";
import { blockReference, id, metadata, stackReference, type ScopedCodec } from "./references.ts";

const { boolean, count, flag, MAX_UINT32 } = scalar;

const savePoints = optional(
  list(
    record<SavePoint, FunctionScope>({
      point: required(blockReference),
      registers: optional(list(scalar.register), []),
    }),
  ),
  [],
  "never",
);

const sizeOrUnknown = convert(
  scalar.unsigned,
  (size) => (size === MAX_UINT32 ? undefined : size),
  (size) => size ?? MAX_UINT32,
);

export const frameInfo: ScopedCodec<FrameInfo> = record<FrameInfo, FunctionScope>({
  isFrameAddressTaken: flag,
  isReturnAddressTaken: flag,
  hasStackMap: flag,
  hasPatchPoint: flag,
  stackSize: optional(scalar.size, 0),
  offsetAdjustment: optional(scalar.offset, 0),
  maxAlignment: optional(scalar.alignment, 1, "always"),
  adjustsStack: flag,
  hasCalls: flag,
  stackProtector: emptyIfAbsent(stackReference),
  functionContext: emptyIfAbsent(stackReference),
  maxCallFrameSize: optional(sizeOrUnknown, undefined),
  cvBytesOfCalleeSavedRegisters: count,
  hasOpaqueSPAdjustment: flag,
  hasVAStart: flag,
  hasMustTailInVarArgFunc: flag,
  hasTailCall: flag,
  isCalleeSavedInfoValid: flag,
  localFrameSize: count,
  savePoint: savePoints,
  restorePoint: savePoints,
});

export interface DebugKeys {
  readonly "debug-info-variable": Metadata | undefined;
  readonly "debug-info-expression": Metadata | undefined;
  readonly "debug-info-location": Metadata | undefined;
}

export const DEBUG_FIELDS: Fields<DebugKeys, FunctionScope> = {
  "debug-info-variable": emptyIfAbsent(metadata),
  "debug-info-expression": emptyIfAbsent(metadata),
  "debug-info-location": emptyIfAbsent(metadata),
};

export function debugVariable(keys: DebugKeys, node: YamlNode): DebugVariable | undefined {
  const {
    "debug-info-variable": variable,
    "debug-info-expression": expression,
    "debug-info-location": location,
  } = keys;
  if (variable !== undefined && expression !== undefined && location !== undefined) {
    return { variable, expression, location };
  }
  if ((variable ?? expression ?? location) === undefined) return undefined;
  throw badNode(node, "debug info needs a variable, an expression and a location");
}

export function debugKeys(debug: DebugVariable | undefined): DebugKeys {
  return {
    "debug-info-variable": debug?.variable,
    "debug-info-expression": debug?.expression,
    "debug-info-location": debug?.location,
  };
}

/** The keys that fixed objects and the others share. */
interface ObjectKeys extends DebugKeys {
  readonly id: number;
  readonly type: StackObject["type"];
  readonly offset: number;
  readonly size: number | undefined;
  readonly alignment: number;
  readonly "stack-id": string;
  readonly "callee-saved-register": PhysicalRegister | undefined;
  readonly "callee-saved-restored": boolean;
}

const COMMON_STACK_IDS = ["default", "scalable-vector", "scalable-predicate-vector", "wasm-local", "noalloc"];

const stackId: ScopedCodec<string> = {
  read: (node, scope) =>
    scalar.oneOf([...COMMON_STACK_IDS, ...(scope.target.names.stackIds ?? [])]).read(node, scope),
  write: String,
};

const PLACE_FIELDS = {
  offset: optional(scalar.offset, 0),
  size: ifPresent(scalar.size),
  alignment: optional(scalar.alignment, 1, "always"),
  "stack-id": optional(stackId, "default"),
};

const SAVE_FIELDS = {
  "callee-saved-register": emptyIfAbsent(scalar.register),
  "callee-saved-restored": optional(boolean, true),
};

function decodeObject(keys: ObjectKeys, node: YamlNode, own: Partial<StackObject>): StackObject {
  const { id, type, offset, size = 0, alignment } = keys;
  const rare = {
    ...own,
    calleeSavedRegister: keys["callee-saved-register"],
    calleeSavedRestored: keys["callee-saved-restored"] ? undefined : false,
    debug: debugVariable(keys, node),
  };
  const given = Object.fromEntries(Object.entries(rare).filter(([, value]) => value !== undefined));
  return { id, type, offset, size, alignment, stackId: keys["stack-id"], ...given };
}

function encodeObject(object: StackObject): ObjectKeys {
  const { id, type, offset, size, alignment } = object;
  return {
    id,
    type,
    offset,
    size: type === "variable-sized" ? undefined : size,
    alignment,
    "stack-id": object.stackId,
    "callee-saved-register": object.calleeSavedRegister,
    "callee-saved-restored": object.calleeSavedRestored ?? true,
    ...debugKeys(object.debug),
  };
}

export const stackObject: ScopedCodec<StackObject> = convert(
  record<ObjectKeys & { name: string; "local-offset": number | undefined }, FunctionScope>(
    {
      id: required(id),
      name: optional(scalar.string, ""),
      type: optional(scalar.oneOf(["default", "spill-slot", "variable-sized"]), "default"),
      ...PLACE_FIELDS,
      ...SAVE_FIELDS,
      "local-offset": ifPresent(scalar.offset),
      ...DEBUG_FIELDS,
    },
    "flow",
  ),
  (keys, node, scope) => {
    const name = keys.name || undefined;
    scope.stack.define(keys.id, node.start, name);
    if (name !== undefined) scope.useLocal(name, node.start);
    if (keys.type !== "variable-sized" && keys.size === undefined)
      throw badNode(node, "the key 'size' is missing");
    return decodeObject(keys, node, { name, localOffset: keys["local-offset"] });
  },
  (object) => ({ ...encodeObject(object), name: object.name ?? "", "local-offset": object.localOffset }),
);

export const fixedStackObject: ScopedCodec<StackObject> = convert(
  record<ObjectKeys & { isImmutable: boolean | undefined; isAliased: boolean | undefined }, FunctionScope>(
    {
      id: required(id),
      type: optional(scalar.oneOf<StackObject["type"]>(["default", "spill-slot"]), "default"),
      ...PLACE_FIELDS,
      isImmutable: ifPresent(boolean),
      isAliased: ifPresent(boolean),
      ...SAVE_FIELDS,
      ...DEBUG_FIELDS,
    },
    "flow",
  ),
  (keys, node, scope) => {
    scope.fixedStack.define(keys.id, node.start);
    return decodeObject(keys, node, { isImmutable: keys.isImmutable, isAliased: keys.isAliased });
  },
  (object, { simplify }) => {
    // A spill slot has neither key.
    const written = (value = false): boolean | undefined =>
      object.type === "spill-slot" || (simplify && !value) ? undefined : value;
    return {
      ...encodeObject(object),
      isImmutable: written(object.isImmutable),
      isAliased: written(object.isAliased),
    };
  },
);
