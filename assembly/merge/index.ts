// Assembles records from several sources. Each vector of the target is the OR of a few swizzled vectors of the sources.
// The planner describes one period of records in a table, and makes sure that every whole load and store is allowed.
//
// A table is the pointer of each operand, and then passes. A pass writes one vector in every period. It is four words
// (the vector's offset, a count of fixed terms, a count of 0 to 4 moving terms, and one unused) and then those terms.
// A term is four words (its operand, offset, stride and pitch) and a mask. Strides are the bytes from one record to the
// next, 0 in a fixed term, and pitches those from one row to the next.

const PASS_BYTES: usize = 16;
const TERM_BYTES: usize = 32;


@inline
function addressOf(table: usize, term: usize, record: u32, row: u32): usize {
  const base = load<u32>(table + 4 * load<u32>(term));
  return base + load<u32>(term, 4) + record * load<u32>(term, 8) + row * load<u32>(term, 12);
}


@inline
function swizzled(source: usize, mask: v128): v128 {
  return i8x16.swizzle(v128.load(source), mask);
}

/** Runs one pass on one row. `terms` is a constant, so the loop is compiled with only that many loads. */
@inline
function mergeRow(
  terms: u32,
  table: usize,
  term: usize,
  record: u32,
  row: u32,
  period: u32,
  fixed: v128,
  target: usize,
  step: usize,
  count: u32,
): void {
  const second = terms > 1 ? term + TERM_BYTES : term;
  const third = terms > 2 ? second + TERM_BYTES : term;
  const fourth = terms > 3 ? third + TERM_BYTES : term;
  let a = addressOf(table, term, record, row);
  let b = addressOf(table, second, record, row);
  let c = addressOf(table, third, record, row);
  let d = addressOf(table, fourth, record, row);
  const aStep = period * load<u32>(term, 8);
  const bStep = period * load<u32>(second, 8);
  const cStep = period * load<u32>(third, 8);
  const dStep = period * load<u32>(fourth, 8);
  const aMask = v128.load(term, 16);
  const bMask = v128.load(second, 16);
  const cMask = v128.load(third, 16);
  const dMask = v128.load(fourth, 16);
  do {
    let merged = v128.or(fixed, swizzled(a, aMask));
    if (terms > 1) merged = v128.or(merged, swizzled(b, bMask));
    if (terms > 2) merged = v128.or(merged, swizzled(c, cMask));
    if (terms > 3) merged = v128.or(merged, swizzled(d, dMask));
    v128.store(target, merged);
    target += step;
    a += aStep;
    b += bStep;
    c += cStep;
    d += dStep;
  } while (--count);
}

/**
 * Runs the passes from `pass` up to `end` on `count` periods of `period` records, from `record` on, in each of `rows`
 * rows. Operand 1 is the target. The counts are at least 1.
 */
export function merge(
  table: usize,
  pass: usize,
  end: usize,
  record: u32,
  count: u32,
  period: u32,
  stride: usize,
  rows: u32,
  pitch: usize,
): void {
  const step = period * stride;
  while (pass < end) {
    const first = pass + PASS_BYTES;
    const moving = first + TERM_BYTES * load<u32>(pass, 4);
    const terms = load<u32>(pass, 8);
    let target = load<u32>(table, 4) + load<u32>(pass) + record * stride;
    for (let row: u32 = 0; row < rows; row++, target += pitch) {
      let fixed = i8x16.splat(0);
      for (let term = first; term < moving; term += TERM_BYTES)
        fixed = v128.or(fixed, swizzled(addressOf(table, term, 0, row), v128.load(term, 16)));
      if (terms == 1) mergeRow(1, table, moving, record, row, period, fixed, target, step, count);
      else if (terms == 2) mergeRow(2, table, moving, record, row, period, fixed, target, step, count);
      else if (terms == 3) mergeRow(3, table, moving, record, row, period, fixed, target, step, count);
      else if (terms == 4) mergeRow(4, table, moving, record, row, period, fixed, target, step, count);
      else for (let i: u32 = 0; i < count; i++) v128.store(target + i * step, fixed);
    }
    pass = moving + TERM_BYTES * terms;
  }
}
