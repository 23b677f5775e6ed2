/** Caches for what follows from a target alone. */
import type { AmdgpuTarget } from "./target.ts";

/** The same function, but it does its work once for each target. */
export function perTarget<Value extends object>(
  make: (target: AmdgpuTarget) => Value,
): (target: AmdgpuTarget) => Value {
  const known = new WeakMap<AmdgpuTarget, Value>();
  return (target) => {
    let value = known.get(target);
    if (!value) known.set(target, (value = make(target)));
    return value;
  };
}

/** The same function, but it does its work once for each target and key. */
export function perTargetAndKey<Key, Value>(
  make: (target: AmdgpuTarget, key: Key) => Value,
): (target: AmdgpuTarget, key: Key) => Value {
  const tables = new WeakMap<AmdgpuTarget, Map<Key, Value>>();
  return (target, key) => {
    let table = tables.get(target);
    if (!table) tables.set(target, (table = new Map<Key, Value>()));
    const known = table.get(key);
    if (known !== undefined || table.has(key)) return known as Value;
    const value = make(target, key);
    table.set(key, value);
    return value;
  };
}
