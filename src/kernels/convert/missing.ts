// Ignored elements. They are converted like any other, and then overwritten with the fill. So the arithmetic knows
// nothing of them, and they match by their stored values, whatever the working type.
import { type Axis, axis, cellCount, takeLoop, takeRow } from "../../nest/axis.js";
import { type Kernel, type Step, call, repeatAll } from "../../nest/steps.js";
import { type Conversion, type Missing, type Operand, type RealDType, bytesOf, isLong } from "./conversion.js";
import { bitsOf } from "./exact.js";
import { CHUNK, LOADERS, asInteger, chunk } from "./numbers.js";
import { CONVERT_WASM } from "./wasm.generated.js";

/** An element matches if its bits, after AND with `mask`, are from `least` to `most`. */
type BitRange = readonly [mask: bigint, least: bigint, most: bigint];

interface Filling {
  /** For each ignored value, the kernel's arguments after its source and target. */
  readonly passes: readonly (readonly unknown[])[];
  readonly rows: Axis;
}

/** Nanoseconds for one element and one ignored value. */
const ELEMENT_COST = 0.1;

/** Overwrites the ignored elements. Both sides are little-endian, apart, and have rows of at least GROUP elements. */
export function planFill({ source, target }: Conversion, missing: Missing, axes: readonly Axis[]): Step {
  const rest = [...axes];
  const { count } = takeRow(rest, bytesOf(source.dtype), bytesOf(target.dtype));
  const row = axis(count, bytesOf(source.dtype), bytesOf(target.dtype));
  const rows = takeLoop(rest);
  const ranges = rangesOf(source.dtype, missing);
  const cost = ranges.length * (30 * rows.count + ELEMENT_COST * cellCount([row, rows]));
  const passes = ranges.map((range) => [count, row.source, row.target, ...range, missing.fillBits]);
  return repeatAll(rest, call(SIMD_FILL, { passes, rows }, cost, `fill of ignored ${source.dtype}`, [row, rows]));
}

function rangesOf(dtype: RealDType, { values, matchesNaN }: Missing): BitRange[] {
  const all = (1n << BigInt(8 * bytesOf(dtype))) - 1n;
  const magnitude = all >> 1n;
  const ranges = values.map((value): BitRange => {
    if (dtype === "bool" && value) return [all, 1n, all];
    // A float's 0 and -0 are equal.
    if (dtype.includes("float") && !value) return [magnitude, 0n, 0n];
    const bits = bitsOf(dtype, value);
    return [all, bits, bits];
  });
  // The NaNs follow infinity. In float8_e4m3fn they follow the greatest number, to which infinity saturates.
  return matchesNaN ? [...ranges, [magnitude, bitsOf(dtype, Infinity) + 1n, magnitude]] : ranges;
}

const SIMD_FILL: Kernel<Filling> = {
  engine: "simd",
  wasm: CONVERT_WASM,
  run({ passes, rows }, source, from, target, to, frame) {
    const kernels = frame.workspace.kernels(CONVERT_WASM);
    from += source.origin;
    to += target.origin;
    for (let i = 0; i < rows.count; i++, from += rows.source, to += rows.target)
      for (const pass of passes) kernels.fillMatches(from, to, ...(pass as number[]));
  },
};

/** The indices in the current chunk of its ignored elements. One that matches two values is listed once. */
const matches = new Uint16Array(CHUNK);

/**
 * With `fillIgnored`, the twin of `fillMatches` in assembly/convert. Lists the ignored among up to CHUNK elements, and
 * returns how many there are. It overwrites `chunk`.
 */
export function findIgnored(
  { values, matchesNaN }: Missing,
  { dtype, little }: Operand,
  words: DataView,
  at: number,
  stride: number,
  count: number,
): number {
  LOADERS[dtype](chunk, words, asInteger(at), asInteger(stride), count | 0, little);
  // An absent value is NaN here, which equals nothing.
  const found = listMatches(
    count,
    Number(values[0]),
    Number(values[1]),
    Number(values[2]),
    Number(values[3]),
    +matchesNaN,
  );
  if (!isLong(dtype)) return found;
  // Several 64-bit integers load as one double.
  let kept = 0;
  for (const index of matches.subarray(0, found)) {
    const bits = words.getBigUint64(at + index * stride, little);
    if (values.includes(dtype === "int64" ? BigInt.asIntN(64, bits) : bits)) matches[kept++] = index;
  }
  return kept;
}

/** It has no branch, since ignored elements may lie anywhere. `nanBit` is 1 if NaN matches, and else 0. */
function listMatches(count: number, a: number, b: number, c: number, d: number, nanBit: number): number {
  let found = 0;
  for (let i = 0; i < count; i++) {
    const x = chunk[i];
    matches[found] = i;
    found += +(x === a) | +(x === b) | +(x === c) | +(x === d) | (+(x !== x) & nanBit);
  }
  return found;
}

/** Writes the fill to the `found` elements that `findIgnored` listed last. */
export function fillIgnored(
  { fillBits }: Missing,
  { dtype, little }: Operand,
  words: DataView,
  at: number,
  stride: number,
  found: number,
): void {
  const bytes = bytesOf(dtype);
  const word = Number(fillBits);
  for (let i = 0; i < found; i++) {
    const address = at + matches[i] * stride;
    if (bytes === 1) words.setUint8(address, word);
    else if (bytes === 2) words.setUint16(address, word, little);
    else if (bytes === 4) words.setUint32(address, word, little);
    else words.setBigUint64(address, fillBits, little);
  }
}
