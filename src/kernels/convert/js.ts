// The twins of assembly/convert. They take any strides, types and byte orders, so a tile is one step.
import { arrayOver } from "../../core/dtypes.js";
import type { Backing } from "../../memory/backing.js";
import { type Axis, TARGET, fastestFirst, takeLoop, takeRow } from "../../nest/axis.js";
import type { Frame } from "../../nest/frame.js";
import { type Kernel, type Step, call, repeatAll } from "../../nest/steps.js";
import { isNear } from "../copy/runs.js";
import {
  BIAS,
  type Conversion,
  LOW,
  NEUTRAL,
  type Operand,
  SCALE,
  SUBTRACT,
  bytesOf,
  codeOf,
  isInteger,
  isLong,
} from "./conversion.js";
import { ROUNDERS, clamped, computeExactly, rangeOf, readExact, readFactor } from "./exact.js";
import { SCALED_LOOPS } from "./loops.generated.js";
import { LOADERS, PIECE, STORERS, type ScaledLoop, values } from "./numbers.js";

/** A conversion in two loops. */
interface Rows {
  readonly conversion: Conversion;
  readonly inner: Axis;
  readonly rows: Axis;
  /** Where one loop does it all. */
  readonly loop: ScaledLoop | undefined;
  /** Whether it needs bigints. */
  readonly exact: boolean;
}

/** A row that goes piece by piece takes a while to start, so it is better along a longer axis than this. */
const SHORT_ROW = 32;

/** The axes in the order of one side, the outermost first. */
export function inOrderOf(tile: readonly Axis[], side: number): Axis[] {
  return fastestFirst(tile, side)
    .map((index) => tile[index])
    .reverse();
}

/** By the codes of the two dtypes. Only the usual pairs have one. */
export function scaledLoop(from: number, to: number, single: boolean): ScaledLoop | undefined {
  return SCALED_LOOPS[64 * from + 2 * to + Number(single)];
}

export function planInJavaScript(conversion: Conversion, tile: readonly Axis[]): Step {
  const { source, target, table, factors, single, rounding, integers, tests } = conversion;
  const exact = tests || integers || (isLong((table ?? source).dtype) && Boolean(table ?? factors[SUBTRACT]));
  const varies = (along: Axis): boolean => along.strides.some((stride, i) => i > TARGET && stride);
  const rest = inOrderOf(tile, TARGET);
  // Rows of three repay a turn of the one loop, which then passes over memory only once.
  let inner = takeLoop(rest, rest.some(varies) ? SHORT_ROW : 3);
  const onlyScales = !(exact || table || rounding || factors[SUBTRACT] || factors[LOW] || varies(inner));
  const loop =
    onlyScales && source.little && target.little
      ? scaledLoop(codeOf(source.dtype), codeOf(target.dtype), single)
      : undefined;
  if (!loop && inner.count < SHORT_ROW) {
    rest.push(inner);
    inner = rest.sort((a, b) => a.count - b.count).pop() as Axis;
  }
  // The one loop takes its factors as numbers.
  const around = loop ? rest.filter(varies) : [];
  const others = rest.filter((each) => !around.includes(each));
  const rows = takeLoop(others);
  const cost =
    rows.count * (loop ? 3 + inner.count * (isInteger(target.dtype) ? 2.5 : 1.3) : 80 + inner.count * (exact ? 50 : 4));
  return repeatAll([...around, ...others], callOf(JS_CONVERT, { conversion, inner, rows, loop, exact }, cost));
}

/** `TypedArray.set` converts a contiguous row, in native code. Undefined if that would not be the conversion. */
export function planBySet(conversion: Conversion, tile: readonly Axis[]): Step | undefined {
  const [from, to] = [conversion.source.dtype, conversion.target.dtype];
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
  run(params, source, from, target, to, frame) {
    const { conversion, inner, rows, loop, exact } = params;
    if (loop && isNear(source, target))
      loop(
        source.words,
        from,
        target.words,
        to,
        inner,
        rows,
        readFactor(conversion, SCALE, frame),
        readFactor(conversion, BIAS, frame),
      );
    else
      for (let row = 0; row < rows.count; row++)
        for (let first = 0; first < inner.count; first += PIECE)
          (exact ? convertExactly : convertPiece)(params, frame, row, first, Math.min(PIECE, inner.count - first));
  },
};

/** An axis that stands for no loop has strides for the two sides only. */
function offsetOf({ inner, rows }: Rows, { index }: Operand, row: number, column: number): number {
  return (row && row * rows.strides[index]) + (column && column * inner.strides[index]);
}

/** `count` elements of a row are loaded as doubles, worked on, and stored. */
function convertPiece(params: Rows, frame: Frame, row: number, first: number, count: number): void {
  const { conversion, inner } = params;
  const { source, target, table, factors, rounding } = conversion;
  const move = (movers: typeof LOADERS, operand: Operand, length: number): void => {
    const { index, dtype, little } = operand;
    const at = frame.addresses[index] + offsetOf(params, operand, row, first);
    movers[dtype](frame.backings[index].words, at, inner.strides[index] || 0, length, little);
  };

  move(LOADERS, source, count);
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
  for (let place = 0; place < factors.length; place++) {
    const factor = factors[place];
    if (!factor) continue;
    const varies = Boolean(inner.strides[factor.index]);
    values.copyWithin(PIECE, 0, varies ? count : 1);
    move(LOADERS, factor, varies ? count : 1);
    applyFactor(place, count, varies, conversion.single);
  }
  if (rounding) for (let i = 0; i < count; i++) values[i] = ROUNDERS[rounding](values[i]);
  move(STORERS, target, count);
}

/**
 * The factor has taken the place of the first of `values`, or if it `varies` of all, and those lie from PIECE on. A double
 * holds the product or the sum of two float32 values closely enough to round it as float32 would.
 */
function applyFactor(place: number, count: number, varies: boolean, single: boolean): void {
  let factor = 0;
  for (let i = 0; i < count; i++) {
    let x = values[i];
    if (varies || i === 0) {
      factor = single ? Math.fround(x) : x;
      x = values[PIECE + i];
    }
    if (place === SCALE) x *= factor;
    else if (place === BIAS) x += factor;
    else if (place === SUBTRACT) x -= factor;
    else if (place === LOW ? x < factor : x > factor) x = factor;
    values[i] = single ? Math.fround(x) : x;
  }
}

/** As `convertPiece`, one element at a time. */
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
    values[0] = Number(result);
    if (typeof result === "bigint" && isLong(target.dtype))
      words.setBigInt64(at, clamped(result, ...range), target.little);
    else STORERS[target.dtype](words, at, 0, 1, target.little);
  }
}
