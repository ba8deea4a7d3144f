// The calls of assembly/convert. Each is one pass over contiguous, little-endian rows.
import type { Axis } from "../../nest/axis.js";
import type { Frame } from "../../nest/frame.js";
import type { Kernel } from "../../nest/steps.js";
import {
  BIAS,
  type Conversion,
  FLOOR,
  LOW,
  NEUTRAL,
  type NumberType,
  type Operand,
  type RealDType,
  SCALE,
  SUBTRACT,
  ZERO_POINT,
  bytesOf,
  isLong,
} from "./conversion.js";
import { clamped, computeExactly, rangeOf, readExact, readFactor, roundedQuotient } from "./exact.js";
import { nearestWhole } from "./numbers.js";
import { CONVERT_WASM } from "./wasm.generated.js";

/** What one pass does. */
export interface Link {
  readonly kernel: "convert" | "compute" | "integers" | "lookUp";
  readonly from: NumberType;
  readonly to: NumberType;
  /** Whether it works in float32. */
  readonly single: boolean;
  /** Those of the conversion's factors that it applies. */
  readonly factors: Conversion["factors"];
}

export interface Pass extends Link {
  readonly conversion: Conversion;
  /** The codes of `from` and `to`, as `codeOf` gives them. */
  readonly codes: readonly number[];
  /** The elements in a row. */
  readonly count: number;
  /** The kernel's own loop over rows. Only "convert" has one; for the others its count is 1. */
  readonly rows: Axis;
  readonly outer: Axis;
  /**
   * By place, whether a factor lies in scratch as `period` floats of the working type, in place of being one number.
   * "convert" takes one float for each row, and "compute" one for each element.
   */
  readonly spread: readonly boolean[];
  readonly period: number;
}

export const SIMD_CONVERT: Kernel<Pass> = {
  engine: "simd",
  wasm: CONVERT_WASM,
  fetch: argumentsOf,
  run(pass, source, from, target, to, frame, fetched = argumentsOf(pass, frame)) {
    const { kernel, outer, count, rows, codes } = pass;
    const kernels = frame.workspace.kernels(CONVERT_WASM);
    const rest = fetched as number[];
    from += source.origin;
    to += target.origin;
    // The usual kernel gets its arguments one by one, since `...rest` would cost as much as converting a short row.
    for (let i = 0; i < outer.count; i++, from += outer.source, to += outer.target)
      if (kernel !== "convert") kernels[kernel](from, to, ...rest);
      else
        kernels.convert(
          from,
          to,
          count,
          codes[0],
          codes[1],
          rows.count,
          rows.source,
          rows.target,
          rest[0],
          rest[1],
          rest[2],
          rest[3],
          rest[4],
          rest[5],
          rest[6],
        );
  },
};

function argumentsOf(pass: Pass, frame: Frame): unknown[] {
  return ARGUMENTS[pass.kernel](pass, frame);
}

function pointerTo({ index }: Operand, { backings, addresses }: Frame): number {
  return backings[index].origin + addresses[index];
}

/** A pointer to the factor at `place` if that lies in scratch, and else 0. */
function spreadFactor({ factors, spread }: Pass, place: number, frame: Frame): number {
  return spread[place] ? pointerTo(factors[place] as Operand, frame) : 0;
}

/** The factor at `place` if it is one number, and else 0. */
function steadyFactor(pass: Pass, place: number, frame: Frame): number {
  return pass.spread[place] ? 0 : readFactor(pass, place, frame);
}

/** The last arguments of each kernel: for all but "convert", those after its source and target. */
const ARGUMENTS: Readonly<Record<Link["kernel"], (pass: Pass, frame: Frame) => (number | bigint)[]>> = {
  convert(pass, frame) {
    const subtract = pass.factors[SUBTRACT];
    // A 64-bit integer to subtract goes as two exact floats: its low half as the kernel's `subtract`, and the rest last.
    const whole = subtract && isLong(pass.from) ? (readExact(subtract, frame, 0) as bigint) : undefined;
    return [
      spreadFactor(pass, SUBTRACT, frame),
      spreadFactor(pass, SCALE, frame),
      spreadFactor(pass, BIAS, frame),
      whole === undefined ? steadyFactor(pass, SUBTRACT, frame) : Number(whole & 0xffffffffn),
      steadyFactor(pass, SCALE, frame),
      steadyFactor(pass, BIAS, frame),
      whole === undefined ? 0 : Number(whole >> 32n) * 2 ** 32,
    ];
  },

  compute(pass, frame) {
    const { count, period, from, conversion, factors } = pass;
    const width = bytesOf(from);
    return [
      count * width,
      (period || count) * width,
      width,
      conversion.rounding || ((factors[LOW] ?? factors[ZERO_POINT]) ? 0 : -1),
      ...NEUTRAL.slice(0, LOW).map((_, place) => spreadFactor(pass, place, frame)),
      ...NEUTRAL.map((_, place) => steadyFactor(pass, place, frame)),
    ];
  },

  // The result only rises or only falls with x. So the kernel saturates by comparing x with `low` and `high`, the
  // values at which the result reaches its two limits. `shift` moves an unsigned x into the signed range.
  integers({ count, from, to, conversion }, frame) {
    const factors = conversion.factors.map((factor, place) => (factor ? readExact(factor, frame, 0) : NEUTRAL[place]));
    const [subtract, scale, , bias, zeroPoint] = factors.slice(0, LOW).map(BigInt);
    const [least, most] = rangeOf(from as RealDType);
    const resultAt = (x: bigint): bigint => {
      const result = clamped(computeExactly(conversion, x, factors), ...rangeOf(conversion.target.dtype));
      return BigInt(typeof result === "bigint" ? result : nearestWhole(result));
    };
    const atLow = resultAt(least);
    const atHigh = resultAt(most);
    const offset = bias + zeroPoint - subtract * scale;
    const low = scale ? roundedQuotient(atLow - offset, scale, FLOOR) : least;
    const high = scale ? -roundedQuotient(offset - atHigh, scale, FLOOR) : least;
    const shift = least ? 0n : (most + 1n) / 2n;
    const ends = [low, high].map((end) => clamped(end, least, most) - shift);
    return [count, bytesOf(from), bytesOf(to), -shift, scale, offset + shift * scale, ...ends, atLow, atHigh];
  },

  lookUp: ({ count, from, to, conversion }, frame) => [
    count,
    bytesOf(from),
    bytesOf(to),
    pointerTo(conversion.table as Operand, frame),
  ],
};
