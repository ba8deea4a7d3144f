// Runs a sweep on the widest words that its sizes and addresses allow. Neither array is longer than 2 GiB.
import type { Ragged, Sweep } from "../../plan/steps.js";
import type { Backing } from "../backing.js";
import { BYTE_ROWS, DOUBLE_ROWS, HALF_ROWS, PAIR_ROWS, UNALIGNED_ROWS, WORD_ROWS } from "./loops.js";
import { type Loops, type Rows, runRows } from "./rows.js";
import { swappedRow } from "./unaligned.js";

export function sweepLoops(step: Sweep, source: Backing, from: number, target: Backing, to: number): void {
  const { bytes, swap, inner, outer } = step;
  const grain = inner.lookup?.grain ?? 1;
  const strides =
    inner.lookup?.side === "source"
      ? Math.imul(inner.source, grain) | inner.target
      : inner.source | Math.imul(inner.target, grain);
  const bits = bytes | strides | outer.source | outer.target | (source.origin + from) | (target.origin + to);

  if (swap > 1)
    for (let row = 0; row < outer.count; row++, from += outer.source, to += outer.target)
      swappedRow(source.words, from | 0, target.words, to | 0, inner, bytes | 0, swap | 0);
  else if ((bits & 3) === 0) {
    const done = bits & 4 ? 0 : sweepRows(step, DOUBLE_ROWS, source.float64, from, target.float64, to);
    if (done < outer.count) sweepRows(step, WORD_ROWS, source.int32, from, target.int32, to, done);
  } else if (bytes >= 4) sweepRows(step, UNALIGNED_ROWS, source.words, from, target.words, to);
  else if (bytes === 1) sweepRows(step, BYTE_ROWS, source.bytes, from, target.bytes, to);
  else if (bits & 1) sweepRows(step, PAIR_ROWS, source.words, from, target.words, to);
  else sweepRows(step, HALF_ROWS, source.int16, from, target.int16, to);
}

function sweepRows<A extends ArrayBufferView>(
  step: Sweep,
  rows: Rows<A>,
  source: A,
  from: number,
  target: A,
  to: number,
  first = 0,
): number {
  return runRows(step, loopsFor(step, rows), rows.shift, source, from, target, to, first);
}

function loopsFor<A>({ bytes, inner }: Sweep, rows: Rows<A>): Loops<A> {
  if (inner.lookup) return inner.lookup.side === "source" ? rows.gather : rows.scatter;
  const isOneWord = bytes >> rows.shift === rows.column[0][0];
  return isOneWord && (isPages(inner.source) || isPages(inner.target)) ? rows.column : rows.strided;
}

function isPages(stride: number): boolean {
  return stride % 4096 === 0 && stride !== 0;
}

/** The runs start and end on whole words, and nothing is swapped. */
export function raggedWords(
  { packing, offsets, starts }: Ragged,
  source: Int32Array,
  from: number,
  target: Int32Array,
  to: number,
): void {
  for (let n = 0, start = starts[0] | 0; n < offsets.length; n++) {
    const offset = offsets[n] | 0;
    const end = starts[n + 1] | 0;
    let i = (from + (packing ? offset : start)) >> 2;
    let k = (to + (packing ? start : offset)) >> 2;
    let left = (end - start) >> 2;
    for (; left >= 4; left -= 4, i = (i + 4) | 0, k = (k + 4) | 0) {
      target[k] = source[i];
      target[(k + 1) | 0] = source[(i + 1) | 0];
      target[(k + 2) | 0] = source[(i + 2) | 0];
      target[(k + 3) | 0] = source[(i + 3) | 0];
    }
    for (; left > 0; left--, i = (i + 1) | 0, k = (k + 1) | 0) target[k] = source[i];
    start = end;
  }
}
