// Runs the kernel steps of the "js" and "runs" engines.
import { offsetOf } from "../plan/nest.js";
import type { Fill, Ragged, Sweep, Transpose } from "../plan/steps.js";
import type { Backing } from "./backing.js";
import { indexedRow } from "./js/indexed.js";
import { moveBytes, moveSwapped } from "./js/items.js";
import { stridedRow } from "./js/strided.js";
import { transposeMatrix } from "./js/transpose.js";

/** In a ragged list, runs this long go by `set`. */
const LONG_RUN = 384;

/** The two runs may overlap. A new view is cheaper than `subarray`. */
export function copyRun(source: Backing, from: number, target: Backing, to: number, bytes: number): void {
  target.bytes.set(
    bytes === source.length ? source.bytes : new Uint8Array(source.buffer, source.origin + from, bytes),
    to,
  );
}

export function sweepRuns(
  { bytes, inner, outer }: Sweep,
  source: Backing,
  from: number,
  target: Backing,
  to: number,
): void {
  for (let row = 0; row < outer.count; row++, from += outer.source, to += outer.target)
    for (let i = 0; i < inner.count; i++)
      copyRun(source, from + offsetOf(inner, "source", i), target, to + offsetOf(inner, "target", i), bytes);
}

export function sweepLoops(
  { bytes, swap, inner, outer }: Sweep,
  source: DataView,
  from: number,
  target: DataView,
  to: number,
): void {
  const { lookup } = inner;
  if (lookup) {
    const gathering = lookup.side === "source";
    const moveRow = indexedRow(gathering, bytes, swap);
    const scale = gathering ? inner.source : inner.target;
    const stride = gathering ? inner.target : inner.source;
    for (let row = 0; row < outer.count; row++, from += outer.source, to += outer.target)
      moveRow(source, from, target, to, lookup.entries, scale, stride, bytes, swap);
  } else {
    const moveRow = stridedRow(bytes, swap);
    for (let row = 0; row < outer.count; row++, from += outer.source, to += outer.target)
      moveRow(source, from, inner.source, target, to, inner.target, inner.count, bytes, swap);
  }
}

export function transposeLoops(step: Transpose, source: DataView, from: number, target: DataView, to: number): void {
  const { outer } = step;
  for (let i = 0; i < outer.count; i++, from += outer.source, to += outer.target)
    transposeMatrix(step, source, from, target, to);
}

/** Writes the first item of each row, and then doubles what is there. */
export function fillByDoubling(
  { bytes, swap, count, outer }: Fill,
  source: Backing,
  from: number,
  target: Backing,
  to: number,
): void {
  const rowBytes = count * bytes;
  for (let row = 0; row < outer.count; row++, from += outer.source, to += outer.target) {
    moveRun(source, from, target, to, bytes, swap);
    for (let done = bytes; done < rowBytes; done *= 2)
      target.bytes.copyWithin(to + done, to, to + Math.min(done, rowBytes - done));
  }
}

export function raggedLoops(
  { engine, packing, swap, offsets, starts }: Ragged,
  source: Backing,
  from: number,
  target: Backing,
  to: number,
): void {
  for (let i = 0; i < offsets.length; i++) {
    const start = starts[i];
    const sourceAt = from + (packing ? offsets[i] : start);
    const targetAt = to + (packing ? start : offsets[i]);
    if (engine === "runs") copyRun(source, sourceAt, target, targetAt, starts[i + 1] - start);
    else moveRun(source, sourceAt, target, targetAt, starts[i + 1] - start, swap);
  }
}

export function moveRun(source: Backing, from: number, target: Backing, to: number, bytes: number, swap: number): void {
  if (swap > 1) moveSwapped(source.words, from, target.words, to, bytes, swap);
  else if (bytes < LONG_RUN) moveBytes(source.words, from, target.words, to, bytes);
  else copyRun(source, from, target, to, bytes);
}
