// Puts the lines of a compressed matrix into dense ones that are all zeros, on either engine.
import { isResident } from "../plan/placement.js";
import type { Backing } from "./backing.js";
import { type Placing, placeAscending, placeLongs, placeWords } from "./js/place.js";

/** A line with fewer does not repay a call of its own. */
export const FEWEST_ASCENDING_ENTRIES = 8;

/** Puts lines [line, end), which have the entries [from, to). The first starts at element `start`. */
export type LinePlacer = (line: number, end: number, start: number, from: number, to: number) => void;

/** Elements have 4 or 8 `bytes`, and both lists are int32 or int64. */
export function linePlacer(
  bytes: number,
  lines: Pick<Placing, "pitch" | "stride" | "least" | "count" | "base" | "add">,
  [target, data, pointers, indices]: readonly Backing[],
): LinePlacer {
  const { pitch, stride, least, count, base, add } = lines;
  const placing: Placing = {
    cells: target.int32,
    pitch: pitch | 0,
    stride: stride | 0,
    least: least | 0,
    count: count | 0,
    values: data.int32,
    pointers: pointers.int32,
    pointerStep: pointers.dtype.bytes >> 2,
    indices: indices.int32,
    indexStep: indices.dtype.bytes >> 2,
    base,
    add,
  };
  const place = bytes === 4 ? placeWords : placeLongs;
  const { workspace } = target;
  const reaches = workspace && workspace === data.workspace && isResident(workspace.placement(indices, target));
  const kernels = reaches && placing.indexStep === 1 ? workspace.kernels : undefined;

  return (line, end, start, from, to) => {
    if (end === line + 1 && to - from >= FEWEST_ASCENDING_ENTRIES) {
      const cells = target.origin + start * bytes;
      from = kernels
        ? from +
          kernels.place(
            bytes,
            cells,
            stride * bytes,
            data.origin + from * bytes,
            indices.origin + 4 * from,
            to - from,
            least,
            count,
          )
        : placeAscending(placing, bytes === 8, start, from, to);
    }
    place(placing, line, end, start, from);
  };
}
