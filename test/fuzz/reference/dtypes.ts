// The reference shares no code with the library. It follows the documented rules in the plainest way.

function dtype(array, components = 1) {
  return { array, word: array.BYTES_PER_ELEMENT, bytes: components * array.BYTES_PER_ELEMENT };
}

export const TYPES = {
  uint8: dtype(Uint8Array),
  int8: dtype(Int8Array),
  bool: dtype(Uint8Array),
  float8_e4m3fn: dtype(Uint8Array),
  float8_e5m2: dtype(Uint8Array),
  uint16: dtype(Uint16Array),
  int16: dtype(Int16Array),
  float16: dtype(Uint16Array),
  bfloat16: dtype(Uint16Array),
  uint32: dtype(Uint32Array),
  int32: dtype(Int32Array),
  float32: dtype(Float32Array),
  uint64: dtype(BigUint64Array),
  int64: dtype(BigInt64Array),
  float64: dtype(Float64Array),
  complex64: dtype(Float32Array, 2),
  complex128: dtype(Float64Array, 2),
};

export const ALL_DTYPES = Object.keys(TYPES);
export const REAL_DTYPES = ALL_DTYPES.filter((name) => !name.startsWith("complex"));

export const product = (list: readonly number[]) => list.reduce((all, each) => all * each, 1);

/** The address of each byte of the elements at `elements`; with `swapped`, each word backwards. */
export function byteAddresses(elements: ArrayLike<number>, dtype: string, swapped: boolean) {
  const { bytes, word } = TYPES[dtype];
  const flip = swapped ? word - 1 : 0;
  const addresses = new Int32Array(elements.length * bytes);
  for (let i = 0, next = 0; i < elements.length; i++)
    for (let k = 0; k < bytes; k++) addresses[next++] = elements[i] + (k ^ flip);
  return addresses;
}

/** `first`, plus one offset from each list, for every choice of offsets in row-major order. */
export function outerSum(first: number, axes: readonly ArrayLike<number>[]) {
  let sums = Float64Array.of(first);
  for (const offsets of axes) {
    const longer = new Float64Array(sums.length * offsets.length);
    for (let i = 0, next = 0; i < sums.length; i++)
      for (let k = 0; k < offsets.length; k++) longer[next++] = sums[i] + offsets[k];
    sums = longer;
  }
  return sums;
}

export function progression(count: number, step = 1, first = 0) {
  const list: number[] = [];
  for (let i = 0; i < count; i++) list.push(first + i * step);
  return list;
}

/** The strides of an array without gaps. */
export function denseStrides(shape: readonly number[], unit: number, order = "C") {
  return shape.map((_, axis) => unit * product(order === "F" ? shape.slice(0, axis) : shape.slice(axis + 1)));
}

/** The indices that Python's `range(length)[start:stop:step]` has. */
export function rangeIndices({ start, stop, step }, length: number) {
  const forwards = (step ?? 1) > 0;
  const fromEnd = (index: number) => (index < 0 ? index + length : index);
  const from = start == null ? (forwards ? 0 : length - 1) : fromEnd(start);
  const to = stop == null ? (forwards ? length : -1) : fromEnd(stop);
  const indices: number[] = [];
  for (let i = forwards ? Math.max(from, 0) : Math.min(from, length - 1); i >= 0 && i < length; i += step ?? 1)
    if (forwards ? i < to : i > to) indices.push(i);
  return indices;
}
