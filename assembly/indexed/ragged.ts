// Runs of different lengths, to or from one packed run.
import { moveRun, swapMask } from "../copy/items";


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
