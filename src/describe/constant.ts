import type { DTypeInfo } from "../core/dtypes.js";
import { Backing } from "../memory/backing.js";
import { checkScalar, writeScalar } from "./scalars.js";
import { StridedView } from "./view.js";

/**
 * The latest constant of each dtype, by the dtype's code. Allocating an array costs more than a small move, and a
 * constant's array is never written again, so a call with the same value reuses it.
 */
const lastConstants: ({ readonly words: readonly (number | bigint)[]; readonly backing: Backing } | undefined)[] = [];

/** Whether two words surely have the same bits. Two NaNs may not, and 0 and -0 do not. */
function isSame(a: number | bigint, b: number | bigint): boolean {
  return a === b && Object.is(a, b);
}

/** A view whose every element is `value`, which is checked as by `View.set`. If it is `optional`, it defaults to zero. */
export function constantView(
  caller: string,
  name: string,
  value: unknown,
  element: DTypeInfo,
  lengths: readonly number[],
  optional = false,
): StridedView {
  const words = optional && value === undefined ? [] : checkScalar(caller, value, element.name, name);
  let last = lastConstants[element.code];
  if (last?.words.length !== words.length || !last.words.every((word, i) => isSame(word, words[i]))) {
    last = lastConstants[element.code] = { words, backing: Backing.over(new Uint8Array(element.bytes)) };
    if (words.length) writeScalar(last.backing.bytes, 0, element.name, false, words);
  }
  const strides = lengths.map(() => 0);
  return new StridedView({ backing: last.backing, element, bigEndian: false, readOnly: true }, 0, lengths, strides);
}
