// A mask has one byte for each index, which is true unless it is 0. Both kernels read it in whole blocks of 64 bytes,
// and ignore what follows its `count` bytes.

@inline
function zeroBits(at: usize): u64 {
  return <u64>i8x16.bitmask(i8x16.eq(v128.load(at), i8x16.splat(0)));
}

/** One bit for each true byte of the block at `at`, where the mask has `left` more bytes. */
@inline
function trueBits(at: usize, left: u32): u64 {
  const bits = ~(zeroBits(at) | (zeroBits(at + 16) << 16) | (zeroBits(at + 32) << 32) | (zeroBits(at + 48) << 48));
  return left < 64 ? bits & (((<u64>1) << left) - 1) : bits;
}

export function countTrue(mask: usize, count: u32): u32 {
  let total: u64 = 0;
  for (let done: u32 = 0; done < count; done += 64) total += popcnt(trueBits(mask + done, count - done));
  return <u32>total;
}

/**
 * Writes the positions of the true bytes, counted from `first`, to `positions` as int32, and returns their number. It
 * may write three more words.
 */
export function truePositions(mask: usize, count: u32, first: u32, positions: usize): u32 {
  let end = positions;
  for (let done: u32 = 0; done < count; done += 64, first += 64) {
    let bits = trueBits(mask + done, count - done);
    let at = end;
    end += 4 * <usize>popcnt(bits);
    for (; at < end; at += 16) {
      store<u32>(at, first + <u32>ctz(bits));
      store<u32>(at, first + <u32>ctz((bits &= bits - 1)), 4);
      store<u32>(at, first + <u32>ctz((bits &= bits - 1)), 8);
      store<u32>(at, first + <u32>ctz((bits &= bits - 1)), 12);
      bits &= bits - 1;
    }
  }
  return <u32>(end - positions) / 4;
}
