// What a conversion is to the planner and the kernels.
import { DTYPES, type DType } from "../../core/dtypes.js";
import type { Axis } from "../../nest/axis.js";

export type RealDType = Exclude<DType, "complex64" | "complex128">;
/**
 * "odd" is a float32 rounded to odd, which can be rounded again to a narrower type as if only once.
 * "channel" is a uint8 in every fourth byte, which a kernel reads where it lies.
 */
export type NumberType = RealDType | "odd" | "channel";
export type WorkingType = "float32" | "float64";

/** As in assembly/dtypes.ts. */
export function codeOf(type: NumberType): number {
  return type === "odd" ? 14 : type === "channel" ? 18 : DTYPES[type].code;
}

/** The kernels take rows of at least this many elements. */
export const GROUP = 16;

export interface Conversion {
  readonly from: RealDType;
  readonly to: RealDType;
  readonly bigSource: boolean;
  readonly bigTarget: boolean;
  /** Whether there is a scale or a bias. */
  readonly scaled: boolean;
  /** Whether typed arrays of the two dtypes reach every element, in memory where `set` is quick. */
  readonly typed: boolean;
  /** Whether each element is written where it was read. */
  readonly inPlace: boolean;
}

/** The third operand of a scaled conversion: a scale and a bias, as doubles. */
export const FACTORS = 2;

/** One pass of a conversion in three loops. Unless it is "js", `inner` is contiguous and little-endian. */
export interface Pass {
  readonly from: NumberType;
  readonly to: NumberType;
  readonly bigSource: boolean;
  readonly bigTarget: boolean;
  /** Whether it works in float32. */
  readonly single: boolean;
  readonly inner: Axis;
  readonly rows: Axis;
  readonly outer: Axis;
  /** For "rows" and "elements", the factors vary along `listed`, which is `rows` or the innermost part of `inner`. */
  readonly scaling: "none" | "all" | "rows" | "elements";
  readonly listed: Axis | undefined;
}

/** Multiplying by this and adding this change no number, not even -0. */
export const NO_SCALE = 1;
export const NO_BIAS = -0;

export function bytesOf(type: NumberType): number {
  return type === "odd" || type === "channel" ? 4 : DTYPES[type].bytes;
}

export function workingType(from: NumberType, to: NumberType): WorkingType {
  return fitsFloat32(from) && fitsFloat32(to) ? "float32" : "float64";
}

export function fitsFloat32(type: NumberType): boolean {
  return type === "float32" || type === "channel" || bytesOf(type) <= 2;
}

/** Whether both have typed arrays of plain numbers, and `to` is wider and holds every value of `from`. */
export function widens(from: RealDType, to: RealDType): boolean {
  const isNative = (dtype: RealDType): boolean => /^(u?int(8|16|32)|float(32|64))$/.test(dtype);
  const keepsSign = DTYPES[from].kind === "unsigned" || DTYPES[to].kind !== "unsigned";
  return isNative(from) && isNative(to) && bytesOf(to) > bytesOf(from) && keepsSign;
}
