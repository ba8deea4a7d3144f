// Which kernel calls probably outgrow the caches, in a way that the processor's prefetcher may need help with.
import { BULK_BYTES } from "../plan/costs.js";
import type { Axis } from "../plan/nest.js";
import type { Sweep, Transpose } from "../plan/steps.js";

/** Streams gain nothing in a row that may lie in a staging window, or where whole cache lines lie between the items. */
const SHORTEST_STREAMED_ROW = 192 * 1024;
const LONGEST_STREAMED_STRIDE = 128;

/** Such a row has over 1,500 items. */
export function isLongRow({ count, source, target, lookup }: Axis): boolean {
  const stride = Math.max(Math.abs(source), Math.abs(target));
  return stride * count >= SHORTEST_STREAMED_ROW && stride <= LONGEST_STREAMED_STRIDE && !lookup;
}

/** Less may lie in the second-level cache, where the engine's memmove is quicker than four streams. */
const LEAST_STREAMED_BULK = 1000_000;

export function isLongBulk({ bytes, inner }: Sweep): boolean {
  return bytes >= BULK_BYTES && inner.count * bytes >= LEAST_STREAMED_BULK && !inner.lookup;
}

/**
 * Fetching costs a sixth where the target is cached, as one of a shorter reach probably is. This is for bytes, whose
 * many shuffles hide some waiting; words of 32 bits gain from a quarter of it.
 */
const LEAST_FETCHED_REACH = 12 * 1024 * 1024;
/** The processor's own prefetcher follows longer rows. */
const LONGEST_FETCHED_ROW = 4096;

export function hasFarRows({ width, rows, columns }: Transpose): boolean {
  const reach = columns.count * Math.abs(columns.target);
  return reach * Math.min(width, 4) >= LEAST_FETCHED_REACH && rows.count * width <= LONGEST_FETCHED_ROW;
}
