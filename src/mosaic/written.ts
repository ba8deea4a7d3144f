// The memory that a job's targets lie in, for asking which of them an input may overlap.
import { overlap } from "../move/pieces.js";
import { indexAt } from "../form/form.js";
import { addressRange } from "../form/strides.js";
import type { StridedView } from "../describe/view.js";

/** An input that lies among more targets than this counts as overlapping them. */
const MOST_COMPARED = 64;

/** Targets whose ranges run into each other. They lie in [low, high) of their buffer. */
interface Stretch {
  readonly low: number;
  high: number;
  readonly views: StridedView[];
}

/** Those in one buffer. Their stretches, in order of address, are found only if the buffer is also read. */
interface Targets {
  readonly views: StridedView[];
  stretches: Stretch[] | undefined;
  lows: number[] | undefined;
}

export class Written {
  readonly #byMemory = new Map<object, Targets>();

  /** All are added before any is counted. */
  add(target: StridedView): void {
    const known = this.#byMemory.get(target.backing.memory);
    if (known) known.views.push(target);
    else this.#byMemory.set(target.backing.memory, { views: [target], stretches: undefined, lows: undefined });
  }

  /** At least the number of targets that share a byte with `input`, or else 2. */
  countMet(input: StridedView): number {
    const targets = this.#byMemory.get(input.backing.memory);
    if (!targets || input.lengths.includes(0)) return 0;
    const stretches = (targets.stretches ??= stretchesOf(targets.views));
    const lows = (targets.lows ??= stretches.map(({ low }) => low));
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
