// The tree behind a mosaic. It never changes, so mosaics share its branches. It can be deeper than the stack, so no walk
// recurses.
import type { Part } from "../describe/shaped.js";
import { StridedView } from "../describe/view.js";
import { indexAt } from "../form/form.js";
import { changed, elementCount, filled } from "../form/strides.js";
import { type IndexMap, REPEATS, boxMap, composed, isIdentity, mappedView } from "./index-map.js";

/**
 * Some of a join's elements. A window in a tree meets every part of its join, so that it keeps no other memory alive.
 * `isWhole` says that it has all the elements, under the join's own indices.
 */
export interface Window {
  readonly join: Join;
  readonly map: IndexMap;
  readonly isWhole: boolean;
}

/** The slot of a constant. */
export const NO_SLOT = -1;

/**
 * A view or a window in a join. A slot numbers a view among those that the user gave. For a view, `slot` is that
 * number; for a window, it is added to the slots inside. Padding has the slots of the views that it repeats.
 */
export interface Child {
  readonly array: StridedView | Window;
  readonly slot: number;
}

/** A child that is no view, as the root of a mosaic is. */
export interface Branch extends Child {
  readonly array: Window;
}

/** The elements of one child that a window of its join shows. */
export interface ChildWindow {
  /** The child's place in the join. */
  readonly index: number;
  /** The index in the window at which they start, on the axis that runs along the join's. */
  readonly start: number;
  /** The elements, with the child as their base. */
  readonly map: IndexMap;
}

/** Arrays, none of them empty, that follow each other along one axis. */
export class Join {
  readonly axis: number;
  readonly children: readonly Child[];
  /** Child i has the indices from starts[i] on. The last entry is the join's length. */
  readonly starts: readonly number[];
  readonly partCount: number;
  /** Bit i is set if two of its parts, at any depth, may follow each other along axis i. */
  readonly cutAxes: number;

  /** A pruned join is given `starts` that leave gaps where children were dropped. No window of it may meet a gap. */
  constructor(axis: number, children: readonly Child[], starts: readonly number[] = startsOf(children, axis)) {
    this.axis = axis;
    this.children = children;
    this.starts = starts;
    let partCount = 0;
    let cutAxes = children.length > 1 ? 1 << axis : 0;
    for (const { array } of children) {
      partCount += partCountOf(array);
      if (!(array instanceof StridedView)) cutAxes |= cutAxesOf(array);
    }
    this.partCount = partCount;
    this.cutAxes = cutAxes;
  }

  /** The children that a window with elements meets, in the window's order. They are found by bisection. */
  childWindows({ firsts, lengths, axes, steps }: IndexMap): ChildWindow[] {
    const { axis, starts } = this;
    const along = axes.indexOf(axis);
    const count = along < 0 ? 1 : lengths[along];
    const step = along < 0 ? 1 : steps[along];
    const childWindows: ChildWindow[] = [];
    for (let start = 0, taken; start < count; start += taken) {
      const first = firsts[axis] + start * step;
      const index = indexAt(starts, first);
      const last = step > 0 ? starts[index + 1] - 1 : starts[index];
      taken = Math.min(Math.floor((last - first) / step) + 1, count - start);
      const map = {
        firsts: changed(firsts, axis, first - starts[index]),
        lengths: taken < count ? changed(lengths, along, taken) : lengths,
        axes,
        steps,
      };
      childWindows.push({ index, start, map });
    }
    return childWindows;
  }
}

/** All of a new join of the children, of which there is at least one. */
export function wholeJoin(axis: number, children: readonly Child[]): Branch {
  const join = new Join(axis, children);
  const lengths = changed(lengthsOf(children[0].array), axis, join.starts[children.length]);
  return { array: { join, map: boxMap(lengths), isWhole: true }, slot: 0 };
}

/** An array with no elements. One of the `lengths` is 0. */
export function emptyBranch(lengths: readonly number[]): Branch {
  return { array: { join: new Join(0, []), map: boxMap(lengths), isWhole: false }, slot: 0 };
}

export function isBranch(child: Child): child is Branch {
  return !(child.array instanceof StridedView);
}

export function lengthsOf(array: Child["array"]): readonly number[] {
  return (array instanceof StridedView ? array : array.map).lengths;
}

/** The number of parts in an array, which must not be an empty view. */
export function partCountOf(array: Child["array"]): number {
  return array instanceof StridedView ? 1 : array.join.partCount;
}

/** As `Join.cutAxes`, for the window's own axes. */
export function cutAxesOf({ join, map: { axes }, isWhole }: Window): number {
  if (isWhole) return join.cutAxes;
  let cutAxes = 0;
  for (let i = 0; i < axes.length; i++) if (axes[i] !== REPEATS && (join.cutAxes >> axes[i]) & 1) cutAxes |= 1 << i;
  return cutAxes;
}

/** `map` has the window as its base, and the result has the window's join. */
export function mapOnJoin(window: Window, map: IndexMap): IndexMap {
  return window.isWhole ? map : composed(map, window.map);
}

/** The elements of a child that `map` shows. It keeps all the child's parts, also those that `map` does not meet. */
export function mappedChild<C extends Child>(child: C, map: IndexMap): C {
  const { array, slot } = child;
  if (isIdentity(map, lengthsOf(array))) return child;
  if (array instanceof StridedView) return { array: mappedView(array, map), slot } as Child as C;
  return { array: { join: array.join, map: mapOnJoin(array, map), isWhole: false }, slot } as Child as C;
}

/** The child, with its slots counted from `firstSlot`. */
export function renumbered<C extends Child>(child: C, firstSlot: number): C {
  const { array, slot } = child;
  return firstSlot === 0 || slot === NO_SLOT ? child : ({ array, slot: firstSlot + slot } as C);
}

interface Visit extends Child {
  /** Undefined for all of the child, as it is. */
  readonly map: IndexMap | undefined;
  readonly corner: readonly number[];
}

/** The parts that the branch's window meets, depth first. */
export function partsIn(root: Branch): Part[] {
  const parts: Part[] = [];
  const { lengths } = root.array.map;
  if (elementCount(lengths) === 0) return parts;
  const waiting: Visit[] = [{ array: root.array, slot: root.slot, corner: filled(lengths.length, 0), map: undefined }];
  for (let next; (next = waiting.pop());) {
    const { array, map, corner, slot } = next;
    if (array instanceof StridedView) parts.push({ corner, view: map ? mappedView(array, map) : array, slot });
    else {
      const own = map ? mapOnJoin(array, map) : array.isWhole ? undefined : array.map;
      const visits = own ? visitsIn(array.join, own, next) : visitsToAll(array.join, next, parts);
      for (let i = visits.length; i--;) waiting.push(visits[i]);
    }
  }
  return parts;
}

/**
 * The visits for all children of a join. Views before the first nested join are pushed straight to `parts`, which keeps
 * the order.
 */
function visitsToAll({ axis, children, starts }: Join, parent: Visit, parts: Part[]): Visit[] {
  const visits: Visit[] = [];
  for (let i = 0; i < children.length; i++) {
    const { array, slot: own } = children[i];
    const corner = changed(parent.corner, axis, parent.corner[axis] + starts[i]);
    const slot = own === NO_SLOT ? NO_SLOT : parent.slot + own;
    if (array instanceof StridedView && visits.length === 0) parts.push({ corner, view: array, slot });
    else visits.push({ array, slot, corner, map: undefined });
  }
  return visits;
}

function visitsIn(join: Join, window: IndexMap, parent: Visit): Visit[] {
  const along = window.axes.indexOf(join.axis);
  const visits: Visit[] = [];
  for (const { index, start, map } of join.childWindows(window)) {
    const { array, slot } = join.children[index];
    const corner = start ? changed(parent.corner, along, parent.corner[along] + start) : parent.corner;
    visits.push({ array, slot: slot === NO_SLOT ? NO_SLOT : parent.slot + slot, corner, map });
  }
  return visits;
}

function startsOf(children: readonly Child[], axis: number): number[] {
  const starts = filled(children.length + 1, 0);
  for (let i = 0; i < children.length; i++) starts[i + 1] = starts[i] + lengthsOf(children[i].array)[axis];
  return starts;
}
