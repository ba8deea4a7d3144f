// Moves words in any pattern, such as many short axes make. For each word, the table has its byte offset in the source
// and then in the target, as int32.

function moveWords<W>(s: usize, t: usize, table: usize, end: usize, rows: u32, sp: isize, tp: isize): void {
  for (; rows; rows--, s += sp, t += tp)
    for (let entry = table; entry != end; entry += 8) store<W>(t + load<i32>(entry, 4), load<W>(s + load<i32>(entry)));
}

/**
 * Moves `count` words of `width` bytes, `rows` times. `sp` and `tp` are the pitches of the source `s` and the target
 * `t`.
 */
export function wordTable(
  s: usize,
  t: usize,
  width: u32,
  table: usize,
  count: u32,
  rows: u32,
  sp: isize,
  tp: isize,
): void {
  const end = table + 8 * count;
  if (width == 4) moveWords<u32>(s, t, table, end, rows, sp, tp);
  else if (width == 8) moveWords<u64>(s, t, table, end, rows, sp, tp);
  else if (width == 2) moveWords<u16>(s, t, table, end, rows, sp, tp);
  else moveWords<u8>(s, t, table, end, rows, sp, tp);
}
