// The least and the greatest entry of a list.

function boundsOf<Entry>(list: usize, count: u32, result: usize): void {
  const lanes = 16 / sizeof<Entry>();
  let leasts = v128.splat<Entry>(load<Entry>(list));
  let mosts = leasts;
  for (; count >= 2 * lanes; count -= 2 * lanes, list += 32) {
    const first = v128.load(list);
    const second = v128.load(list, 16);
    leasts = v128.min<Entry>(leasts, v128.min<Entry>(first, second));
    mosts = v128.max<Entry>(mosts, v128.max<Entry>(first, second));
  }
  v128.store(result, leasts);
  v128.store(result, mosts, 16);
  let least = i32.MAX_VALUE;
  let most = i32.MIN_VALUE;
  for (let lane = result; lane < result + 16; lane += sizeof<Entry>()) {
    least = min(least, <i32>load<Entry>(lane));
    most = max(most, <i32>load<Entry>(lane, 16));
  }
  for (; count; count--, list += sizeof<Entry>()) {
    least = min(least, <i32>load<Entry>(list));
    most = max(most, <i32>load<Entry>(list));
  }
  store<i32>(result, least);
  store<i32>(result, most, 4);
}

/**
 * Reads `count` entries, at least 1, which are uint8, uint16 or int32 by `entryBytes`. Writes the least and the
 * greatest as two int32 to `result`, which has room for 32 bytes.
 */
export function bounds(list: usize, count: u32, entryBytes: u32, result: usize): void {
  if (entryBytes == 1) boundsOf<u8>(list, count, result);
  else if (entryBytes == 2) boundsOf<u16>(list, count, result);
  else boundsOf<i32>(list, count, result);
}
