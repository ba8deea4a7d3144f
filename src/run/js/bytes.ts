// One row of items of one or three bytes, or as many aligned 16-bit words.
import type { Row, Rows } from "./rows.js";

const oneByte: Row<Uint8Array> = (source, from, sourceStride, target, to, targetStride, count) => {
  for (; count >= 4; count -= 4, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) {
    const a = source[from];
    const b = source[(from = (from + sourceStride) | 0)];
    const c = source[(from = (from + sourceStride) | 0)];
    const d = source[(from = (from + sourceStride) | 0)];
    target[to] = a;
    target[(to = (to + targetStride) | 0)] = b;
    target[(to = (to + targetStride) | 0)] = c;
    target[(to = (to + targetStride) | 0)] = d;
  }
  for (; count > 0; count--, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) target[to] = source[from];
  return true;
};

const threeBytes: Row<Uint8Array> = (source, from, sourceStride, target, to, targetStride, count) => {
  for (; count > 0; count--, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) {
    const a = source[from];
    const b = source[(from + 1) | 0];
    const c = source[(from + 2) | 0];
    target[to] = a;
    target[(to + 1) | 0] = b;
    target[(to + 2) | 0] = c;
  }
  return true;
};

const listedByte: Row<Uint8Array> = (
  source,
  from,
  sourceStride,
  target,
  to,
  targetStride,
  count,
  _,
  entries,
  sourceScale,
  targetScale,
) => {
  for (let n = 0; n < count; n++, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) {
    const entry = entries[n];
    const i = (from + Math.imul(entry, sourceScale)) | 0;
    const k = (to + Math.imul(entry, targetScale)) | 0;
    const a = source[i];
    target[k] = a;
  }
  return true;
};

const listedThreeBytes: Row<Uint8Array> = (
  source,
  from,
  sourceStride,
  target,
  to,
  targetStride,
  count,
  _,
  entries,
  sourceScale,
  targetScale,
) => {
  for (let n = 0; n < count; n++, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) {
    const entry = entries[n];
    const i = (from + Math.imul(entry, sourceScale)) | 0;
    const k = (to + Math.imul(entry, targetScale)) | 0;
    const a = source[i];
    const b = source[(i + 1) | 0];
    const c = source[(i + 2) | 0];
    target[k] = a;
    target[(k + 1) | 0] = b;
    target[(k + 2) | 0] = c;
  }
  return true;
};

const oneHalf: Row<Int16Array> = (source, from, sourceStride, target, to, targetStride, count) => {
  for (; count >= 4; count -= 4, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) {
    const a = source[from];
    const b = source[(from = (from + sourceStride) | 0)];
    const c = source[(from = (from + sourceStride) | 0)];
    const d = source[(from = (from + sourceStride) | 0)];
    target[to] = a;
    target[(to = (to + targetStride) | 0)] = b;
    target[(to = (to + targetStride) | 0)] = c;
    target[(to = (to + targetStride) | 0)] = d;
  }
  for (; count > 0; count--, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) target[to] = source[from];
  return true;
};

const threeHalves: Row<Int16Array> = (source, from, sourceStride, target, to, targetStride, count) => {
  for (; count > 0; count--, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) {
    const a = source[from];
    const b = source[(from + 1) | 0];
    const c = source[(from + 2) | 0];
    target[to] = a;
    target[(to + 1) | 0] = b;
    target[(to + 2) | 0] = c;
  }
  return true;
};

const listedHalf: Row<Int16Array> = (
  source,
  from,
  sourceStride,
  target,
  to,
  targetStride,
  count,
  _,
  entries,
  sourceScale,
  targetScale,
) => {
  for (let n = 0; n < count; n++, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) {
    const entry = entries[n];
    const i = (from + (Math.imul(entry, sourceScale) >> 1)) | 0;
    const k = (to + (Math.imul(entry, targetScale) >> 1)) | 0;
    const a = source[i];
    target[k] = a;
  }
  return true;
};

export const BYTE_ROWS: Rows<Uint8Array> = {
  shift: 0,
  strided: [oneByte, threeBytes],
  listed: [listedByte, listedThreeBytes],
};
export const HALF_ROWS: Rows<Int16Array> = { shift: 1, strided: [oneHalf, threeHalves], listed: [listedHalf] };
