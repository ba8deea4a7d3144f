// Goes through routes in the order of their stored addresses, taking as much at each step as its caller allows.
import { type Branch, type ShiftedRoute, type Route, offsetAt, routeAt } from "./route.js";

/** What is left of a route: a branch's children, or a leaf's bytes, from `first` on. */
export interface Rest<Owner> extends ShiftedRoute {
  /** The value that was passed to `add` with the route. */
  readonly owner: Owner;
  first: number;
  /** Its lowest stored address. */
  low: number;
}

export class Walk<Owner = undefined> {
  /** A binary heap by `low`. It has more than a route's depth only where children interleave. */
  readonly #heap: Rest<Owner>[] = [];

  /** The lowest stored address that is left, or Infinity. */
  get low(): number {
    return this.#heap.length > 0 ? this.#heap[0].low : Infinity;
  }

  add({ route, storedAt, memoryAt }: ShiftedRoute, owner: Owner): void {
    const heap = this.#heap;
    const rest = { route, storedAt, memoryAt, owner, first: 0, low: storedAt };
    let place = heap.length;
    for (; place > 0 && heap[(place - 1) >> 1].low > storedAt; place = (place - 1) >> 1)
      heap[place] = heap[(place - 1) >> 1];
    heap[place] = rest;
  }

  /**
   * Takes the next stretch of a route: it starts at `low`, lies below the address `limit`, and has no gap over
   * `gapBytes`. Returns the address of its end. `visit` sees it as children or bytes [rest.first, last). `low` must be
   * below `limit`.
   */
  take(limit: number, gapBytes: number, visit?: (rest: Rest<Owner>, last: number) => void): number {
    for (;;) {
      const rest = this.#heap[0];
      const { route, first, storedAt } = rest;
      const room = limit - storedAt;
      const last = route.kind === "leaf" ? Math.min(route.span, room) : lastFitting(route, first, room, gapBytes);
      if (last > first) {
        visit?.(rest, last);
        this.#advance(rest, last);
        return storedAt + endOf(route, first, last);
      }
      const { axis } = route as Branch;
      const memoryAt = rest.memoryAt + offsetAt(axis.memory, first);
      const child = { route: routeAt(route as Branch, first), storedAt: rest.low, memoryAt };
      this.#advance(rest, first + 1);
      this.add(child, rest.owner);
    }
  }

  /** `rest` is the top of the heap. */
  #advance(rest: Rest<Owner>, first: number): void {
    const { route } = rest;
    if (first < (route.kind === "leaf" ? route.span : route.axis.count)) {
      rest.first = first;
      rest.low = rest.storedAt + (route.kind === "leaf" ? first : offsetAt(route.axis.stored, first));
      this.#replaceTop(rest);
    } else {
      const bottom = this.#heap.pop() as Rest<Owner>;
      if (bottom !== rest) this.#replaceTop(bottom);
    }
  }

  #replaceTop(rest: Rest<Owner>): void {
    const heap = this.#heap;
    let place = 0;
    for (let child = 1; child < heap.length; place = child, child = 2 * place + 1) {
      if (child + 1 < heap.length && heap[child + 1].low < heap[child].low) child++;
      if (heap[child].low >= rest.low) break;
      heap[place] = heap[child];
    }
    heap[place] = rest;
  }
}

/** One past the last of the children from `first` on that all end within `room` and leave no gap over `gapBytes`. */
function lastFitting(route: Branch, first: number, room: number, gapBytes: number): number {
  const { count, stored } = route.axis;
  if (route.span <= room && route.gap <= gapBytes && first === 0) return count;
  if (typeof stored === "number") {
    const { span, gap } = route.children[0];
    if (gap > gapBytes || first * stored + span > room) return first;
    if (stored - span > gapBytes) return first + 1;
    return route.span <= room ? count : Math.floor((room - span) / stored) + 1;
  }
  let last = first;
  for (let end = stored[first]; last < count && stored[last] - end <= gapBytes; last++) {
    const { span, gap } = routeAt(route, last);
    end = Math.max(end, stored[last] + span);
    if (gap > gapBytes || end > room) break;
  }
  return last;
}

/** The offset where children or bytes [first, last) end. */
function endOf(route: Route, first: number, last: number): number {
  if (route.kind === "leaf") return last;
  let end = 0;
  for (let i = route.children.length === 1 ? last - 1 : first; i < last; i++)
    end = Math.max(end, offsetAt(route.axis.stored, i) + routeAt(route, i).span);
  return end;
}
