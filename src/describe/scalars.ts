// Single elements, read and written at any alignment and in either byte order.
import { DTYPES, type DType, arrayOver } from "../core/dtypes.js";
import { invalid } from "../core/errors.js";
import { FRACTION_BITS, isShortFloat, shortFloatBits, shortFloatValue } from "../core/floats.js";

/** One element as a JavaScript value. A complex number is [real, imaginary]. */
export type Scalar<D extends DType> = D extends "int64" | "uint64"
  ? bigint
  : D extends "complex64" | "complex128"
    ? [number, number]
    : D extends "bool"
      ? boolean
      : number;

/** An element passes through here, where it is aligned and in the host's byte order. */
const cell = new Uint8Array(16);
const cellArrays: Partial<Record<DType, Record<number, number | bigint>>> = {};

function cellAs(dtype: DType): Record<number, number | bigint> {
  return (cellArrays[dtype] ??= arrayOver(dtype, cell.buffer, 0, 1));
}

export function readScalar(bytes: Uint8Array, at: number, dtype: DType, bigEndian: boolean): Scalar<DType> {
  const { bytes: size, wordBytes } = DTYPES[dtype];
  const flip = bigEndian ? wordBytes - 1 : 0;
  for (let i = 0; i < size; i++) cell[i ^ flip] = bytes[at + i];
  const words = cellAs(dtype);
  if (size > wordBytes) return [Number(words[0]), Number(words[1])];
  if (isShortFloat(dtype)) return shortFloatValue(Number(words[0]), FRACTION_BITS[dtype]);
  return dtype === "bool" ? words[0] !== 0 : words[0];
}

/** The words of a value. An integer must fit its dtype exactly; a float is rounded when it is written. */
export function checkScalar(caller: string, value: unknown, dtype: DType, name = "value"): (number | bigint)[] {
  const { bytes, wordBytes } = DTYPES[dtype];
  if (dtype === "bool")
    return typeof value === "boolean" ? [Number(value)] : invalid(caller, name, "true or false", value);
  if (bytes > wordBytes) {
    const components: unknown[] = Array.isArray(value) && value.length === 2 ? [value[0], value[1]] : [undefined];
    return components.every((component) => typeof component === "number")
      ? components
      : invalid(caller, name, "[real, imaginary]", value);
  }
  const type = dtype === "int64" || dtype === "uint64" ? "bigint" : "number";
  if (typeof value !== type) invalid(caller, name, `a ${type} for ${dtype}`, value);
  const word = value as number | bigint;
  if (isShortFloat(dtype)) return [shortFloatBits(Number(word), FRACTION_BITS[dtype])];
  cellAs(dtype)[0] = word;
  if (dtype.includes("int") && cellAs(dtype)[0] !== word)
    invalid(caller, name, `an integer that ${dtype} can hold`, value);
  return [word];
}

export function writeScalar(
  bytes: Uint8Array,
  at: number,
  dtype: DType,
  bigEndian: boolean,
  words: readonly (number | bigint)[],
): void {
  const { bytes: size, wordBytes } = DTYPES[dtype];
  const flip = bigEndian ? wordBytes - 1 : 0;
  words.forEach((word, i) => (cellAs(dtype)[i] = word));
  for (let i = 0; i < size; i++) bytes[at + i] = cell[i ^ flip];
}
