// Runs of different lengths, to or from one packed run.
import { BULK, BULK_BYTES, TWO_WORDS, VECTORS, WORD, moveItem, swapMask } from "./items";


@inline
function moveRun(source: usize, target: usize, bytes: usize, swapping: bool, mask: v128): void {
  if (bytes >= 16) {
    if (bytes <= 32) moveItem(source, target, bytes, 16, TWO_WORDS, swapping, mask);
    else if (swapping || bytes < BULK_BYTES) moveItem(source, target, bytes, 16, VECTORS, swapping, mask);
    else moveItem(source, target, bytes, 16, BULK, swapping, mask);
  } else if (bytes >= 8) moveItem(source, target, bytes, 8, TWO_WORDS, swapping, mask);
  else if (bytes >= 4) moveItem(source, target, bytes, 4, TWO_WORDS, swapping, mask);
  else if (bytes >= 2) moveItem(source, target, bytes, 2, TWO_WORDS, swapping, mask);
  else moveItem(source, target, 1, 1, WORD, false, mask);
}


@inline
function moveRuns(
  source: usize,
  target: usize,
  count: u32,
  offsets: usize,
  starts: usize,
  packing: bool,
  swapping: bool,
  mask: v128,
): void {
  let start = load<u32>(starts);
  do {
    const offset = load<i32>(offsets);
    const end = load<u32>(starts, 4);
    moveRun(source + (packing ? offset : start), target + (packing ? start : offset), end - start, swapping, mask);
    start = end;
    offsets += 4;
    starts += 4;
  } while (--count);
}

/**
 * Run i lies at byte `offsets[i]` of one side, and from `starts[i]` to `starts[i + 1]` of the packed side, which is
 * the target when `packing`. Both lists are int32. There is at least one run, and none is empty.
 */
export function ragged(
  source: usize,
  target: usize,
  swap: u32,
  count: u32,
  offsets: usize,
  starts: usize,
  packing: bool,
): void {
  const mask = swapMask(swap);
  if (swap > 1) moveRuns(source, target, count, offsets, starts, packing, true, mask);
  else if (packing) moveRuns(source, target, count, offsets, starts, true, false, mask);
  else moveRuns(source, target, count, offsets, starts, false, false, mask);
}
