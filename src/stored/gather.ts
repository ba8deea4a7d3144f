// `gather` from stored data. It has the checks of its namesake, and reads only what holds the listed rows.
import type { DType } from "../core/dtypes.js";
import { whileHolding } from "../core/leases.js";
import type { PlainArray } from "../core/types.js";
import { type AnyShaped, copyToFresh } from "../describe/shaped.js";
import { handleOf } from "../describe/view-handle.js";
import type { View } from "../describe/view-type.js";
import { type StridedView, freshView } from "../describe/view.js";
import { CALLING_THREAD } from "../exec/executor.js";
import { canonical } from "../form/canonical.js";
import { loop } from "../form/form.js";
import { changed, stridedForm } from "../form/strides.js";
import type { Mosaic, Shaped } from "../mosaic/mosaic-type.js";
import { copyMove } from "../move/move.js";
import { TARGET } from "../nest/axis.js";
import { runMove } from "../ops/run-move.js";
import {
  GATHER_OPTIONS,
  type GatherOptions,
  type GatherRequest,
  type IndexInput,
  checkGather,
} from "../ops/slices/gather.js";
import { reshapedView } from "../ops/slices/into.js";
import { readRows, rowsTask } from "../ops/slices/rows.js";
import { rowsByBand } from "../ops/slices/selected-rows.js";
import { type Blocked, outlineOf, paceOf } from "./blockwise/blocked.js";
import { boxesOf, wholeBox } from "./blockwise/grid.js";
import { runJobs } from "./blockwise/jobs.js";
import { StoredSelection, type StridedSelection, selectionIn } from "./descriptions.js";
import { loadFlat } from "./load.js";
import { type Settings, type StoredOptions, checkSettings } from "./settings.js";
import { type Stored, checkBlocked } from "./sides.js";

/**
 * As `gather` of the main entry, for a base that is not in memory. It reads the listed rows of a store in address order, or
 * each chunk that holds one of them, once.
 *
 * @example
 * const rows = storedView(blobStore(new Blob([Uint8Array.of(1, 2, 3, 4, 5, 6)])), { shape: [3, 2] });
 * console.log((await gather(rows, [2, 0])).toTypedArray().join()); // 5,6,1,2
 */
export function gather<D extends DType>(
  base: Stored<D>,
  indices: IndexInput,
  options?: GatherOptions & StoredOptions & { into?: View<NoInfer<D>> | PlainArray },
): Promise<View<D>>;
/** `gather` into a mosaic, which it gives. A view has all of a mosaic's members, so this comes last. */
export function gather<D extends DType>(
  base: Stored<D>,
  indices: IndexInput,
  options: GatherOptions & StoredOptions & { into: Mosaic<NoInfer<D>> },
): Promise<Mosaic<D>>;
export async function gather(base: unknown, indices: unknown, options?: unknown): Promise<Shaped> {
  const { settings, own } = checkSettings("gather", options, GATHER_OPTIONS);
  const { caller, signal } = settings;
  const blocked = checkBlocked(settings, "base", base);
  const request = checkGather(outlineOf(blocked), indices, own);
  const { into, rows, lengths } = request;
  into.checkAttached(caller, "into");
  signal?.throwIfAborted();
  if (rows.entries.length === 0 || lengths.includes(0)) return handleOf(into);

  // Rows are written to a view on which the list is one axis. Where `into` cannot be one, it is filled from a copy.
  const direct = reshapedView(into, lengths);
  const copy = direct ? undefined : freshView(caller, into.dtype, into.lengths);
  if (copy && rows.places) copyToFresh(CALLING_THREAD, caller, into, copy);
  const target = direct ?? (reshapedView(copy as StridedView, lengths) as StridedView);
  const selection = selectionIn(base) as StridedSelection | undefined;
  await whileHolding(into.backings(), () =>
    selection ? gatherFlat(settings, selection, request, target) : gatherChunks(blocked, request, target),
  );
  into.checkAttached(caller, "into");
  if (copy) runMove(CALLING_THREAD, caller, copyMove<AnyShaped>(copy, into));
  return handleOf(into);
}

// The next two read the list's entries before they first wait, since a later call may reuse that memory.

/** The listed rows are a selection like any other, so one load merges their ranges. */
async function gatherFlat(
  settings: Settings,
  base: StridedSelection,
  { axis, rows: { entries, places } }: GatherRequest,
  target: StridedView,
): Promise<void> {
  const { at, lengths, strides, element } = base.array;
  const row = { at, lengths: lengths.slice(axis + 1), strides: strides.slice(axis + 1) };
  const listed = StoredSelection.like(base, (swapped) => {
    const offsets = new Float64Array(entries).map((index) => at + index * strides[axis]);
    const { form, at: first } = canonical(offsets, [stridedForm(row, element, swapped)]);
    return {
      form: lengths.slice(0, axis).reduceRight((inner, length, i) => loop(length, strides[i], inner), form),
      at: first,
    };
  });
  if (!places) return void (await loadFlat(settings, listed, target));
  const kept = freshView(settings.caller, element.name, changed(lengths, axis, places.length));
  await loadFlat(settings, listed, kept);
  target.checkAttached(settings.caller, "into");
  const spread = { entries: places, least: places[0], most: places[places.length - 1], places: undefined };
  CALLING_THREAD.run(rowsTask(kept, target, axis, TARGET, spread));
}

/** A band is the listed rows that lie in one chunk along the axis. */
function gatherChunks(base: Blocked, { axis, rows, lengths }: GatherRequest, target: StridedView): Promise<void> {
  const { caller, progress } = base.settings;
  const grid = base.grid();
  const firsts: number[] = [];
  let end = 0;
  for (const index of rows.entries.toSorted())
    if (index >= end) {
      firsts.push(index);
      end = index + grid.stretchAt(axis, index);
    }
  const bands = rowsByBand(caller, rows, firsts);

  // In this grid the axis counts bands.
  const banded = {
    ...grid,
    stretchAt: (each: number, start: number) => (each === axis ? 1 : grid.stretchAt(each, start)),
  };
  const all = wholeBox(changed(base.lengths, axis, bands.length));
  progress.start(() => {
    let count = 0;
    for (const boxes = boxesOf(banded, all); !boxes.next().done;) count++;
    return count * base.callBytes;
  });
  return runJobs(boxesOf(banded, all), paceOf(base, grid, false), function* (box, room) {
    const band = box.corner[axis];
    const corner = changed(box.corner, axis, firsts[band]);
    const view = yield* base.lend({ corner, lengths: changed(box.lengths, axis, bands[band].most + 1) }, room);
    target.checkAttached(caller, "into");
    readRows(CALLING_THREAD, { caller, axis, selected: [{ view, corner, rows: bands[band] }], lengths }, target, true);
  });
}
