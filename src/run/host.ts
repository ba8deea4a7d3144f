// Runs the kernel steps of the "js" and "runs" engines.
import { BULK_BYTES } from "../plan/costs.js";
import { type Axis, ONCE, type Side, offsetOf, reachOf } from "../plan/nest.js";
import type { Fill, Ragged, Sweep, Transpose } from "../plan/steps.js";
import type { Backing } from "./backing.js";
import { raggedWords, sweepLoops } from "./js/sweep.js";
import { transposeMatrix } from "./js/transpose.js";
import { moveBytes } from "./js/unaligned.js";

/** In a ragged list, runs this long go by `set`. */
const LONG_RUN = 128;
/** The loops in js/ take int32 addresses, so in a longer array they get a view of the part they need. */
const INT32_BYTES = 2 ** 31 - 1;

function isNear(source: Backing, target: Backing): boolean {
  return source.length <= INT32_BYTES && target.length <= INT32_BYTES;
}

/** The two runs may overlap. A new view is cheaper than `subarray`. */
export function copyRun(source: Backing, from: number, target: Backing, to: number, bytes: number): void {
  // On shared memory `set` goes word by word, or byte by byte.
  const workspace = bytes >= BULK_BYTES && source.workspace === target.workspace ? target.workspace : undefined;
  if (workspace) workspace.kernels.sweep(source.origin + from, target.origin + to, bytes, 1, 1, 0, 0, 1, 0, 0, 0, 0);
  else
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
  if (bytes === source.length && inner.count * outer.count === 1 && !inner.lookup)
    return target.bytes.set(source.bytes, to);
  const { buffer, origin } = source;
  const { bytes: array } = target;
  const { count, lookup, source: sourceStride, target: targetStride } = inner;
  const gathered = lookup?.side === "source" ? lookup.entries : undefined;
  const scattered = lookup?.side === "target" ? lookup.entries : undefined;
  for (let row = 0; row < outer.count; row++, from += outer.source, to += outer.target)
    for (let i = 0; i < count; i++)
      array.set(
        new Uint8Array(buffer, origin + from + (gathered ? gathered[i] : i) * sourceStride, bytes),
        to + (scattered ? scattered[i] : i) * targetStride,
      );
}

export function runLoops(step: Sweep | Transpose, source: Backing, from: number, target: Backing, to: number): void {
  if (!isNear(source, target)) runFarLoops(step, source, from, target, to);
  else if (step.kind === "sweep") sweepLoops(step, source, from, target, to);
  else transposeLoops(step, source.words, from, target.words, to);
}

function runFarLoops(step: Sweep | Transpose, source: Backing, from: number, target: Backing, to: number): void {
  const axes = step.kind === "sweep" ? [step.outer, step.inner] : [step.outer, step.columns, step.rows];
  const bytes = step.kind === "sweep" ? step.bytes : step.width;
  const [[sourceLow, sourceSpan], [targetLow, targetSpan]] = [
    spanOf(axes, "source", bytes),
    spanOf(axes, "target", bytes),
  ];
  if (Math.max(sourceSpan, targetSpan) <= INT32_BYTES) {
    runLoops(
      step,
      source.part(from + sourceLow, sourceSpan),
      -sourceLow,
      target.part(to + targetLow, targetSpan),
      -targetLow,
    );
    return;
  }
  // Items this far apart wait for memory anyway.
  const [along, outer, inner] = axes.length > 2 ? axes : [ONCE, ...axes];
  for (let i = 0; i < along.count; i++)
    for (let j = 0; j < outer.count; j++)
      for (let k = 0; k < inner.count; k++) {
        const offset = (side: Side): number => i * along[side] + j * outer[side] + offsetOf(inner, side, k);
        moveRun(source, from + offset("source"), target, to + offset("target"), bytes, step.swap);
      }
}

function spanOf(axes: readonly Axis[], side: Side, bytes: number): [low: number, span: number] {
  const reaches = axes.map((along) => reachOf(along, side));
  return reaches.reduce(([low, span], [least, most]) => [low + least, span + most - least], [0, bytes]);
}

function transposeLoops(step: Transpose, source: DataView, from: number, target: DataView, to: number): void {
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

export function raggedLoops(step: Ragged, source: Backing, from: number, target: Backing, to: number): void {
  const { engine, packing, swap, grain, offsets, starts } = step;
  const aligned = ((grain | (source.origin + from) | (target.origin + to)) & 3) === 0;
  if (engine === "js" && swap === 1 && aligned && isNear(source, target)) {
    raggedWords(step, source.int32, from | 0, target.int32, to | 0);
    return;
  }
  for (let i = 0; i < offsets.length; i++) {
    const start = starts[i];
    moveRun(
      source,
      from + (packing ? offsets[i] : start),
      target,
      to + (packing ? start : offsets[i]),
      starts[i + 1] - start,
      swap,
    );
  }
}

/** A swapped run is shorter than 2 GiB. */
export function moveRun(source: Backing, from: number, target: Backing, to: number, bytes: number, swap: number): void {
  if (swap === 1 && bytes >= LONG_RUN) copyRun(source, from, target, to, bytes);
  else if (!isNear(source, target)) moveRun(source.part(from, bytes), 0, target.part(to, bytes), 0, bytes, swap);
  else moveBytes(source.words, from | 0, target.words, to | 0, bytes | 0, swap | 0);
}
