// Small periodic patterns, by swizzle masks that the planner makes. Every load and store is a whole vector, so the
// planner gives these the interior of a row only. Steps and pitches are bytes; `steps` and `rows` are at least 1.
import { maskOf, zipHigh, zipLow } from "./lanes";


@inline
function loadSwizzled(source: usize, mask: v128): v128 {
  return i8x16.swizzle(v128.load(source), mask);
}

/** One vector in and one out per step. The next step overwrites what a store put past `targetStep`. */
export function shuffle(
  source: usize,
  target: usize,
  steps: u32,
  sourceStep: isize,
  targetStep: isize,
  rows: u32,
  sourcePitch: isize,
  targetPitch: isize,
  mask0: i32,
  mask1: i32,
  mask2: i32,
  mask3: i32,
): void {
  const mask = maskOf(mask0, mask1, mask2, mask3);
  do {
    let from = source;
    let to = target;
    let left = steps;
    for (; left >= 4; left -= 4) {
      const a = loadSwizzled(from, mask);
      const b = loadSwizzled((from += sourceStep), mask);
      const c = loadSwizzled((from += sourceStep), mask);
      const d = loadSwizzled((from += sourceStep), mask);
      v128.store(to, a);
      v128.store((to += targetStep), b);
      v128.store((to += targetStep), c);
      v128.store((to += targetStep), d);
      from += sourceStep;
      to += targetStep;
    }
    for (; left; left--, from += sourceStep, to += targetStep) v128.store(to, loadSwizzled(from, mask));
    source += sourcePitch;
    target += targetPitch;
  } while (--rows);
}

/**
 * Pixels to 2, 3 or 4 planes. A step loads four groups of pixels, `groupStep` apart, and stores one vector in
 * each plane. The mask puts a group's channel c in its 32-bit lane c.
 */
export function deinterleave(
  source: usize,
  target: usize,
  steps: u32,
  groupStep: isize,
  planes: u32,
  planeStride: isize,
  rows: u32,
  sourcePitch: isize,
  targetPitch: isize,
  mask0: i32,
  mask1: i32,
  mask2: i32,
  mask3: i32,
): void {
  const mask = maskOf(mask0, mask1, mask2, mask3);
  do {
    let from = source;
    let to = target;
    const end = target + 16 * steps;
    do {
      const a = loadSwizzled(from, mask);
      const b = loadSwizzled((from += groupStep), mask);
      const c = loadSwizzled((from += groupStep), mask);
      const d = loadSwizzled((from += groupStep), mask);
      const lowAB = zipLow(a, b, 4);
      const lowCD = zipLow(c, d, 4);
      v128.store(to, zipLow(lowAB, lowCD, 8));
      v128.store(to + planeStride, zipHigh(lowAB, lowCD, 8));
      if (planes > 2) {
        const highAB = zipHigh(a, b, 4);
        const highCD = zipHigh(c, d, 4);
        v128.store(to + 2 * planeStride, zipLow(highAB, highCD, 8));
        if (planes == 4) v128.store(to + 3 * planeStride, zipHigh(highAB, highCD, 8));
      }
      to += 16;
      from += groupStep;
    } while (to != end);
    source += sourcePitch;
    target += targetPitch;
  } while (--rows);
}

/**
 * 2, 3 or 4 planes to pixels: `deinterleave` backwards. The mask turns a group with channel c in lane c into
 * pixels, and the next store overwrites what one put past `groupStep`.
 */
export function interleave(
  source: usize,
  target: usize,
  steps: u32,
  groupStep: isize,
  planes: u32,
  planeStride: isize,
  rows: u32,
  sourcePitch: isize,
  targetPitch: isize,
  mask0: i32,
  mask1: i32,
  mask2: i32,
  mask3: i32,
): void {
  const mask = maskOf(mask0, mask1, mask2, mask3);
  do {
    let to = target;
    let from = source;
    const end = source + 16 * steps;
    do {
      const a = v128.load(from);
      const b = v128.load(from + planeStride);
      const c = planes > 2 ? v128.load(from + 2 * planeStride) : a;
      const d = planes > 3 ? v128.load(from + 3 * planeStride) : a;
      const lowAB = zipLow(a, b, 4);
      const lowCD = zipLow(c, d, 4);
      const highAB = zipHigh(a, b, 4);
      const highCD = zipHigh(c, d, 4);
      v128.store(to, i8x16.swizzle(zipLow(lowAB, lowCD, 8), mask));
      v128.store((to += groupStep), i8x16.swizzle(zipHigh(lowAB, lowCD, 8), mask));
      v128.store((to += groupStep), i8x16.swizzle(zipLow(highAB, highCD, 8), mask));
      v128.store((to += groupStep), i8x16.swizzle(zipHigh(highAB, highCD, 8), mask));
      from += 16;
      to += groupStep;
    } while (from != end);
    source += sourcePitch;
    target += targetPitch;
  } while (--rows);
}
