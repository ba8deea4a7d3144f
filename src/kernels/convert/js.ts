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
  HIGH,
  LOW,
  NEUTRAL,
  type Operand,
  SCALE,
  SUBTRACT,
  bytesOf,
  computes,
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

export function planInJavaScript(conversion: Conversion, tile: readonly Axis[]): Step {
  const { source, target, table, factors, single, rounding, integers, tests } = conversion;
  const exact = tests || integers || (isLong((table ?? source).dtype) && Boolean(table ?? factors[SUBTRACT]));
  const varies = (along: Axis): boolean => along.strides.some((stride, i) => i > TARGET && stride);
  const rest = inOrderOf(tile, TARGET);
  let inner = takeLoop(rest);
  const onlyScales = !(exact || table || rounding || factors[SUBTRACT] || factors[LOW] || varies(inner));
  const loop =
    onlyScales && source.little && target.little ? SCALED_LOOPS[`${source.dtype}${target.dtype}${single}`] : undefined;
  if (!loop && inner.count < SHORT_ROW) {
    rest.push(inner);
    inner = rest.sort((a, b) => a.count - b.count).pop() as Axis;
  }
  // The one loop takes its factors as numbers.
  const around = loop ? rest.filter(varies) : [];
  const others = rest.filter((each) => !around.includes(each));
  const rows = takeLoop(others);
  const cost = rows.count * (loop ? 3 + inner.count : 40 + inner.count * (exact ? 50 : 2.5));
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
  return repeatAll(rest, callOf(RUNS_CONVERT, params, rows.count * (130 + 0.15 * inner.count)));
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
  /** Leaves a factor in its part of `values`. An index into that is masked with the result. */
  const fetch = (place: number): number => {
    const factor = factors[place];
    const mask = factor && inner.strides[factor.index] ? -1 : 0;
    if (factor) move(LOADERS, factor, mask ? count : 1);
    if (mask) values.copyWithin((place + 1) * PIECE, 0, count);
    else values[(place + 1) * PIECE] = factor ? values[0] : NEUTRAL[place];
    return mask;
  };

  const [subtractMask, scaleMask, biasMask] = [fetch(SUBTRACT), fetch(SCALE), fetch(BIAS)];
  const [low, high] = [readFactor(conversion, LOW, frame), readFactor(conversion, HIGH, frame)];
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
  if (computes(conversion)) applyFactors(count, conversion.single, subtractMask, scaleMask, biasMask);
  if (factors[LOW])
    for (let i = 0; i < count; i++) values[i] = values[i] < low ? low : values[i] > high ? high : values[i];
  if (rounding) for (let i = 0; i < count; i++) values[i] = ROUNDERS[rounding](values[i]);
  move(STORERS, target, count);
}

/** A double holds the product or the sum of two float32 values closely enough to round it as float32 would. */
function applyFactors(count: number, single: boolean, subtractMask: number, scaleMask: number, biasMask: number): void {
  const { fround } = Math;
  for (let i = 0; i < count; i++) {
    const subtract = values[PIECE + (i & subtractMask)];
    const scale = values[2 * PIECE + (i & scaleMask)];
    const bias = values[3 * PIECE + (i & biasMask)];
    values[i] = single
      ? fround(fround(fround(values[i] - fround(subtract)) * fround(scale)) + fround(bias))
      : (values[i] - subtract) * scale + bias;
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
