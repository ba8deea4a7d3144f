// The twin of assembly/sparse/scan.ts, for aligned rows in scratch. A scan across lines is one along a transposed tile.
import type { Backing } from "../../memory/backing.js";

/** Lists the positions of the kept ones among `length` elements, and returns the end of the list. `from` counts words. */
type Finder<A> = (
  words: A,
  from: number,
  length: number,
  test: readonly number[],
  list: Int32Array,
  end: number,
) => number;

const findBytes: Finder<Uint8Array> = (words, from, length, test, list, end) => {
  const [mask, bias, limit] = [test[0] | 0, test[4] | 0, test[8] << 24];
  for (let i = 0; i < length; i++) {
    list[end] = i;
    end += Number(((words[from + i] & mask) + (bias & 255)) << 24 > limit);
  }
  return end;
};

const findHalves: Finder<Int16Array> = (words, from, length, test, list, end) => {
  const [mask, bias, limit] = [test[0] & 0xffff, test[4] & 0xffff, test[8] << 16];
  for (let i = 0; i < length; i++) {
    list[end] = i;
    end += Number(((words[from + i] & mask) + bias) << 16 > limit);
  }
  return end;
};

const findWords: Finder<Int32Array> = (words, from, length, test, list, end) => {
  const [mask, bias, limit] = [test[0] | 0, test[4] | 0, test[8] | 0];
  for (let i = 0; i < length; i++) {
    list[end] = i;
    end += Number((((words[from + i] & mask) + bias) | 0) > limit);
  }
  return end;
};

function keepsLong(words: Int32Array, at: number, test: readonly number[]): boolean {
  const low = ((words[at] & test[0]) >>> 0) + (test[4] >>> 0);
  const high = ((words[at + 1] & test[1]) + test[5] + Number(low >= 2 ** 32)) | 0;
  return high > test[9] || (high === test[9] && low >>> 0 > test[8] >>> 0);
}

/**
 * Returns how many of the `length` elements at byte `from` are kept. Unless `to` is negative, it lists them there, and
 * their indices, from `firstIndex` on, at byte `indices`.
 */
export function compactRow(
  scratch: Backing,
  width: number,
  test: readonly number[],
  from: number,
  length: number,
  firstIndex: number,
  to: number,
  indices: number,
): number {
  const { bytes, int16, int32 } = scratch;
  const [start, step] = [indices >> 2, width >> 2];
  let end = start;
  if (width === 1) end = findBytes(bytes, from, length, test, int32, start);
  else if (width === 2) end = findHalves(int16, from >> 1, length, test, int32, start);
  else if (width === 4) end = findWords(int32, from >> 2, length, test, int32, start);
  else
    for (let i = 0, at = from >> 2; i < length; i++, at += step)
      if (keepsLong(int32, at, test) || (width === 16 && keepsLong(int32, at + 2, test))) int32[end++] = i;

  for (let k = start; k < end && to >= 0; k++, to += width) {
    const at = from + int32[k] * width;
    int32[k] += firstIndex;
    if (width === 1) bytes[to] = bytes[at];
    else if (width === 2) int16[to >> 1] = int16[at >> 1];
    else for (let word = 0; word < step; word++) int32[(to >> 2) + word] = int32[(at >> 2) + word];
  }
  return end - start;
}
