// One row of items that a lookup places on one side: item i lies `entries[i] * scale` bytes from its start.
import type { Offsets } from "../../plan/form.js";
import { move12, move4, move8, moveBytes, moveSwapped } from "./items.js";

/** `stride` is the other side's. */
export type IndexedRow = (
  source: DataView,
  from: number,
  target: DataView,
  to: number,
  entries: Offsets,
  scale: number,
  stride: number,
  bytes: number,
  swap: number,
) => void;

const gather1: IndexedRow = (source, from, target, to, entries, scale, stride) => {
  for (let i = 0, n = entries.length; i < n; i++, to += stride)
    target.setInt8(to, source.getInt8(from + entries[i] * scale));
};

const gather2: IndexedRow = (source, from, target, to, entries, scale, stride) => {
  for (let i = 0, n = entries.length; i < n; i++, to += stride)
    target.setInt16(to, source.getInt16(from + entries[i] * scale, true), true);
};

const gather4: IndexedRow = (source, from, target, to, entries, scale, stride) => {
  let i = 0;
  for (const n = entries.length - 3; i < n; i += 4, to += stride) {
    const a = source.getInt32(from + entries[i] * scale, true);
    const b = source.getInt32(from + entries[i + 1] * scale, true);
    const c = source.getInt32(from + entries[i + 2] * scale, true);
    const d = source.getInt32(from + entries[i + 3] * scale, true);
    target.setInt32(to, a, true);
    target.setInt32((to += stride), b, true);
    target.setInt32((to += stride), c, true);
    target.setInt32((to += stride), d, true);
  }
  for (; i < entries.length; i++, to += stride) move4(source, from + entries[i] * scale, target, to);
};

const gather8: IndexedRow = (source, from, target, to, entries, scale, stride) => {
  for (let i = 0, n = entries.length; i < n; i++, to += stride) move8(source, from + entries[i] * scale, target, to);
};

const gather12: IndexedRow = (source, from, target, to, entries, scale, stride) => {
  for (let i = 0, n = entries.length; i < n; i++, to += stride) move12(source, from + entries[i] * scale, target, to);
};

const gatherAny: IndexedRow = (source, from, target, to, entries, scale, stride, bytes, swap) => {
  for (let i = 0, n = entries.length; i < n; i++, to += stride)
    if (swap > 1) moveSwapped(source, from + entries[i] * scale, target, to, bytes, swap);
    else moveBytes(source, from + entries[i] * scale, target, to, bytes);
};

const scatter1: IndexedRow = (source, from, target, to, entries, scale, stride) => {
  for (let i = 0, n = entries.length; i < n; i++, from += stride)
    target.setInt8(to + entries[i] * scale, source.getInt8(from));
};

const scatter2: IndexedRow = (source, from, target, to, entries, scale, stride) => {
  for (let i = 0, n = entries.length; i < n; i++, from += stride)
    target.setInt16(to + entries[i] * scale, source.getInt16(from, true), true);
};

const scatter4: IndexedRow = (source, from, target, to, entries, scale, stride) => {
  for (let i = 0, n = entries.length; i < n; i++, from += stride) move4(source, from, target, to + entries[i] * scale);
};

const scatter8: IndexedRow = (source, from, target, to, entries, scale, stride) => {
  for (let i = 0, n = entries.length; i < n; i++, from += stride) move8(source, from, target, to + entries[i] * scale);
};

const scatter12: IndexedRow = (source, from, target, to, entries, scale, stride) => {
  for (let i = 0, n = entries.length; i < n; i++, from += stride) move12(source, from, target, to + entries[i] * scale);
};

const scatterAny: IndexedRow = (source, from, target, to, entries, scale, stride, bytes, swap) => {
  for (let i = 0, n = entries.length; i < n; i++, from += stride)
    if (swap > 1) moveSwapped(source, from, target, to + entries[i] * scale, bytes, swap);
    else moveBytes(source, from, target, to + entries[i] * scale, bytes);
};

const GATHERS = new Map([
  [1, gather1],
  [2, gather2],
  [4, gather4],
  [8, gather8],
  [12, gather12],
]);
const SCATTERS = new Map([
  [1, scatter1],
  [2, scatter2],
  [4, scatter4],
  [8, scatter8],
  [12, scatter12],
]);

export function indexedRow(gathering: boolean, bytes: number, swap: number): IndexedRow {
  const sized = swap > 1 ? undefined : (gathering ? GATHERS : SCATTERS).get(bytes);
  return sized ?? (gathering ? gatherAny : scatterAny);
}
