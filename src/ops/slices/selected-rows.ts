// Sorts the rows of an index list by the parts of the base that they lie in.
import { freshArray } from "../../core/dtypes.js";
import { type AnyMosaic, type AnyShaped, type Part, isMosaic, partsOf } from "../../describe/shaped.js";
import type { StridedView } from "../../describe/view.js";
import { indexAt } from "../../form/form.js";
import type { IndexList } from "../../nest/frame.js";
import type { Indices } from "./indices.js";

/** The selected rows that lie in one part. Their `entries` count from that part's own first row. */
export interface SelectedRows {
  readonly view: StridedView;
  /** The part's first indices in the base. */
  readonly corner: readonly number[];
  readonly rows: Indices;
}

/** Each part comes up at most once. Equal indices keep their order, which is what `scatter` needs. */
export function selectRows(caller: string, base: AnyShaped, axis: number, rows: Indices): SelectedRows[] {
  if (rows.entries.length === 0) return [];
  const parts = isMosaic(base) ? partsNear(base, axis, rows.entries) : partsOf(base);
  if (parts.every(({ view }) => view.lengths[axis] === base.lengths[axis]))
    return parts.map(({ view, corner }) => ({ view, corner, rows }));

  // A band is the rows from one part's start up to the next start of any part. Each part has whole bands.
  const cuts = [...new Set(parts.map(({ corner }) => corner[axis]))].sort((a, b) => a - b);
  const { order, bandStarts } = sortedByBand(caller, rows.entries, cuts);
  const selected: SelectedRows[] = [];
  for (const { view, corner } of parts) {
    const first = corner[axis];
    const own = order.subarray(
      bandStarts[indexAt(cuts, first)],
      bandStarts[indexAt(cuts, first + view.lengths[axis] - 1) + 1],
    );
    if (own.length > 0) selected.push({ view, corner, rows: someRows(caller, rows, own, first) });
  }
  return selected;
}

/** For each of the ascending `cuts`, the rows from it up to the next, counted from it. They are copies. */
export function rowsByBand(caller: string, rows: Indices, cuts: readonly number[]): Indices[] {
  const { order, bandStarts } = sortedByBand(caller, rows.entries, cuts);
  return cuts.map((cut, band) => someRows(caller, rows, order.subarray(bandStarts[band], bandStarts[band + 1]), cut));
}

/**
 * The parts to consider. If the list selects few rows compared with the number of parts, each row's parts are looked
 * up, each cut to that one row; otherwise it is all of them.
 */
function partsNear(base: AnyMosaic, axis: number, entries: IndexList): readonly Part[] {
  const lengths = base.lengths.with(axis, 1);
  function partsOfRow(index: number): Part[] {
    const { parts } = base.box(
      lengths.map((_, each) => (each === axis ? index : 0)),
      lengths,
    );
    return parts.map((part) => ({ ...part, corner: part.corner.with(axis, index) }));
  }
  if (entries.length >= base.mostParts || entries.length * partsOfRow(entries[0]).length >= base.mostParts)
    return base.parts;
  return [...new Set(entries)].flatMap(partsOfRow);
}

/** A counting sort. `order` has the positions in the list, band by band, and those of band i start at `bandStarts[i]`. */
function sortedByBand(
  caller: string,
  entries: IndexList,
  cuts: readonly number[],
): { order: Int32Array; bandStarts: Int32Array } {
  const bands = freshArray(caller, "int32", entries.length);
  const bandStarts = new Int32Array(cuts.length + 1);
  for (let i = 0; i < entries.length; i++) bandStarts[(bands[i] = indexAt(cuts, entries[i])) + 1]++;
  for (let band = 0; band < cuts.length; band++) bandStarts[band + 1] += bandStarts[band];
  const order = freshArray(caller, "int32", entries.length);
  const nexts = bandStarts.slice();
  for (let i = 0; i < entries.length; i++) order[nexts[bands[i]]++] = i;
  return { order, bandStarts };
}

/** The rows at these positions of the list, counted from the row `first`. */
function someRows(caller: string, rows: Indices, positions: Int32Array, first: number): Indices {
  const entries = freshArray(caller, rows.entries instanceof Float64Array ? "float64" : "int32", positions.length);
  let least = Infinity;
  let most = 0;
  for (let i = 0; i < positions.length; i++) {
    const index = (entries[i] = rows.entries[positions[i]] - first);
    if (index < least) least = index;
    if (index > most) most = index;
  }
  const { places } = rows;
  return { entries, least, most, places: places ? positions.map((position) => places[position]) : positions };
}
