// One row of evenly spaced items. Each common size has a loop of its own, so that each compiles to straight code.
import { move12, move16, move4, move8, moveBytes, moveSwapped } from "./items.js";

export type StridedRow = (
  source: DataView,
  from: number,
  sourceStride: number,
  target: DataView,
  to: number,
  targetStride: number,
  count: number,
  bytes: number,
  swap: number,
) => void;

const row1: StridedRow = (source, from, sourceStride, target, to, targetStride, count) => {
  // Four bytes that land side by side go in one store.
  for (; targetStride === 1 && count >= 4; count -= 4, from += sourceStride, to += 4) {
    const a = source.getUint8(from);
    const b = source.getUint8((from += sourceStride));
    const c = source.getUint8((from += sourceStride));
    const d = source.getUint8((from += sourceStride));
    target.setInt32(to, a | (b << 8) | (c << 16) | (d << 24), true);
  }
  for (; count >= 2; count -= 2, from += sourceStride, to += targetStride) {
    const a = source.getInt8(from);
    const b = source.getInt8((from += sourceStride));
    target.setInt8(to, a);
    target.setInt8((to += targetStride), b);
  }
  if (count) target.setInt8(to, source.getInt8(from));
};

const row2: StridedRow = (source, from, sourceStride, target, to, targetStride, count) => {
  for (; count >= 2; count -= 2, from += sourceStride, to += targetStride) {
    const a = source.getInt16(from, true);
    const b = source.getInt16((from += sourceStride), true);
    target.setInt16(to, a, true);
    target.setInt16((to += targetStride), b, true);
  }
  if (count) target.setInt16(to, source.getInt16(from, true), true);
};

const row4: StridedRow = (source, from, sourceStride, target, to, targetStride, count) => {
  for (; count >= 4; count -= 4, from += sourceStride, to += targetStride) {
    const a = source.getInt32(from, true);
    const b = source.getInt32((from += sourceStride), true);
    const c = source.getInt32((from += sourceStride), true);
    const d = source.getInt32((from += sourceStride), true);
    target.setInt32(to, a, true);
    target.setInt32((to += targetStride), b, true);
    target.setInt32((to += targetStride), c, true);
    target.setInt32((to += targetStride), d, true);
  }
  for (; count > 0; count--, from += sourceStride, to += targetStride) move4(source, from, target, to);
};

const row8: StridedRow = (source, from, sourceStride, target, to, targetStride, count) => {
  for (; count >= 2; count -= 2, from += sourceStride, to += targetStride) {
    move8(source, from, target, to);
    move8(source, (from += sourceStride), target, (to += targetStride));
  }
  if (count) move8(source, from, target, to);
};

const row12: StridedRow = (source, from, sourceStride, target, to, targetStride, count) => {
  for (; count >= 2; count -= 2, from += sourceStride, to += targetStride) {
    move12(source, from, target, to);
    move12(source, (from += sourceStride), target, (to += targetStride));
  }
  if (count) move12(source, from, target, to);
};

const row16: StridedRow = (source, from, sourceStride, target, to, targetStride, count) => {
  for (; count > 0; count--, from += sourceStride, to += targetStride) move16(source, from, target, to);
};

const rowOfAnySize: StridedRow = (source, from, sourceStride, target, to, targetStride, count, bytes) => {
  for (; count > 0; count--, from += sourceStride, to += targetStride) moveBytes(source, from, target, to, bytes);
};

const swappedRow: StridedRow = (source, from, sourceStride, target, to, targetStride, count, bytes, swap) => {
  for (; count > 0; count--, from += sourceStride, to += targetStride)
    moveSwapped(source, from, target, to, bytes, swap);
};

const BY_SIZE = new Map([
  [1, row1],
  [2, row2],
  [4, row4],
  [8, row8],
  [12, row12],
  [16, row16],
]);

export function stridedRow(bytes: number, swap: number): StridedRow {
  return swap > 1 ? swappedRow : (BY_SIZE.get(bytes) ?? rowOfAnySize);
}
