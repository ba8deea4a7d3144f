import type { Executor } from "../exec/executor.js";
import { indexAt } from "../form/form.js";
import type { Backing } from "../memory/backing.js";
import type { Piece } from "./piece.js";
import { Pieces } from "./pieces.js";

/** Regions one after another, of which some have pieces that are not in order. */
export class ChainedPieces extends Pieces {
  override readonly inOrder = false;
  readonly #links: readonly Pieces[];
  readonly #starts = [0];

  constructor(links: readonly Pieces[]) {
    super(links.flatMap(({ list }) => list));
    this.#links = links;
    links.forEach(({ size }, i) => this.#starts.push(this.#starts[i] + size));
  }

  override checkAttached(caller: string, name: string, start = 0, end = this.size): void {
    for (const { link, from, to } of this.#cut(start, end)) link.checkAttached(caller, name, from, to);
  }

  override collectHolding(start: number, end: number, memory: object | undefined, found: Piece[]): Piece[] {
    for (const { link, from, to } of this.#cut(start, end)) link.collectHolding(from, to, memory, found);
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
    for (const { link, from, to } of this.#cut(start, end)) {
      link.moveRange(executor, from, to, packed, at, packing);
      at += to - from;
    }
  }

  /** Packed bytes [start, end) as ranges of the links. */
  #cut(start: number, end: number): { link: Pieces; from: number; to: number }[] {
    const starts = this.#starts;
    const ranges = [];
    for (let i = indexAt(starts, start); start < end && starts[i] < end; i++)
      ranges.push({
        link: this.#links[i],
        from: Math.max(start - starts[i], 0),
        to: Math.min(end, starts[i + 1]) - starts[i],
      });
    return ranges;
  }
}
