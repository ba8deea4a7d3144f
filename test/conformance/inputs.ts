// Builds the arrays that cases and rules describe.
import { noise } from "./bytes.js";

// prettier-ignore
export const ITEM_SIZE = {
  int8: 1, uint8: 1, int16: 2, uint16: 2, int32: 4, uint32: 4, int64: 8, uint64: 8,
  float8_e4m3fn: 1, float8_e5m2: 1, bfloat16: 2, float16: 2, float32: 4, float64: 8, complex64: 8, complex128: 16,
};

export const product = (list: number[]) => list.reduce((a, b) => a * b, 1);

/** 0, 1, 2, … */
export const ramp = (Type, length: number) => Type.from({ length }, (_, i) => i);

/** Each step is a method's name and its arguments. */
export const follow = (start, steps) => steps.reduce((view, [name, ...args]) => view[name](...args), start);

/** Floats that take part in sums hold small tenths. */
function smallFloats(dtype: string, count: number, seed: number) {
  const Floats = dtype === "float32" ? Float32Array : Float64Array;
  return new Uint8Array(Floats.from(new Int8Array(noise(count, seed).buffer), (x) => x * 0.1).buffer);
}

/** A new array of the case's dtype: its memory, and a view of it. As `filled` in oracle/arrays.py. */
export function filled({ api, given, place }, shape: number[], seedOffset = 0, order = "C") {
  const { dtype } = given;
  const [count, seed] = [product(shape), given.seed + seedOffset];
  const memory = place(given.smallValues ? smallFloats(dtype, count, seed) : noise(count * ITEM_SIZE[dtype], seed));
  return { memory, view: api.view(memory, { dtype, shape, order }) };
}

/** The array that the case starts from. */
export const baseArray = (trial) => filled(trial, trial.given.shape, 0, trial.given.order);

/** The case's layout over new memory. */
export function layoutRegion({ api, given, place }) {
  const memory = place(noise(given.bufferLength, given.seed));
  const { count, byteOffset } = given;
  return { memory, region: api.region(memory, api.layoutFromJSON(given.layout), { count, byteOffset }) };
}

/** A small float's dtype, and the lowest bit of its exponent: with that cleared it is finite. */
const EXPONENT_BIT = { float16: 0x400, bfloat16: 0x80, float8_e4m3fn: 0x08, float8_e5m2: 0x04 };

/** The bytes of `count` finite values. As `numbers` in oracle/computed.py. */
export function finiteBytes(dtype: string, count: number, seed: number) {
  const Floats = { float32: Float32Array, float64: Float64Array }[dtype];
  if (Floats) {
    const floats = new Floats(new Int16Array(noise(2 * count, seed).buffer));
    for (let i = 0; i < count; i++) floats[i] /= 8;
    return new Uint8Array(floats.buffer);
  }
  const bytes = noise(count * ITEM_SIZE[dtype], seed);
  const words = ITEM_SIZE[dtype] === 2 ? new Uint16Array(bytes.buffer) : bytes;
  return dtype in EXPONENT_BIT ? new Uint8Array(words.map((x) => x & ~EXPONENT_BIT[dtype]).buffer) : bytes;
}

export const finiteArray = ({ api, place }, dtype: string, shape: number[], seed: number, order = "C") =>
  api.view(place(finiteBytes(dtype, product(shape), seed)), { dtype, shape, order });

/** The case's options for a conversion. There, a factor that is a list is the shape of a view of factors. */
export function withFactors({ api, given, place }) {
  const options = { ...given.options };
  for (const [k, name] of ["subtract", "scale", "bias"].entries()) {
    const shape = options[name];
    if (!Array.isArray(shape)) continue;
    const factors = Float32Array.from(noise(product(shape), given.seed + 10 + k), (x) => x / 16 + 0.0625);
    options[name] = api.view(place(new Uint8Array(factors.buffer)), { dtype: "float32", shape });
  }
  return options;
}

/** The same elements as two parts, cut across an axis. */
export function halves(api, view, seed: number) {
  if (view.shape.length === 0) return view;
  const axis = seed % view.shape.length;
  const part = (range) => view.slice(...view.shape.map((_, k) => (k === axis ? range : null)));
  const cut = view.shape[axis] >> 1;
  return api.concat([part({ stop: cut }), part({ start: cut })], { axis });
}
