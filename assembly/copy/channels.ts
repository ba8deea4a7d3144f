// Small periodic patterns, by swizzle masks that the planner makes. Every load and store is a whole vector, so the
// planner gives these the interior of a row only. The source is `s` and the target `t`; `sp` and `tp` are the pitches
// of their rows. Steps and pitches are bytes; `steps` and `rows` are at least 1. The mask is the words `m0` to `m3`.
// With `constants`, the commonest masks get loops of their own, in which the mask is a compile-time constant.
import { moveLine } from "./items";
import { isMask, maskOf, pinned, zipHigh, zipLow } from "../lanes";
import { shuffleQuarters, streamLength } from "./streams";


@inline
function loadSwizzled(source: usize, mask: v128): v128 {
  return i8x16.swizzle(v128.load(source), mask);
}

/**
 * Each turn of the loop does four steps, which lie `p` bytes apart in the source and `q` in the target. The next turn
 * starts `sourceTurn` and `targetTurn` bytes further on.
 */
function shuffleRows(
  s: usize,
  t: usize,
  steps: u32,
  p: isize,
  q: isize,
  sourceTurn: isize,
  targetTurn: isize,
  rows: u32,
  sp: isize,
  tp: isize,
  given: v128,
): void {
  const mask = pinned(given);
  for (; rows; rows--, s += sp, t += tp) {
    let from = s;
    let to = t;
    for (let left = steps >> 2; left; left--, from += sourceTurn, to += targetTurn) {
      let source = from;
      let target = to;
      const a = loadSwizzled(source, mask);
      const b = loadSwizzled((source += p), mask);
      const c = loadSwizzled((source += p), mask);
      const d = loadSwizzled(source + p, mask);
      v128.store(target, a);
      v128.store((target += q), b);
      v128.store((target += q), c);
      v128.store(target + q, d);
    }
    for (let left = steps & 3; left; left--, from += p, to += q) v128.store(to, loadSwizzled(from, mask));
  }
}

/**
 * Moves one row as four streams of `length` steps (see streams.ts). A stream's last store spills into the start of the
 * next stream, so the first two steps of that one are written again afterwards.
 */
function shuffleStreams(from: usize, to: usize, length: u32, ss: isize, ts: isize, mask: v128): void {
  shuffleRows(from, to, 4 * length, length * ss, length * ts, ss, ts, 1, 0, 0, mask);
  for (let seams = 3; seams; seams--) {
    from += length * ss;
    to += length * ts;
    const second = v128.load(to, 16);
    v128.store(to, loadSwizzled(from, mask));
    v128.store(to + ts, loadSwizzled(from + ss, mask));
    v128.store(to, second, 16);
  }
}

/** For a row in which both sides step by exactly one vector, as in a byte swap. */
@inline
function shuffleRun(from: usize, to: usize, steps: u32, streams: bool, mask: v128): void {
  if (streams) {
    const quarter = 64 * streamLength(steps >> 2);
    shuffleQuarters(from, to, quarter, mask);
    from += 4 * quarter;
    to += 4 * quarter;
    steps -= quarter >> 2;
  }
  for (; steps >= 4; steps -= 4, from += 64, to += 64) moveLine(from, to, true, mask);
  for (; steps; steps--, from += 16, to += 16) v128.store(to, loadSwizzled(from, mask));
}

/**
 * Each step loads a vector, swizzles it and stores it. Steps are `ss` bytes apart in the source and `ts` in the target,
 * and the next step overwrites what a store put past `ts`. `streams` needs at least 320 steps, and a `ts` of at least
 * 8.
 */
export function shuffle(
  s: usize,
  t: usize,
  steps: u32,
  ss: isize,
  ts: isize,
  rows: u32,
  sp: isize,
  tp: isize,
  m0: i32,
  m1: i32,
  m2: i32,
  m3: i32,
  constants: bool,
  streams: bool,
): void {
  const mask = maskOf(m0, m1, m2, m3);
  const swap2 = i8x16(1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14);
  const swap4 = i8x16(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
  if (ss != 16 || ts != 16) {
    const length = streams ? streamLength(steps) : 0;
    if (length)
      for (let row: u32 = 0; row < rows; row++) shuffleStreams(s + row * sp, t + row * tp, length, ss, ts, mask);
    const done = 4 * length;
    return shuffleRows(s + done * ss, t + done * ts, steps - done, ss, ts, 4 * ss, 4 * ts, rows, sp, tp, mask);
  }
  for (; rows; rows--, s += sp, t += tp)
    if (constants && isMask(mask, swap2)) shuffleRun(s, t, steps, streams, swap2);
    else if (constants && isMask(mask, swap4)) shuffleRun(s, t, steps, streams, swap4);
    else shuffleRun(s, t, steps, streams, mask);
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
