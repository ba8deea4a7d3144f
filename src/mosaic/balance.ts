// Keeps joins along one axis shallow and narrow, so that appending or splicing in a loop costs by the logarithm of the parts.
import { type Branch, type Child, isBranch, mappedChild, partCountOf, renumbered, wholeJoin } from "./join.js";

/**
 * The most children of one join. Higher slows slicing, which goes through all children of each join that it cuts; lower
 * makes the tree deeper. Measure this and the next with `npm run bench -- mosaics`.
 */
const MOST_CHILDREN = 32;
/**
 * Too many children are gathered in groups, each with at most this fraction of the parts, which gives 4 to 8 groups.
 * Higher makes the tree deeper; lower fills the join again sooner.
 */
const GROUP_FRACTION = 1 / 4;

/** The children one after another along `axis`. There is at least one, and none is empty. */
export function balancedJoin(axis: number, given: readonly Child[]): Branch {
  if (given.length === 1 && isBranch(given[0])) return given[0];
  if (given.length <= MOST_CHILDREN && !given.some(isBranch)) return wholeJoin(axis, given);
  let partCount = 0;
  for (const { array } of given) partCount += partCountOf(array);

  // A child that is a join along the same axis, and has most of the parts, is replaced by its children. Otherwise `m =
  // concat([m, next])` in a loop would add a level each time.
  const isHeavy = (child: Child): child is Branch =>
    isBranch(child) &&
    child.array.join.partCount > partCount / 2 &&
    child.array.map.axes[axis] === child.array.join.axis;
  let children = given;
  for (let heavy; (heavy = children.find(isHeavy));)
    children = children.toSpliced(children.indexOf(heavy), 1, ...childrenOf(heavy));

  return wholeJoin(
    axis,
    children.length > MOST_CHILDREN ? grouped(axis, children, partCount * GROUP_FRACTION) : children,
  );
}

/** The children of a branch's join, as its window shows them. */
function childrenOf({ array: { join, map, isWhole }, slot }: Branch): Child[] {
  const shown = isWhole
    ? join.children
    : join.childWindows(map).map((each) => mappedChild(join.children[each.index], each.map));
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
