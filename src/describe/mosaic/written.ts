// The memory that a job's targets lie in, for asking which of them an input may overlap.
import { overlap } from "../../exec/pieces.js";
import { indexAt } from "../../form/form.js";
import { addressRange } from "../strides.js";
import type { StridedView } from "../view.js";

/** An input that lies among more targets than this counts as overlapping them. */
const MOST_COMPARED = 64;

/** Targets whose ranges run into each other. They lie in [low, high) of their buffer. */
interface Stretch {
  readonly low: number;
  high: number;
  readonly views: StridedView[];
}

export class Written {
  readonly #views = new Map<ArrayBufferLike, StridedView[]>();
  /** In order of address. They are found only for a buffer that is also read. */
  readonly #stretches = new Map<ArrayBufferLike, { stretches: Stretch[]; lows: number[] }>();

  constructor(targets: readonly StridedView[]) {
    for (const view of targets) {
      const known = this.#views.get(view.buffer);
      if (known) known.push(view);
      else this.#views.set(view.buffer, [view]);
    }
  }

  /** At least the number of targets that share a byte with `input`, or else 2. */
  countMet(input: StridedView): number {
    const views = this.#views.get(input.buffer);
    if (!views) return 0;
    let sorted = this.#stretches.get(input.buffer);
    if (!sorted) {
      const stretches = stretchesOf(views);
      this.#stretches.set(input.buffer, (sorted = { stretches, lows: stretches.map(({ low }) => low) }));
    }
    const { stretches, lows } = sorted;
    const [low, high] = rangeOf(input);
    let [met, compared] = [0, 0];
    for (let i = indexAt(lows, low); i < lows.length && lows[i] < high; i++) {
      if (stretches[i].high <= low) continue;
      if ((compared += stretches[i].views.length) > MOST_COMPARED) return 2;
      const piece = input.piece("little");
      for (const view of stretches[i].views) if (overlap(piece, view.piece("little")) && ++met === 2) return 2;
    }
    return met;
  }
}

function stretchesOf(views: readonly StridedView[]): Stretch[] {
  const stretches: Stretch[] = [];
  const ranges = views.map((view) => ({ view, range: rangeOf(view) })).sort((a, b) => a.range[0] - b.range[0]);
  for (const { view, range } of ranges) {
    const last = stretches.at(-1);
    if (!last || range[0] >= last.high) stretches.push({ low: range[0], high: range[1], views: [view] });
    else {
      last.high = Math.max(last.high, range[1]);
      last.views.push(view);
    }
  }
  return stretches;
}

function rangeOf({ byteOffset, lengths, strides, element }: StridedView): [low: number, high: number] {
  return addressRange({ at: byteOffset, lengths, strides }, element.bytes);
}
