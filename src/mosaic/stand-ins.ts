// Prepared transfers with a mosaic as a side, whose stand-in is a list.
import { fail, invalid } from "../core/errors.js";
import type { AnyRegion } from "../describe/region.js";
import { type Part, isMosaic } from "../describe/shaped.js";
import { checkStandIn } from "../describe/stand-in.js";
import { StridedView } from "../describe/view.js";
import { type Backing, knownBacking } from "../memory/backing.js";
import { TRANSFER_RUN, type Transfer } from "../move/operation.js";
import { over } from "../move/views.js";
import { NO_SLOT } from "./join.js";
import type { JoinedMosaic } from "./mosaic.js";

const caller = TRANSFER_RUN;

type StandIn = Parameters<Transfer["run"]>[0];

/** A mosaic or a view, with the views of it that stand-ins replace. */
interface Replaced {
  /** The length of a mosaic's list of stand-ins. Undefined for a view, whose stand-in is no list. */
  readonly slotCount: number | undefined;
  /** One for each slot that still has elements in the side. */
  readonly parts: readonly Pick<Part, "slot" | "view">[];
}

/**
 * The cache of transfers by their stand-ins: a tree of WeakMaps with one level for each stand-in of a set, whose last
 * node has the set's transfer. So a transfer is collected when any of its arrays is, and keeps none alive.
 */
interface KnownSets {
  next?: WeakMap<object, KnownSets>;
  transfer?: Transfer;
}

/** The key for a side that is given no stand-ins. */
const NO_STAND_INS = {};
/**
 * A transfer keeps plans for about this many parts over all its sets of stand-ins. Higher costs a few KiB for each;
 * lower plans again for a loop that rotates through many sets. Measure with `npm run bench -- mosaics`.
 */
const MOST_KNOWN_PARTS = 4096;
/** It keeps at least this many sets, however many parts they have. The trade is the same. */
const LEAST_KNOWN_SETS = 8;

/** Each set of stand-ins gets a transfer of its own, so a loop that takes turns between a few sets allocates nothing. */
export class MosaicTransfer<R extends AnyRegion> implements Transfer {
  readonly #source: R;
  readonly #target: R;
  readonly #prepare: (source: R, target: R) => Transfer;
  readonly #own: Transfer;
  #replaced: { source: Replaced; target: Replaced; mostSets: number } | undefined;
  #known: KnownSets = {};
  #knownCount = 0;

  /** The stand-in of a side that is neither a mosaic nor a view is handed on to the transfer that `prepare` makes. */
  constructor(source: R, target: R, prepare: (source: R, target: R) => Transfer) {
    this.#source = source;
    this.#target = target;
    this.#prepare = prepare;
    this.#own = prepare(source, target);
  }

  run(sourceData?: StandIn, targetData?: StandIn): void {
    const source = this.#source;
    const target = this.#target;
    const from = isReplaced(source) ? sourceData : undefined;
    const to = isReplaced(target) ? targetData : undefined;
    const transfer = from === undefined && to === undefined ? this.#own : this.#transferFor(from, to);
    transfer.run(from === undefined ? sourceData : undefined, to === undefined ? targetData : undefined);
  }

  explain(): ReturnType<Transfer["explain"]> {
    return this.#own.explain();
  }

  #transferFor(sourceData: unknown, targetData: unknown): Transfer {
    const { source, target, mostSets } = (this.#replaced ??= replacedSides(this.#source, this.#target));
    const known = findSet(findSet(this.#known, source, sourceData), target, targetData)?.transfer;
    if (known) return known;
    const from = checkStandIns(source, "source", sourceData);
    const to = checkStandIns(target, "target", targetData);
    const sides = [sideOver(this.#source, from), sideOver(this.#target, to)] as const;
    sides[0].checkAttached(caller, "source");
    sides[1].checkAttached(caller, "target");
    const transfer = this.#prepare(...sides);
    if (++this.#knownCount > mostSets) {
      this.#known = {};
      this.#knownCount = 1;
    }
    addSet(addSet(this.#known, from), to).transfer = transfer;
    return transfer;
  }
}

/** Uses `isMosaic`, since `instanceof` would need an import of mosaic.ts, which imports this file. */
function isJoined(side: AnyRegion): side is JoinedMosaic {
  return isMosaic(side);
}

function isReplaced(side: AnyRegion): boolean {
  return isJoined(side) || side instanceof StridedView;
}

function replacedSides(source: AnyRegion, target: AnyRegion): { source: Replaced; target: Replaced; mostSets: number } {
  const partCount = (side: AnyRegion): number => (isJoined(side) ? side.parts.length : 1);
  const mostSets = Math.max(LEAST_KNOWN_SETS, MOST_KNOWN_PARTS / (partCount(source) + partCount(target) + 1));
  return { source: replacedIn(source), target: replacedIn(target), mostSets };
}

function replacedIn(side: AnyRegion): Replaced {
  if (!isJoined(side))
    return { slotCount: undefined, parts: side instanceof StridedView ? [{ slot: 0, view: side as StridedView }] : [] };
  const bySlot = new Map<number, Part>();
  for (const part of (side as JoinedMosaic).parts) if (part.slot !== NO_SLOT) bySlot.set(part.slot, part);
  return { slotCount: side.traits.slotCount, parts: [...bySlot.values()].sort((a, b) => a.slot - b.slot) };
}

/**
 * Walks down the tree by one side's stand-ins, which have not been checked. Undefined if they are not known, as an
 * array over a resizable buffer never is.
 */
function findSet(from: KnownSets | undefined, { slotCount, parts }: Replaced, given: unknown): KnownSets | undefined {
  if (given === undefined) return from?.next?.get(NO_STAND_INS);
  const isList = slotCount !== undefined;
  if (isList && !(Array.isArray(given) && given.length === slotCount)) return undefined;
  let node = from;
  for (let i = 0; node && i < parts.length; i++) {
    const backing = knownBacking((isList ? (given as unknown[])[parts[i].slot] : given) as object);
    node = backing && node.next?.get(backing);
  }
  return node;
}

/** As `findSet`, for checked stand-ins. It adds the nodes that are missing. */
function addSet(from: KnownSets, standIns: ReadonlyMap<number, Backing> | undefined): KnownSets {
  let node = from;
  for (const key of standIns?.values() ?? [NO_STAND_INS]) {
    const next = (node.next ??= new WeakMap());
    node = next.get(key) ?? {};
    next.set(key, node);
  }
  return node;
}

/** The stand-ins by slot, in the order of the side's parts. The entries for other slots are not read. */
function checkStandIns({ slotCount, parts }: Replaced, name: string, given: unknown): Map<number, Backing> | undefined {
  if (given === undefined) return undefined;
  const argument = `${name}Data`;
  const check = ({ backing, element }: StridedView, own: string, data: unknown): Backing =>
    checkStandIn(backing, element, name, own, data);
  if (slotCount === undefined) return new Map([[0, check(parts[0].view, argument, given)]]);
  if (!Array.isArray(given)) invalid(caller, argument, `a list, since the ${name} is a mosaic`, given);
  if (given.length !== slotCount)
    fail(
      "SIZE_MISMATCH",
      caller,
      `\`${argument}\` must have one entry for each of the ${slotCount} views that the ${name} was made from, got ${given.length}`,
    );
  return new Map(parts.map(({ slot, view }) => [slot, check(view, `${argument}[${slot}]`, given[slot])]));
}

function sideOver<R extends AnyRegion>(side: R, standIns: ReadonlyMap<number, Backing> | undefined): R {
  if (!standIns) return side;
  const made: AnyRegion = isJoined(side)
    ? side.over(standIns)
    : over(side as AnyRegion as StridedView, standIns.get(0));
  return made as R;
}
