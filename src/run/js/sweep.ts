// Runs a sweep on the widest words that its sizes and addresses allow. Neither array is longer than 2 GiB.
import type { Ragged, Sweep } from "../../plan/steps.js";
import type { Backing } from "../backing.js";
import { rowOfDoubles } from "./doubles.js";
import { gatherBytes, gatherHalves, indexedWords, scatterBytes, scatterHalves } from "./indexed.js";
import { moveWords, rowOfBytes, rowOfHalves, rowOfWords } from "./strided.js";
import { unalignedRow } from "./unaligned.js";

export function sweepLoops(step: Sweep, source: Backing, from: number, target: Backing, to: number): void {
  const { inner, outer } = step;
  const { lookup } = inner;
  const gathering = lookup?.side === "source";
  const grain = lookup?.grain ?? 1;
  const strides = gathering
    ? Math.imul(inner.source, grain) | inner.target
    : inner.source | Math.imul(inner.target, grain);
  const bits = step.bytes | strides | outer.source | outer.target | (source.origin + from) | (target.origin + to);
  const bytes = step.bytes | 0;
  // The log of the word's size, or -1 where no typed loop fits.
  const shift =
    step.swap > 1
      ? -1
      : (bits & 3) === 0
        ? 2
        : bytes === 2 && (bits & 1) === 0
          ? 1
          : bytes === 1 || (bytes === 3 && !lookup)
            ? 0
            : -1;
  if (shift < 0) {
    for (let row = 0; row < outer.count; row++, from += outer.source, to += outer.target)
      unalignedRow(source.words, from | 0, target.words, to | 0, inner, bytes, step.swap | 0);
    return;
  }

  const done = (bits & 7) === 0 && shift === 2 ? sweepDoubles(step, source.float64, from, target.float64, to) : 0;
  from += done * outer.source;
  to += done * outer.target;
  const count = inner.count | 0;
  const length = bytes >> shift;
  const sourceStride = inner.source >> shift;
  const targetStride = inner.target >> shift;
  const scale = (gathering ? inner.source : inner.target) | 0;
  const stride = gathering ? targetStride : sourceStride;
  for (let row = done; row < outer.count; row++, from += outer.source, to += outer.target) {
    const i = from >> (gathering ? 0 : shift);
    const k = to >> (lookup && !gathering ? 0 : shift);
    if (!lookup) {
      if (shift === 2) rowOfWords(length)(source.int32, i, sourceStride, target.int32, k, targetStride, count, length);
      else if (shift === 1) rowOfHalves(source.int16, i, sourceStride, target.int16, k, targetStride, count, length);
      else rowOfBytes(length)(source.bytes, i, sourceStride, target.bytes, k, targetStride, count, length);
    } else if (shift === 2)
      indexedWords(gathering, length)(source.int32, i, target.int32, k, lookup.entries, scale, stride, length);
    else if (shift === 1)
      (gathering ? gatherHalves : scatterHalves)(
        source.int16,
        i,
        target.int16,
        k,
        lookup.entries,
        scale,
        stride,
        length,
      );
    else
      (gathering ? gatherBytes : scatterBytes)(source.bytes, i, target.bytes, k, lookup.entries, scale, stride, length);
  }
}

const NO_ENTRIES = new Int32Array();

/** Returns how many rows it moved before it met a NaN. */
function sweepDoubles(
  { bytes, inner, outer }: Sweep,
  source: Float64Array,
  from: number,
  target: Float64Array,
  to: number,
): number {
  const { lookup } = inner;
  const [length, entries] = [bytes >> 3, lookup?.entries ?? NO_ENTRIES];
  const moveRow = rowOfDoubles(lookup?.side, length);
  const i = lookup?.side === "source" ? 0 : 3;
  const k = lookup?.side === "target" ? 0 : 3;
  for (let row = 0; row < outer.count; row++, from += outer.source, to += outer.target)
    if (
      !moveRow(
        source,
        from >> i,
        inner.source >> i,
        target,
        to >> k,
        inner.target >> k,
        inner.count | 0,
        length,
        entries,
      )
    )
      return row;
  return outer.count;
}

/** The runs start and end on whole words, and nothing is swapped. */
export function raggedWords(
  { packing, offsets, starts }: Ragged,
  source: Int32Array,
  from: number,
  target: Int32Array,
  to: number,
): void {
  for (let i = 0, n = offsets.length, start = starts[0] | 0; i < n; i++) {
    const offset = offsets[i] | 0;
    const end = starts[i + 1] | 0;
    const first = (from + (packing ? offset : start)) >> 2;
    const place = (to + (packing ? start : offset)) >> 2;
    const length = (end - start) >> 2;
    if (length >= 8) moveWords(source, first, target, place, length);
    else for (let k = 0; k < length; k++) target[(place + k) | 0] = source[(first + k) | 0];
    start = end;
  }
}
