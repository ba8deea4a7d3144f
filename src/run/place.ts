// Puts a line's entries into a dense matrix for as long as they ascend, and so land on zeros.
import { DTYPES } from "../core/dtypes.js";
import { isResident } from "../plan/placement.js";
import type { Backing } from "./backing.js";
import { placeLongs, placeWords } from "./js/place.js";

/** A call into wasm takes as long as so many entries in JavaScript. */
const FEWEST_KERNEL_ENTRIES = 8;

/** The lines of a matrix of 4- or 8-byte elements. Every array is shorter than 2 GiB. */
export interface DenseLines {
  readonly bytes: number;
  /** In elements. */
  readonly stride: number;
  /** A line has the `count` elements from index `least` on. */
  readonly least: number;
  readonly count: number;
}

/** Puts entries [from, to) into the line at element `start` while they ascend from its element `last`. Returns where it stopped. */
export type LinePlacer = (start: number, last: number, from: number, to: number) => number;

/** `indices` has int32, or int64 that are known to fit their low words. */
export function linePlacer(
  { bytes, stride, least, count }: DenseLines,
  target: Backing,
  data: Backing,
  indices: Backing,
): LinePlacer {
  const step = indices.dtype === DTYPES.int32 ? 1 : 2;
  const { workspace } = target;
  const reaches =
    step === 1 && workspace && workspace === data.workspace && isResident(workspace.placement(indices, target));
  const kernels = reaches ? workspace.kernels : undefined;
  const place = bytes === 4 ? placeWords : placeLongs;
  const [cells, values, list] = [target.int32, data.int32, indices.int32];
  return (start, last, from, to) => {
    if (!kernels || to - from < FEWEST_KERNEL_ENTRIES)
      return place(cells, start | 0, stride | 0, values, list, step, least | 0, last, count | 0, from | 0, to | 0);
    const line = target.origin + start * bytes;
    const first = data.origin + from * bytes;
    return (
      from +
      kernels.place(bytes, line, stride * bytes, first, indices.origin + 4 * from, to - from, least, last + 1, count)
    );
  };
}
