// What a conversion is to the planner: two dtypes, the loops over both sides, and what to multiply by and add.
import { DTYPES, type DType } from "../../core/dtypes.js";
import type { Axis } from "../nest.js";

export type RealDType = Exclude<DType, "complex64" | "complex128">;
/**
 * "odd" is a float32 rounded to odd, which can be rounded again to a narrower type as if only once.
 * "channel" is a uint8 in every fourth byte, which a kernel reads where it lies.
 */
export type NumberType = RealDType | "odd" | "channel";
export type WorkingType = "float32" | "float64";
export type FactorList = Float32Array | Float64Array;

/** In the order of `Type` in assembly/numbers.ts. */
export const NUMBER_TYPES: readonly NumberType[] = [
  "bool",
  "int8",
  "uint8",
  "int16",
  "uint16",
  "float16",
  "bfloat16",
  "float32",
  "int32",
  "uint32",
  "int64",
  "uint64",
  "float64",
  "odd",
  "channel",
];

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
  /** The axis along which scale and bias vary, if they do. */
  readonly listed: Axis | undefined;
  /** All the others. */
  readonly axes: readonly Axis[];
}

/** One number for all, or one for each index of the listed axis. They are rounded to the working type. */
export type Factor = number | readonly number[];
export interface Factors {
  readonly scales: Factor;
  readonly biases: Factor;
}

/** Multiplying by this and adding this change no number, not even -0. */
export const NO_SCALE = 1;
export const NO_BIAS = -0;
export const NO_FACTORS: Factors = { scales: NO_SCALE, biases: NO_BIAS };

export function bytesOf(type: NumberType): number {
  return type === "odd" || type === "channel" ? 4 : DTYPES[type].bytes;
}

export function workingType(from: NumberType, to: NumberType): WorkingType {
  return fitsFloat32(from) && fitsFloat32(to) ? "float32" : "float64";
}

export function fitsFloat32(type: NumberType): boolean {
  return type === "float32" || type === "channel" || bytesOf(type) <= 2;
}

const NATIVE_TYPE = /^(u?int(8|16|32)|float(32|64))$/;

/** Whether both have typed arrays of plain numbers, and `to` is wider and holds every value of `from`. */
export function widens(from: NumberType, to: NumberType): boolean {
  const keepsSign = from.startsWith("u") || !to.startsWith("u");
  return NATIVE_TYPE.test(from) && NATIVE_TYPE.test(to) && bytesOf(to) > bytesOf(from) && keepsSign;
}
