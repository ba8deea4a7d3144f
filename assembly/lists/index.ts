/** Writes the least and the greatest of `count` int32, at least 1, to the two words at `result`. */
export function bounds(list: usize, count: u32, result: usize): void {
  let least = v128.load32_splat(list);
  let most = least;
  let at = list;
  for (; count >= 8; count -= 8, at += 32) {
    const first = v128.load(at);
    const second = v128.load(at, 16);
    least = i32x4.min_s(least, i32x4.min_s(first, second));
    most = i32x4.max_s(most, i32x4.max_s(first, second));
  }
  for (; count; count--, at += 4) {
    least = i32x4.min_s(least, v128.load32_splat(at));
    most = i32x4.max_s(most, v128.load32_splat(at));
  }
  least = i32x4.min_s(least, i32x4.shuffle(least, least, 2, 3, 0, 1));
  most = i32x4.max_s(most, i32x4.shuffle(most, most, 2, 3, 0, 1));
  store<i32>(result, min(i32x4.extract_lane(least, 0), i32x4.extract_lane(least, 1)));
  store<i32>(result, max(i32x4.extract_lane(most, 0), i32x4.extract_lane(most, 1)), 4);
}
