import { checkNoMore, checkSafe } from "../core/checks.js";
import type { DTypeInfo } from "../core/dtypes.js";
import { fail, invalid } from "../core/errors.js";
import { JointLease } from "../core/leases.js";
import type { ByteOrder } from "../core/types.js";
import { canonical } from "../form/canonical.js";
import { type Form, run, sameForm } from "../form/form.js";
import { Backing, newBacking } from "../memory/backing.js";
import { ChainedPieces } from "../move/chained-pieces.js";
import { type Piece, pieceOf } from "../move/piece.js";
import { Pieces } from "../move/pieces.js";
import {
  type AnyRegion,
  BY_FORMS,
  type Composite,
  Patch,
  type Region,
  RegionBase,
  RegionHandle,
  type RegionLike,
  checkRegion,
  piecesOf,
  pieceIn,
} from "./region.js";

/**
 * A limit is needed because nested lists are flattened: a list that holds another twice, over and over, would fill the
 * heap.
 */
const MAX_ENTRIES = 2 ** 24;
/**
 * The longest plain run outside an arena that is grouped with its neighbours. Higher takes from longer runs their own
 * `set`, which is quicker; lower pays a call for each short one. Measure this and the next two with `npm run bench --
 * iovec`.
 */
const LONGEST_GROUPED_RUN = 64;
/**
 * The longest other entry that is grouped. Higher builds forms for entries that gain nothing from a shared plan; lower
 * pays a call for each.
 */
const LONGEST_GROUPED_ENTRY = 64 * 1024;

/**
 * A nested list with more entries than this is checked for lost buffers only when it is used. Higher makes each level
 * of nesting slower to build; lower reports DETACHED later.
 */
const MOST_CHECKED_ENTRIES = 64;

/** Nested lists are opened on first use, so that making a list costs by its own entries alone. */
export class IoVec extends RegionBase implements Composite {
  /** With nested lists opened. */
  readonly entryCount: number;
  readonly element: DTypeInfo | undefined;
  readonly bigEndian: boolean;
  readonly bare: boolean;
  readonly route = BY_FORMS;
  readonly #byteLength: number;
  readonly #pieces: Partial<Record<ByteOrder, Pieces>> = {};
  #regions: readonly AnyRegion[];
  #knownWritable = false;

  /** None of the regions is empty. */
  constructor(regions: readonly AnyRegion[]) {
    super();
    this.entryCount = regions.reduce((count, each) => count + (each instanceof IoVec ? each.entryCount : 1), 0);
    this.element = regions.every(({ element }) => element === regions[0].element) ? regions.at(0)?.element : undefined;
    this.bigEndian = regions.some(({ bigEndian }) => bigEndian);
    this.bare = regions.every(({ bare }) => bare);
    this.#byteLength = regions.reduce((sum, each) => sum + each.byteLength, 0);
    this.#regions = regions;
  }

  get byteLength(): number {
    return this.#byteLength;
  }

  /** With nested lists opened. It takes no recursion, since they may be nested deeper than the stack. */
  get entries(): readonly AnyRegion[] {
    if (this.#regions.some((each) => each instanceof IoVec)) {
      const entries: AnyRegion[] = [];
      for (let waiting = this.#regions.toReversed(), next; (next = waiting.pop());)
        if (next instanceof IoVec) for (let i = next.#regions.length; i--;) waiting.push(next.#regions[i]);
        else entries.push(next);
      this.#regions = entries;
    }
    return this.#regions;
  }

  /** For people. */
  get summary(): string {
    return `an iovec of ${this.entryCount} entries`;
  }

  /** Call `checkAttached` first. */
  pieces(packed: ByteOrder): Pieces {
    return (this.#pieces[packed] ??= chained(this.entries, packed));
  }

  checkAttached(caller: string, name: string): void {
    const pieces = this.#pieces.little ?? this.#pieces.big;
    if (pieces) pieces.checkAttached(caller, name);
    else for (const entry of this.entries) entry.checkAttached(caller, name);
  }

  backings(): Backing[] {
    return this.entries.flatMap((entry) => entry.backings());
  }

  checkWritable(caller: string, name: string): void {
    if (!this.#knownWritable) for (const entry of this.entries) entry.checkWritable(caller, name);
    this.#knownWritable = true;
  }
}

/**
 * A scatter/gather list: its entries one after another. They may be strided, nested, and in different buffers.
 * The list is copied; no data moves. LIMIT past 2^24 entries, those of nested lists included.
 *
 * @example
 * const message = iovec([Uint8Array.of(1, 2), Uint8Array.of(3)]);
 * console.log(pack(message).join()); // 1,2,3
 */
export function iovec(entries: readonly RegionLike[]): Region;
export function iovec(entries: readonly RegionLike[], ...more: unknown[]): Region {
  const caller = "iovec";
  if (!Array.isArray(entries)) invalid(caller, "entries", "an array", entries);
  checkNoMore(caller, "entries", more);
  checkEntryCount(entries.length);
  const regions: AnyRegion[] = [];
  for (let i = 0; i < entries.length; i++) regions.push(checkEntry(entries[i], i));
  const list = new IoVec(regions.filter((each) => each.byteLength > 0));
  checkEntryCount(list.entryCount);
  checkSafe(caller, "the size", list.byteLength);
  regions.forEach((each, i) => {
    const isLong = each instanceof IoVec && each.entryCount > MOST_CHECKED_ENTRIES;
    if (!isLong) naming(i, (name) => each.checkAttached(caller, name));
  });
  // A list is often made once and used in a loop, whose first turn should not be the slow one.
  if (!list.bigEndian && regions.every((each) => each instanceof Patch)) list.pieces("little");
  return new RegionHandle(list);
}

function checkEntryCount(count: number): void {
  if (count > MAX_ENTRIES)
    fail("LIMIT", "iovec", `\`entries\` may be at most 2^24, those of nested lists included, got ${count}`);
}

function checkEntry(entry: unknown, index: number): AnyRegion {
  return naming(index, (name) => checkRegion("iovec", name, entry, newBacking));
}

/** Builds an entry's name only for a check that fails, by running that check again. */
function naming<T>(index: number, check: (name: string) => T): T {
  try {
    return check("entries");
  } catch {
    return check(`entries[${index}]`);
  }
}

/** The pieces of all the entries, in order. None is an iovec, so one that is not a Patch is a mosaic. */
function chained(entries: readonly AnyRegion[], packed: ByteOrder): Pieces {
  if (entries.every((entry) => entry instanceof Patch)) return new Pieces(grouped(entries, packed));
  const links = entries.map((entry) => piecesOf(entry, packed));
  return links.every(({ inOrder }) => inOrder)
    ? new Pieces(links.flatMap(({ list }) => list))
    : new ChainedPieces(links);
}

/** Small entries that follow each other in one buffer become one form, which a kernel moves in one call. */
function grouped(entries: readonly Patch[], packed: ByteOrder): Piece[] {
  const pieces: Piece[] = [];
  let group: Piece[] = [];
  let previous: Form = run(0);
  const close = (): void => {
    if (group.length > 0) pieces.push(group.length > 1 ? merged(group) : group[0]);
    group = [];
  };
  for (const entry of entries) {
    const { backing, at, form: own } = pieceIn(entry, packed);
    // Like entries share one form, which saves memory and planning.
    const form = (previous = sameForm(own, previous) ? previous : own);
    const longest =
      form.kind === "run" && !form.swaps && !backing.workspace ? LONGEST_GROUPED_RUN : LONGEST_GROUPED_ENTRY;
    // A group needs one view over all of it, which a runtime may refuse past 4 GiB.
    const alone = form.size > longest || backing.origin + backing.length > 2 ** 32;
    if (alone || (group.length > 0 && group[0].backing.buffer !== backing.buffer)) close();
    if (alone) pieces.push(pieceOf(backing, at, form));
    else group.push(pieceOf(backing, at, form));
  }
  close();
  return pieces;
}

/** The pieces lie in one buffer. The result's backing spans all of theirs, so it detaches when any of them does. */
function merged(group: readonly Piece[]): Piece {
  const origin = group.reduce((least, { backing }) => Math.min(least, backing.origin), Infinity);
  const end = group.reduce((most, { backing }) => Math.max(most, backing.origin + backing.length), 0);
  const offsets = Float64Array.from(group, ({ backing, at }) => backing.origin + at - origin);
  const { form, at } = canonical(
    offsets,
    group.map((piece) => piece.form),
  );
  const lease = JointLease.of(group.map(({ backing }) => backing));
  return pieceOf(new Backing(group[0].backing.buffer, origin, end - origin, undefined, undefined, { lease }), at, form);
}
