// Puts the lines of a compressed matrix into dense ones that are all zeros.
import { type Densified, placeAscending, placeLongs, placeWords } from "../../kernels/sparse/place.js";
import type { Backing } from "../../memory/backing.js";

/** A line with fewer does not repay a call of its own. */
export const FEWEST_ASCENDING_ENTRIES = 8;

/** Puts lines [line, end), which have the entries [from, to). The first starts at element `start`. */
export type LinePlacer = (line: number, end: number, start: number, from: number, to: number) => void;

/** Elements have 4 or 8 `bytes`, and both lists are int32 or int64. */
export function linePlacer(
  bytes: number,
  lines: Pick<Densified, "pitch" | "stride" | "least" | "count" | "base" | "add">,
  [target, data, pointers, indices]: readonly Backing[],
): LinePlacer {
  const { pitch, stride, least, count, base, add } = lines;
  const matrix: Densified = {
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

  return (line, end, start, from, to) => {
    if (end === line + 1 && to - from >= FEWEST_ASCENDING_ENTRIES)
      from = placeAscending(matrix, bytes === 8, start, from, to);
    place(matrix, line, end, start, from);
  };
}
