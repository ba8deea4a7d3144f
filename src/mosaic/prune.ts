// A slice gets a tree without the parts that it does not meet, so that their memory can be collected. Branches that it
// meets in full are shared, so a range costs by the joins at its two ends.
import type { IndexMap } from "./index-map.js";
import {
  type Branch,
  Join,
  type ChildWindow,
  type Window,
  cutAxesOf,
  emptyBranch,
  isBranch,
  mapOnJoin,
  mappedChild,
  renumbered,
  wholeJoin,
} from "./join.js";

/**
 * A join may be in a tree many times, as in `concat([m, m])`. In a tree with more parts than this, pruned windows are
 * remembered. Higher prunes a repeated join again and again; lower pays for lookups in small trees. Measure with `npm
 * run bench -- mosaics`.
 */
const MOST_UNSHARED_PARTS = 2 ** 14;

/** A window of a join whose children are being pruned. */
interface Pruning {
  readonly join: Join;
  readonly map: IndexMap;
  readonly childWindows: readonly ChildWindow[];
  /** For each child window pruned so far: its elements, or undefined if it meets all the parts of its child. */
  readonly done: (Branch | undefined)[];
}

/** The elements of `root` that `map` shows, with only the parts that hold them. Those keep their slots. */
export function pruned(root: Branch, map: IndexMap): Branch {
  if (map.lengths.includes(0)) return emptyBranch(map.lengths);
  if (spansCuts(root.array, map)) return mappedChild(root, map);
  const known = root.array.join.partCount > MOST_UNSHARED_PARTS ? new PrunedWindows() : undefined;
  const path = [pruningOf(root.array.join, mapOnJoin(root.array, map))];
  for (;;) {
    const pruning = path[path.length - 1];
    const { join, childWindows, done } = pruning;
    if (done.length < childWindows.length) {
      const childWindow = childWindows[done.length];
      const child = join.children[childWindow.index];
      if (!isBranch(child) || spansCuts(child.array, childWindow.map)) done.push(undefined);
      else {
        const own = mapOnJoin(child.array, childWindow.map);
        const found = known?.get(child.array.join, own);
        if (found) done.push(found.result);
        else path.push(pruningOf(child.array.join, own));
      }
    } else {
      const result = resultOf(pruning);
      path.pop();
      if (path.length === 0) return result ? renumbered(result, root.slot) : mappedChild(root, map);
      known?.set(join, pruning.map, result);
      path[path.length - 1].done.push(result);
    }
  }
}

/** Whether `map` has all the window's indices on each axis that is cut. Then it meets all the parts. */
function spansCuts(window: Window, map: IndexMap): boolean {
  const cutAxes = cutAxesOf(window);
  const { lengths } = window.map;
  for (let axis = 0; axis < lengths.length; axis++) {
    if (!((cutAxes >> axis) & 1)) continue;
    const along = map.axes.indexOf(axis);
    if ((along < 0 ? 1 : map.lengths[along]) < lengths[axis]) return false;
  }
  return true;
}

function pruningOf(join: Join, map: IndexMap): Pruning {
  return { join, map, childWindows: join.childWindows(map), done: [] };
}

/** Undefined if the window meets all the join's parts. The result's slots are counted as the join's own are. */
function resultOf({ join, map, childWindows, done }: Pruning): Branch | undefined {
  const { axis, children, starts } = join;
  const keepsChildrenWhole = done.every((result) => !result);
  if (keepsChildrenWhole && childWindows.length === children.length) return undefined;
  const isOneBranch = childWindows.length === 1 && isBranch(children[childWindows[0].index]);
  if (keepsChildrenWhole && !isOneBranch) {
    // The children stay where they are, with gaps between them, so that no view has to be made.
    const kept = childWindows.map(({ index }) => index);
    if (kept[0] > kept[kept.length - 1]) kept.reverse();
    const keptChildren = kept.map((index) => children[index]);
    const keptStarts = kept.map((index) => starts[index]);
    keptStarts.push(starts[children.length]);
    return { array: { join: new Join(axis, keptChildren, keptStarts), map, isWhole: false }, slot: 0 };
  }
  const shown = childWindows.map((childWindow, i) => {
    const child = children[childWindow.index];
    const result = done[i];
    return result ? renumbered(result, child.slot) : mappedChild(child, childWindow.map);
  });
  return isOneBranch ? (shown[0] as Branch) : wholeJoin(map.axes.indexOf(axis), shown);
}

/** What `resultOf` gave for each window so far. */
class PrunedWindows {
  readonly #byJoin = new Map<Join, Map<string, { result: Branch | undefined }>>();

  get(join: Join, map: IndexMap): { result: Branch | undefined } | undefined {
    return this.#byJoin.get(join)?.get(keyOf(map));
  }

  set(join: Join, map: IndexMap, result: Branch | undefined): void {
    const results = this.#byJoin.get(join) ?? new Map<string, { result: Branch | undefined }>();
    this.#byJoin.set(join, results.set(keyOf(map), { result }));
  }
}

function keyOf({ firsts, lengths, axes, steps }: IndexMap): string {
  return [firsts, lengths, axes, steps].join(";");
}
