import { BULK_BYTES, swapMask } from "./items";

/**
 * Each row of the target, `rowBytes` long, becomes copies of that row's one source item. The item's `width` is 1, 2, 4,
 * 8 or 16 and divides `rowBytes`, which is at least 16. `swap` is the width of the words to reverse, or 1.
 */
export function fill(
  source: usize,
  target: usize,
  width: u32,
  swap: u32,
  rowBytes: usize,
  rows: u32,
  sourcePitch: isize,
  targetPitch: isize,
): void {
  // The engine's memset has wider stores, and need not read the lines that it fills.
  if (width == 1 && rowBytes >= BULK_BYTES) {
    for (; rows; rows--, source += sourcePitch, target += targetPitch) memory.fill(target, load<u8>(source), rowBytes);
    return;
  }
  const mask = swapMask(swap);
  do {
    const copies = i8x16.swizzle(splat(source, width), mask);
    const last = target + rowBytes - 16;
    let to = target;
    for (; <isize>(last - to) >= 48; to += 64) {
      v128.store(to, copies);
      v128.store(to, copies, 16);
      v128.store(to, copies, 32);
      v128.store(to, copies, 48);
    }
    for (; <isize>(last - to) > 0; to += 16) v128.store(to, copies);
    v128.store(last, copies);
    source += sourcePitch;
    target += targetPitch;
  } while (--rows);
}


@inline
function splat(source: usize, width: u32): v128 {
  if (width == 1) return v128.load8_splat(source);
  if (width == 2) return v128.load16_splat(source);
  if (width == 4) return v128.load32_splat(source);
  return width == 8 ? v128.load64_splat(source) : v128.load(source);
}
