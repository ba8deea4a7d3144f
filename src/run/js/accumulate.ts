// The twin of assembly/accumulate.ts. The usual sums have loops of their own.
import type { Offsets } from "../../plan/form.js";
import type { Accumulate } from "../../plan/steps.js";

/** Item i lies `i * stride` bytes into the source, and `entries[i] * scale` into the target. */
type Combine = (
  source: DataView,
  from: number,
  stride: number,
  target: DataView,
  to: number,
  scale: number,
  entries: Offsets,
  step: Accumulate,
) => void;

const [ADD, MIN] = [0, 1];
const [INT8, INT16, INT32, INT64, UINT16, UINT32, UINT64, FLOAT32, FLOAT64] = [0, 1, 2, 3, 5, 6, 7, 10, 11];

const addFloat32: Combine = (source, from, stride, target, to, scale, entries, { bytes }) => {
  for (let i = 0; i < entries.length; i++, from += stride)
    for (let k = 0, at = to + entries[i] * scale; k < bytes; k += 4, at += 4)
      target.setFloat32(at, target.getFloat32(at, true) + source.getFloat32(from + k, true), true);
};

const addFloat64: Combine = (source, from, stride, target, to, scale, entries, { bytes }) => {
  for (let i = 0; i < entries.length; i++, from += stride)
    for (let k = 0, at = to + entries[i] * scale; k < bytes; k += 8, at += 8)
      target.setFloat64(at, target.getFloat64(at, true) + source.getFloat64(from + k, true), true);
};

const addInt32: Combine = (source, from, stride, target, to, scale, entries, { bytes }) => {
  for (let i = 0; i < entries.length; i++, from += stride)
    for (let k = 0, at = to + entries[i] * scale; k < bytes; k += 4, at += 4)
      target.setInt32(at, target.getInt32(at, true) + source.getInt32(from + k, true), true);
};

const combineBigInts: Combine = (source, from, stride, target, to, scale, entries, { bytes, op, type, bigEndian }) => {
  const signed = type === INT64;
  for (let i = 0; i < entries.length; i++, from += stride)
    for (let k = 0, at = to + entries[i] * scale; k < bytes; k += 8, at += 8) {
      const a = signed ? target.getBigInt64(at, !bigEndian) : target.getBigUint64(at, !bigEndian);
      const b = signed ? source.getBigInt64(from + k, true) : source.getBigUint64(from + k, true);
      target.setBigInt64(at, op === ADD ? a + b : a < b === (op === MIN) ? a : b, !bigEndian);
    }
};

const combineNumbers: Combine = (source, from, stride, target, to, scale, entries, { bytes, op, type, bigEndian }) => {
  const width = 1 << (type & 3);
  for (let i = 0; i < entries.length; i++, from += stride)
    for (let k = 0, at = to + entries[i] * scale; k < bytes; k += width, at += width) {
      const a = read(target, at, type, !bigEndian);
      const b = read(source, from + k, type, true);
      const value = op === ADD ? a + b : op === MIN ? Math.min(a, b) : Math.max(a, b);
      if (type === FLOAT32) target.setFloat32(at, value, !bigEndian);
      else if (type === FLOAT64) target.setFloat64(at, value, !bigEndian);
      else if (width === 4) target.setInt32(at, value, !bigEndian);
      else if (width === 2) target.setInt16(at, value, !bigEndian);
      else target.setInt8(at, value);
    }
};

function read(words: DataView, at: number, type: number, littleEndian: boolean): number {
  if (type === FLOAT32) return words.getFloat32(at, littleEndian);
  if (type === FLOAT64) return words.getFloat64(at, littleEndian);
  if (type === INT32) return words.getInt32(at, littleEndian);
  if (type === UINT32) return words.getUint32(at, littleEndian);
  if (type === INT16) return words.getInt16(at, littleEndian);
  if (type === UINT16) return words.getUint16(at, littleEndian);
  return type === INT8 ? words.getInt8(at) : words.getUint8(at);
}

function loopFor({ op, type, bigEndian }: Accumulate): Combine {
  if (type === INT64 || type === UINT64) return combineBigInts;
  if (op !== ADD || bigEndian) return combineNumbers;
  if (type === INT32 || type === UINT32) return addInt32;
  return type === FLOAT32 ? addFloat32 : type === FLOAT64 ? addFloat64 : combineNumbers;
}

export function accumulateLoops(step: Accumulate, source: DataView, from: number, target: DataView, to: number): void {
  const { inner, outer } = step;
  const combine = loopFor(step);
  for (let row = 0; row < outer.count; row++, from += outer.source, to += outer.target)
    combine(source, from, inner.source, target, to, inner.target, inner.lookup.entries, step);
}
