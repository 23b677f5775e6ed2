/** A binary heap. An item's place in the order must not change while it is in the heap. */
export class Heap<Item> {
  private readonly items: Item[] = [];

  constructor(private readonly comesBefore: (a: Item, b: Item) => boolean) {}

  peek(): Item | undefined {
    return this.items.length > 0 ? this.items[0] : undefined;
  }

  push(item: Item): void {
    const { items } = this;
    let at = items.length;
    for (; at > 0 && this.comesBefore(item, items[(at - 1) >> 1]); at = (at - 1) >> 1)
      items[at] = items[(at - 1) >> 1];
    items[at] = item;
  }

  pop(): Item | undefined {
    const { items } = this;
    const first = this.peek();
    const last = items.pop();
    if (last === undefined || items.length === 0) return first;
    let at = 0;
    for (let child = 1; child < items.length; child = 2 * at + 1) {
      if (child + 1 < items.length && this.comesBefore(items[child + 1], items[child])) child++;
      if (!this.comesBefore(items[child], last)) break;
      items[at] = items[child];
      at = child;
    }
    items[at] = last;
    return first;
  }
}
