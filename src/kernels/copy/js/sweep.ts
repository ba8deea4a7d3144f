// Runs a sweep on the widest words that its sizes and addresses allow.
import type { Backing } from "../../../memory/backing.js";
import type { Kernel } from "../../../nest/steps.js";
import { isNear } from "../runs.js";
import { runFar } from "./far.js";
import { STRIDED_LOOPS } from "./loops.generated.js";
import { type LoopSet, type RowRunner, type Sweep, stridedRows } from "./rows.js";
import { swappedRow } from "./unaligned.js";

export const JS_SWEEP: Kernel<Sweep> = {
  engine: "js",
  run(sweep, source, from, target, to, frame) {
    const { bytes, swap, inner, outer } = sweep;
    if (!isNear(source, target)) return runFar(JS_SWEEP, sweep, [outer, inner], bytes, source, from, target, to, frame);
    if (swap === 1)
      onWidestWords(stridedRows, STRIDED_LOOPS, sweep, inner.source | inner.target, source, from, target, to);
    else
      for (let row = 0; row < outer.count; row++, from += outer.source, to += outer.target)
        swappedRow(source.words, from | 0, target.words, to | 0, inner, bytes | 0, swap | 0);
  },
};

/** `steps` is the OR of the bytes from item to item on both sides. Nothing is swapped, and addresses fit int32. */
export function onWidestWords(
  runRows: RowRunner,
  loops: LoopSet,
  sweep: Sweep,
  steps: number,
  source: Backing,
  from: number,
  target: Backing,
  to: number,
): void {
  const { bytes, outer } = sweep;
  const bits = bytes | steps | outer.source | outer.target | (source.origin + from) | (target.origin + to);
  if ((bits & 3) === 0) {
    const done = bits & 4 ? 0 : runRows(sweep, loops.doubles, 3, source.float64, from, target.float64, to, 0);
    if (done < outer.count) runRows(sweep, loops.words, 2, source.int32, from, target.int32, to, done);
  } else if (bytes >= 4) runRows(sweep, loops.unaligned, 0, source.words, from, target.words, to, 0);
  else if (bytes === 1) runRows(sweep, loops.bytes, 0, source.bytes, from, target.bytes, to, 0);
  else if (bits & 1) runRows(sweep, loops.pairs, 0, source.words, from, target.words, to, 0);
  else runRows(sweep, loops.halves, 1, source.int16, from, target.int16, to, 0);
}
