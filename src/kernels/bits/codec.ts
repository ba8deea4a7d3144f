// Plans the decoding or encoding of one tile. Its axes step through the packed bits and then the words, which have no
// gaps and follow the order of the axes.
import { type Axis, axis, cellCount } from "../../nest/axis.js";
import { type Step, call, repeatAll } from "../../nest/steps.js";
import { itemCost } from "../copy/costs.js";
import { JS_DECODE, JS_ENCODE } from "./js.js";
import { type Samples, periodOf, wordBytes } from "./samples.js";
import { LONG_RUN_BYTES, SIMD_DECODE, SIMD_ENCODE, type Span, scratchFor } from "./simd.js";

export interface Codec extends Samples {
  readonly encodes: boolean;
  /** Whether it may write the bytes between its samples back as they were. */
  readonly ownsGaps: boolean;
}

/** In bits. A gap up to this long is cheaper to stage than to skip, while the span fits the second-level cache. */
const LONGEST_BRIDGED_GAP = 8 * 1024;
const LONGEST_SPAN = 8 * 384 * 1024;

function labelOf({ encodes, bits }: Codec): string {
  return `${encodes ? "encoding" : "decoding"} of ${bits}-bit samples`;
}

export function planCodecInJavaScript(codec: Codec, tile: readonly Axis[]): Step {
  const { encodes, bits, signed, big, signedWords } = codec;
  const rest = [...tile];
  const inner = rest.pop() ?? axis(1, 0, 0);
  const outer = rest.pop() ?? axis(1, 0, 0);
  const sampleCost = encodes ? ((bits | inner.source) & 7 ? 3 + bits / 8 : 2) : 1.5;
  const cost = outer.count * (20 + inner.count * sampleCost);
  const rows = { bits, signed, big, signedWords, inner, outer };
  return repeatAll(rest, call(encodes ? JS_ENCODE : JS_DECODE, rows, cost, labelOf(codec), [inner, outer]));
}

/** Undefined if the samples along the last axis overlap, or lie far apart. */
export function planCodecInSimd(codec: Codec, tile: readonly Axis[]): Step | undefined {
  const { encodes, bits, signed, big, signedWords } = codec;
  const inner = tile.at(-1);
  const ascending = tile.toSorted((a, b) => a.source - b.source);
  const { length, inside, outside } = joined(ascending, bits, LONGEST_BRIDGED_GAP);
  if (!inner || !inside.includes(inner) || (encodes && inner.source < bits)) return undefined;

  const others = inside.filter((each) => each !== inner);
  // With a gap of under 8 bits, every byte of a run holds part of a sample.
  const run = joined(inside, bits, codec.ownsGaps ? Infinity : 7);
  const [rows, runs] = [longestLast(others), longestLast(run.outside)];
  const isSolid = joined(inside, bits, 0).outside.length === 0;
  const span = { bits, signed, big, signedWords, inner, rows, length, runs, runLength: run.length, isSolid };
  const step = call(encodes ? SIMD_ENCODE : SIMD_DECODE, span, spanCost(span, encodes), labelOf(codec), [
    inner,
    ...rows,
  ]);
  return repeatAll(outside.reverse(), { ...step, scratch: scratchFor(span, encodes) });
}

/** Parts the axes, which come by rising stride, into those that make one stretch with no gap over `gap` bits, and the rest. */
function joined(axes: readonly Axis[], bits: number, gap: number): { length: number; inside: Axis[]; outside: Axis[] } {
  let length = bits;
  let taken = 0;
  for (const { count, source } of axes) {
    const longer = length + (count - 1) * source;
    if (source > length + gap || longer > LONGEST_SPAN) break;
    length = longer;
    taken++;
  }
  return { length, inside: axes.slice(0, taken), outside: axes.slice(taken) };
}

function longestLast(axes: readonly Axis[]): Axis[] {
  return axes.length ? axes.toSorted((a, b) => a.count - b.count) : [axis(1, 0, 0)];
}

/** How often `forEachPhase` visits. */
function visitCount(axes: readonly Axis[]): number {
  const { count, source } = axes[axes.length - 1];
  return (cellCount(axes) / count) * Math.min(count, periodOf(source));
}

function spanCost(span: Span, encodes: boolean): number {
  const { inner, rows, runs, length } = span;
  const size = wordBytes(span);
  const isClose = inner.source <= (encodes ? 8 * size : 32);
  const [rowCost, sampleCost] = encodes
    ? [20, isClose ? 0.12 * size : 0.8]
    : [inner.count % 16 ? 6 : 1, isClose ? 0.05 * size : 0.3];
  const cost = 100 + length / 240 + 50 * visitCount(rows) + cellCount(rows) * (rowCost + inner.count * sampleCost);
  const runBytes = Math.ceil(span.runLength / 8);
  const runCost = itemCost(runBytes >= LONG_RUN_BYTES ? "runs" : "js", runBytes, 1, 1);
  return encodes ? cost + 60 * visitCount(runs) + cellCount(runs) * runCost : cost;
}
