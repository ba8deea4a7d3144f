// One row of aligned items that a lookup places on one side. That side's address is in bytes, and item i lies
// `entries[i] * scale` bytes from it. The other side's address and `stride` count the array's elements.
import type { Offsets } from "../../plan/form.js";
import { moveWords } from "./strided.js";

type Row<A> = (
  source: A,
  from: number,
  target: A,
  to: number,
  entries: Offsets,
  scale: number,
  stride: number,
  length: number,
) => void;

export const gatherBytes: Row<Uint8Array> = (source, from, target, to, entries, scale, stride) => {
  for (let i = 0, n = entries.length; i < n; i++, to = (to + stride) | 0)
    target[to] = source[(from + Math.imul(entries[i], scale)) | 0];
};

export const scatterBytes: Row<Uint8Array> = (source, from, target, to, entries, scale, stride) => {
  for (let i = 0, n = entries.length; i < n; i++, from = (from + stride) | 0)
    target[(to + Math.imul(entries[i], scale)) | 0] = source[from];
};

export const gatherHalves: Row<Int16Array> = (source, from, target, to, entries, scale, stride) => {
  for (let i = 0, n = entries.length; i < n; i++, to = (to + stride) | 0)
    target[to] = source[(from + Math.imul(entries[i], scale)) >> 1];
};

export const scatterHalves: Row<Int16Array> = (source, from, target, to, entries, scale, stride) => {
  for (let i = 0, n = entries.length; i < n; i++, from = (from + stride) | 0)
    target[(to + Math.imul(entries[i], scale)) >> 1] = source[from];
};

const gatherOneWord: Row<Int32Array> = (source, from, target, to, entries, scale, stride) => {
  let i = 0;
  for (const n = entries.length - 3; i < n; i += 4, to = (to + stride) | 0) {
    const a = source[(from + Math.imul(entries[i], scale)) >> 2];
    const b = source[(from + Math.imul(entries[i + 1], scale)) >> 2];
    const c = source[(from + Math.imul(entries[i + 2], scale)) >> 2];
    const d = source[(from + Math.imul(entries[i + 3], scale)) >> 2];
    target[to] = a;
    target[(to = (to + stride) | 0)] = b;
    target[(to = (to + stride) | 0)] = c;
    target[(to = (to + stride) | 0)] = d;
  }
  for (; i < entries.length; i++, to = (to + stride) | 0)
    target[to] = source[(from + Math.imul(entries[i], scale)) >> 2];
};

const gatherTwoWords: Row<Int32Array> = (source, from, target, to, entries, scale, stride) => {
  for (let i = 0, n = entries.length; i < n; i++, to = (to + stride) | 0) {
    const at = (from + Math.imul(entries[i], scale)) >> 2;
    const a = source[at];
    const b = source[(at + 1) | 0];
    target[to] = a;
    target[(to + 1) | 0] = b;
  }
};

const gatherThreeWords: Row<Int32Array> = (source, from, target, to, entries, scale, stride) => {
  for (let i = 0, n = entries.length; i < n; i++, to = (to + stride) | 0) {
    const at = (from + Math.imul(entries[i], scale)) >> 2;
    const a = source[at];
    const b = source[(at + 1) | 0];
    const c = source[(at + 2) | 0];
    target[to] = a;
    target[(to + 1) | 0] = b;
    target[(to + 2) | 0] = c;
  }
};

const gatherManyWords: Row<Int32Array> = (source, from, target, to, entries, scale, stride, length) => {
  for (let i = 0, n = entries.length; i < n; i++, to = (to + stride) | 0)
    moveWords(source, (from + Math.imul(entries[i], scale)) >> 2, target, to, length);
};

const scatterOneWord: Row<Int32Array> = (source, from, target, to, entries, scale, stride) => {
  let i = 0;
  for (const n = entries.length - 1; i < n; i += 2, from = (from + stride) | 0) {
    const a = source[from];
    const b = source[(from = (from + stride) | 0)];
    const second = (to + Math.imul(entries[i + 1], scale)) >> 2;
    target[(to + Math.imul(entries[i], scale)) >> 2] = a;
    target[second] = b;
  }
  if (i < entries.length) target[(to + Math.imul(entries[i], scale)) >> 2] = source[from];
};

const scatterTwoWords: Row<Int32Array> = (source, from, target, to, entries, scale, stride) => {
  for (let i = 0, n = entries.length; i < n; i++, from = (from + stride) | 0) {
    const at = (to + Math.imul(entries[i], scale)) >> 2;
    const a = source[from];
    const b = source[(from + 1) | 0];
    target[at] = a;
    target[(at + 1) | 0] = b;
  }
};

const scatterThreeWords: Row<Int32Array> = (source, from, target, to, entries, scale, stride) => {
  for (let i = 0, n = entries.length; i < n; i++, from = (from + stride) | 0) {
    const at = (to + Math.imul(entries[i], scale)) >> 2;
    const a = source[from];
    const b = source[(from + 1) | 0];
    const c = source[(from + 2) | 0];
    target[at] = a;
    target[(at + 1) | 0] = b;
    target[(at + 2) | 0] = c;
  }
};

const scatterManyWords: Row<Int32Array> = (source, from, target, to, entries, scale, stride, length) => {
  for (let i = 0, n = entries.length; i < n; i++, from = (from + stride) | 0)
    moveWords(source, from, target, (to + Math.imul(entries[i], scale)) >> 2, length);
};

const GATHERS = [gatherOneWord, gatherTwoWords, gatherThreeWords, gatherManyWords];
const SCATTERS = [scatterOneWord, scatterTwoWords, scatterThreeWords, scatterManyWords];

export function indexedWords(gathering: boolean, length: number): Row<Int32Array> {
  return (gathering ? GATHERS : SCATTERS)[Math.min(length, GATHERS.length) - 1];
}
