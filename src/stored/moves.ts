// Finds, range by range, the moves between a store's bytes and a region in memory.
import type { ByteOrder } from "../core/types.js";
import { IoVec } from "../describe/iovec.js";
import { type AnyRegion, piecesOf } from "../describe/region.js";
import { type AnyMosaic, isMosaic } from "../describe/shaped.js";
import { cut } from "../form/cut.js";
import type { ShiftedForm } from "../form/form.js";
import type { Backing } from "../memory/backing.js";
import { type Interval, formOfBox, stretchOf } from "./boxes.js";
import {
  type Forms,
  type Leaf,
  type ShiftedRoute,
  formsOfChildren,
  leafForms,
  offsetAt,
  routeAt,
  wholeForms,
} from "./route.js";
import type { Router } from "./router.js";
import { type Rest, Walk } from "./walk.js";

/** Forms, and the addresses that their offsets count from. */
export interface FormMove {
  readonly forms: Forms;
  readonly storedAt: number;
  readonly backing: Backing;
  readonly memoryAt: number;
}

/** A route, and the array that its memory side lies in. */
export interface BackedRoute extends ShiftedRoute {
  readonly backing: Backing;
}

/** `stored` has the region's size, and its bytes are packed in the byte order `order`. */
export function routesBetween(stored: ShiftedForm, region: AnyRegion, order: ByteOrder, router: Router): BackedRoute[] {
  const entries = region instanceof IoVec && !region.pieces(order).inOrder ? region.entries : [region];
  let end = 0;
  return entries.flatMap((entry) => {
    const pieces = piecesOf(entry, order);
    const start = end;
    end += pieces.size;
    const interleaved = isMosaic(entry) && !pieces.inOrder && entry;
    const own = interleaved && pieces.size < stored.form.size ? stretchOf(stored, start, end) : stored;
    return pieces.list.flatMap((piece, i) => {
      const routes = interleaved
        ? [router.route(formOfBox(own, boxOfPart(interleaved, i)), piece)]
        : router.routes(stored, start + pieces.startOf(i), piece);
      return routes.map(({ route, storedAt, memoryAt }) => ({ route, storedAt, memoryAt, backing: piece.backing }));
    });
  });
}

function boxOfPart({ lengths, parts }: AnyMosaic, index: number): Interval[] {
  const { corner, view } = parts[index];
  return lengths.map((length, axis) => ({ length, first: corner[axis], count: view.lengths[axis] }));
}

/**
 * Up to this many children of a branch move one by one, by plans that are cached. More get one new form and plan.
 * Higher pays for more small moves; lower plans more often. Measure with `npm run bench:stored`.
 */
const MOST_MOVED_SINGLY = 4;

export class MoveFinder {
  readonly #walk = new Walk<Backing>();
  #found: FormMove[] = [];

  constructor(routes: readonly BackedRoute[]) {
    for (const route of routes) this.#walk.add(route, route.backing);
  }

  /** The moves for the stored bytes below the address `end` that no earlier call has given. */
  below(end: number): FormMove[] {
    this.#found = [];
    while (this.#walk.low < end) this.#walk.take(end, Infinity, this.#add);
    return this.#found;
  }

  readonly #add = ({ route, first, storedAt, memoryAt, owner: backing }: Rest<Backing>, last: number): void => {
    if (route.kind === "leaf") this.#addBytes(route, first, last, storedAt, backing, memoryAt);
    else if (last - first > MOST_MOVED_SINGLY)
      this.#found.push({ forms: formsOfChildren(route, first, last), storedAt, backing, memoryAt });
    else
      for (let i = first; i < last; i++)
        this.#found.push({
          forms: wholeForms(routeAt(route, i)),
          storedAt: storedAt + offsetAt(route.axis.stored, i),
          backing,
          memoryAt: memoryAt + offsetAt(route.axis.memory, i),
        });
  };

  #addBytes(route: Leaf, first: number, last: number, storedAt: number, backing: Backing, memoryAt: number): void {
    cut(route.memory, 0, first, last, (form, at, position) => {
      this.#found.push({ forms: leafForms(form, position, at), storedAt, backing, memoryAt });
    });
  }
}
