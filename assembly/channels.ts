// Small periodic patterns, by swizzle masks that the planner makes. Every load and store is a whole vector, so the
// planner gives these the interior of a row only. The source is `s` and the target `t`; `sp` and `tp` are the pitches
// of their rows. Steps and pitches are bytes; `steps` and `rows` are at least 1. The mask is the words `m0` to `m3`.
// With `constants`, the commonest masks get loops of their own, in which they are constants.
import { isMask, maskOf, zipHigh, zipLow } from "./lanes";


@inline
function loadSwizzled(source: usize, mask: v128): v128 {
  return i8x16.swizzle(v128.load(source), mask);
}


@inline
function shuffleRow(from: usize, to: usize, steps: u32, sourceStep: isize, targetStep: isize, mask: v128): void {
  for (; steps >= 4; steps -= 4, from += sourceStep, to += targetStep) {
    const a = loadSwizzled(from, mask);
    const b = loadSwizzled((from += sourceStep), mask);
    const c = loadSwizzled((from += sourceStep), mask);
    const d = loadSwizzled((from += sourceStep), mask);
    v128.store(to, a);
    v128.store((to += targetStep), b);
    v128.store((to += targetStep), c);
    v128.store((to += targetStep), d);
  }
  for (; steps; steps--, from += sourceStep, to += targetStep) v128.store(to, loadSwizzled(from, mask));
}

/** Both sides step by one vector. */
@inline
function shuffleRun(from: usize, to: usize, steps: u32, mask: v128): void {
  for (; steps >= 4; steps -= 4, from += 64, to += 64) {
    const a = i8x16.swizzle(v128.load(from), mask);
    const b = i8x16.swizzle(v128.load(from, 16), mask);
    const c = i8x16.swizzle(v128.load(from, 32), mask);
    const d = i8x16.swizzle(v128.load(from, 48), mask);
    v128.store(to, a);
    v128.store(to, b, 16);
    v128.store(to, c, 32);
    v128.store(to, d, 48);
  }
  for (; steps; steps--, from += 16, to += 16) v128.store(to, loadSwizzled(from, mask));
}

/** One vector in and one out per step. The next step overwrites what a store put past `targetStep`. */
export function shuffle(
  s: usize,
  t: usize,
  steps: u32,
  sourceStep: isize,
  targetStep: isize,
  rows: u32,
  sp: isize,
  tp: isize,
  m0: i32,
  m1: i32,
  m2: i32,
  m3: i32,
  constants: bool,
): void {
  const mask = maskOf(m0, m1, m2, m3);
  const swap2 = i8x16(1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14);
  const swap4 = i8x16(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
  for (; rows; rows--, s += sp, t += tp)
    if (sourceStep != 16 || targetStep != 16) shuffleRow(s, t, steps, sourceStep, targetStep, mask);
    else if (constants && isMask(mask, swap2)) shuffleRun(s, t, steps, swap2);
    else if (constants && isMask(mask, swap4)) shuffleRun(s, t, steps, swap4);
    else shuffleRun(s, t, steps, mask);
}


@inline
function deinterleaveRow(
  from: usize,
  to: usize,
  steps: u32,
  groupStep: isize,
  planes: u32,
  planeStride: isize,
  mask: v128,
): void {
  const end = to + 16 * steps;
  do {
    const a = loadSwizzled(from, mask);
    const b = loadSwizzled((from += groupStep), mask);
    const c = loadSwizzled((from += groupStep), mask);
    const d = loadSwizzled((from += groupStep), mask);
    const lowAB = zipLow<u32>(a, b);
    const lowCD = zipLow<u32>(c, d);
    v128.store(to, zipLow<u64>(lowAB, lowCD));
    v128.store(to + planeStride, zipHigh<u64>(lowAB, lowCD));
    if (planes > 2) {
      const highAB = zipHigh<u32>(a, b);
      const highCD = zipHigh<u32>(c, d);
      v128.store(to + 2 * planeStride, zipLow<u64>(highAB, highCD));
      if (planes == 4) v128.store(to + 3 * planeStride, zipHigh<u64>(highAB, highCD));
    }
    to += 16;
    from += groupStep;
  } while (to != end);
}

/**
 * Pixels to 2, 3 or 4 planes. A step loads four groups of pixels, `groupStep` apart, and stores one vector in
 * each plane. The mask puts a group's channel c in its 32-bit lane c.
 */
export function deinterleave(
  s: usize,
  t: usize,
  steps: u32,
  groupStep: isize,
  planes: u32,
  planeStride: isize,
  rows: u32,
  sp: isize,
  tp: isize,
  m0: i32,
  m1: i32,
  m2: i32,
  m3: i32,
  constants: bool,
): void {
  const mask = maskOf(m0, m1, m2, m3);
  const ofRgb = i8x16(0, 3, 6, 9, 1, 4, 7, 10, 2, 5, 8, 11, 0, 0, 0, 0);
  const ofRgbx = i8x16(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 0, 0, 0, 0);
  const ofRgba = i8x16(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
  for (; rows; rows--, s += sp, t += tp)
    if (constants && isMask(mask, ofRgbx)) deinterleaveRow(s, t, steps, 16, 3, planeStride, ofRgbx);
    else if (constants && isMask(mask, ofRgb)) deinterleaveRow(s, t, steps, 12, 3, planeStride, ofRgb);
    else if (constants && isMask(mask, ofRgba)) deinterleaveRow(s, t, steps, 16, 4, planeStride, ofRgba);
    else deinterleaveRow(s, t, steps, groupStep, planes, planeStride, mask);
}


@inline
function interleaveRow(
  from: usize,
  to: usize,
  steps: u32,
  groupStep: isize,
  planes: u32,
  planeStride: isize,
  mask: v128,
): void {
  const end = from + 16 * steps;
  do {
    const a = v128.load(from);
    const b = v128.load(from + planeStride);
    const c = planes > 2 ? v128.load(from + 2 * planeStride) : a;
    const d = planes > 3 ? v128.load(from + 3 * planeStride) : a;
    const lowAB = zipLow<u32>(a, b);
    const lowCD = zipLow<u32>(c, d);
    const highAB = zipHigh<u32>(a, b);
    const highCD = zipHigh<u32>(c, d);
    v128.store(to, i8x16.swizzle(zipLow<u64>(lowAB, lowCD), mask));
    v128.store((to += groupStep), i8x16.swizzle(zipHigh<u64>(lowAB, lowCD), mask));
    v128.store((to += groupStep), i8x16.swizzle(zipLow<u64>(highAB, highCD), mask));
    v128.store((to += groupStep), i8x16.swizzle(zipHigh<u64>(highAB, highCD), mask));
    from += 16;
    to += groupStep;
  } while (from != end);
}

/**
 * 2, 3 or 4 planes to pixels: `deinterleave` backwards. The mask turns a group with channel c in lane c into
 * pixels, and the next store overwrites what one put past `groupStep`.
 */
export function interleave(
  s: usize,
  t: usize,
  steps: u32,
  groupStep: isize,
  planes: u32,
  planeStride: isize,
  rows: u32,
  sp: isize,
  tp: isize,
  m0: i32,
  m1: i32,
  m2: i32,
  m3: i32,
  constants: bool,
): void {
  const mask = maskOf(m0, m1, m2, m3);
  const toRgb = i8x16(0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11, 0, 0, 0, 0);
  const toRgba = i8x16(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
  for (; rows; rows--, s += sp, t += tp)
    if (constants && isMask(mask, toRgb)) interleaveRow(s, t, steps, 12, 3, planeStride, toRgb);
    else if (constants && isMask(mask, toRgba)) interleaveRow(s, t, steps, 16, 4, planeStride, toRgba);
    else interleaveRow(s, t, steps, groupStep, planes, planeStride, mask);
}
