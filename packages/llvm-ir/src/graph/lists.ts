/**
 * The list with one more item. It changes only a list of two or more: most stay shorter, and a `push`
 * makes room for seventeen.
 */
export function withItem<Item>(list: Item[], item: Item): Item[] {
  if (list.length === 0) return [item];
  if (list.length === 1) return [list[0], item];
  list.push(item);
  return list;
}
