import { checkInteger, checkNoMore, checkOptions } from "../core/checks.js";
import { fail } from "../core/errors.js";
import type { ByteOrder, Bytes } from "../core/types.js";
import { IoVec } from "../describe/iovec.js";
import { type AnyRegion, Patch, type RegionLike, checkRegion, pieceIn, piecesOf } from "../describe/region.js";
import { isMosaic } from "../describe/shaped.js";
import { CALLING_THREAD, type Executor } from "../exec/executor.js";
import { visitRuns } from "../form/segments.js";
import { type Backing, backingOf, keepingOwner } from "../memory/backing.js";
import type { Piece } from "../move/piece.js";
import { Pieces } from "../move/pieces.js";
import { PackedRange, moveRegions } from "../move/regions.js";
import { type PackOptions, checkPackedOrder } from "./pack.js";

/** A position in a region's packed bytes. It can stop anywhere, also inside an element. */
export interface Cursor {
  /** The packed bytes before the position. */
  readonly offset: number;
  /** The packed bytes after the position. */
  readonly remaining: number;
  /** To 0..byteLength (else OUT_OF_BOUNDS), in time that does not follow the distance. No data moves. */
  seek(offset: number): void;
  /** Packs as much as both sides allow into `into`, advances, and returns the byte count. */
  read(into: Bytes): number;
  /** Unpacks as much of `from` as both sides allow, advances, and returns the byte count. */
  write(from: Bytes): number;
  /**
   * The next runs as views of the memory itself, for `writev`, and advances past them. No data moves. No limit by default
   * (LIMIT past 2^22 runs). Runs are never empty; touching runs are joined within an iovec entry, never across two.
   * UNSUPPORTED if bytes need swapping, or if the parts of a mosaic take turns in them. A mosaic's constants are copies.
   */
  segments(limits?: { maxBytes?: number; maxCount?: number }): Uint8Array[];
}

const MAX_SEGMENTS = 2 ** 22;

/**
 * A cursor at the start of a region. No data moves. It fails as `pack` does.
 *
 * @example
 * const reader = cursor(view(Uint8Array.of(1, 2, 3)).flip());
 * const chunk = new Uint8Array(2);
 * reader.read(chunk);
 * console.log(chunk.join(), reader.remaining); // 3,2 1
 */
export function cursor(over: RegionLike, options?: PackOptions): Cursor {
  return cursorOn(CALLING_THREAD, over, options);
}

export function cursorOn(executor: Executor, over: RegionLike, options?: PackOptions): Cursor {
  const { byteOrder } = checkOptions("cursor", options, ["byteOrder"]);
  return openCursor(executor, "cursor", "over", over, byteOrder);
}

/** A cursor on behalf of another function, whose argument `name` is the region. */
export function openCursor(
  executor: Executor,
  caller: string,
  name: string,
  over: unknown,
  byteOrder: unknown,
): RegionCursor {
  const region = checkRegion(caller, name, over);
  region.checkAttached(caller, name);
  return new RegionCursor(executor, region, checkPackedOrder(caller, region, byteOrder), name);
}

export class RegionCursor implements Cursor {
  readonly region: AnyRegion;
  readonly #executor: Executor;
  readonly #order: ByteOrder;
  readonly #name: string;
  readonly #pieces: Pieces;
  #entries: Pieces | undefined;
  #constants: ReadonlySet<Backing> | undefined;
  #swaps: boolean | undefined;
  #offset = 0;

  constructor(executor: Executor, region: AnyRegion, order: ByteOrder, name: string) {
    this.region = region;
    this.#executor = executor;
    this.#order = order;
    this.#name = name;
    this.#pieces = piecesOf(region, order);
  }

  get offset(): number {
    return this.#offset;
  }

  get remaining(): number {
    return this.#pieces.size - this.#offset;
  }

  /**
   * The number of pieces if a mosaic's parts alternate in the packed bytes, and else 0. Even a short range may have to
   * visit each of them.
   */
  get interleavedParts(): number {
    return this.#pieces.inOrder ? 0 : this.#pieces.list.length;
  }

  /** Whether any bytes need swapping, which rules out `segments`. */
  get swaps(): boolean {
    return (this.#swaps ??= this.#pieces.list.some(({ form }) => form.swaps));
  }

  seek(offset: number, ...more: unknown[]): void {
    checkNoMore("Cursor.seek", "offset", more);
    const position = checkInteger("Cursor.seek", "offset", offset);
    if (position < 0 || position > this.#pieces.size)
      fail("OUT_OF_BOUNDS", "Cursor.seek", `\`offset\` must be from 0 to ${this.#pieces.size}, got ${position}`);
    this.#offset = position;
  }

  read(into: Bytes, ...more: unknown[]): number {
    const packed = backingOf("Cursor.read", "into", into);
    checkNoMore("Cursor.read", "into", more, packed.length);
    return this.advance("Cursor.read", packed, true);
  }

  write(from: Bytes, ...more: unknown[]): number {
    const packed = backingOf("Cursor.write", "from", from);
    checkNoMore("Cursor.write", "from", more, packed.length);
    this.region.checkWritable("Cursor.write", this.#name);
    return this.advance("Cursor.write", packed, false);
  }

  /** `read` if `packing`, else `write`. For a write, the caller has checked that the region is writable. */
  advance(caller: string, packed: Backing, packing: boolean): number {
    const bytes = Math.min(packed.length, this.remaining);
    const end = this.#offset + bytes;
    this.#pieces.checkAttached(caller, this.#name, this.#offset, end);
    const spread = new PackedRange(this.#pieces, this.#offset, end);
    const flat = PackedRange.ofRun(packed, 0, bytes);
    if (packing) moveRegions(this.#executor, caller, spread, flat);
    else moveRegions(this.#executor, caller, flat, spread);
    this.#offset = end;
    return bytes;
  }

  segments(limits?: { maxBytes?: number; maxCount?: number }): Uint8Array[] {
    const caller = "Cursor.segments";
    const { maxBytes, maxCount } = checkOptions(caller, limits, ["maxBytes", "maxCount"], "limits");
    const mostBytes = checkLimit("maxBytes", maxBytes);
    const mostRuns = checkLimit("maxCount", maxCount);
    if (this.swaps)
      fail(
        "UNSUPPORTED",
        caller,
        `the bytes must be swapped for a \`byteOrder\` of "${this.#order}", so they have no views; use read or write`,
      );

    if (!this.#pieces.inOrder)
      fail("UNSUPPORTED", caller, "the parts of a mosaic take turns in the bytes; use read or write");

    // Views are costly, so a call that may pass the limit counts its runs before it makes any.
    if (Math.min(mostRuns, mostBytes, this.remaining) > MAX_SEGMENTS) {
      let count = 0;
      this.#forEachRun(mostBytes, MAX_SEGMENTS + 1, () => count++);
      if (count > MAX_SEGMENTS)
        fail("LIMIT", caller, "one call may give at most 2^22 runs, and this has more; pass `maxCount` or `maxBytes`");
    }
    return this.views(caller, mostBytes, mostRuns);
  }

  /** `segments`, for bytes that need no swapping. */
  views(caller: string, mostBytes: number, mostRuns: number): Uint8Array[] {
    const views: Uint8Array[] = [];
    const constants = (this.#constants ??= constantsOf(this.region));
    this.#offset += this.#forEachRun(mostBytes, mostRuns, (backing, at, bytes) => {
      backing.checkAttached(caller, this.#name);
      const run = keepingOwner(new Uint8Array(backing.buffer, backing.origin + at, bytes), backing);
      views.push(constants.has(backing) ? run.slice() : run);
    });
    return views;
  }

  /**
   * How many bytes from the position on, up to `most`, lie in pieces with long runs (if `long`), or in pieces without
   * (if not). A piece has long runs if it swaps nothing, and its runs have at least `shortest` bytes on average.
   */
  stretch(shortest: number, long: boolean, most: number): number {
    const pieces = this.#pieces;
    const limit = Math.min(this.#offset + most, pieces.size);
    if (!pieces.inOrder) return long ? 0 : limit - this.#offset;
    for (let [i, last] = pieces.within(this.#offset, limit); i < last; i++) {
      const { swaps, size, segments } = pieces.list[i].form;
      if ((!swaps && size >= shortest * segments) !== long) return Math.max(pieces.startOf(i) - this.#offset, 0);
    }
    return Math.max(limit - this.#offset, 0);
  }

  /** Visits the joined runs from the position on, within both limits, and returns their bytes. */
  #forEachRun(
    mostBytes: number,
    mostRuns: number,
    visit: (backing: Backing, at: number, bytes: number) => void,
  ): number {
    const { region } = this;
    const entries = (this.#entries ??=
      region instanceof IoVec
        ? new Pieces(
            region.entries.flatMap((entry) =>
              entry instanceof Patch ? pieceIn(entry, this.#order) : piecesOf(entry, this.#order).list,
            ),
          )
        : this.#pieces);
    let total = 0;
    let count = 0;

    function visitEntry({ backing, at, form }: Piece, from: number): void {
      let start = NaN;
      let end = NaN;
      visitRuns(form, at, from, (address, size) => {
        if (address !== end) {
          if (end > start) visit(backing, start, end - start);
          start = end = address;
          if (count++ >= mostRuns) return false;
        }
        const bytes = Math.min(size, mostBytes - total);
        end += bytes;
        total += bytes;
        return total < mostBytes;
      });
      if (end > start) visit(backing, start, end - start);
    }
    for (
      let [i, last] = entries.within(this.#offset, entries.size);
      i < last && total < mostBytes && count < mostRuns;
      i++
    )
      visitEntry(entries.list[i], this.#offset + total - entries.startOf(i));
    return total;
  }
}

/** The arrays that hold the constants of mosaics, which the user must not be able to change. */
function constantsOf(region: AnyRegion): Set<Backing> {
  const constants = new Set<Backing>();
  for (const entry of region instanceof IoVec ? region.entries : [region])
    if (isMosaic(entry)) for (const { view, slot } of entry.parts) if (slot < 0) constants.add(view.backing);
  return constants;
}

function checkLimit(name: string, value: unknown): number {
  return value === undefined || value === Infinity ? Infinity : checkInteger("Cursor.segments", name, value, 0);
}
