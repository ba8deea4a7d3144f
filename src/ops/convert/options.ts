// The options of a conversion, as users give them.
import type { Ignored } from "../../core/ignored.js";
import type { View } from "../../describe/view-type.js";

/**
 * A list has one number for each index of `axis`, which it requires. A view, of any real dtype, is broadcast to the
 * conversion's shape; with `axis`, a view of one axis lies along it. Numbers and lists must be finite; views are not
 * checked.
 */
export type Factor = number | bigint | ArrayLike<number> | View;

/**
 * The steps go in this order, each rounded to the working type, and an absent one is skipped: `table`, `subtract`,
 * `scale`, `divide`, `bias`, `clamp`, rounding, `zeroPoint`, saturation. A whole `subtract` is taken from an integer
 * exactly, before any rounding. Between integers of any widths, whole factors give the exact result, which then
 * saturates; but see `divide`.
 */
export interface ConvertOptions {
  /** For an unsigned source of up to 16 bits, exactly 2^bits entries. They and their dtype stand in for the source's. */
  table?: ArrayBufferView;
  /** A zero point or a mean. */
  subtract?: Factor;
  scale?: Factor;
  /**
   * A true division in the working type. Between integers of which one has 64 bits, with whole factors, the exact
   * quotient is rounded. As a number or a list it holds no 0.
   */
  divide?: Factor;
  bias?: Factor;
  /** Whole, for an integer target. With `divide` it is ONNX's QuantizeLinear. A NaN becomes the zero point. */
  zeroPoint?: Factor;
  axis?: number;
  /** `x < low ? low : x > high ? high : x`, so NaN and -0 stay. */
  clamp?: readonly [number, number];
  /** For an integer target only. "nearest" (default) is half to even. */
  rounding?: "nearest" | "truncate" | "floor" | "ceil";
  /** Works in float64 also where float32 would be chosen. */
  precision?: "float64";
  /** Source elements that match skip every step, and become `fill`. */
  ignore?: Ignored;
  /**
   * A value of the target's dtype, checked as by `View.set`. It needs `ignore`. It is NaN by default for a float target,
   * and else required.
   */
  fill?: number | bigint | boolean;
}

export const CONVERT_OPTIONS = [
  "scale",
  "bias",
  "axis",
  "subtract",
  "clamp",
  "rounding",
  "precision",
  "table",
  "divide",
  "zeroPoint",
  "ignore",
  "fill",
] as const;
