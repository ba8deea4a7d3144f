// Plans the decoding or encoding of one tile. On each axis, `source` is the stride of the packed samples in bits and
// `target` that of the words in bytes, whichever way the data goes. The words are dense, in the order of the axes.
import { type Axis, axis, cellCount } from "../../nest/axis.js";
import { type Step, call, repeatAll } from "../../nest/steps.js";
import { itemCost } from "../copy/costs.js";
import { denseCount } from "./dense.js";
import { JS_DECODE, JS_ENCODE } from "./js.js";
import { type Samples, periodOf, wordBytes } from "./samples.js";
import { LONG_RUN_BYTES, SIMD_DECODE, SIMD_ENCODE, type Span, scratchFor } from "./simd.js";

export interface Codec extends Samples {
  readonly encodes: boolean;
  /** Whether it may write the bytes between its samples back as they were. */
  readonly ownsGaps: boolean;
}

// A span is the packed bits that one call brings into scratch. `npm run bench:sweep -- --kind bits` measures its
// limits.

/** In bits. A span includes gaps up to this long. Higher copies more unused bytes, and lower takes more calls. */
const LONGEST_BRIDGED_GAP = 8 * 1024;
/** In bits. A longer span would leave the second-level cache, and shorter ones take more calls. */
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
  const rows = { bits, signed, big, signedWords, inner, outer };
  const dense = outer.source % 8 ? 0 : denseCount(rows, inner.count);
  const cost = outer.count * (20 + dense * 0.2 * wordBytes(codec) + (inner.count - dense) * sampleCost);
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
  // Encoding writes back only runs of bytes that hold samples. With gaps of under 8 bits, every byte holds a sample's
  // bit.
  const run = joined(inside, bits, codec.ownsGaps ? Infinity : 7);
  const rows = longestLast(others);
  const runs = longestLast(run.outside);
  const isSolid = joined(inside, bits, 0).outside.length === 0;
  const span = { bits, signed, big, signedWords, inner, rows, length, runs, runLength: run.length, isSolid };
  const step = call(encodes ? SIMD_ENCODE : SIMD_DECODE, span, spanCost(span, encodes), labelOf(codec), [
    inner,
    ...rows,
  ]);
  return repeatAll(outside.reverse(), { ...step, scratch: scratchFor(span, encodes) });
}

/**
 * Splits the axes, which come by rising stride. Those `inside` make one span of `length` bits with no gap over `gap`
 * bits, and those `outside` repeat it.
 */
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

/** How many times `forEachPhase` in simd.ts calls its visitor for these axes. */
function visitCount(axes: readonly Axis[]): number {
  const { count, source } = axes[axes.length - 1];
  return (cellCount(axes) / count) * Math.min(count, periodOf(source));
}

/** In nanoseconds. */
function spanCost(span: Span, encodes: boolean): number {
  const { inner, rows, runs, length } = span;
  const size = wordBytes(span);
  const isClose = inner.source <= (encodes ? 8 * size : 32);
  const rowCost = encodes ? 20 : inner.count % 16 ? 6 : 1;
  const closeCost = (encodes ? 0.12 : 0.05) * size;
  const apartCost = encodes ? 0.8 : 0.3;
  const sampleCost = isClose ? closeCost : apartCost;
  const cost = 100 + length / 240 + 50 * visitCount(rows) + cellCount(rows) * (rowCost + inner.count * sampleCost);
  const runBytes = Math.ceil(span.runLength / 8);
  const runCost = itemCost(runBytes >= LONG_RUN_BYTES ? "runs" : "js", runBytes, 1, 1);
  return encodes ? cost + 60 * visitCount(runs) + cellCount(runs) * runCost : cost;
}
