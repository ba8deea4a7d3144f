import { fail, invalid } from "./errors.js";

interface Arrays<B extends ArrayBufferLike> {
  bool: Uint8Array<B>;
  int8: Int8Array<B>;
  uint8: Uint8Array<B>;
  int16: Int16Array<B>;
  uint16: Uint16Array<B>;
  int32: Int32Array<B>;
  uint32: Uint32Array<B>;
  int64: BigInt64Array<B>;
  uint64: BigUint64Array<B>;
  float16: Uint16Array<B>;
  bfloat16: Uint16Array<B>;
  float32: Float32Array<B>;
  float64: Float64Array<B>;
  complex64: Float32Array<B>;
  complex128: Float64Array<B>;
}

const DTYPE_OF_TAG = {
  Int8Array: "int8",
  Int16Array: "int16",
  Uint16Array: "uint16",
  Int32Array: "int32",
  Uint32Array: "uint32",
  BigInt64Array: "int64",
  BigUint64Array: "uint64",
  Float16Array: "float16",
  Float32Array: "float32",
  Float64Array: "float64",
} as const;
type Tags = typeof DTYPE_OF_TAG;

/** The name of an element type. */
export type DType = keyof Arrays<ArrayBuffer>;
/** The typed array that holds a dtype: the 16-bit floats as their bits, and complex numbers as interleaved floats. */
export type ArrayOf<D extends DType, B extends ArrayBufferLike = ArrayBuffer> = Arrays<B>[D];
/** An array's own dtype. Uint8ClampedArray and untyped bytes are uint8. */
export type DTypeOf<A> = A extends { [Symbol.toStringTag]: infer Tag extends keyof Tags } ? Tags[Tag] : "uint8";

interface ArrayConstructor {
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): ArrayBufferView;
  readonly BYTES_PER_ELEMENT: number;
}

export interface DTypeInfo {
  readonly name: DType;
  readonly bytes: number;
  /** Bytes in one component: the unit of alignment and of byte swaps. */
  readonly wordBytes: number;
  readonly array: ArrayConstructor;
}

function info(name: DType, array: ArrayConstructor, components = 1): DTypeInfo {
  return { name, bytes: components * array.BYTES_PER_ELEMENT, wordBytes: array.BYTES_PER_ELEMENT, array };
}

export const DTYPES: Readonly<Record<DType, DTypeInfo>> = {
  bool: info("bool", Uint8Array),
  int8: info("int8", Int8Array),
  uint8: info("uint8", Uint8Array),
  int16: info("int16", Int16Array),
  uint16: info("uint16", Uint16Array),
  int32: info("int32", Int32Array),
  uint32: info("uint32", Uint32Array),
  int64: info("int64", BigInt64Array),
  uint64: info("uint64", BigUint64Array),
  float16: info("float16", Uint16Array),
  bfloat16: info("bfloat16", Uint16Array),
  float32: info("float32", Float32Array),
  float64: info("float64", Float64Array),
  complex64: info("complex64", Float32Array, 2),
  complex128: info("complex128", Float64Array, 2),
};

const BY_NAME = new Map<unknown, DTypeInfo>(Object.entries(DTYPES));
const BY_TAG = new Map<unknown, DTypeInfo>(Object.entries(DTYPE_OF_TAG).map(([tag, name]) => [tag, DTYPES[name]]));

export function checkDType(caller: string, name: string, value: unknown): DTypeInfo {
  return BY_NAME.get(value) ?? invalid(caller, name, `a dtype (${Object.keys(DTYPES).join(", ")})`, value);
}

/** Goes by the tag, so that arrays from other realms are known too. */
export function ownDType(data: object): DTypeInfo {
  return BY_TAG.get((data as Uint8Array)[Symbol.toStringTag]) ?? DTYPES.uint8;
}

/** Whether an array whose own dtype is `own` is the kind that holds `wanted`. A Float16Array holds float16 alone. */
export function holdsDType(own: DTypeInfo, wanted: DTypeInfo): boolean {
  return own === wanted || (own !== DTYPES.float16 && own.array === wanted.array);
}

/** `length` elements over `buffer`; `byteOffset` must be aligned. */
export function arrayOver<D extends DType, B extends ArrayBufferLike>(
  dtype: D,
  buffer: B,
  byteOffset: number,
  length: number,
): ArrayOf<D, B> {
  const { array, bytes, wordBytes } = DTYPES[dtype];
  return new array(buffer, byteOffset, (length * bytes) / wordBytes) as ArrayOf<D, B>;
}

const MAX_FRESH_BYTES = 2 ** 32;

/** A zeroed, garbage-collected array of `length` elements. */
export function freshArray<D extends DType>(caller: string, dtype: D, length: number): ArrayOf<D> {
  const bytes = length * DTYPES[dtype].bytes;
  if (bytes > MAX_FRESH_BYTES)
    fail("LIMIT", caller, `a fresh array may have at most 4 GiB, but this needs ${bytes} bytes`);
  try {
    return arrayOver(dtype, new ArrayBuffer(bytes), 0, length);
  } catch {
    return fail("OUT_OF_MEMORY", caller, `the runtime could not allocate ${bytes} bytes`);
  }
}
