// Runs a sweep on the widest words that its sizes and addresses allow.
import type { Backing } from "../../../memory/backing.js";
import { SOURCE, isListed } from "../../../nest/axis.js";
import { type Frame, wideEntriesOf } from "../../../nest/frame.js";
import { isNear } from "../runs.js";
import { runFar } from "./far.js";
import { type LookAhead, type LoopSet, type Sweep, runRows } from "./rows.js";
import { swappedRow } from "./unaligned.js";

export function sweepLoops(
  loops: LoopSet,
  sweep: Sweep,
  source: Backing,
  from: number,
  target: Backing,
  to: number,
  frame: Frame,
  ahead?: LookAhead,
): void {
  const { bytes, swap, inner, outer } = sweep;
  if (!isNear(source, target))
    return runFar({ axes: [outer, inner], bytes, swap }, source, from, target, to, frame, (...near) =>
      sweepLoops(loops, sweep, ...near, frame, ahead),
    );

  const entries = inner.lookup && wideEntriesOf(inner, frame);
  const alignment = inner.lookup?.alignment ?? 1;
  const strides = isListed(inner, SOURCE)
    ? Math.imul(inner.source, alignment) | inner.target
    : inner.source | Math.imul(inner.target, alignment);
  const bits = bytes | strides | outer.source | outer.target | (source.origin + from) | (target.origin + to);

  if (swap > 1)
    for (let row = 0; row < outer.count; row++, from += outer.source, to += outer.target)
      swappedRow(source.words, from | 0, target.words, to | 0, inner, entries, bytes | 0, swap | 0);
  else if ((bits & 3) === 0) {
    const done =
      bits & 4 ? 0 : runRows(sweep, entries, ahead, loops.doubles, 3, source.float64, from, target.float64, to);
    if (done < outer.count) runRows(sweep, entries, ahead, loops.words, 2, source.int32, from, target.int32, to, done);
  } else if (bytes >= 4) runRows(sweep, entries, ahead, loops.unaligned, 0, source.words, from, target.words, to);
  else if (bytes === 1) runRows(sweep, entries, ahead, loops.bytes, 0, source.bytes, from, target.bytes, to);
  else if (bits & 1) runRows(sweep, entries, ahead, loops.pairs, 0, source.words, from, target.words, to);
  else runRows(sweep, entries, ahead, loops.halves, 1, source.int16, from, target.int16, to);
}
