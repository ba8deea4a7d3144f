// The twin of assembly/accumulate.ts. The usual types have loops of their own, on typed arrays.
import type { Accumulate } from "../../plan/steps.js";
import type { Backing } from "../backing.js";
import {
  FLOAT32_COMBINATIONS,
  FLOAT64_COMBINATIONS,
  INT16_COMBINATIONS,
  INT32_COMBINATIONS,
  UINT8_COMBINATIONS,
} from "./loops.js";
import { runRows } from "./rows.js";

const [ADD, MIN] = [0, 1];
const [INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64, FLOAT32, FLOAT64] = [0, 1, 2, 3, 4, 5, 6, 7, 10, 11];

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
  // Integers wrap, so a sum is the same with and without a sign.
  const loops = !isTyped ? undefined : op === ADD && type < FLOAT32 ? [UINT8, INT16, INT32, INT64][shift] : type;
  if (loops === FLOAT32) runRows(step, FLOAT32_COMBINATIONS[op], shift, source.float32, from, target.float32, to);
  else if (loops === FLOAT64) runRows(step, FLOAT64_COMBINATIONS[op], shift, source.float64, from, target.float64, to);
  else if (loops === INT32) runRows(step, INT32_COMBINATIONS[op], shift, source.int32, from, target.int32, to);
  else if (loops === INT16) runRows(step, INT16_COMBINATIONS[op], shift, source.int16, from, target.int16, to);
  else if (loops === UINT8) runRows(step, UINT8_COMBINATIONS[op], shift, source.bytes, from, target.bytes, to);
  else
    for (let row = 0; row < outer.count; row++, from += outer.source, to += outer.target)
      for (let i = 0; i < entries.length; i++)
        for (let at = 0; at < bytes; at += 1 << shift)
          combine(step, source.words, from + i * inner.source + at, target.words, to + entries[i] * inner.target + at);
}
