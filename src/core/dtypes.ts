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
  float8_e4m3fn: Uint8Array<B>;
  float8_e5m2: Uint8Array<B>;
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
/** The typed array that holds a dtype: the 8-bit and 16-bit floats as their bits, and complex numbers as interleaved floats. */
export type ArrayOf<D extends DType, B extends ArrayBufferLike = ArrayBuffer> = Arrays<B>[D];
/** An array's own dtype. Uint8ClampedArray and untyped bytes are uint8. */
export type DTypeOf<A> = A extends { [Symbol.toStringTag]: infer Tag extends keyof Tags } ? Tags[Tag] : "uint8";
/** The same, but any dtype where the type does not say which kind of array it is, as `ArrayBufferView` does not. */
export type KnownDTypeOf<A> = A extends { [Symbol.toStringTag]: infer Tag }
  ? string extends Tag
    ? DType
    : DTypeOf<A>
  : DType;

interface ArrayConstructor {
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): ArrayBufferView;
  readonly BYTES_PER_ELEMENT: number;
}

export interface DTypeInfo {
  readonly name: DType;
  readonly kind: "bool" | "signed" | "unsigned" | "float" | "complex";
  /** Its number in the kernels, as in assembly/dtypes.ts. */
  readonly code: number;
  readonly bytes: number;
  /** Bytes in one component: the unit of alignment and of byte swaps. */
  readonly wordBytes: number;
  readonly array: ArrayConstructor;
}

// prettier-ignore
export const DTYPES: Readonly<Record<DType, DTypeInfo>> = {
  bool:       { name: "bool",       kind: "bool",     code: 12, bytes: 1,  wordBytes: 1, array: Uint8Array },
  int8:       { name: "int8",       kind: "signed",   code: 0,  bytes: 1,  wordBytes: 1, array: Int8Array },
  uint8:      { name: "uint8",      kind: "unsigned", code: 4,  bytes: 1,  wordBytes: 1, array: Uint8Array },
  int16:      { name: "int16",      kind: "signed",   code: 1,  bytes: 2,  wordBytes: 2, array: Int16Array },
  uint16:     { name: "uint16",     kind: "unsigned", code: 5,  bytes: 2,  wordBytes: 2, array: Uint16Array },
  int32:      { name: "int32",      kind: "signed",   code: 2,  bytes: 4,  wordBytes: 4, array: Int32Array },
  uint32:     { name: "uint32",     kind: "unsigned", code: 6,  bytes: 4,  wordBytes: 4, array: Uint32Array },
  int64:      { name: "int64",      kind: "signed",   code: 3,  bytes: 8,  wordBytes: 8, array: BigInt64Array },
  uint64:     { name: "uint64",     kind: "unsigned", code: 7,  bytes: 8,  wordBytes: 8, array: BigUint64Array },
  float8_e4m3fn: { name: "float8_e4m3fn", kind: "float", code: 16, bytes: 1, wordBytes: 1, array: Uint8Array },
  float8_e5m2:   { name: "float8_e5m2",   kind: "float", code: 8,  bytes: 1, wordBytes: 1, array: Uint8Array },
  float16:    { name: "float16",    kind: "float",    code: 9,  bytes: 2,  wordBytes: 2, array: Uint16Array },
  bfloat16:   { name: "bfloat16",   kind: "float",    code: 13, bytes: 2,  wordBytes: 2, array: Uint16Array },
  float32:    { name: "float32",    kind: "float",    code: 10, bytes: 4,  wordBytes: 4, array: Float32Array },
  float64:    { name: "float64",    kind: "float",    code: 11, bytes: 8,  wordBytes: 8, array: Float64Array },
  complex64:  { name: "complex64",  kind: "complex",  code: 15, bytes: 8,  wordBytes: 4, array: Float32Array },
  complex128: { name: "complex128", kind: "complex",  code: 19, bytes: 16, wordBytes: 8, array: Float64Array },
};

export function checkDType(caller: string, name: string, value: unknown): DTypeInfo {
  if (typeof value === "string" && Object.hasOwn(DTYPES, value)) return DTYPES[value as DType];
  return invalid(caller, name, `a dtype (${Object.keys(DTYPES).join(", ")})`, value);
}

/** The option `dtype`, which may be absent. */
export function checkWanted(caller: string, dtype: unknown): DTypeInfo | undefined {
  return dtype === undefined ? undefined : checkDType(caller, "dtype", dtype);
}

/** An option `dtype` that converts nothing: if it is given, it must be the array's `element`. */
export function checkIsWanted(caller: string, element: DTypeInfo, wanted: DTypeInfo | undefined): void {
  if (wanted && wanted !== element)
    fail("TYPE_MISMATCH", caller, `\`dtype\` must be the array's ${element.name}, got ${wanted.name}`);
}

/** The dtype of a typed array. It is found by `Symbol.toStringTag`, so that arrays from other realms are known too. */
export function ownDType(data: object): DTypeInfo {
  const tag: unknown = (data as Uint8Array)[Symbol.toStringTag];
  const name = typeof tag === "string" ? (DTYPE_OF_TAG as Record<string, unknown>)[tag] : undefined;
  // What the table inherits, such as its `constructor`, is no string.
  return DTYPES[typeof name === "string" ? (name as DType) : "uint8"];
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
