// One row of items made of aligned doubles, which halves the moves. Only a NaN can change on its way through a double,
// so each loop gives up at the first one, and the caller then moves the row as integers.
import type { Row, Rows } from "./rows.js";

const one: Row<Float64Array> = (source, from, sourceStride, target, to, targetStride, count) => {
  for (; count >= 4; count -= 4, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) {
    const a = source[from];
    const b = source[(from = (from + sourceStride) | 0)];
    const c = source[(from = (from + sourceStride) | 0)];
    const d = source[(from = (from + sourceStride) | 0)];
    if (a !== a || b !== b || c !== c || d !== d) return false;
    target[to] = a;
    target[(to = (to + targetStride) | 0)] = b;
    target[(to = (to + targetStride) | 0)] = c;
    target[(to = (to + targetStride) | 0)] = d;
  }
  for (; count > 0; count--, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) {
    const a = source[from];
    if (a !== a) return false;
    target[to] = a;
  }
  return true;
};

const two: Row<Float64Array> = (source, from, sourceStride, target, to, targetStride, count) => {
  for (; count >= 2; count -= 2, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) {
    const a = source[from];
    const b = source[(from + 1) | 0];
    const c = source[(from = (from + sourceStride) | 0)];
    const d = source[(from + 1) | 0];
    if (a !== a || b !== b || c !== c || d !== d) return false;
    target[to] = a;
    target[(to + 1) | 0] = b;
    target[(to = (to + targetStride) | 0)] = c;
    target[(to + 1) | 0] = d;
  }
  for (; count > 0; count--, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) {
    const a = source[from];
    const b = source[(from + 1) | 0];
    if (a !== a || b !== b) return false;
    target[to] = a;
    target[(to + 1) | 0] = b;
  }
  return true;
};

const three: Row<Float64Array> = (source, from, sourceStride, target, to, targetStride, count) => {
  for (; count > 0; count--, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) {
    const a = source[from];
    const b = source[(from + 1) | 0];
    const c = source[(from + 2) | 0];
    if (a !== a || b !== b || c !== c) return false;
    target[to] = a;
    target[(to + 1) | 0] = b;
    target[(to + 2) | 0] = c;
  }
  return true;
};

const four: Row<Float64Array> = (source, from, sourceStride, target, to, targetStride, count) => {
  for (; count > 0; count--, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) {
    const a = source[from];
    const b = source[(from + 1) | 0];
    const c = source[(from + 2) | 0];
    const d = source[(from + 3) | 0];
    if (a !== a || b !== b || c !== c || d !== d) return false;
    target[to] = a;
    target[(to + 1) | 0] = b;
    target[(to + 2) | 0] = c;
    target[(to + 3) | 0] = d;
  }
  return true;
};

const five: Row<Float64Array> = (source, from, sourceStride, target, to, targetStride, count) => {
  for (; count > 0; count--, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) {
    const a = source[from];
    const b = source[(from + 1) | 0];
    const c = source[(from + 2) | 0];
    const d = source[(from + 3) | 0];
    const e = source[(from + 4) | 0];
    if (a !== a || b !== b || c !== c || d !== d || e !== e) return false;
    target[to] = a;
    target[(to + 1) | 0] = b;
    target[(to + 2) | 0] = c;
    target[(to + 3) | 0] = d;
    target[(to + 4) | 0] = e;
  }
  return true;
};

const listedOne: Row<Float64Array> = (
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
    const i = (from + (Math.imul(entry, sourceScale) >> 3)) | 0;
    const k = (to + (Math.imul(entry, targetScale) >> 3)) | 0;
    const a = source[i];
    if (a !== a) return false;
    target[k] = a;
  }
  return true;
};

const listedTwo: Row<Float64Array> = (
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
    const i = (from + (Math.imul(entry, sourceScale) >> 3)) | 0;
    const k = (to + (Math.imul(entry, targetScale) >> 3)) | 0;
    const a = source[i];
    const b = source[(i + 1) | 0];
    if (a !== a || b !== b) return false;
    target[k] = a;
    target[(k + 1) | 0] = b;
  }
  return true;
};

const listedThree: Row<Float64Array> = (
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
    const i = (from + (Math.imul(entry, sourceScale) >> 3)) | 0;
    const k = (to + (Math.imul(entry, targetScale) >> 3)) | 0;
    const a = source[i];
    const b = source[(i + 1) | 0];
    const c = source[(i + 2) | 0];
    if (a !== a || b !== b || c !== c) return false;
    target[k] = a;
    target[(k + 1) | 0] = b;
    target[(k + 2) | 0] = c;
  }
  return true;
};

/** Four at a time, of which an item's last four may overlap those before. */
const many: Row<Float64Array> = (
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
    const start = (from + (Math.imul(entry, sourceScale) >> 3)) | 0;
    const place = (to + (Math.imul(entry, targetScale) >> 3)) | 0;
    for (let done = 0; done < length; done += 4) {
      const skip = done < last ? done : last;
      const i = (start + skip) | 0;
      const k = (place + skip) | 0;
      const a = source[i];
      const b = source[(i + 1) | 0];
      const c = source[(i + 2) | 0];
      const d = source[(i + 3) | 0];
      if (a !== a || b !== b || c !== c || d !== d) return false;
      target[k] = a;
      target[(k + 1) | 0] = b;
      target[(k + 2) | 0] = c;
      target[(k + 3) | 0] = d;
    }
  }
  return true;
};

export const DOUBLE_ROWS: Rows<Float64Array> = {
  shift: 3,
  strided: [one, two, three, four, five, many],
  listed: [listedOne, listedTwo, listedThree, many],
};
