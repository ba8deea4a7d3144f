// The twin of assembly/accumulate.ts. The usual types have loops of their own, on typed arrays.
import type { Offsets } from "../../plan/form.js";
import type { Accumulate } from "../../plan/steps.js";
import type { Backing } from "../backing.js";

const [ADD, MIN] = [0, 1];
const [INT8, INT16, INT32, INT64, UINT16, UINT32, UINT64, FLOAT32, FLOAT64] = [0, 1, 2, 3, 5, 6, 7, 10, 11];

/** Item i lies `i * stride` elements into the source, and `entries[i] * scale` into the target. */
type Loop<A> = (
  source: A,
  from: number,
  stride: number,
  target: A,
  to: number,
  scale: number,
  entries: Offsets,
  length: number,
  op: number,
) => void;

// The three are one loop, written out so that each sees one kind of array.
const combineFloat32: Loop<Float32Array> = (source, from, stride, target, to, scale, entries, length, op) => {
  if (op !== ADD)
    for (let n = 0; n < entries.length; n++, from = (from + stride) | 0)
      for (let i = from, k = (to + Math.imul(entries[n], scale)) | 0, end = i + length; i < end; i++, k++)
        target[k] = op === MIN ? Math.min(target[k], source[i]) : Math.max(target[k], source[i]);
  else if (length === 1)
    for (let n = 0; n < entries.length; n++, from = (from + stride) | 0)
      target[(to + Math.imul(entries[n], scale)) | 0] += source[from];
  else
    for (let n = 0; n < entries.length; n++, from = (from + stride) | 0) {
      let i = from;
      let k = (to + Math.imul(entries[n], scale)) | 0;
      let left = length;
      for (; left >= 4; left -= 4, i = (i + 4) | 0, k = (k + 4) | 0) {
        target[k] += source[i];
        target[(k + 1) | 0] += source[(i + 1) | 0];
        target[(k + 2) | 0] += source[(i + 2) | 0];
        target[(k + 3) | 0] += source[(i + 3) | 0];
      }
      for (; left > 0; left--, i = (i + 1) | 0, k = (k + 1) | 0) target[k] += source[i];
    }
};

const combineFloat64: Loop<Float64Array> = (source, from, stride, target, to, scale, entries, length, op) => {
  if (op !== ADD)
    for (let n = 0; n < entries.length; n++, from = (from + stride) | 0)
      for (let i = from, k = (to + Math.imul(entries[n], scale)) | 0, end = i + length; i < end; i++, k++)
        target[k] = op === MIN ? Math.min(target[k], source[i]) : Math.max(target[k], source[i]);
  else if (length === 1)
    for (let n = 0; n < entries.length; n++, from = (from + stride) | 0)
      target[(to + Math.imul(entries[n], scale)) | 0] += source[from];
  else
    for (let n = 0; n < entries.length; n++, from = (from + stride) | 0) {
      let i = from;
      let k = (to + Math.imul(entries[n], scale)) | 0;
      let left = length;
      for (; left >= 4; left -= 4, i = (i + 4) | 0, k = (k + 4) | 0) {
        target[k] += source[i];
        target[(k + 1) | 0] += source[(i + 1) | 0];
        target[(k + 2) | 0] += source[(i + 2) | 0];
        target[(k + 3) | 0] += source[(i + 3) | 0];
      }
      for (; left > 0; left--, i = (i + 1) | 0, k = (k + 1) | 0) target[k] += source[i];
    }
};

const combineInt32: Loop<Int32Array> = (source, from, stride, target, to, scale, entries, length, op) => {
  if (op !== ADD)
    for (let n = 0; n < entries.length; n++, from = (from + stride) | 0)
      for (let i = from, k = (to + Math.imul(entries[n], scale)) | 0, end = i + length; i < end; i++, k++)
        target[k] = op === MIN ? Math.min(target[k], source[i]) : Math.max(target[k], source[i]);
  else if (length === 1)
    for (let n = 0; n < entries.length; n++, from = (from + stride) | 0)
      target[(to + Math.imul(entries[n], scale)) | 0] += source[from];
  else
    for (let n = 0; n < entries.length; n++, from = (from + stride) | 0) {
      let i = from;
      let k = (to + Math.imul(entries[n], scale)) | 0;
      let left = length;
      for (; left >= 4; left -= 4, i = (i + 4) | 0, k = (k + 4) | 0) {
        target[k] += source[i];
        target[(k + 1) | 0] += source[(i + 1) | 0];
        target[(k + 2) | 0] += source[(i + 2) | 0];
        target[(k + 3) | 0] += source[(i + 3) | 0];
      }
      for (; left > 0; left--, i = (i + 1) | 0, k = (k + 1) | 0) target[k] += source[i];
    }
};

/** One element of any type, at any alignment. */
function combine(
  { op, type, bigEndian }: Accumulate,
  source: DataView,
  from: number,
  target: DataView,
  to: number,
): void {
  if (type === INT64 || type === UINT64) {
    const a = type === INT64 ? target.getBigInt64(to, !bigEndian) : target.getBigUint64(to, !bigEndian);
    const b = type === INT64 ? source.getBigInt64(from, true) : source.getBigUint64(from, true);
    target.setBigInt64(to, op === ADD ? a + b : a < b === (op === MIN) ? a : b, !bigEndian);
    return;
  }
  const a = read(target, to, type, !bigEndian);
  const b = read(source, from, type, true);
  const value = op === ADD ? a + b : op === MIN ? Math.min(a, b) : Math.max(a, b);
  if (type === FLOAT32) target.setFloat32(to, value, !bigEndian);
  else if (type === FLOAT64) target.setFloat64(to, value, !bigEndian);
  else if (type & 2) target.setInt32(to, value, !bigEndian);
  else if (type & 1) target.setInt16(to, value, !bigEndian);
  else target.setInt8(to, value);
}

function read(words: DataView, at: number, type: number, littleEndian: boolean): number {
  if (type === FLOAT32) return words.getFloat32(at, littleEndian);
  if (type === FLOAT64) return words.getFloat64(at, littleEndian);
  if (type === INT32) return words.getInt32(at, littleEndian);
  if (type === UINT32) return words.getUint32(at, littleEndian);
  if (type === INT16) return words.getInt16(at, littleEndian);
  if (type === UINT16) return words.getUint16(at, littleEndian);
  return type === INT8 ? words.getInt8(at) : words.getUint8(at);
}

export function accumulateLoops(step: Accumulate, source: Backing, from: number, target: Backing, to: number): void {
  const { op, type, bytes, inner, outer } = step;
  const { entries } = inner.lookup;
  const shift = type & 3;
  const bits =
    inner.source | inner.target | outer.source | outer.target | (source.origin + from) | (target.origin + to);
  const isTyped =
    !step.bigEndian && (bits & ((1 << shift) - 1)) === 0 && Math.max(source.length, target.length) < 2 ** 31;
  for (let row = 0; row < outer.count; row++, from += outer.source, to += outer.target) {
    const add = <A>(sum: Loop<A>, words: A, into: A): void =>
      sum(
        words,
        from >> shift,
        inner.source >> shift,
        into,
        to >> shift,
        inner.target >> shift,
        entries,
        bytes >> shift,
        op,
      );
    if (isTyped && type === FLOAT32) add(combineFloat32, source.float32, target.float32);
    else if (isTyped && type === FLOAT64) add(combineFloat64, source.float64, target.float64);
    else if (isTyped && (type === INT32 || (type === UINT32 && op === ADD)))
      add(combineInt32, source.int32, target.int32);
    else
      for (let i = 0; i < entries.length; i++)
        for (let at = 0; at < bytes; at += 1 << shift)
          combine(step, source.words, from + i * inner.source + at, target.words, to + entries[i] * inner.target + at);
  }
}
