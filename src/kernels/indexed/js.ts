// The twin of assembly/indexed: sweeps whose inner loop has a lookup, by JavaScript loops or by `set`.
import type { Offsets } from "../../form/form.js";
import { type Axis, type Lookup, SOURCE, TARGET, isListed } from "../../nest/axis.js";
import { entriesOf, wideEntriesOf } from "../../nest/frame.js";
import type { Kernel } from "../../nest/steps.js";
import { runFar } from "../copy/js/far.js";
import { type RowRunner, type Sweep, loopFor } from "../copy/js/rows.js";
import { onWidestWords } from "../copy/js/sweep.js";
import { moveBytes } from "../copy/js/unaligned.js";
import { isNear } from "../copy/runs.js";
import { batchLength, touch } from "./look-ahead.js";
import { GATHER_LOOPS, SCATTER_LOOPS } from "./loops.generated.js";

export const RUNS_INDEXED: Kernel<Sweep> = {
  engine: "runs",
  run({ bytes, inner, outer }, { buffer, origin }, from, { bytes: array }, to, frame) {
    const { count, source: sourceStride, target: targetStride } = inner;
    const entries = entriesOf(inner, frame);
    const gathers = isListed(inner, SOURCE);
    for (let row = 0; row < outer.count; row++, from += outer.source, to += outer.target)
      for (let i = 0; i < count; i++)
        array.set(
          new Uint8Array(buffer, origin + from + (gathers ? entries[i] : i) * sourceStride, bytes),
          to + (gathers ? i : entries[i]) * targetStride,
        );
  },
};

export const JS_INDEXED: Kernel<Sweep> = {
  engine: "js",
  run(sweep, source, from, target, to, frame) {
    const { bytes, swap, inner, outer } = sweep;
    if (!isNear(source, target))
      return runFar(JS_INDEXED, sweep, [outer, inner], bytes, source, from, target, to, frame);
    const entries = wideEntriesOf(inner, frame);
    const gathers = isListed(inner, SOURCE);
    if (swap > 1) {
      for (let row = 0; row < outer.count; row++, from += outer.source, to += outer.target)
        swappedRow(source.words, from | 0, target.words, to | 0, inner, entries, bytes | 0, swap | 0);
      return;
    }
    // Looking ahead pays only for gathers, since stores do not wait for memory. Items of up to 24 bytes go several in a
    // turn, so their misses overlap already.
    const runRows = listedRows(entries, gathers && bytes > 24);
    const { alignment } = inner.lookup as Lookup;
    const steps = gathers
      ? Math.imul(inner.source, alignment) | inner.target
      : inner.source | Math.imul(inner.target, alignment);
    onWidestWords(runRows, gathers ? GATHER_LOOPS : SCATTER_LOOPS, sweep, steps, source, from, target, to);
  },
};

/** Runs rows whose items on one side are those that `entries` name. If it `looksAhead`, they go in batches where that pays. */
export function listedRows(entries: Offsets, looksAhead: boolean): RowRunner {
  return ({ bytes, inner, outer }, loops, shift, source, from, target, to, first) => {
    const { count } = inner;
    const length = bytes >> shift;
    const runRow = loopFor(loops, length)[2];
    const gathers = isListed(inner, SOURCE);
    const p = inner.source >> (gathers ? 0 : shift);
    const q = inner.target >> (gathers ? shift : 0);
    const batch = looksAhead ? batchLength(inner, entries, bytes) : 0;
    for (let row = first; row < outer.count; row++) {
      const i = (from + row * outer.source) >> shift;
      const k = (to + row * outer.target) >> shift;
      for (let done = 0; done < count; done += batch || count) {
        const listed = batch ? entries.subarray(done, done + batch) : entries;
        if (batch) touch(gathers ? source : target, (gathers ? i : k) << shift, listed, gathers ? p : q, bytes);
        const start = gathers ? i : (i + done * p) | 0;
        const place = gathers ? (k + done * q) | 0 : k;
        if (!runRow(source, start, p, p, target, place, q, q, listed.length, length, listed)) return row;
      }
    }
    return outer.count;
  };
}

function swappedRow(
  source: DataView,
  from: number,
  target: DataView,
  to: number,
  along: Axis,
  entries: Offsets,
  bytes: number,
  swap: number,
): void {
  const count = along.count | 0;
  const sourceStride = along.source | 0;
  const targetStride = along.target | 0;
  if (isListed(along, TARGET))
    for (let i = 0; i < count; i++, from = (from + sourceStride) | 0)
      moveBytes(source, from, target, (to + Math.imul(entries[i], targetStride)) | 0, bytes, swap);
  else
    for (let i = 0; i < count; i++, to = (to + targetStride) | 0)
      moveBytes(source, (from + Math.imul(entries[i], sourceStride)) | 0, target, to, bytes, swap);
}
