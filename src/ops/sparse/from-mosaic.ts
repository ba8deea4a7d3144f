// The kernels scan one view, so a mosaic is copied to a dense array, a band of lines at a time.
import { boxOfShaped, copyToFresh } from "../../describe/shaped.js";
import { denseLike, freshView } from "../../describe/view.js";
import type { Executor } from "../../exec/executor.js";
import { finish } from "../../exec/jobs.js";
import { sumOf } from "../../kernels/sparse/entries.js";
import { type Dense, type Matrix, countLines, denseOf, storeCounted } from "./from-dense.js";
import type { Result } from "./result.js";

// A band has this fraction of the mosaic's bytes, within the two bounds below, and at least one line. Higher takes more
// memory and leaves the cache; lower visits the parts more often, which is slow for a mosaic of long columns. Measure
// with `npm run bench -- sparse`.
const BAND_FRACTION = 1 / 64;
const LEAST_BAND_BYTES = 1024 * 1024;
const MOST_BAND_BYTES = 64 * 1024 * 1024;

/** Visits the mosaic's lines from `first` on, as a dense matrix that is good until the next visit. */
function forEachBand(executor: Executor, matrix: Matrix, visit: (band: Dense, first: number) => void): void {
  const { caller, array, axis } = matrix;
  if (array.byteLength === 0) return;
  const { element, lengths } = array;
  const lineBytes = lengths[1 - axis] * element.bytes;
  const wanted = Math.min(Math.max(array.byteLength * BAND_FRACTION, LEAST_BAND_BYTES), MOST_BAND_BYTES);
  const most = Math.min(Math.ceil(wanted / lineBytes), lengths[axis]);
  const { backing } = freshView(caller, element.name, lengths.with(axis, most));
  for (let first = 0; first < lengths[axis]; first += most) {
    const own = lengths.with(axis, Math.min(most, lengths[axis] - first));
    const band = denseLike({ element, bigEndian: false, lengths: own }, backing, 0);
    copyToFresh(executor, caller, boxOfShaped(array, [0, 0].with(axis, first), own), band);
    visit(denseOf(matrix, band), first);
  }
}

/** The counts start as zeros. */
export function countMosaic({ now }: Executor, matrix: Matrix, counts: Uint32Array): void {
  forEachBand(now, matrix, (band, first) =>
    finish(countLines(now, band, counts.subarray(first, first + band.lines.count))),
  );
}

/** As `fromDense`. One pass counts, unless the caller's counts are `given`, and one stores. */
export function fromMosaic(executor: Executor, matrix: Matrix, given: Float64Array | undefined, result: Result): void {
  const counts = result.counts();
  if (given) counts.set(given);
  else countMosaic(executor, matrix, counts);
  const entries = result.allocate(sumOf(counts, 0, counts.length));
  let next = 0;
  forEachBand(executor.now, matrix, (band, first) => (next = storeCounted(band, counts, first, entries, next)));
  result.finish(counts);
}
