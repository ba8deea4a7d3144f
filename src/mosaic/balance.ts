// Keeps joins along one axis shallow and narrow, so that appending or splicing in a loop costs by the logarithm of the parts.
import { type Branch, type Child, isBranch, mappedChild, partCountOf, renumbered, wholeJoin } from "./join.js";

/** A slice goes through all the children of each join that it cuts, so a join has no more than this. */
const MOST_CHILDREN = 32;
/** Too many children are gathered in groups, each with at most this share of the parts. That gives 4 to 8 groups. */
const GROUP_SHARE = 1 / 4;

/** The children one after another along `axis`. There is at least one, and none is empty. */
export function balancedJoin(axis: number, given: readonly Child[]): Branch {
  if (given.length === 1 && isBranch(given[0])) return given[0];
  let partCount = 0;
  for (const { array } of given) partCount += partCountOf(array);

  // A join along the same axis that has most of the parts would add a level in each round of a loop.
  const isHeavy = (child: Child): child is Branch =>
    isBranch(child) &&
    child.array.join.partCount > partCount / 2 &&
    child.array.map.axes[axis] === child.array.join.axis;
  let children = given;
  for (let heavy; (heavy = children.find(isHeavy));)
    children = children.toSpliced(children.indexOf(heavy), 1, ...childrenOf(heavy));

  return wholeJoin(axis, children.length > MOST_CHILDREN ? grouped(axis, children, partCount * GROUP_SHARE) : children);
}

/** The children of a branch's join, as its window shows them. */
function childrenOf({ array: { join, map, isWhole }, slot }: Branch): Child[] {
  const shown = isWhole
    ? join.children
    : join.shares(map).map((each) => mappedChild(join.children[each.index], each.map));
  return shown.map((child) => renumbered(child, slot));
}

/** Joins neighbours for as long as they have at most `mostParts` between them. */
function grouped(axis: number, children: readonly Child[], mostParts: number): Child[] {
  const groups: Child[] = [];
  for (let start = 0, end; start < children.length; start = end) {
    let partCount = partCountOf(children[start].array);
    for (end = start + 1; end < children.length; end++) {
      partCount += partCountOf(children[end].array);
      if (partCount > mostParts) break;
    }
    groups.push(end - start === 1 ? children[start] : balancedJoin(axis, children.slice(start, end)));
  }
  return groups;
}
