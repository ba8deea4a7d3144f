// Ranges of addresses that do not overlap, such as a heap's holes. They form a treap, so that each operation costs log n.
import { mix } from "../form/form.js";

/** The addresses [start, end), which are not empty. */
export interface AddressRange {
  readonly start: number;
  readonly end: number;
}

interface Node<R> {
  readonly range: R;
  /** A parent's priority is greater than its children's. It is a hash of the address, which keeps the tree shallow. */
  readonly priority: number;
  below: Tree<R>;
  above: Tree<R>;
  /** The length of the longest range in this tree. */
  longest: number;
}
type Tree<R> = Node<R> | undefined;

export class Ranges<R extends AddressRange = AddressRange> {
  #root: Tree<R>;

  /** The range that holds `address`. */
  at(address: number): R | undefined {
    let node = this.#root;
    while (node && (address < node.range.start || address >= node.range.end))
      node = address < node.range.start ? node.below : node.above;
    return node?.range;
  }

  /** The lowest range of at least `bytes` bytes. */
  firstFit(bytes: number): R | undefined {
    let node = this.#root;
    while (node && node.longest >= bytes) {
      if (node.below && node.below.longest >= bytes) node = node.below;
      else if (node.range.end - node.range.start >= bytes) return node.range;
      else node = node.above;
    }
    return undefined;
  }

  remove({ start }: R): void {
    const [below, rest] = split(this.#root, start);
    this.#root = joined(below, split(rest, start + 1)[1]);
  }

  /** Adds a range, and removes any that start inside it. */
  add(range: R): void {
    const { start, end } = range;
    const [below, rest] = split(this.#root, start);
    const node = { range, priority: mix(mix(1, start), 0), below: undefined, above: undefined, longest: end - start };
    this.#root = joined(joined(below, node), split(rest, end)[1]);
  }
}

function withChildren<R extends AddressRange>(node: Node<R>, below: Tree<R>, above: Tree<R>): Node<R> {
  node.below = below;
  node.above = above;
  node.longest = Math.max(node.range.end - node.range.start, below?.longest ?? 0, above?.longest ?? 0);
  return node;
}

/** The ranges that start before `address`, and the others. */
function split<R extends AddressRange>(tree: Tree<R>, address: number): [Tree<R>, Tree<R>] {
  if (!tree) return [undefined, undefined];
  const isBefore = tree.range.start < address;
  const [low, high] = split(isBefore ? tree.above : tree.below, address);
  return isBefore ? [withChildren(tree, tree.below, low), high] : [low, withChildren(tree, high, tree.above)];
}

/** One tree of the two. Every range in `low` must lie before those in `high`. */
function joined<R extends AddressRange>(low: Tree<R>, high: Tree<R>): Tree<R> {
  if (!low || !high) return low ?? high;
  return low.priority > high.priority
    ? withChildren(low, low.below, joined(low.above, high))
    : withChildren(high, joined(low, high.below), high.above);
}
