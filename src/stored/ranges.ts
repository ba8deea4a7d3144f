// Cuts a selection into the ranges that a store is asked for.
import { checkOptions } from "../core/checks.js";
import { run } from "../form/form.js";
import { type StoredSelection, type StoredRegion, checkSelection } from "./descriptions.js";
import { withoutRepeats } from "./route.js";
import { Router } from "./router.js";
import { LIMIT_NAMES, type Limits, checkLimits } from "./store.js";
import { Walk } from "./walk.js";

export interface ByteRange {
  byteOffset: number;
  byteLength: number;
}

/**
 * The reads that `load` makes: ascending, disjoint, and each starting and ending on a selected byte. It reads nothing.
 * Ranges are found as they are asked for, and evenly spaced elements are not visited one by one.
 *
 * @example
 * const matrix = storedView(blobStore(new Blob([new Uint8Array(100)])), { shape: [10, 10] });
 * console.log(...ranges(matrix.slice("2:4"))); // { byteOffset: 20, byteLength: 20 }
 */
export function ranges(source: StoredRegion, limits?: Limits): Iterable<{ byteOffset: number; byteLength: number }> {
  const caller = "ranges";
  const selection = checkSelection(caller, "source", source);
  const given = checkOptions(caller, limits, LIMIT_NAMES, "limits");
  const checked = checkLimits(caller, given, selection.store);
  return { [Symbol.iterator]: () => rangesOf(selection, checked) };
}

/** Each range is as long as the limits allow. */
export function* rangesOf(
  selection: StoredSelection,
  { gapBytes, maxBytes }: Required<Limits>,
  router = new Router(),
): Generator<ByteRange, undefined> {
  const form = selection.form(false);
  if (form.size === 0) return;
  const shifted = router.route({ form, at: selection.at }, { form: run(form.size), at: 0 });
  const walk = new Walk();
  walk.add({ ...shifted, route: withoutRepeats(shifted.route) }, undefined);
  while (walk.low < Infinity) {
    const byteOffset = walk.low;
    const limit = byteOffset + maxBytes;
    let end = byteOffset;
    while (walk.low < limit && walk.low - end <= gapBytes) end = Math.max(end, walk.take(limit, gapBytes));
    yield { byteOffset, byteLength: end - byteOffset };
  }
}
