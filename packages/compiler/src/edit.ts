/** Editing MIR with immer's recipes, and describing any change with immer's patches. */
import { enablePatches, Immer, isDraftable, type Draft, type Patch } from "immer";

/** Freezing a result would walk every instruction, and slow down the passes that follow. */
const immer = new Immer({ autoFreeze: false });

/** What an edit gives. immer's `applyPatches` replays `patches`, and undoes them with `inversePatches`. */
export interface Edited<Value> {
  readonly value: Value;
  readonly patches: Patch[];
  readonly inversePatches: Patch[];
}

/** Changes a module, a function or any piece of one by assigning to a draft. The original stays as it is. */
export function edit<Value>(original: Value, recipe: (draft: Draft<Value>) => void): Edited<Value> {
  enablePatches();
  const [value, patches, inversePatches] = immer.produceWithPatches(original, (draft: Draft<Value>) => {
    recipe(draft);
  });
  return { value, patches, inversePatches };
}

type Path = Patch["path"];
type Fields = Readonly<Record<string, unknown>>;

/**
 * The patches that turn one module or function into another, such as a pass's input into its output.
 * What the two share is skipped, and an instruction is added, removed or replaced as a whole.
 */
export function patchesBetween<Value>(before: Value, after: Value): Patch[] {
  // So that the caller may give them to `applyPatches`.
  enablePatches();
  return [...difference(before, after, [])];
}

function* difference(before: unknown, after: unknown, path: Path): Generator<Patch> {
  if (before === after) return;
  if (Array.isArray(before) && Array.isArray(after)) yield* listDifference(before, after, path);
  else if (hasFields(before) && hasFields(after)) yield* fieldDifference(before, after, path);
  else yield { op: "replace", path, value: after };
}

/** Registers and classes are interned, and instructions and operands are best read whole. */
function hasFields(value: unknown): value is Fields {
  if (!isDraftable(value) || Object.getPrototypeOf(value) !== Object.prototype) return false;
  return !["opcode", "kind", "width"].some((key) => Object.hasOwn(value as Fields, key));
}

function* fieldDifference(before: Fields, after: Fields, path: Path): Generator<Patch> {
  for (const key of new Set([...Object.keys(before), ...Object.keys(after)])) {
    if (!(key in after)) yield { op: "remove", path: [...path, key] };
    else if (!(key in before)) yield { op: "add", path: [...path, key], value: after[key] };
    else yield* difference(before[key], after[key], [...path, key]);
  }
}

/** Walks both lists in step. An item that the other list also has stays; the rest pair up as they come. */
function* listDifference(before: unknown[], after: unknown[], path: Path): Generator<Patch> {
  const inBefore = new Set(before);
  const inAfter = new Set(after);
  let old = 0;
  for (let at = 0; at < after.length || old < before.length;) {
    const here = [...path, at];
    const goes = old < before.length && !inAfter.has(before[old]);
    const comes = at < after.length && !inBefore.has(after[at]);
    if (at === after.length || (goes && !comes)) {
      yield { op: "remove", path: here };
      old++;
    } else if (old === before.length || (comes && !goes)) yield { op: "add", path: here, value: after[at++] };
    else yield* difference(before[old++], after[at++], here);
  }
}
