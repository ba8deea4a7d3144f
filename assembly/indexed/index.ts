import { Even, Listed } from "../copy/item-loops";
import { sweepItems } from "../copy/sweep";

export { paint } from "./palette";
export { ragged } from "./ragged";

/** As `sweepItems`. The table addresses the source if `gathers` is set, and else the target. */
export function indexedSweep(
  s: usize,
  t: usize,
  bytes: usize,
  swap: u32,
  n: u32,
  ss: isize,
  ts: isize,
  rows: u32,
  sp: isize,
  tp: isize,
  table: usize,
  gathers: bool,
): void {
  if (gathers) sweepItems<Listed, Even>(s, t, bytes, swap, n, ss, ts, rows, sp, tp, table, false);
  else sweepItems<Even, Listed>(s, t, bytes, swap, n, ss, ts, rows, sp, tp, table, false);
}
