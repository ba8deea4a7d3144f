// One row of aligned items that a lookup places on one side. That side's address is in bytes, and item i lies
// `entries[i] * scale` bytes from it. The other side's address and `stride` count the array's elements.
import type { Offsets } from "../../plan/form.js";
import { moveThreeWords, moveTwoWords, moveWords } from "./words.js";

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

function wordAt(start: number, entry: number, scale: number): number {
  return (start + Math.imul(entry, scale)) >> 2;
}

const gatherOneWord: Row<Int32Array> = (source, from, target, to, entries, scale, stride) => {
  let i = 0;
  for (const n = entries.length - 3; i < n; i += 4, to = (to + stride) | 0) {
    const a = source[wordAt(from, entries[i], scale)];
    const b = source[wordAt(from, entries[i + 1], scale)];
    const c = source[wordAt(from, entries[i + 2], scale)];
    const d = source[wordAt(from, entries[i + 3], scale)];
    target[to] = a;
    target[(to = (to + stride) | 0)] = b;
    target[(to = (to + stride) | 0)] = c;
    target[(to = (to + stride) | 0)] = d;
  }
  for (; i < entries.length; i++, to = (to + stride) | 0) target[to] = source[wordAt(from, entries[i], scale)];
};

const gatherTwoWords: Row<Int32Array> = (source, from, target, to, entries, scale, stride) => {
  for (let i = 0, n = entries.length; i < n; i++, to = (to + stride) | 0)
    moveTwoWords(source, wordAt(from, entries[i], scale), target, to);
};

const gatherThreeWords: Row<Int32Array> = (source, from, target, to, entries, scale, stride) => {
  for (let i = 0, n = entries.length; i < n; i++, to = (to + stride) | 0)
    moveThreeWords(source, wordAt(from, entries[i], scale), target, to);
};

const gatherManyWords: Row<Int32Array> = (source, from, target, to, entries, scale, stride, length) => {
  for (let i = 0, n = entries.length; i < n; i++, to = (to + stride) | 0)
    moveWords(source, wordAt(from, entries[i], scale), target, to, length);
};

const scatterOneWord: Row<Int32Array> = (source, from, target, to, entries, scale, stride) => {
  let i = 0;
  for (const n = entries.length - 1; i < n; i += 2, from = (from + stride) | 0) {
    const a = source[from];
    const b = source[(from = (from + stride) | 0)];
    const second = wordAt(to, entries[i + 1], scale);
    target[wordAt(to, entries[i], scale)] = a;
    target[second] = b;
  }
  if (i < entries.length) target[wordAt(to, entries[i], scale)] = source[from];
};

const scatterTwoWords: Row<Int32Array> = (source, from, target, to, entries, scale, stride) => {
  for (let i = 0, n = entries.length; i < n; i++, from = (from + stride) | 0)
    moveTwoWords(source, from, target, wordAt(to, entries[i], scale));
};

const scatterThreeWords: Row<Int32Array> = (source, from, target, to, entries, scale, stride) => {
  for (let i = 0, n = entries.length; i < n; i++, from = (from + stride) | 0)
    moveThreeWords(source, from, target, wordAt(to, entries[i], scale));
};

const scatterManyWords: Row<Int32Array> = (source, from, target, to, entries, scale, stride, length) => {
  for (let i = 0, n = entries.length; i < n; i++, from = (from + stride) | 0)
    moveWords(source, from, target, wordAt(to, entries[i], scale), length);
};

const GATHERS = [gatherOneWord, gatherTwoWords, gatherThreeWords, gatherManyWords];
const SCATTERS = [scatterOneWord, scatterTwoWords, scatterThreeWords, scatterManyWords];

export function indexedWords(gathering: boolean, length: number): Row<Int32Array> {
  return (gathering ? GATHERS : SCATTERS)[Math.min(length, GATHERS.length) - 1];
}
