// The twins of assembly/convert. They take any strides, types and byte orders, so a tile is one step.
import { arrayOver } from "../../core/dtypes.js";
import type { Backing } from "../../memory/backing.js";
import { type Axis, TARGET, axis, fastestFirst, takeLoop, takeRow } from "../../nest/axis.js";
import type { Frame } from "../../nest/frame.js";
import { type Kernel, type Step, call, cheaper, repeatAll } from "../../nest/steps.js";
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
  isInteger,
  isLong,
} from "./conversion.js";
import { ROUNDERS, clamped, computeExactly, rangeOf, readExact, readFactor } from "./exact.js";
import { SCALED_LOOPS } from "./loops.generated.js";
import { fillIgnored, findIgnored } from "./missing.js";
import { LOADERS, CHUNK, STORERS, type ScaledLoop, asInteger, chunk, nearestWhole } from "./numbers.js";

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
export function scaledLoop(from: number, to: number, single: boolean): ScaledLoop | undefined {
  return SCALED_LOOPS[64 * from + 2 * to + Number(single)];
}

export function planInJavaScript(conversion: Conversion, tile: readonly Axis[]): Step {
  return cheaper(planInOneLoop(conversion, tile), planInChunks(conversion, tile));
}

function planInOneLoop(conversion: Conversion, tile: readonly Axis[]): Step | undefined {
  const { source, target, table, factors, single, rounding, integers, tests } = conversion;
  const loop = scaledLoop(codeOf(source.dtype), codeOf(target.dtype), single);
  const onlyScales = !table && !rounding && !factors[DIVIDE] && !factors[ZERO_POINT] && !factors[LOW];
  if (!loop || integers || tests || !onlyScales || !source.little || !target.little) return undefined;
  // The loop takes each factor as one number, so the axes that change a factor are loops around the call.
  const around = tile.filter(({ strides }) => strides.some((stride, i) => i > TARGET && stride));
  const rest = inOrderOf(tile, TARGET).filter((each) => !around.includes(each));
  // Even a row of three, as in RGB, is worth keeping innermost, since the loop then passes over memory only once.
  const inner = takeLoop(rest, 3);
  const rows = takeLoop(rest);
  const cost = 60 + rows.count * ((conversion.missing ? 80 : 2) + inner.count * (isInteger(target.dtype) ? 2.5 : 1.3));
  return repeatAll([...around, ...rest], callOf(JS_CONVERT, { conversion, inner, rows, loop, exact: false }, cost));
}

function planInChunks(conversion: Conversion, tile: readonly Axis[]): Step {
  const { source, table, factors, integers, tests } = conversion;
  const exact = tests || integers || (isLong((table ?? source).dtype) && Boolean(table ?? factors[SUBTRACT]));
  const rest = inOrderOf(tile, TARGET);
  const inner = takeLoop(rest, SHORT_ROW);
  const rows = takeLoop(rest);
  const cost = rows.count * (80 + inner.count * (exact ? 50 : 4 + 1.5 * factors.filter(Boolean).length));
  return repeatAll(rest, callOf(JS_CONVERT, { conversion, inner, rows, loop: undefined, exact }, cost));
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
  return repeatAll(rest, callOf(RUNS_CONVERT, params, rows.count * (130 + (bytesOf(from) * inner.count) / 12)));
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
    if (loop && !missing)
      return loop(source.words, from, target.words, to, inner, rows, factors[0], factors[1], factors[2]);
    for (let first = 0; first < inner.count; first += CHUNK) {
      const count = Math.min(CHUNK, inner.count - first);
      const part = axis(count, inner.source, inner.target);
      for (let row = 0; row < rows.count; row++) {
        const at = from + row * rows.source + first * inner.source;
        const place = to + row * rows.target + first * inner.target;
        // The ignored elements are found first, since the results may overwrite the source.
        const found = missing ? findIgnored(missing, conversion.source, source.words, at, inner.source, count) : 0;
        if (loop) loop(source.words, at, target.words, place, part, ONE_ROW, factors[0], factors[1], factors[2]);
        else (exact ? convertExactly : convertChunk)(params, frame, row, first, count);
        if (missing) fillIgnored(missing, conversion.target, target.words, place, inner.target, found);
      }
    }
  },
};

const ONE_ROW = axis(1, 0, 0);

function scalingOf({ conversion }: Rows, frame: Frame): number[] {
  return [SUBTRACT, SCALE, BIAS].map((place) => readFactor(conversion, place, frame));
}

/**
 * The byte offset of an operand's element. The stand-in for a missing loop has no strides for factors or a table, so
 * index 0 must not read them.
 */
function offsetOf({ inner, rows }: Rows, { index }: Operand, row: number, column: number): number {
  return (row && row * rows.strides[index]) + (column && column * inner.strides[index]);
}

/** The rounding comes just before the zero point. */
const PLACES_IN_ORDER = [SUBTRACT, SCALE, DIVIDE, BIAS, LOW, LOW + 1, ZERO_POINT];

/** Each factor's values for the current chunk, by place. One that is the same in every row is loaded for row 0 only. */
const factorChunks: Float64Array[] = [];

/** Converts one chunk: `count` elements of a row, from `first` on, are loaded as doubles, worked on, and stored. */
function convertChunk(params: Rows, frame: Frame, row: number, first: number, count: number): void {
  const { conversion, inner, rows } = params;
  const { source, target, table, factors, rounding, single } = conversion;
  const values = chunk;
  const move = (movers: typeof LOADERS, numbers: Float64Array, operand: Operand, length: number): void => {
    const { index, dtype, little } = operand;
    const at = frame.addresses[index] + offsetOf(params, operand, row, first);
    movers[dtype](
      numbers,
      frame.backings[index].words,
      asInteger(at),
      asInteger(inner.strides[index] || 0),
      length | 0,
      little,
    );
  };

  move(LOADERS, values, source, count);
  if (table) {
    const { buffer, origin } = frame.backings[table.index];
    const entries = arrayOver(
      table.dtype,
      buffer,
      origin + frame.addresses[table.index],
      conversion.tableBytes / bytesOf(table.dtype),
    ) as Float64Array;
    for (let i = 0; i < count; i++) values[i] = entries[values[i]];
  }
  for (const place of PLACES_IN_ORDER) {
    const factor = factors[place];
    if (place === ZERO_POINT && rounding) for (let i = 0; i < count; i++) values[i] = ROUNDERS[rounding](values[i]);
    if (!factor) continue;
    const numbers = (factorChunks[place] ??= new Float64Array(CHUNK));
    const step = inner.strides[factor.index] ? 1 : 0;
    if (row === 0 || rows.strides[factor.index]) {
      const length = step ? count : 1;
      move(LOADERS, numbers, factor, length);
      if (single) for (let i = 0; i < length; i++) numbers[i] = Math.fround(numbers[i]);
    }
    applyFactor(values, count, place, numbers, step, +single);
  }
  move(STORERS, values, target, count);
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
    const at = frame.addresses[TARGET] + offsetOf(params, target, row, i);
    chunk[0] = Number(result);
    if (typeof result === "bigint" && isLong(target.dtype))
      words.setBigInt64(at, clamped(result, ...range), target.little);
    else STORERS[target.dtype](chunk, words, asInteger(at), 0, 1, target.little);
  }
}
