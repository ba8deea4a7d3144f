// The tree behind a mosaic. It can be deeper than the stack, so nothing here recurses.
import type { DTypeInfo } from "../../core/dtypes.js";
import { indexAt } from "../../form/form.js";
import type { Backing } from "../../memory/backing.js";
import type { Part } from "../shaped.js";
import { StridedView } from "../view.js";
import { type IndexMap, composed, mappedView } from "./index-map.js";

/** Some of a join's elements. `isWhole` says that they are all of them, under the join's own indices. */
export interface Window {
  readonly join: Join;
  readonly map: IndexMap;
  readonly isWhole: boolean;
}

/** The slot of a constant. */
export const NO_SLOT = -1;

/** `slot` is that of its first view, counted from the join's first. Padding shares the slots of what it repeats. */
export interface Child {
  readonly array: StridedView | Window;
  readonly slot: number;
}

/** What a join takes from all that it was made of, also where that was sliced away since. */
export interface Traits {
  readonly element: DTypeInfo;
  readonly bigEndian: boolean;
  /** It was made with a constant or by `pad`. */
  readonly readOnly: boolean;
  readonly slotCount: number;
  /** For each slot, its index among the parts that the user listed. Undefined if there were mosaics among those. */
  readonly partIndices: readonly number[] | undefined;
}

/** A walk goes through up to this many joins within joins before they are opened. */
const MOST_DEPTH = 16;

/** Arrays that follow each other along one axis. */
export class Join {
  readonly traits: Traits;
  readonly #axis: number;
  #children: readonly Child[];
  /** Child i has the indices from starts[i] to starts[i + 1]. */
  #starts: readonly number[];
  /** How deep whole joins along the same axis are nested in it, as they are by appending in a loop. */
  #depth = 0;

  constructor(axis: number, children: readonly Child[], traits: Traits) {
    this.traits = traits;
    this.#axis = axis;
    this.#children = children;
    this.#starts = startsOf(children, axis);
    for (const { array } of children)
      if (this.#continues(array)) this.#depth = Math.max(this.#depth, array.join.#depth + 1);
  }

  get length(): number {
    return this.#starts[this.#children.length];
  }

  /** The parts of one of its windows. */
  partsOf(window: Window): Part[] {
    const parts: Part[] = [];
    const { lengths } = window.map;
    if (lengths.includes(0)) return parts;
    const waiting: Visit[] = [{ array: window, slot: 0, corner: lengths.map(() => 0), map: undefined }];
    for (let next; (next = waiting.pop());) {
      const { array, map, corner, slot } = next;
      if (array instanceof StridedView) parts.push({ corner, view: map ? mappedView(array, map) : array, slot });
      else {
        const { join } = array;
        if (join.#depth > MOST_DEPTH) join.#open();
        const own = array.isWhole ? map : map ? composed(map, array.map) : array.map;
        const met = own ? join.#met(own, corner, slot) : join.#all(corner, slot, parts);
        for (let i = met.length; i--;) waiting.push(met[i]);
      }
    }
    return parts;
  }

  /** The array that the view in each slot was described over. */
  backings(): Backing[] {
    const found = new Array<Backing | undefined>(this.traits.slotCount);
    const waiting: [Join, number][] = [[this, 0]];
    for (let next; (next = waiting.pop());) {
      const [join, first] = next;
      let last = NO_SLOT;
      for (const { array, slot } of join.#children) {
        if (slot <= last) continue;
        last = slot;
        if (array instanceof StridedView) found[first + slot] = array.backing;
        else waiting.push([array.join, first + slot]);
      }
    }
    return found as Backing[];
  }

  /** The children that are not empty. Views that come before any other child go straight to `parts`. */
  #all(first: readonly number[], firstSlot: number, parts: Part[]): Visit[] {
    const starts = this.#starts;
    const met: Visit[] = [];
    for (let i = 0; i < this.#children.length; i++) {
      if (starts[i] === starts[i + 1]) continue;
      const { array, slot: own } = this.#children[i];
      const corner = changed(first, this.#axis, first[this.#axis] + starts[i]);
      const slot = own === NO_SLOT ? NO_SLOT : firstSlot + own;
      if (array instanceof StridedView && met.length === 0) parts.push({ corner, view: array, slot });
      else met.push({ array, slot, corner, map: undefined });
    }
    return met;
  }

  /** The children that a window meets, found by bisection, each with its share of the window. */
  #met(window: IndexMap, corner: readonly number[], firstSlot: number): Visit[] {
    const { firsts, lengths, axes, steps } = window;
    const along = axes.indexOf(this.#axis);
    const count = along < 0 ? 1 : lengths[along];
    const step = along < 0 ? 1 : steps[along];
    const starts = this.#starts;
    const met: Visit[] = [];
    for (let done = 0, taken; done < count; done += taken) {
      const index = firsts[this.#axis] + done * step;
      const found = indexAt(starts, index);
      const last = step > 0 ? starts[found + 1] - 1 : starts[found];
      taken = Math.min(Math.floor((last - index) / step) + 1, count - done);
      const { array, slot } = this.#children[found];
      met.push({
        array,
        slot: slot === NO_SLOT ? NO_SLOT : firstSlot + slot,
        corner: done ? changed(corner, along, corner[along] + done) : corner,
        map: {
          firsts: changed(firsts, this.#axis, index - starts[found]),
          lengths: taken < count ? changed(lengths, along, taken) : lengths,
          axes,
          steps,
        },
      });
    }
    return met;
  }

  #continues(array: Child["array"]): array is Window {
    return !(array instanceof StridedView) && array.isWhole && array.join.#axis === this.#axis;
  }

  /** Takes in the children of the joins that continue it. An empty one stays shut: nothing limits its children. */
  #open(): void {
    const children: Child[] = [];
    for (let waiting = this.#children.toReversed(), next; (next = waiting.pop());) {
      const { array, slot } = next;
      if (!this.#continues(array) || array.map.lengths.includes(0)) children.push(next);
      else
        for (const each of array.join.#children.toReversed())
          waiting.push(slot === 0 || each.slot === NO_SLOT ? each : { array: each.array, slot: slot + each.slot });
    }
    this.#children = children;
    this.#starts = startsOf(children, this.#axis);
    this.#depth = 0;
  }
}

interface Visit extends Child {
  /** Undefined for all of the child, as it is. */
  readonly map: IndexMap | undefined;
  readonly corner: readonly number[];
}

function startsOf(children: readonly Child[], axis: number): number[] {
  const starts = [0];
  let end = 0;
  for (const { array } of children)
    starts.push((end += (array instanceof StridedView ? array : array.map).lengths[axis]));
  return starts;
}

/** As `list.with`, which is several times slower in Node 20. */
export function changed(list: readonly number[], index: number, value: number): number[] {
  const copy = list.slice();
  copy[index] = value;
  return copy;
}
