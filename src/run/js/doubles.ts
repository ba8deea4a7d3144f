// One row of items on 8-byte words, which halves the moves. Only a NaN can change on its way through a double, so each
// loop gives up at the first one and returns false; the caller then moves the row as integers.
import type { Offsets } from "../../plan/form.js";

/** Addresses, strides and `length` count doubles. The side with the lookup has its address and its stride in bytes. */
type Row = (
  source: Float64Array,
  from: number,
  sourceStride: number,
  target: Float64Array,
  to: number,
  targetStride: number,
  count: number,
  length: number,
  entries: Offsets,
) => boolean;

const stridedOne: Row = (source, from, sourceStride, target, to, targetStride, count) => {
  for (; count > 0; count--, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) {
    const a = source[from];
    if (a !== a) return false;
    target[to] = a;
  }
  return true;
};

const gatherOne: Row = (source, from, scale, target, to, targetStride, count, _, entries) => {
  for (let i = 0; i < count; i++, to = (to + targetStride) | 0) {
    const a = source[(from + Math.imul(entries[i], scale)) >> 3];
    if (a !== a) return false;
    target[to] = a;
  }
  return true;
};

const scatterOne: Row = (source, from, sourceStride, target, to, scale, count, _, entries) => {
  for (let i = 0; i < count; i++, from = (from + sourceStride) | 0) {
    const a = source[from];
    if (a !== a) return false;
    target[(to + Math.imul(entries[i], scale)) >> 3] = a;
  }
  return true;
};

function moveDoubles(source: Float64Array, from: number, target: Float64Array, to: number, length: number): boolean {
  for (; length >= 2; length -= 2, from = (from + 2) | 0, to = (to + 2) | 0) {
    const a = source[from];
    const b = source[(from + 1) | 0];
    if (a !== a || b !== b) return false;
    target[to] = a;
    target[(to + 1) | 0] = b;
  }
  if (length === 0) return true;
  const last = source[from];
  target[to] = last;
  return last === last;
}

const stridedMany: Row = (source, from, sourceStride, target, to, targetStride, count, length) => {
  for (; count > 0; count--, from = (from + sourceStride) | 0, to = (to + targetStride) | 0)
    if (!moveDoubles(source, from, target, to, length)) return false;
  return true;
};

const gatherMany: Row = (source, from, scale, target, to, targetStride, count, length, entries) => {
  for (let i = 0; i < count; i++, to = (to + targetStride) | 0)
    if (!moveDoubles(source, (from + Math.imul(entries[i], scale)) >> 3, target, to, length)) return false;
  return true;
};

const scatterMany: Row = (source, from, sourceStride, target, to, scale, count, length, entries) => {
  for (let i = 0; i < count; i++, from = (from + sourceStride) | 0)
    if (!moveDoubles(source, from, target, (to + Math.imul(entries[i], scale)) >> 3, length)) return false;
  return true;
};

export function rowOfDoubles(lookupSide: "source" | "target" | undefined, length: number): Row {
  if (lookupSide === "source") return length === 1 ? gatherOne : gatherMany;
  if (lookupSide === "target") return length === 1 ? scatterOne : scatterMany;
  return length === 1 ? stridedOne : stridedMany;
}
