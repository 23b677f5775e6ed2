/** Puts a value in a map, and gives it. */
export function add<Key, Value>(map: Map<Key, Value>, key: Key, value: NoInfer<Value>): Value {
  map.set(key, value);
  return value;
}
