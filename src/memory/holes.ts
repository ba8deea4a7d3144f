// The free ranges of a fixed heap. They form a treap by address, so that taking and giving back cost log n.
import { mix } from "../form/form.js";

interface Hole {
  readonly start: number;
  readonly end: number;
  /** A parent's is the greater. It is a hash of the address, which keeps the tree shallow. */
  readonly priority: number;
  below: Tree;
  above: Tree;
  /** The bytes of the longest hole in this tree. */
  longest: number;
}
type Tree = Hole | undefined;

/** Holes never touch: one that is given back joins its neighbours. */
export class Holes {
  #root: Tree;

  /** The lowest hole of at least `bytes` bytes. */
  firstFit(bytes: number): { start: number; end: number } | undefined {
    let hole = this.#root;
    while (hole && hole.longest >= bytes) {
      if (hole.below && hole.below.longest >= bytes) hole = hole.below;
      else if (hole.end - hole.start >= bytes) return hole;
      else hole = hole.above;
    }
    return undefined;
  }

  /** Removes the hole that starts at `start`. */
  remove(start: number): void {
    const [below, rest] = split(this.#root, start);
    this.#root = joined(below, split(rest, start + 1)[1]);
  }

  add(start: number, end: number): void {
    let [low, high] = [start, end];
    for (let hole = this.#root; hole; hole = hole.start < start ? hole.above : hole.below) {
      if (hole.end === start) low = hole.start;
      if (hole.start === end) high = hole.end;
    }
    const [below, rest] = split(this.#root, low);
    const priority = mix(mix(1, low), 0);
    const hole = { start: low, end: high, priority, below: undefined, above: undefined, longest: high - low };
    this.#root = joined(joined(below, hole), split(rest, high)[1]);
  }
}

function withChildren(hole: Hole, below: Tree, above: Tree): Hole {
  hole.below = below;
  hole.above = above;
  hole.longest = Math.max(hole.end - hole.start, below?.longest ?? 0, above?.longest ?? 0);
  return hole;
}

/** The holes that start before `address`, and the others. */
function split(tree: Tree, address: number): [Tree, Tree] {
  if (!tree) return [undefined, undefined];
  const isBefore = tree.start < address;
  const [low, high] = split(isBefore ? tree.above : tree.below, address);
  return isBefore ? [withChildren(tree, tree.below, low), high] : [low, withChildren(tree, high, tree.above)];
}

/** All of `low` lies before `high`. */
function joined(low: Tree, high: Tree): Tree {
  if (!low || !high) return low ?? high;
  return low.priority > high.priority
    ? withChildren(low, low.below, joined(low.above, high))
    : withChildren(high, joined(low, high.below), high.above);
}
