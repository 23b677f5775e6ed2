/**
 * Orders that need fewer registers.
 *
 * Two moves never raise the pressure anywhere: running at once an instruction that frees as much as it
 * takes, and putting off one that takes as much as it frees. They are tried on the given order, and on
 * a few that compute values only when they are asked for. Each try is a few walks over the graph.
 */
import { Unit } from "@wavesmith/amdgpu-machine";
import type { Node, Pressure, Value } from "./node.ts";

/** The peak of the pressure in an order. */
export function measure(order: readonly Node[], atEnd: Pressure): Pressure {
  for (const node of order) for (const value of node.reads) value.lastReader = node;
  let { vector, scalar } = atEnd;
  const peak = { vector, scalar };
  for (let at = order.length - 1; at >= 0; at--) {
    const node = order[at];
    for (const value of node.writes) {
      if (!value.isUsed) continue;
      vector -= value.vector;
      scalar -= value.scalar;
    }
    for (const value of node.reads) {
      if (value.escapes || value.lastReader !== node) continue;
      vector += value.vector;
      scalar += value.scalar;
    }
    if (vector > peak.vector) peak.vector = vector;
    if (scalar > peak.scalar) peak.scalar = scalar;
  }
  return peak;
}

/** Makes another order of a region's nodes, or none if it does not suit them. */
type OrderMaker = (nodes: readonly Node[]) => Node[] | undefined;

/** Those that stray least from the given order come first. */
export const LEANER_ORDERS: readonly OrderMaker[] = [
  delayProducers,
  (nodes) => delayProducers(hastenConsumers(nodes)),
  (nodes) => onDemand(nodes, workOnLoadedValues(nodes)),
  (nodes) => onDemand(nodes, byLevel(nodes, workOnLoadedValues(nodes))),
  (nodes) => onDemand(nodes, nodes.filter(isProduct)),
  (nodes) => onDemand(nodes, byLevel(nodes, nodes.filter(isProduct))),
  (nodes) =>
    onDemand(
      nodes,
      nodes.filter(({ after }) => after.length === 0),
    ),
];

function onDemand(nodes: readonly Node[], wanted: readonly Node[]): Node[] | undefined {
  return wanted.length === 0 ? undefined : delayProducers(hastenConsumers(depthFirst(nodes, wanted)));
}

export function isProduct({ cost, instruction }: Node): boolean {
  return cost.unit === Unit.Matrix || (cost.unit === Unit.Vector && instruction.opcode.includes("WMMA"));
}

/** The instructions that use what a load of the region gave. Loads and their addresses are not among them. */
function workOnLoadedValues(nodes: readonly Node[]): Node[] {
  const isLoaded = ({ writer }: Value): boolean =>
    writer !== undefined && (writer.cost.unit > Unit.ScalarMemory || writer.mark === 1);
  // A writer comes before its readers, so its mark is fresh.
  for (const node of nodes) node.mark = Number(!node.isLoad && node.reads.some(isLoaded));
  return nodes.filter(({ mark }) => mark === 1);
}

/**
 * Some nodes, those with the longest chain below them first. Chains that share their inputs, as the sums of
 * a matrix product do, then advance together.
 */
function byLevel(nodes: readonly Node[], some: readonly Node[]): Node[] {
  if (some.length === 0) return [];
  for (const node of nodes.toReversed()) {
    node.mark = 0;
    for (const { readers } of node.writes)
      for (const reader of readers) node.mark = Math.max(node.mark, reader.mark + 1);
  }
  return some.toSorted((a, b) => b.mark - a.mark);
}

/** The wanted nodes in their order, each just after whatever it still needs; then the rest. Those placed are marked. */
export function depthFirst(nodes: readonly Node[], wanted: Iterable<Node>): Node[] {
  const order: Node[] = [];
  for (const node of nodes) {
    node.mark = 0;
    node.waiting = node.before.length;
    if (!isInGivenOrder(node.before)) node.before.sort((a, b) => a.index - b.index);
  }
  const path: Node[] = [];
  const place = (root: Node): void => {
    if (!root.mark) path.push(root);
    for (let node = path.at(-1); node; node = path.at(-1)) {
      if (node.waiting === 0) {
        node.mark = 1;
        order.push(node);
        path.pop();
        continue;
      }
      const needed = node.before[node.before.length - node.waiting--];
      if (!needed.mark) path.push(needed);
    }
  };
  for (const root of wanted) place(root);
  nodes.forEach(place);
  return order;
}

function isInGivenOrder(nodes: readonly Node[]): boolean {
  for (let at = 1; at < nodes.length; at++) if (nodes[at - 1].index > nodes[at].index) return false;
  return true;
}

function countReaders(order: readonly Node[]): void {
  for (const node of order) {
    node.mark = 0;
    for (const value of node.reads) value.unplacedReaders = value.readers.length;
  }
}

/** From the top down, in the given order, but a node that takes no more than it frees runs as soon as it can. */
function hastenConsumers(given: readonly Node[]): Node[] {
  countReaders(given);
  for (const node of given) node.waiting = node.before.length;
  const order: Node[] = [];
  const urgent = given.filter((node) => node.waiting === 0 && isConsumer(node)).reverse();
  const consider = (node: Node): void => {
    if (!node.mark && node.waiting === 0 && isConsumer(node)) urgent.push(node);
  };
  for (let next = 0; order.length < given.length;) {
    const node = urgent.pop() ?? given[next++];
    if (node.mark) continue;
    node.mark = 1;
    order.push(node);
    for (const value of node.reads) value.unplacedReaders--;
    for (const later of node.after) {
      later.waiting--;
      consider(later);
    }
    for (const value of node.reads) if (value.unplacedReaders === 1) value.readers.forEach(consider);
  }
  return order;
}

function isConsumer(node: Node): boolean {
  const { vector, scalar } = growth(node, isLastUnplacedReader);
  return vector <= 0 && scalar <= 0;
}

function isLastUnplacedReader(value: Value): boolean {
  return value.unplacedReaders <= 1;
}

/** What a node's results take, less what it frees if it is the last to read the values that `diesHere` picks. */
function growth({ reads, writes }: Node, diesHere: (value: Value) => boolean): Pressure {
  let vector = 0;
  let scalar = 0;
  for (const value of writes) {
    if (!value.isUsed) continue;
    vector += value.vector;
    scalar += value.scalar;
  }
  for (const value of reads) {
    if (value.escapes || !diesHere(value)) continue;
    vector -= value.vector;
    scalar -= value.scalar;
  }
  return { vector, scalar };
}

/** From the bottom up, in the given order, but a node that frees no more than it takes runs as late as it can. */
function delayProducers(given: readonly Node[]): Node[] {
  countReaders(given);
  for (const node of given) node.waiting = node.after.length;
  const order: Node[] = [];
  const urgent = given.filter((node) => node.waiting === 0 && isProducer(node));
  const consider = (node: Node): void => {
    if (!node.mark && node.waiting === 0 && isProducer(node)) urgent.push(node);
  };
  for (let next = given.length - 1; order.length < given.length;) {
    const node = urgent.pop() ?? given[next--];
    if (node.mark) continue;
    node.mark = 1;
    order.push(node);
    for (const value of node.reads) value.unplacedReaders--;
    for (const earlier of node.before) {
      earlier.waiting--;
      consider(earlier);
    }
    for (const value of node.reads)
      if (!value.escapes && value.unplacedReaders === value.readers.length - 1)
        value.readers.forEach(consider);
  }
  return order.reverse();
}

function isProducer(node: Node): boolean {
  const { vector, scalar } = growth(node, hasNoPlacedReader);
  return vector >= 0 && scalar >= 0;
}

function hasNoPlacedReader(value: Value): boolean {
  return value.unplacedReaders >= value.readers.length;
}
