// A region as the engine moves it: forms in memory, one after another.
import { detached } from "../core/errors.js";
import { JointLease } from "../core/leases.js";
import type { Executor } from "../exec/executor.js";
import { indexAt, isPlainRun } from "../form/form.js";
import { type Backing, isLost } from "../memory/backing.js";
import { movePiece, moveRange, moveThroughWindow } from "./forms.js";
import type { Piece } from "./piece.js";
import { WholeArrays } from "./whole-arrays.js";

export class Pieces {
  /** None is empty, unless it is the only one. There may be none. */
  readonly list: readonly Piece[];
  /**
   * False if the pieces take turns in the packed bytes, as a mosaic's may. Then `list` tells only what memory they have,
   * and `startOf`, `within` and `moveTo` do not apply.
   */
  readonly inOrder: boolean = true;
  /** Piece i has the packed bytes from starts[i] to starts[i + 1]. */
  readonly #starts: number[];
  // Flat lists, so that a pass over very many pieces follows few pointers.
  readonly #memories: object[];
  readonly #arrays: Uint8Array[];
  /** The quick path for pieces that are whole arrays. Undefined for a lone piece, which gains nothing from it. */
  readonly #whole: WholeArrays | undefined;
  readonly #lease: JointLease | undefined;

  constructor(list: readonly Piece[]) {
    this.list = list;
    const { length } = list;
    this.#starts = new Array<number>(length + 1);
    this.#starts[0] = 0;
    this.#memories = new Array<object>(length);
    this.#arrays = new Array<Uint8Array>(length);
    let hasLease = false;
    for (let i = 0; i < length; i++) {
      const { backing, form } = list[i];
      this.#starts[i + 1] = this.#starts[i] + form.size;
      this.#memories[i] = backing.memory;
      this.#arrays[i] = backing.bytes;
      hasLease ||= backing.lease !== undefined;
    }
    this.#whole = length > 1 ? new WholeArrays(list) : undefined;
    this.#lease = hasLease ? JointLease.of(list.map(({ backing }) => backing)) : undefined;
  }

  get size(): number {
    return this.#starts[this.#starts.length - 1];
  }

  startOf(index: number): number {
    return this.#starts[index];
  }

  /** The pieces that hold packed bytes [start, end), as [first, last). */
  within(start: number, end: number): [first: number, last: number] {
    return start < end ? [indexAt(this.#starts, start), indexAt(this.#starts, end - 1) + 1] : [0, 0];
  }

  checkAttached(caller: string, name: string, start = 0, end = this.size): void {
    if (this.anyLost(...this.within(start, end))) detached(caller, name);
  }

  /** Whether one of the pieces [first, last) has lost its bytes. */
  protected anyLost(first: number, last: number): boolean {
    const arrays = this.#arrays;
    const anyFreed = this.#lease?.hasEnded;
    for (let i = first; i < last; i++) if (anyFreed ? this.list[i].backing.isLost : isLost(arrays[i])) return true;
    return false;
  }

  /** Moves packed bytes [start, end) to `packed` at `packedAt` if `packing`, and else from there. The two do not overlap. */
  moveRange(executor: Executor, start: number, end: number, packed: Backing, packedAt: number, packing: boolean): void {
    const starts = this.#starts;
    const shift = packedAt - start;
    for (let [i, last] = this.within(start, end); i < last;) {
      const from = Math.max(starts[i], start);
      const to = Math.min(starts[i + 1], end);
      if (this.#whole?.has(i) && from === starts[i] && to === starts[i + 1]) {
        const stop = starts[last] > end ? last - 1 : last;
        i = packing
          ? this.#whole.pack(i, stop, packed, from + shift)
          : this.#whole.unpack(i, stop, packed, from + shift);
      } else {
        moveRange(executor, this.list[i], from - starts[i], to - starts[i], packed, from + shift, packing);
        i++;
      }
    }
  }

  /** Moves all of it to pieces of the same size that it does not overlap. */
  moveTo(executor: Executor, target: Pieces): void {
    for (const [i, piece] of this.list.entries()) {
      const start = this.#starts[i];
      const end = this.#starts[i + 1];
      if (isPlainRun(piece.form)) target.moveRange(executor, start, end, piece.backing, piece.at, false);
      else
        for (let [k, last] = target.within(start, end); k < last; k++)
          moveShared(executor, piece, start, target.list[k], target.#starts[k]);
    }
  }

  /** The pieces that hold packed bytes [start, end), or only those of them in `memory` if that is given. */
  holding(start: number, end: number, memory: object | undefined): readonly Piece[] {
    if (end - start < this.size) return this.collectHolding(start, end, memory, []);
    if (!memory) return this.list;
    // For the whole list, a native search is quicker than the loop.
    return this.#memories.includes(memory) ? this.collect(0, this.list.length, memory, []) : [];
  }

  /** As `holding`, for less than all the bytes. It adds them to `found`, and returns that. */
  collectHolding(start: number, end: number, memory: object | undefined, found: Piece[]): Piece[] {
    const [first, last] = this.within(start, end);
    return this.collect(first, last, memory, found);
  }

  /** Adds those of the pieces [first, last) that lie in `memory`, or else all, to `found`, and returns that. */
  protected collect(first: number, last: number, memory: object | undefined, found: Piece[]): Piece[] {
    const memories = this.#memories;
    for (let i = first; i < last; i++) if (!memory || memories[i] === memory) found.push(this.list[i]);
    return found;
  }
}

/** Moves the packed bytes that two pieces, starting at these packed positions, have in common. */
function moveShared(executor: Executor, source: Piece, sourceStart: number, target: Piece, targetStart: number): void {
  const start = Math.max(sourceStart, targetStart);
  const size = Math.min(sourceStart + source.form.size, targetStart + target.form.size) - start;
  if (size === source.form.size && size === target.form.size) movePiece(executor, source, target);
  else if (isPlainRun(target.form))
    moveRange(
      executor,
      source,
      start - sourceStart,
      start - sourceStart + size,
      target.backing,
      target.at + start - targetStart,
      true,
    );
  else moveThroughWindow(executor, source, start - sourceStart, target, start - targetStart, size);
}
