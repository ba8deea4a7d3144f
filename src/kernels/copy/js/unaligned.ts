// Items of any size at any alignment, swapped or not. Addresses count bytes.
import type { Axis } from "../../../nest/axis.js";

/** `swap` is 1, 2, 4 or 8, and divides `bytes`. */
export function moveBytes(
  source: DataView,
  from: number,
  target: DataView,
  to: number,
  bytes: number,
  swap: number,
): void {
  from |= 0;
  to |= 0;
  const end = (from + bytes - 3) | 0;
  if (swap === 1) {
    for (; from < end; from = (from + 4) | 0, to = (to + 4) | 0)
      target.setUint32(to, source.getInt32(from, true), true);
    if (bytes & 2) target.setUint16(to, source.getInt16(from, true), true);
    if (bytes & 1) target.setUint8((to + (bytes & 2)) | 0, source.getInt8((from + (bytes & 2)) | 0));
  } else if (swap === 4) {
    for (; from < end; from = (from + 4) | 0, to = (to + 4) | 0)
      target.setUint32(to, source.getInt32(from, false), true);
  } else if (swap === 8) {
    for (; from < end; from = (from + 8) | 0, to = (to + 8) | 0) {
      const high = source.getInt32(from, false);
      const low = source.getInt32((from + 4) | 0, false);
      target.setUint32(to, low, true);
      target.setUint32((to + 4) | 0, high, true);
    }
  } else {
    for (; from < end; from = (from + 4) | 0, to = (to + 4) | 0) {
      const reversed = source.getInt32(from, false);
      target.setUint32(to, (reversed << 16) | (reversed >>> 16), true);
    }
    if (bytes & 2) target.setUint16(to, source.getInt16(from, false), true);
  }
}

export function swappedRow(
  source: DataView,
  from: number,
  target: DataView,
  to: number,
  along: Axis,
  bytes: number,
  swap: number,
): void {
  const sourceStride = along.source | 0;
  const targetStride = along.target | 0;
  for (let left = along.count | 0; left > 0; left--, from = (from + sourceStride) | 0, to = (to + targetStride) | 0)
    moveBytes(source, from, target, to, bytes, swap);
}
