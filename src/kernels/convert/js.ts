// The twins of assembly/convert. They take any strides, types and byte orders, so a tile is one step.
import { arrayOver } from "../../core/dtypes.js";
import { isShortFloat } from "../../core/floats.js";
import type { Backing } from "../../memory/backing.js";
import { type Axis, TARGET, fastestFirst, subAxis, takeLoop, takeRow } from "../../nest/axis.js";
import type { Frame } from "../../nest/frame.js";
import { type Kernel, type Step, call, repeatAll } from "../../nest/steps.js";
import { isNear } from "../copy/runs.js";
import {
  BIAS,
  type Conversion,
  DIVIDE,
  LOW,
  NEUTRAL,
  type Operand,
  SCALE,
  SUBTRACT,
  ZERO_POINT,
  bytesOf,
  codeOf,
  fitsFloat32,
  isInteger,
  isLong,
} from "./conversion.js";
import { ROUNDERS, clamped, computeExactly, rangeOf, readExact, readFactor } from "./exact.js";
import { SCALED_LOOPS } from "./loops.generated.js";
import { fillIgnored, findIgnored } from "./missing.js";
import { LOADERS, CHUNK, STORERS, type ScaledLoop, chunk, moveNumbers, nearestWhole, valuesOf } from "./numbers.js";

/** A conversion in two loops. */
interface Rows {
  readonly conversion: Conversion;
  readonly inner: Axis;
  readonly rows: Axis;
  /** The generated loop that does all the arithmetic, if there is one. Without it, or with ignored elements, rows go chunk by chunk. */
  readonly loop: ScaledLoop | undefined;
  /** Whether it needs bigints. */
  readonly exact: boolean;
}

/**
 * In elements. A chunk is slow to start, so an axis shorter than this gives way to a longer one as the row. If this is
 * higher, rows leave memory's order needlessly; if lower, more time goes on starting chunks.
 * `npm run bench:sweep -- --kind conversions` measures it.
 */
const SHORT_ROW = 32;

/** The axes in the order of one side, the outermost first. */
export function inOrderOf(tile: readonly Axis[], side: number): Axis[] {
  return fastestFirst(tile, side)
    .map((index) => tile[index])
    .reverse();
}

/** The generated loop for two dtypes, given by their codes. Only the usual pairs have one. */
export function scaledLoop(from: number, to: number, single: boolean, looksUp = false): ScaledLoop | undefined {
  return SCALED_LOOPS[128 * from + 4 * to + 2 * Number(looksUp) + Number(single)];
}

export function planInJavaScript(conversion: Conversion, tile: readonly Axis[]): Step {
  const { source, target, table, factors, integers, tests, missing } = conversion;
  const exact = tests || integers || (isLong((table ?? source).dtype) && Boolean(table ?? factors[SUBTRACT]));
  const order = inOrderOf(tile, TARGET);
  // A generated loop takes factors that change from row to row, but not along one. Ignored elements need long rows.
  const steady = takeLoop(order.filter(({ strides }) => !strides.slice(2).some(Boolean)));
  const loop = exact || (missing && steady.count < SHORT_ROW) ? undefined : loopOf(conversion);
  const inner = loop ? steady : takeLoop([...order], SHORT_ROW);
  const rest = order.filter((each) => each !== inner);
  const rows = takeLoop(rest);
  const loopCost = isInteger(target.dtype) ? 3 : 2;
  const elementCost = loop ? loopCost : exact ? 50 : 4 + 1.5 * factors.filter(Boolean).length;
  const cost = 60 + rows.count * ((loop && !missing ? 4 : 80) + inner.count * elementCost);
  return repeatAll(rest, callOf(JS_CONVERT, { conversion, inner, rows, loop, exact }, cost));
}

/** The generated loop that does all of a conversion's arithmetic, if there is one. */
function loopOf({ source, target, table, factors, single, rounding }: Conversion): ScaledLoop | undefined {
  if (rounding || factors[DIVIDE] || factors[ZERO_POINT] || factors[LOW] || !target.little) return undefined;
  // A short float is looked up too, in a table of all its values.
  const looksUp = Boolean(table) || isShortFloat(source.dtype);
  const from = looksUp ? (bytesOf(source.dtype) > 1 ? "uint16" : "uint8") : source.dtype;
  return scaledLoop(codeOf(from), codeOf(target.dtype), single, looksUp);
}

/**
 * `TypedArray.set` converts a contiguous row in native code. Undefined where its result would differ: it wraps and
 * truncates integers, where a conversion saturates and rounds.
 */
export function planBySet(conversion: Conversion, tile: readonly Axis[]): Step | undefined {
  const from = conversion.source.dtype;
  const to = conversion.target.dtype;
  const areNative = /^(u?int(8|16|32)|float(32|64)){2}$/.test(from + to);
  const widens = isInteger(from) && bytesOf(to) > bytesOf(from) && (from.startsWith("u") || !to.startsWith("u"));
  if (!conversion.typed || !areNative || (isInteger(to) && !widens)) return undefined;
  const rest = inOrderOf(tile, TARGET);
  const inner = takeRow(rest, bytesOf(from), bytesOf(to));
  const rows = takeLoop(rest);
  const params = { conversion, inner, rows, loop: undefined, exact: false };
  return repeatAll(rest, callOf(RUNS_CONVERT, params, rows.count * (130 + (bytesOf(from) * inner.count) / 20)));
}

function callOf(kernel: Kernel<Rows>, params: Rows, cost: number): Step {
  const { conversion, inner, rows } = params;
  return call(kernel, params, cost, `conversion of ${conversion.source.dtype} to ${conversion.target.dtype}`, [
    inner,
    rows,
  ]);
}

const RUNS_CONVERT: Kernel<Rows> = {
  engine: "runs",
  run({ conversion, inner, rows }, source, from, target, to) {
    const rowOf = ({ dtype }: Operand, { buffer, origin }: Backing, at: number): Float64Array =>
      arrayOver(dtype, buffer, origin + at, inner.count) as Float64Array;
    for (let row = 0; row < rows.count; row++, from += rows.source, to += rows.target)
      rowOf(conversion.target, target, to).set(rowOf(conversion.source, source, from));
  },
};

const JS_CONVERT: Kernel<Rows> = {
  engine: "js",
  fetch: scalingOf,
  run(params, source, from, target, to, frame, fetched = scalingOf(params, frame)) {
    const { conversion, inner, rows, exact } = params;
    const { missing } = conversion;
    const factors = fetched as number[];
    const loop = isNear(source, target) ? params.loop : undefined;
    const rowsAtOnce = loop && !missing ? CHUNK : 1;
    const columnsAtOnce = loop && !missing ? inner.count : CHUNK;
    for (let first = 0; first < inner.count; first += columnsAtOnce) {
      const columns = partOf(inner, first, columnsAtOnce);
      const { count } = columns;
      for (let row = 0; row < rows.count; row += rowsAtOnce) {
        const band = partOf(rows, row, rowsAtOnce);
        const at = from + row * rows.source + first * inner.source;
        const place = to + row * rows.target + first * inner.target;
        // The ignored elements are found first, since the results may overwrite the source.
        const found = missing ? findIgnored(missing, conversion.source, source.words, at, inner.source, count) : 0;
        if (loop)
          loop(
            source.words,
            at,
            target.words,
            place,
            columns,
            band,
            factors[0],
            factors[1],
            factors[2],
            !conversion.source.little,
            fetched[3] as Float32Array | undefined,
            factorOfRows(conversion, SUBTRACT, frame, band, row),
            factorOfRows(conversion, SCALE, frame, band, row),
            factorOfRows(conversion, BIAS, frame, band, row),
          );
        else (exact ? convertExactly : convertChunk)(params, frame, row, first, count);
        if (missing) fillIgnored(missing, conversion.target, target.words, place, inner.target, found);
      }
    }
  },
};

/** Up to `most` indices of an axis, from `first` on. It allocates nothing for the whole axis. */
function partOf(along: Axis, first: number, most: number): Axis {
  return along.count > most ? subAxis(along, first, Math.min(most, along.count - first)) : along;
}

/** The table that the source's elements index, if they are not numbers themselves. */
function entriesOf({ source, table }: Conversion, { backings, addresses }: Frame): ArrayLike<unknown> | undefined {
  if (!table) return isShortFloat(source.dtype) ? valuesOf(source.dtype) : undefined;
  const { index, dtype } = table;
  return backings[index].elements(dtype).subarray(addresses[index] / bytesOf(dtype));
}

/** What a `ScaledLoop` takes from the fetched operands: its three factors, and its `entries`. */
function scalingOf({ conversion }: Rows, frame: Frame): unknown[] {
  return [
    ...[SUBTRACT, SCALE, BIAS].map((place) => readFactor(conversion, place, frame)),
    entriesOf(conversion, frame),
  ];
}

/** The byte offset of an operand's element. The stand-in for a missing loop has no strides for factors or a table. */
function offsetOf({ inner, rows }: Rows, { index }: Operand, row: number, column: number): number {
  return (row && row * rows.strides[index]) + (column && column * inner.strides[index]);
}

/** The rounding comes just before the zero point. */
const PLACES_IN_ORDER = [SUBTRACT, SCALE, DIVIDE, BIAS, LOW, LOW + 1, ZERO_POINT];

/** Each factor's values for the current chunk, by place. One that is the same in every row is loaded for row 0 only. */
const factorChunks: Float64Array[] = [];

/** Loads `count` numbers of a factor, `stride` bytes apart from `offset` on, and rounds them to the working type. */
function loadFactor(
  { factors, single }: Conversion,
  place: number,
  frame: Frame,
  offset: number,
  stride: number,
  count: number,
): Float64Array {
  const numbers = (factorChunks[place] ??= new Float64Array(CHUNK));
  const factor = factors[place] as Operand;
  moveNumbers(LOADERS, numbers, factor, frame, offset, stride, count);
  if (single && !fitsFloat32(factor.dtype)) for (let i = 0; i < count; i++) numbers[i] = Math.fround(numbers[i]);
  return numbers;
}

/** A factor's number for each row of a band that starts at `row`. Undefined if it is the same in all rows. */
function factorOfRows(
  conversion: Conversion,
  place: number,
  frame: Frame,
  band: Axis,
  row: number,
): Float64Array | undefined {
  const factor = conversion.factors[place];
  const stride = factor && band.strides.at(factor.index);
  return stride ? loadFactor(conversion, place, frame, row * stride, stride, band.count) : undefined;
}

/** Converts one chunk: `count` elements of a row, from `first` on, are loaded as doubles, worked on, and stored. */
function convertChunk(params: Rows, frame: Frame, row: number, first: number, count: number): void {
  const { conversion, inner, rows } = params;
  const { source, target, table, factors, rounding, single } = conversion;
  const values = chunk;
  moveNumbers(LOADERS, values, source, frame, offsetOf(params, source, row, first), inner.source, count);
  if (table) {
    const entries = entriesOf(conversion, frame) as Float64Array;
    for (let i = 0; i < count; i++) values[i] = entries[values[i]];
  }
  for (const place of PLACES_IN_ORDER) {
    const factor = factors[place];
    if (place === ZERO_POINT && rounding) for (let i = 0; i < count; i++) values[i] = ROUNDERS[rounding](values[i]);
    if (!factor) continue;
    const stride = inner.strides[factor.index] || 0;
    if (row === 0 || rows.strides[factor.index])
      loadFactor(conversion, place, frame, offsetOf(params, factor, row, first), stride, stride ? count : 1);
    applyFactor(values, count, place, factorChunks[place], stride ? 1 : 0, +single);
  }
  moveNumbers(STORERS, values, target, frame, offsetOf(params, target, row, first), inner.target, count);
}

/**
 * Applies the factor at `place` to `values`. `step` is 1 if each value has its own number, and 0 if all share one. With
 * `single`, each result is rounded to float32: for a sum, a product or a quotient, that equals float32 arithmetic.
 */
function applyFactor(
  values: Float64Array,
  count: number,
  place: number,
  numbers: Float64Array,
  step: number,
  single: number,
): void {
  place |= 0;
  step |= 0;
  single |= 0;
  for (let i = 0, k = 0, end = count | 0; i < end; i++, k = (k + step) | 0) {
    let x = values[i];
    const factor = numbers[k];
    if (place === SCALE) x *= factor;
    else if (place === BIAS) x += factor;
    else if (place === SUBTRACT) x -= factor;
    else if (place === DIVIDE) x /= factor;
    else if (place === ZERO_POINT) x = (nearestWhole(x) || 0) + factor;
    else if (place === LOW ? x < factor : x > factor) x = factor;
    values[i] = single > 0 ? Math.fround(x) : x;
  }
}

/** As `convertChunk`, but one element at a time, with bigints where floats would not be exact. */
function convertExactly(params: Rows, frame: Frame, row: number, first: number, count: number): void {
  const { conversion } = params;
  const { source, target, table, factors } = conversion;
  const { words } = frame.backings[TARGET];
  const range = rangeOf(target.dtype);
  for (let i = first; i < first + count; i++) {
    const read = (operand: Operand): number | bigint => readExact(operand, frame, offsetOf(params, operand, row, i));
    const x = table ? readExact(table, frame, Number(read(source)) * bytesOf(table.dtype)) : read(source);
    const result = computeExactly(
      conversion,
      x,
      factors.map((factor, place) => (factor ? read(factor) : NEUTRAL[place])),
    );
    const offset = offsetOf(params, target, row, i);
    chunk[0] = Number(result);
    if (typeof result === "bigint" && isLong(target.dtype))
      words.setBigInt64(frame.addresses[TARGET] + offset, clamped(result, ...range), target.little);
    else moveNumbers(STORERS, chunk, target, frame, offset, 0, 1);
  }
}
