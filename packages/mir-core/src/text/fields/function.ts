/** The keys of a function's document, in three runs between those that have code of their own. */
import type { PhysicalRegister } from "@wavesmith/register-info";
import type {
  Constant,
  DebugValueSubstitution,
  EntryValue,
  FrameInfo,
  FunctionLiveIn,
  FunctionProperties,
  JumpTable,
  StackObject,
} from "../../model/function.ts";
import type { CalledGlobal, CallSite } from "../../model/instruction.ts";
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
import { alignment, bigInteger, boolean, flag, oneOf, register, string, unsigned } from "../yaml/scalars.ts";
import {
  DEBUG_FIELDS,
  debugKeys,
  debugVariable,
  fixedStackObject,
  frameInfo,
  stackObject,
  type DebugKeys,
} from "./frame.ts";
import { blockReference, id, virtualRegister, type ScopedCodec } from "./references.ts";

/** The properties that follow from the body where the text leaves them out. */
export type DerivedProperty = "noPhis" | "isSSA" | "noVRegs" | "hasFakeUses";

export type StatedProperties = Omit<FunctionProperties, DerivedProperty> &
  Readonly<Record<DerivedProperty, boolean | undefined>>;

/** Between `name` and `registers`. */
export const PROPERTY_FIELDS: Fields<StatedProperties> = {
  alignment: optional(alignment, 1, "always"),
  exposesReturnsTwice: flag,
  legalized: flag,
  regBankSelected: flag,
  selected: flag,
  failedISel: flag,
  tracksRegLiveness: flag,
  hasWinCFI: flag,
  noPhis: ifPresent(boolean),
  isSSA: ifPresent(boolean),
  noVRegs: ifPresent(boolean),
  hasFakeUses: ifPresent(boolean),
  callsEHReturn: flag,
  callsUnwindInit: flag,
  hasEHContTarget: flag,
  hasEHScopes: flag,
  hasEHFunclets: flag,
  isOutlined: flag,
  debugInstrRef: flag,
  failsVerification: flag,
  tracksDebugUserValues: flag,
};

/** An instruction's place: the index of its block in the function, and its own in the block. */
export interface CallPlace {
  readonly bb: number;
  readonly offset: number;
  /** Where the entry was read. */
  readonly node?: YamlNode;
}

export interface Tables {
  readonly liveins: readonly FunctionLiveIn[];
  readonly calleeSavedRegisters: readonly PhysicalRegister[] | undefined;
  readonly frameInfo: FrameInfo | undefined;
  readonly fixedStack: readonly StackObject[];
  readonly stack: readonly StackObject[];
  readonly entry_values: readonly EntryValue[];
  readonly callSites: readonly (CallPlace & CallSite)[];
  readonly debugValueSubstitutions: readonly DebugValueSubstitution[];
  readonly constants: readonly Constant[];
}

export interface Trailer {
  readonly jumpTable: JumpTable | undefined;
  readonly machineMetadataNodes: readonly string[];
  readonly calledGlobals: readonly (CallPlace & CalledGlobal)[];
}

const number = required(unsigned);

const liveIn: ScopedCodec<FunctionLiveIn> = convert(
  record<{ reg: PhysicalRegister; "virtual-reg": number | undefined }, FunctionScope>(
    { reg: required(register), "virtual-reg": emptyIfAbsent(virtualRegister) },
    "flow",
  ),
  (keys) => ({ register: keys.reg, virtual: keys["virtual-reg"] }),
  (entry) => ({ reg: entry.register, "virtual-reg": entry.virtual }),
);

const entryValue: ScopedCodec<EntryValue> = convert(
  record<DebugKeys & { "entry-value-register": PhysicalRegister }, FunctionScope>(
    { "entry-value-register": required(register), ...DEBUG_FIELDS },
    "flow",
  ),
  (keys, node) => {
    const debug = debugVariable(keys, node);
    if (!debug) throw badNode(node, "the key 'debug-info-variable' is missing");
    return { ...debug, register: keys["entry-value-register"] };
  },
  (value) => ({ "entry-value-register": value.register, ...debugKeys(value) }),
);

function atCall<T>(style: "block" | "flow", fields: Fields<T, FunctionScope>): ScopedCodec<CallPlace & T> {
  const keys = { bb: number, offset: number, ...fields } as Fields<CallPlace & T, FunctionScope>;
  return convert(
    record(keys, style),
    (value, node): CallPlace & T => ({ ...value, node }),
    (value) => value,
  );
}

const callSite = atCall<CallSite>("flow", {
  fwdArgRegs: optional(
    list(record<CallSite["fwdArgRegs"][number]>({ arg: number, reg: required(register) }, "flow")),
    [],
  ),
  calleeTypeIds: optional(list(bigInteger, "flow"), [], "never"),
});

const global: ScopedCodec<string> = {
  read(node, scope) {
    const name = string.read(node, scope);
    scope.useGlobal(name, node.start);
    return name;
  },
  write: string.write,
};

/** An entry that defines its `id`. */
function numbered<T extends { readonly id: number }>(
  table: "constants" | "jumpTables",
  codec: ScopedCodec<T>,
): ScopedCodec<T> {
  return {
    read(node, scope) {
      const entry = codec.read(node, scope);
      scope[table].define(entry.id, node.start);
      return entry;
    },
    write: codec.write,
  };
}

const constant = record<Constant>({
  id: required(id),
  value: required(string),
  alignment: ifPresent(alignment),
  isTargetSpecific: flag,
});

const substitution = record<DebugValueSubstitution>(
  { srcinst: number, srcop: number, dstinst: number, dstop: number, subreg: number },
  "flow",
);

/** Between `registers` and `machineFunctionInfo`. */
export const TABLE_FIELDS: Fields<Tables, FunctionScope> = {
  liveins: optional(list(liveIn), []),
  calleeSavedRegisters: ifPresent(list(register, "flow")),
  frameInfo: ifPresent(frameInfo),
  fixedStack: optional(list(fixedStackObject), []),
  stack: optional(list(stackObject), []),
  entry_values: optional(list(entryValue), []),
  callSites: optional(list(callSite), []),
  debugValueSubstitutions: optional(list(substitution), []),
  constants: optional(list(numbered("constants", constant)), []),
};

const JUMP_TABLE_KINDS = [
  "block-address",
  "gp-rel64-block-address",
  "gp-rel32-block-address",
  "label-difference32",
  "label-difference64",
  "inline",
  "custom32",
];

const jumpTableEntry = record<JumpTable["entries"][number], FunctionScope>({
  id: required(id),
  blocks: optional(list(blockReference, "flow"), []),
});

const metadataDefinition: ScopedCodec<string> = {
  read(node, scope) {
    const text = string.read(node, scope);
    const match = /^!(\d+) *= *(?:distinct +)?!\{.*\}$/.exec(text);
    if (!match) throw badNode(node, "expected the definition of a node, such as '!9 = !{!9}'");
    scope.machineMetadata.define(Number(match[1]), node.start);
    return text;
  },
  write: string.write,
};

/** Between `machineFunctionInfo` and `body`. */
export const TRAILER_FIELDS: Fields<Trailer, FunctionScope> = {
  jumpTable: ifPresent(
    record<JumpTable, FunctionScope>({
      kind: required(oneOf(JUMP_TABLE_KINDS)),
      entries: optional(list(numbered("jumpTables", jumpTableEntry)), []),
    }),
  ),
  machineMetadataNodes: optional(list(metadataDefinition), [], "never"),
  calledGlobals: optional(
    list(atCall<CalledGlobal>("block", { callee: required(global), flags: number })),
    [],
    "never",
  ),
};

export const FUNCTION_KEYS: ReadonlySet<string> = new Set([
  "name",
  ...Object.keys(PROPERTY_FIELDS),
  "registers",
  ...Object.keys(TABLE_FIELDS),
  "machineFunctionInfo",
  ...Object.keys(TRAILER_FIELDS),
  "body",
]);
