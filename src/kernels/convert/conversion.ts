// A conversion, as the planner and the kernels describe it.
import { DTYPES, type DType, type DTypeInfo } from "../../core/dtypes.js";

export type RealDType = Exclude<DType, "complex64" | "complex128">;
/**
 * "odd" is a float32 rounded to odd, which can be rounded again to a narrower type as if only once.
 * "channel" is a uint8 in every fourth byte, which a kernel reads where it lies.
 * "wideInt32" is an int32 that is scaled in float64 on its way to float32.
 */
export type NumberType = RealDType | "odd" | "channel" | "wideInt32";

/** As in assembly/dtypes.ts. */
export function codeOf(type: NumberType): number {
  return type === "odd" ? 14 : type === "channel" ? 18 : type === "wideInt32" ? 22 : DTYPES[type].code;
}

/** The kernels take rows of at least this many elements. */
export const GROUP = 16;

/**
 * A factor's place: its index in `factors`, in the order in which they apply, but that the zero point applies last.
 * The ends of `clamp` are LOW and LOW + 1.
 */
export const SUBTRACT = 0;
export const SCALE = 1;
export const DIVIDE = 2;
export const BIAS = 3;
export const ZERO_POINT = 4;
export const LOW = 5;
/** By place, the value that stands in for an absent factor. These change no number, not even -0. */
export const NEUTRAL = [0, 1, 1, -0, -0, -Infinity, Infinity] as const;

/** The kernels know a rounding by its place in this list. */
export const ROUNDINGS = ["nearest", "truncate", "floor", "ceil"] as const;
export const NEAREST = 0;
export const TRUNCATE = 1;
export const FLOOR = 2;

/** One operand of the nest, by its index, with the dtype and byte order of its numbers. */
export interface Operand {
  readonly index: number;
  readonly dtype: RealDType;
  readonly little: boolean;
}

/** What one side holds. With `bits` its integers have only so many, and convert as a dtype of that width would. */
export interface Numbers {
  readonly element: DTypeInfo;
  readonly bits?: number;
  /** With `bits`, whether they are in two's complement. */
  readonly signed?: boolean;
}

/** The source elements that are ignored, and what they become. NaN equals nothing, so no field of this is ever NaN. */
export interface Missing {
  /** Elements of the source's dtype. With NaN there are 1 to 4. */
  readonly values: readonly (number | bigint)[];
  readonly matchesNaN: boolean;
  /** An element of the target's dtype, read as an unsigned integer. */
  readonly fillBits: bigint;
}

/** How the results are worked out. */
export interface Method {
  /** Whether the working type is float32. */
  readonly single: boolean;
  /** An index into ROUNDINGS. */
  readonly rounding: number;
  /** Whether the source, or its table, holds whole numbers only. */
  readonly wholeSource: boolean;
  /** Whether to use exact integer arithmetic where the factors are whole. Without `tests`, all are known to be whole. */
  readonly integers: boolean;
  /**
   * Whether each element's factors must be inspected at run time, to choose between exact and float arithmetic. Only the
   * JavaScript loops can do that.
   */
  readonly tests: boolean;
  readonly missing: Missing | undefined;
}

export interface Conversion extends Method {
  readonly source: Operand;
  readonly target: Operand;
  /** Indexed by SUBTRACT, SCALE and so on. An absent factor is undefined. */
  readonly factors: readonly (Operand | undefined)[];
  /** A lookup table that the source's values index. It is contiguous and aligned, and its entries have 4 or 8 bytes. */
  readonly table: Operand | undefined;
  readonly tableBytes: number;
  /** Whether `TypedArray.set` can do it: typed arrays reach every element, in memory where that is quick. */
  readonly typed: boolean;
  /** Whether each element is written where it was read. */
  readonly inPlace: boolean;
}

export function bytesOf(type: NumberType): number {
  return 1 << (codeOf(type) & 3);
}

export function fitsFloat32(type: NumberType): boolean {
  return type === "float32" || bytesOf(type) <= 2;
}

export function isInteger(type: NumberType): boolean {
  return codeOf(type) < 8;
}

/** Whether it is int64 or uint64. */
export function isLong(type: NumberType): boolean {
  return type === "int64" || type === "uint64";
}
