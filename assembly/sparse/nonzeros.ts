// Which elements a sparse matrix keeps. For every dtype and tolerance that is one test on integers of type T:
// (x & mask) + bias > limit, where `test` points to those three vectors. A complex128 has the type v128. An element's
// mark says whether it is kept, and a set is the marks of one block, a bit each.

/** The number of elements in a block, whose marks fill one 64-bit set. */
export const BLOCK: u32 = 64;

/** Whether the test has no tolerance. Then the limit equals the bias, and an element is kept if `x & mask` is not 0. */
@inline
export function isExact(test: usize): bool {
  return !v128.any_true(v128.xor(v128.load(test, 16), v128.load(test, 32)));
}

/** Lanes that are zero only where an element is dropped. `exact` is a constant. */
@inline
function marked<T>(words: v128, exact: bool, mask: v128, bias: v128, limit: v128): v128 {
  const masked = v128.and(words, mask);
  if (sizeof<T>() == 16) return masked;
  else return exact ? masked : v128.gt<T>(v128.add<T>(masked, bias), limit);
}

/** The marks of two vectors in one. Narrowing saturates, and so keeps what is not zero. */
@inline
function twoMarked<T>(at: usize, exact: bool, mask: v128, bias: v128, limit: v128): v128 {
  const first = marked<T>(v128.load(at), exact, mask, bias, limit);
  const second = marked<T>(v128.load(at, 16), exact, mask, bias, limit);
  return sizeof<T>() == 2 ? i8x16.narrow_i16x8_s(first, second) : i16x8.narrow_i32x4_s(first, second);
}

/** The marks of eight elements of 4 or 8 bytes, in 16-bit lanes. */
@inline
function eightMarked<T>(at: usize, exact: bool, mask: v128, bias: v128, limit: v128): v128 {
  const first = twoMarked<T>(at, exact, mask, bias, limit);
  if (sizeof<T>() == 4) return first;
  else return i16x8.narrow_i32x4_s(first, twoMarked<T>(at + 32, exact, mask, bias, limit));
}

/** A byte for each of sixteen elements of up to 8 bytes. Unless `exact`, each is all ones or zero. */
@inline
function sixteenMarked<T>(at: usize, exact: bool, mask: v128, bias: v128, limit: v128): v128 {
  if (sizeof<T>() == 1) return marked<T>(v128.load(at), exact, mask, bias, limit);
  else if (sizeof<T>() == 2) return twoMarked<T>(at, exact, mask, bias, limit);
  else
    return i8x16.narrow_i16x8_s(
      eightMarked<T>(at, exact, mask, bias, limit),
      eightMarked<T>(at + 8 * sizeof<T>(), exact, mask, bias, limit),
    );
}

/** As `keptSet`, for any test and count. */
export function anyKeptSet<T>(at: usize, count: u32, test: usize): u64 {
  const mask = v128.load(test);
  const bias = v128.load(test, 16);
  const limit = v128.load(test, 32);
  let set: u64 = 0;
  if (sizeof<T>() < 16)
    if (count >= 16)
      // The last sixteen overlap those before.
      for (let i: u32 = 0, last = count - 16; ; i = min(i + 16, last)) {
        set |= (<u64>i8x16.bitmask(sixteenMarked<T>(at + i * sizeof<T>(), false, mask, bias, limit))) << i;
        if (i == last) return set;
      }
  for (let i: u32 = 0; i < count; i++, at += sizeof<T>()) {
    const copies = sizeof<T>() == 16 ? v128.load(at) : v128.load_splat<T>(at);
    set |= (<u64>v128.any_true(marked<T>(copies, false, mask, bias, limit))) << i;
  }
  return set;
}


@inline
function sixteenZeros<T>(at: usize, group: usize, mask: v128): u64 {
  const marks = sixteenMarked<T>(at + 16 * sizeof<T>() * group, true, mask, mask, mask);
  return (<u64>(<u32>i8x16.bitmask(i8x16.eq(marks, i8x16.splat(0))))) << (16 * group);
}

/** Bit i is set if element i of `count`, at most BLOCK, is kept. It reads those elements only. */
@inline
export function keptSet<T>(at: usize, count: u32, test: usize, exact: bool): u64 {
  if (sizeof<T>() < 16)
    if (exact && count == BLOCK) {
      const mask = v128.load(test);
      return ~(
        sixteenZeros<T>(at, 0, mask) |
        sixteenZeros<T>(at, 1, mask) |
        sixteenZeros<T>(at, 2, mask) |
        sixteenZeros<T>(at, 3, mask)
      );
    }
  return anyKeptSet<T>(at, count, test);
}

/**
 * Reading in order gets only about two thirds of memory's speed from the processor's prefetcher, so `markRows` reads
 * this many places in turn. Fewer leave memory idle, and more compete for the cache. `npm run bench -- sparse` measures
 * it.
 */
const STREAMS: u32 = 4;

/** Writes the set of each block of each row to `marks`. Its streams are quarters of the rows, or of a single row. */
export function markRows<T>(source: usize, rows: u32, length: u32, pitch: isize, test: usize, marks: usize): void {
  const exact = isExact(test);
  const blocks = (length + BLOCK - 1) / BLOCK;
  const rowStep = (rows + STREAMS - 1) / STREAMS;
  const blockStep = rows > 1 ? blocks : (blocks + STREAMS - 1) / STREAMS;
  for (let firstRow: u32 = 0; firstRow < rowStep; firstRow++)
    for (let firstBlock: u32 = 0; firstBlock < blockStep; firstBlock++)
      for (let row = firstRow, block = firstBlock; row < rows && block < blocks;) {
        const at = source + row * pitch + block * BLOCK * sizeof<T>();
        store<u64>(marks + 8 * (row * blocks + block), keptSet<T>(at, min(length - block * BLOCK, BLOCK), test, exact));
        if (rows > 1) row += rowStep;
        else block += blockStep;
      }
}
