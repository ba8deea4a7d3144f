// In one pass over the indices of a sparse matrix, checks that they are in range and finds those that may be selected.

/** The low words of four indices. Those of 64 bits whose high word is not zero become -1. */
@inline
function fourAt(list: usize, four: usize, wide: bool): v128 {
  if (!wide) return v128.load(list + 16 * four);
  const first = v128.load(list + 32 * four);
  const second = v128.load(list + 32 * four, 16);
  const isHigh = i32x4.ne(i32x4.shuffle(first, second, 1, 3, 5, 7), i32x4.splat(0));
  return v128.or(i32x4.shuffle(first, second, 0, 2, 4, 6), isHigh);
}

/**
 * Reads `count` indices, at least 16, of 2^`shift` bytes: 4 or 8. Returns -1 unless all lie from `base` to
 * `base + last`, which is under 2^31.
 *
 * Otherwise it writes the positions of the candidates to `found`, in order, and returns their number. Every index that
 * lies in one of the ranges and has a 1 in `table[index & 0xffff]` is a candidate. Others may be too, so the caller
 * checks each.
 *
 * The ranges lie from `ranges` to `rangesEnd`. Each is two uint32: its first index, and the distance to its last.
 */
export function find(
  list: usize,
  count: u32,
  shift: u32,
  base: u32,
  last: u32,
  ranges: usize,
  rangesEnd: usize,
  table: usize,
  found: usize,
): i32 {
  const wide = shift == 3;
  const bases = i32x4.splat(base);
  let most = i32x4.splat(0);
  let total: u32 = 0;
  for (let done: u32 = 0; done < count; done += 16) {
    // The last sixteen overlap those before.
    const first = min(done, count - 16);
    const at = list + (first << shift);
    const a = fourAt(at, 0, wide);
    const b = fourAt(at, 1, wide);
    const c = fourAt(at, 2, wide);
    const d = fourAt(at, 3, wide);
    most = i32x4.max_u(most, i32x4.max_u(i32x4.sub(a, bases), i32x4.sub(b, bases)));
    most = i32x4.max_u(most, i32x4.max_u(i32x4.sub(c, bases), i32x4.sub(d, bases)));

    let hits = i32x4.splat(0);
    for (let range = ranges; range < rangesEnd; range += 8) {
      const start = v128.load32_splat(range);
      const nearest = i32x4.min_u(
        i32x4.min_u(i32x4.sub(a, start), i32x4.sub(b, start)),
        i32x4.min_u(i32x4.sub(c, start), i32x4.sub(d, start)),
      );
      hits = v128.or(hits, i32x4.le_u(nearest, v128.load32_splat(range, 4)));
    }
    if (v128.any_true(hits))
      for (let i = done; i < first + 16; i++) {
        store<u32>(found + 4 * total, i);
        total += load<u8>(table + load<u16>(list + (i << shift)));
      }
  }
  return v128.any_true(i32x4.gt_u(most, i32x4.splat(last))) ? -1 : total;
}
