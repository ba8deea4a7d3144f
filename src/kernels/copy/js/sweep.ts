// Runs a sweep on the widest words that its sizes and addresses allow.
import type { Offsets } from "../../../form/form.js";
import type { Backing } from "../../../memory/backing.js";
import { SOURCE, isListed } from "../../../nest/axis.js";
import { type Frame, entriesOf } from "../../../nest/frame.js";
import { isNear } from "../runs.js";
import { runFar } from "./far.js";
import { BYTE_LOOPS, DOUBLE_LOOPS, HALF_LOOPS, PAIR_LOOPS, UNALIGNED_LOOPS, WORD_LOOPS } from "./loops.generated.js";
import { type Loops, type Sweep, type WordLoops, runRows } from "./rows.js";
import { swappedRow } from "./unaligned.js";

export function sweepLoops(
  sweep: Sweep,
  source: Backing,
  from: number,
  target: Backing,
  to: number,
  frame: Frame,
): void {
  const { bytes, swap, inner, outer } = sweep;
  if (!isNear(source, target))
    return runFar({ axes: [outer, inner], bytes, swap }, source, from, target, to, frame, (...near) =>
      sweepLoops(sweep, ...near, frame),
    );

  const entries = inner.lookup && entriesOf(inner, frame);
  const alignment = inner.lookup?.alignment ?? 1;
  const strides = isListed(inner, SOURCE)
    ? Math.imul(inner.source, alignment) | inner.target
    : inner.source | Math.imul(inner.target, alignment);
  const bits = bytes | strides | outer.source | outer.target | (source.origin + from) | (target.origin + to);

  if (swap > 1)
    for (let row = 0; row < outer.count; row++, from += outer.source, to += outer.target)
      swappedRow(source.words, from | 0, target.words, to | 0, inner, entries, bytes | 0, swap | 0);
  else if ((bits & 3) === 0) {
    const done = bits & 4 ? 0 : sweepRows(sweep, entries, DOUBLE_LOOPS, source.float64, from, target.float64, to);
    if (done < outer.count) sweepRows(sweep, entries, WORD_LOOPS, source.int32, from, target.int32, to, done);
  } else if (bytes >= 4) sweepRows(sweep, entries, UNALIGNED_LOOPS, source.words, from, target.words, to);
  else if (bytes === 1) sweepRows(sweep, entries, BYTE_LOOPS, source.bytes, from, target.bytes, to);
  else if (bits & 1) sweepRows(sweep, entries, PAIR_LOOPS, source.words, from, target.words, to);
  else sweepRows(sweep, entries, HALF_LOOPS, source.int16, from, target.int16, to);
}

function sweepRows<A extends ArrayBufferView>(
  sweep: Sweep,
  entries: Offsets | undefined,
  rows: WordLoops<A>,
  source: A,
  from: number,
  target: A,
  to: number,
  first = 0,
): number {
  // Stores do not wait for memory, and shorter items go several in a turn.
  const waits = isListed(sweep.inner, SOURCE) && sweep.bytes > 24;
  return runRows(sweep, entries, waits, loopsFor(sweep, rows), rows.shift, source, from, target, to, first);
}

function loopsFor<A>({ bytes, inner }: Sweep, rows: WordLoops<A>): Loops<A> {
  if (inner.lookup) return inner.lookup.operand === SOURCE ? rows.gather : rows.scatter;
  const isOneWord = bytes >> rows.shift === rows.column[0][0];
  return isOneWord && (isPages(inner.source) || isPages(inner.target)) ? rows.column : rows.strided;
}

function isPages(stride: number): boolean {
  return stride % 4096 === 0 && stride !== 0;
}
