/** Caches for what follows from a target alone. */
import type { AmdgpuTarget } from "./target.ts";

/** The same function, but it does its work once for each target. */
export function perTarget<Value extends object>(
  make: (target: AmdgpuTarget) => Value,
): (target: AmdgpuTarget) => Value {
  const known = new WeakMap<AmdgpuTarget, Value>();
  // Nearly every question is about the same target as the one before.
  let last: { readonly target: AmdgpuTarget; readonly value: Value } | undefined;
  return (target) => {
    if (last?.target === target) return last.value;
    let value = known.get(target);
    if (!value) known.set(target, (value = make(target)));
    last = { target, value };
    return value;
  };
}

/** The same function, but it does its work once for each target and key. */
export function perTargetAndKey<Key, Value>(
  make: (target: AmdgpuTarget, key: Key) => Value,
): (target: AmdgpuTarget, key: Key) => Value {
  const tableOf = perTarget(() => new Map<Key, Value>());
  return (target, key) => {
    const table = tableOf(target);
    const known = table.get(key);
    if (known !== undefined || table.has(key)) return known as Value;
    const value = make(target, key);
    table.set(key, value);
    return value;
  };
}
