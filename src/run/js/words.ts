// One row of items made of aligned 32-bit words. They move as integers, since a float may change a NaN.
import type { Row, Rows } from "./rows.js";

const one: Row<Int32Array> = (source, from, sourceStride, target, to, targetStride, count) => {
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

const two: Row<Int32Array> = (source, from, sourceStride, target, to, targetStride, count) => {
  for (; count > 0; count--, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) {
    const a = source[from];
    const b = source[(from + 1) | 0];
    target[to] = a;
    target[(to + 1) | 0] = b;
  }
  return true;
};

const three: Row<Int32Array> = (source, from, sourceStride, target, to, targetStride, count) => {
  for (; count >= 2; count -= 2, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) {
    const a = source[from];
    const b = source[(from + 1) | 0];
    const c = source[(from + 2) | 0];
    const d = source[(from = (from + sourceStride) | 0)];
    const e = source[(from + 1) | 0];
    const f = source[(from + 2) | 0];
    target[to] = a;
    target[(to + 1) | 0] = b;
    target[(to + 2) | 0] = c;
    target[(to = (to + targetStride) | 0)] = d;
    target[(to + 1) | 0] = e;
    target[(to + 2) | 0] = f;
  }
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

const four: Row<Int32Array> = (source, from, sourceStride, target, to, targetStride, count) => {
  for (; count > 0; count--, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) {
    const a = source[from];
    const b = source[(from + 1) | 0];
    const c = source[(from + 2) | 0];
    const d = source[(from + 3) | 0];
    target[to] = a;
    target[(to + 1) | 0] = b;
    target[(to + 2) | 0] = c;
    target[(to + 3) | 0] = d;
  }
  return true;
};

const listedOne: Row<Int32Array> = (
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
  let n = 0;
  if (targetScale === 0)
    for (; n + 4 <= count; n += 4, to = (to + targetStride) | 0) {
      const a = source[(from + (Math.imul(entries[n], sourceScale) >> 2)) | 0];
      const b = source[(from + (Math.imul(entries[(n + 1) | 0], sourceScale) >> 2)) | 0];
      const c = source[(from + (Math.imul(entries[(n + 2) | 0], sourceScale) >> 2)) | 0];
      const d = source[(from + (Math.imul(entries[(n + 3) | 0], sourceScale) >> 2)) | 0];
      target[to] = a;
      target[(to = (to + targetStride) | 0)] = b;
      target[(to = (to + targetStride) | 0)] = c;
      target[(to = (to + targetStride) | 0)] = d;
    }
  else
    for (; n + 2 <= count; n += 2, from = (from + sourceStride) | 0) {
      const a = source[from];
      const b = source[(from = (from + sourceStride) | 0)];
      const second = (to + (Math.imul(entries[(n + 1) | 0], targetScale) >> 2)) | 0;
      target[(to + (Math.imul(entries[n], targetScale) >> 2)) | 0] = a;
      target[second] = b;
    }
  for (; n < count; n++, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) {
    const entry = entries[n];
    target[(to + (Math.imul(entry, targetScale) >> 2)) | 0] = source[(from + (Math.imul(entry, sourceScale) >> 2)) | 0];
  }
  return true;
};

const listedTwo: Row<Int32Array> = (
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
    const i = (from + (Math.imul(entry, sourceScale) >> 2)) | 0;
    const k = (to + (Math.imul(entry, targetScale) >> 2)) | 0;
    const a = source[i];
    const b = source[(i + 1) | 0];
    target[k] = a;
    target[(k + 1) | 0] = b;
  }
  return true;
};

const listedThree: Row<Int32Array> = (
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
    const i = (from + (Math.imul(entry, sourceScale) >> 2)) | 0;
    const k = (to + (Math.imul(entry, targetScale) >> 2)) | 0;
    const a = source[i];
    const b = source[(i + 1) | 0];
    const c = source[(i + 2) | 0];
    target[k] = a;
    target[(k + 1) | 0] = b;
    target[(k + 2) | 0] = c;
  }
  return true;
};

const listedFour: Row<Int32Array> = (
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
    const i = (from + (Math.imul(entry, sourceScale) >> 2)) | 0;
    const k = (to + (Math.imul(entry, targetScale) >> 2)) | 0;
    const a = source[i];
    const b = source[(i + 1) | 0];
    const c = source[(i + 2) | 0];
    const d = source[(i + 3) | 0];
    target[k] = a;
    target[(k + 1) | 0] = b;
    target[(k + 2) | 0] = c;
    target[(k + 3) | 0] = d;
  }
  return true;
};

/** Four at a time, of which an item's last four may overlap those before. */
const many: Row<Int32Array> = (
  source,
  from,
  sourceStride,
  target,
  to,
  targetStride,
  count,
  length,
  entries,
  sourceScale,
  targetScale,
) => {
  for (
    let n = 0, last = (length - 4) | 0;
    n < count;
    n++, from = (from + sourceStride) | 0, to = (to + targetStride) | 0
  ) {
    const entry = (sourceScale | targetScale) === 0 ? 0 : entries[n];
    const start = (from + (Math.imul(entry, sourceScale) >> 2)) | 0;
    const place = (to + (Math.imul(entry, targetScale) >> 2)) | 0;
    for (let done = 0; done < length; done += 4) {
      const skip = done < last ? done : last;
      const i = (start + skip) | 0;
      const k = (place + skip) | 0;
      const a = source[i];
      const b = source[(i + 1) | 0];
      const c = source[(i + 2) | 0];
      const d = source[(i + 3) | 0];
      target[k] = a;
      target[(k + 1) | 0] = b;
      target[(k + 2) | 0] = c;
      target[(k + 3) | 0] = d;
    }
  }
  return true;
};

export const WORD_ROWS: Rows<Int32Array> = {
  shift: 2,
  strided: [one, two, three, four, many],
  listed: [listedOne, listedTwo, listedThree, listedFour, many],
};
