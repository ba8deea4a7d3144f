// Lengths, and ways to split them.
import type { Random } from "../random.js";
import { ALL_DTYPES } from "../reference/dtypes.js";

/** Kernels differ by width, and most have loops of their own for these. */
const COMMON_DTYPES = ["uint8", "uint16", "float32", "float64"];

export function anyDType(random: Random) {
  return random.pick(random.chance(0.5) ? ALL_DTYPES : COMMON_DTYPES);
}

/** At most `budget` elements. It favours channels, powers of two and their neighbours. */
export function anyShape(random: Random, budget: number, rank = random.pick([1, 2, 2, 2, 3, 3, 3, 4, 5, 9, 0])) {
  let left = random.int(Math.ceil(budget / 8), budget);
  const shape = random.list(rank, (axis) => {
    const share = left ** (1 / (rank - axis));
    const style = random.below(4);
    let length = Math.round(share);
    if (style === 1 && axis < rank - 1) length = random.int(1, 4);
    if (style === 2) length = 2 ** Math.floor(Math.log2(share)) + random.pick([0, 0, 1, -1]);
    if (style === 3) length = random.size(left);
    length = Math.max(Math.min(length, left), 1);
    left = Math.floor(left / length);
    return length;
  });
  if (rank > 0 && random.chance(0.02)) shape[0] = 0;
  return random.shuffled(shape);
}

export function anyDivisor(random: Random, whole: number) {
  const divisors = [];
  for (let each = 1; each * each <= whole; each++) if (whole % each === 0) divisors.push(each, whole / each);
  return whole ? random.pick(divisors) : 1;
}

/** `count` numbers whose product is `whole`. */
export function anyFactors(random: Random, whole: number, count: number) {
  let left = whole;
  const factors = random.list(count - 1, () => {
    const factor = anyDivisor(random, left);
    left /= factor;
    return factor;
  });
  return random.shuffled([left, ...factors]);
}

/** `count` numbers whose sum is `whole`. Some may be 0. */
export function anyParts(random: Random, whole: number, count: number) {
  const bulk = count > 8 ? random.fork() : random;
  const cuts = [0, ...bulk.list(count - 1, () => bulk.int(0, whole)).sort((a, b) => a - b), whole];
  return cuts.slice(1).map((cut, i) => cut - cuts[i]);
}

/** The same integers in any of the containers that the library takes. */
export function anyIntegers(random: Random, list: number[]) {
  const type = random.pick([
    Array,
    Array,
    Int32Array,
    Float64Array,
    BigInt64Array,
    Uint32Array,
    Uint8Array,
    Int16Array,
  ]);
  if (type === Array) return list;
  if (type === BigInt64Array) return BigInt64Array.from(list, BigInt);
  const typed = new type(list);
  return list.every((value, i) => typed[i] === value) ? typed : list;
}
