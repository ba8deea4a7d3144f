// A JavaScript loop takes so many instructions for each item that few cache misses overlap. So before it follows a list
// through a large array, a much shorter loop asks for a batch of the items' cache lines.
import type { Offsets } from "../../plan/form.js";
import { partOf } from "../../plan/nest.js";
import type { Accumulate, Sweep } from "../../plan/steps.js";
import type { Backing } from "../backing.js";

const CACHE_LINE = 64;
/** A batch stays in the first-level cache. */
const BATCH_LINES = 256;
/** Items within a smaller reach are in some cache already. */
const LEAST_REACH = 2 * 2 ** 20;
/** The processor's own prefetcher keeps up with longer items, and with neighbours that are nearer. */
const LONGEST_ITEM = 1024;
const LEAST_JUMP = 4096;

/** Its result is kept only so that the loads are. */
const sink = { bits: 0 };

function touch(bytes: Uint8Array, at: number, entries: Offsets, scale: number): number {
  let bits = 0;
  at |= 0;
  scale |= 0;
  for (let n = 0; n < entries.length - 7; n += 8)
    bits ^=
      bytes[(at + Math.imul(entries[n], scale)) | 0] ^
      bytes[(at + Math.imul(entries[(n + 1) | 0], scale)) | 0] ^
      bytes[(at + Math.imul(entries[(n + 2) | 0], scale)) | 0] ^
      bytes[(at + Math.imul(entries[(n + 3) | 0], scale)) | 0] ^
      bytes[(at + Math.imul(entries[(n + 4) | 0], scale)) | 0] ^
      bytes[(at + Math.imul(entries[(n + 5) | 0], scale)) | 0] ^
      bytes[(at + Math.imul(entries[(n + 6) | 0], scale)) | 0] ^
      bytes[(at + Math.imul(entries[(n + 7) | 0], scale)) | 0];
  return bits;
}

/** Whether most of a few neighbours in the list lie far apart. */
function jumps(entries: Offsets, scale: number): boolean {
  let far = 0;
  for (let sample = 0; sample < 8; sample++) {
    const n = (sample * entries.length) >> 3;
    if (Math.abs((entries[n + 1] - entries[n]) * scale) >= LEAST_JUMP) far++;
  }
  return far > 4;
}

/** Runs a step by `runLoops`: in batches whose listed items are fetched first, if that pays. */
export function warmed<S extends Sweep | Accumulate>(
  runLoops: (step: S, source: Backing, from: number, target: Backing, to: number) => void,
  step: S,
  source: Backing,
  from: number,
  target: Backing,
  to: number,
): void {
  const { bytes, inner, outer } = step;
  const { lookup } = inner;
  if (!lookup || inner.count < BATCH_LINES || outer.count > 1 || bytes > LONGEST_ITEM)
    return runLoops(step, source, from, target, to);
  const gathers = lookup.side === "source";
  const [array, at, scale] = gathers ? [source.bytes, from, inner.source] : [target.bytes, to, inner.target];
  const isCold = Math.abs((lookup.most - lookup.least) * scale) >= LEAST_REACH && jumps(lookup.entries, scale);
  // A store that misses holds nothing up.
  if (!isCold || (!gathers && step.kind === "sweep") || array.length >= 2 ** 31)
    return runLoops(step, source, from, target, to);

  const batch = 8 * Math.ceil(BATCH_LINES / 8 / Math.ceil(bytes / CACHE_LINE));
  for (let first = 0; first < inner.count; first += batch) {
    const part = partOf(inner, first, Math.min(batch, inner.count - first));
    const { entries } = part.lookup ?? lookup;
    for (let line = 0; line < bytes; line += CACHE_LINE) sink.bits ^= touch(array, at + line, entries, scale);
    const [sourceShift, targetShift] = gathers ? [0, first * inner.target] : [first * inner.source, 0];
    runLoops({ ...step, inner: part }, source, from + sourceShift, target, to + targetShift);
  }
}
