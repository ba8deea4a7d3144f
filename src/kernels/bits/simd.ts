// Calls the kernels in assembly/bits on a span of packed bytes. The stager counts whole bytes, so each call brings its
// own span into scratch, and takes back the bytes that hold samples. A sample's phase is the bit of a byte where it
// starts.
import type { Backing } from "../../memory/backing.js";
import { stackBytes } from "../../memory/scratch.js";
import { type Axis, axis } from "../../nest/axis.js";
import type { Frame } from "../../nest/frame.js";
import type { Kernel } from "../../nest/steps.js";
import { JS_SWEEP } from "../copy/js/sweep.js";
import { copyRun } from "../copy/runs.js";
import { type Samples, leastOf, periodOf, wordBytes } from "./samples.js";
import { BITS_WASM } from "./wasm.generated.js";

export interface Span extends Samples {
  /** The axis of a row. Along it, the words are contiguous. */
  readonly inner: Axis;
  /** The span's other axes, at least one. The kernel itself loops over the last. */
  readonly rows: readonly Axis[];
  /** In bits, from the first sample's start to the last one's end. */
  readonly length: number;
  /** The bytes that hold samples: those of `runLength` bits at each index of `runs`, which has at least one axis. */
  readonly runs: readonly Axis[];
  readonly runLength: number;
  /** Whether every bit belongs to a sample. */
  readonly isSolid: boolean;
}

/**
 * An encoded run of this many bytes or more is copied back by `set`, and shorter ones by a JavaScript loop. If this is
 * lower, short runs pay for starting `set`; if higher, long runs stay in the slower loop.
 * `npm run bench:sweep -- --kind bits` measures it.
 */
export const LONG_RUN_BYTES = 192;

/** The span's bytes, and those that a kernel may read or write after them. */
function reachedBytes({ length, inner }: Span): number {
  return Math.ceil(length / 8) + 2 * inner.source + 32;
}

/** The bytes of scratch that a call needs: for the span, and after it for the kernel's working room. */
export function scratchFor(span: Span, encodes: boolean): number {
  return stackBytes(reachedBytes(span)) + stackBytes(256 + (encodes ? 3 * span.inner.count * wordBytes(span) : 0));
}

export const SIMD_DECODE: Kernel<Span> = {
  engine: "simd",
  wasm: BITS_WASM,
  run(span, packed, bit, words, word, frame) {
    const first = Math.floor(bit / 8);
    const inPlace = packed.workspace === frame.workspace && first + reachedBytes(span) <= packed.length;
    if (!inPlace) copyRun(packed, first, words, frame.scratchAt, Math.ceil((bit + span.length) / 8) - first);
    const at = inPlace ? packed.origin + first : words.origin + frame.scratchAt;
    runRows("decode", span, 8 * at + (bit - 8 * first), words, word, frame);
  },
};

export const SIMD_ENCODE: Kernel<Span> = {
  engine: "simd",
  wasm: BITS_WASM,
  run(span, packed, bit, words, word, frame) {
    const { scratchAt } = frame;
    const first = Math.floor(bit / 8);
    const last = Math.ceil((bit + span.length) / 8) - 1;
    const shift = scratchAt - first;
    if (span.isSolid) {
      words.bytes[scratchAt] = packed.bytes[first];
      words.bytes[last + shift] = packed.bytes[last];
    } else copyRun(packed, first, words, scratchAt, last + 1 - first);

    const name = span.inner.source <= 8 * wordBytes(span) ? "encode" : "encodeApart";
    runRows(name, span, 8 * (words.origin + shift) + bit, words, word, frame);

    forEachPhase(span.runs, 0, bit, 0, (at, phase, _, count, pitch) => {
      const bytes = Math.ceil((phase + span.runLength) / 8);
      if (count === 1 || bytes >= LONG_RUN_BYTES)
        for (let i = 0; i < count; i++, at += pitch) copyRun(words, at + shift, packed, at, bytes);
      else {
        const sweep = { bytes, swap: 1, inner: axis(count, pitch, pitch), outer: axis(1, 0, 0), streams: false };
        JS_SWEEP.run(sweep, words, at + shift, packed, at, frame);
      }
    });
  },
};

/** `start` counts bits from the start of the kernels' memory. */
function runRows(
  name: "decode" | "encode" | "encodeApart",
  span: Span,
  start: number,
  { origin }: Backing,
  word: number,
  { workspace, scratchAt }: Frame,
): void {
  const kernel = workspace.kernels(BITS_WASM)[name];
  const { inner, bits, big } = span;
  const least = leastOf(span);
  const signed = Number(span.signedWords);
  const room = origin + scratchAt + stackBytes(reachedBytes(span));
  forEachPhase(span.rows, 0, start, origin + word, (at, phase, words, rows, pitch, wordPitch) =>
    kernel(at, phase, words, inner.count, inner.source, rows, pitch, wordPitch, bits, least, signed, +big, room),
  );
}

/**
 * Visits each index of the axes from `depth` on. Indices of the last axis that have the same phase lie whole bytes
 * apart, so they come in one visit: `count` of them, `pitch` bytes apart.
 */
function forEachPhase(
  axes: readonly Axis[],
  depth: number,
  bit: number,
  word: number,
  visit: (at: number, phase: number, word: number, count: number, pitch: number, wordPitch: number) => void,
): void {
  const { count, source: stride, target: wordStride } = axes[depth];
  const isLast = depth === axes.length - 1;
  const period = isLast ? periodOf(stride) : count;
  for (let i = 0; i < period && i < count; i++, bit += stride, word += wordStride) {
    const at = Math.floor(bit / 8);
    if (isLast)
      visit(at, bit - 8 * at, word, Math.ceil((count - i) / period), (period * stride) / 8, period * wordStride);
    else forEachPhase(axes, depth + 1, bit, word, visit);
  }
}
