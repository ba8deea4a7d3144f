// What reading and writing safetensors share.
import type { DType } from "../core/dtypes.js";

/** A file starts with its header's length, as a little-endian uint64. */
export const PREFIX_BYTES = 8;

/** The one key of a header that is not a tensor's name. */
export const METADATA_KEY = "__metadata__";

/**
 * The format's name for each dtype that it has. The safetensors library writes tensors in this order: wide elements
 * come first, so that all are aligned without gaps.
 */
export const TYPE_NAMES: Readonly<Partial<Record<DType, string>>> = {
  uint64: "U64",
  int64: "I64",
  float64: "F64",
  complex64: "C64",
  float32: "F32",
  uint32: "U32",
  int32: "I32",
  bfloat16: "BF16",
  float16: "F16",
  uint16: "U16",
  int16: "I16",
  float8_e4m3fn: "F8_E4M3",
  float8_e5m2: "F8_E5M2",
  int8: "I8",
  uint8: "U8",
  bool: "BOOL",
};

/** Whether a value is an object whose keys are all that it holds: no array, map or promise. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(Symbol.toStringTag in value);
}
