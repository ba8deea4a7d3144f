// A mosaic as a region: its packed bytes, which are moved by ranges.
import type { ByteOrder } from "../core/types.js";
import { pieceIn } from "../describe/region.js";
import type { AnyMosaic, AnyShaped, Part } from "../describe/shaped.js";
import { denseLike } from "../describe/view.js";
import type { Executor } from "../exec/executor.js";
import { denseStrides, elementCount } from "../form/strides.js";
import type { Backing } from "../memory/backing.js";
import { copyMove } from "../move/move.js";
import type { Piece } from "../move/piece.js";
import { Pieces } from "../move/pieces.js";
import { areTooSmallToGroup } from "../move/small.js";
import { moveApart } from "./moves.js";
import { type MetBox, PartTable } from "./part-table.js";

export function mosaicPieces(mosaic: AnyMosaic, packed: ByteOrder): Pieces {
  const list = mosaic.parts.map(({ view }) => pieceIn(view, packed));
  return followEachOther(mosaic.parts, mosaic.lengths) ? new Pieces(list) : new InterleavedPieces(list, mosaic, packed);
}

/** Whether each part is the next stretch of the mosaic's elements in row-major order. */
function followEachOther(parts: readonly Part[], lengths: readonly number[]): boolean {
  const strides = denseStrides(lengths, 1, "C");
  let next = 0;
  return parts.every(({ corner, view }) => {
    const first = corner.reduce((sum, index, axis) => sum + index * strides[axis], 0);
    const span = view.lengths.reduce((sum, length, axis) => sum + (length - 1) * strides[axis], 1);
    const follows = first === next && span === elementCount(view.lengths);
    next += span;
    return follows;
  });
}

/**
 * A box of fewer bytes than this has its length rounded down by `rounded`, so that few shapes occur and their plans are
 * cached. Higher cuts ranges into more boxes; lower plans new shapes more often. Measure with `npm run bench:pieces`.
 */
const LEAST_ODD_BYTES = 1024 * 1024;

/** The count with only its first octal digit kept: 7 stays 7, 15 gives 8, and 200 gives 192. */
function rounded(count: number): number {
  let unit = 1;
  while (8 * unit <= count) unit *= 8;
  return count - (count % unit);
}

/** Whether `holds` for one of the box's ranges of parts. */
function someRange({ ranges }: MetBox, holds: (first: number, end: number) => boolean): boolean {
  for (let i = 0; i < ranges.length; i += 2) if (holds(ranges[i], ranges[i + 1])) return true;
  return false;
}

/**
 * A mosaic whose parts alternate in the packed bytes, as columns do. A range of those bytes is a few boxes, and its
 * time follows the number of parts that they meet.
 */
class InterleavedPieces extends Pieces {
  override readonly inOrder = false;
  readonly #mosaic: AnyMosaic;
  readonly #order: ByteOrder;
  #madeTable: PartTable | undefined;
  /** The boxes of the last range. A range is checked and then moved, so they are asked for again. */
  #last: { start: number; end: number; boxes: readonly MetBox[] } | undefined;

  constructor(list: readonly Piece[], mosaic: AnyMosaic, order: ByteOrder) {
    super(list);
    this.#mosaic = mosaic;
    this.#order = order;
  }

  get #table(): PartTable {
    return (this.#madeTable ??= new PartTable(this.#mosaic.parts));
  }

  override checkAttached(caller: string, name: string, start = 0, end = this.size): void {
    for (const box of this.#boxes(start, end))
      if (someRange(box, (first, last) => this.anyLost(first, last)))
        this.#mosaic.box(box.corner, box.lengths).checkAttached(caller, name);
  }

  override collectHolding(start: number, end: number, memory: object | undefined, found: Piece[]): Piece[] {
    for (const { ranges } of this.#boxes(start, end))
      for (let i = 0; i < ranges.length; i += 2) this.collect(ranges[i], ranges[i + 1], memory, found);
    return found;
  }

  override moveRange(
    executor: Executor,
    start: number,
    end: number,
    packed: Backing,
    at: number,
    packing: boolean,
  ): void {
    const { bytes } = this.#mosaic.element;
    const first = Math.min(end, Math.ceil(start / bytes) * bytes);
    const last = Math.max(first, end - (end % bytes));
    this.#moveInside(executor.now, start, first, packed, at, packing);
    this.#moveWhole(executor, first, last, packed, at + first - start, packing);
    this.#moveInside(executor.now, last, end, packed, at + last - start, packing);
  }

  /** A range of whole elements. */
  #moveWhole(executor: Executor, start: number, end: number, packed: Backing, at: number, packing: boolean): void {
    const bigEndian = this.#order === "big";
    const mosaic = this.#mosaic;
    for (const box of this.#boxes(start, end)) {
      const { corner, lengths, partCount } = box;
      const flat = denseLike({ element: mosaic.element, bigEndian, lengths }, packed, at);
      if (areTooSmallToGroup(partCount, flat.byteLength)) this.#table.moveBox(executor, box, flat, packing);
      else {
        const window = end - start === this.size ? mosaic : mosaic.box(corner, lengths);
        moveApart(executor, [packing ? copyMove<AnyShaped>(window, flat) : copyMove<AnyShaped>(flat, window)]);
      }
      at += flat.byteLength;
    }
  }

  /** A range inside one element. */
  #moveInside(executor: Executor, start: number, end: number, packed: Backing, at: number, packing: boolean): void {
    if (start === end) return;
    const [{ corner, lengths }] = this.#boxes(start, end);
    const [{ view }] = this.#mosaic.box(corner, lengths).parts;
    const skipped = start % view.element.bytes;
    new Pieces([pieceIn(view, this.#order)]).moveRange(executor, skipped, skipped + end - start, packed, at, packing);
  }

  /** The elements that hold packed bytes [start, end), in order. */
  #boxes(start: number, end: number): readonly MetBox[] {
    const { lengths, element, parts } = this.#mosaic;
    if (start >= end) return [];
    if (end - start === this.size)
      return [{ corner: lengths.map(() => 0), lengths, ranges: [0, parts.length], partCount: parts.length }];
    if (this.#last?.start === start && this.#last.end === end) return this.#last.boxes;
    const strides = denseStrides(lengths, 1, "C");
    const boxes: MetBox[] = [];
    for (let next = Math.floor(start / element.bytes), last = Math.ceil(end / element.bytes); next < last;) {
      const corner = strides.map((stride, axis) => Math.floor(next / stride) % lengths[axis]);
      const along = strides.findIndex((stride) => next % stride === 0 && stride <= last - next);
      const most = Math.min(Math.floor((last - next) / strides[along]), lengths[along] - corner[along]);
      const count =
        most * strides[along] * element.bytes < LEAST_ODD_BYTES && most < lengths[along] ? rounded(most) : most;
      const extent = lengths.map((length, axis) => (axis < along ? 1 : axis === along ? count : length));
      boxes.push(this.#table.meeting({ corner, lengths: extent }));
      next += count * strides[along];
    }
    this.#last = { start, end, boxes };
    return boxes;
  }
}
