// Moves the rows of a checked index list: for each part of the base one nest, whose indexed axis has a lookup.
import { VECTOR } from "../../core/sizes.js";
import { type AnyShaped, boxOf } from "../../describe/shaped.js";
import type { StridedView } from "../../describe/view.js";
import type { Executor, Task } from "../../exec/executor.js";
import { changed } from "../../form/strides.js";
import { field } from "../../kernels/copy/fields.js";
import { indexedNest } from "../../kernels/indexed/family.js";
import { boundsOf } from "../../kernels/lists/bounds.js";
import { copyMove } from "../../move/move.js";
import { areApart, readFirst } from "../../move/read-first.js";
import { type ElementType, type NestMaker, stridedTask, swapBetween } from "../../move/tasks.js";
import { type Axis, SOURCE, TARGET, axisOf } from "../../nest/axis.js";
import type { Nest } from "../../nest/nest.js";
import { runMove } from "../run-move.js";
import type { Indices } from "./indices.js";
import { reshapedView, withDense } from "./into.js";
import type { SelectedRows } from "./selected-rows.js";

/** One side of a gather or a scatter. */
export interface RowMove {
  readonly caller: string;
  readonly axis: number;
  readonly selected: readonly SelectedRows[];
  /** The shape of the other side, with the list as one axis. */
  readonly lengths: readonly number[];
}

/** How rows are written. A scatter that combines brings its own nests, so that a gather is bundled without them. */
export interface RowOp {
  readonly makeNest: NestMaker<RowSettings>;
  /** A place in COMBINATIONS, for the nests that need one. */
  readonly combination: number;
}

export const REPLACING: RowOp = { makeNest: rowCopyNest, combination: -1 };

// `npm run bench -- slices` measures these two.

/**
 * Rows that need two lookups pass through scratch in batches of this many bytes. Higher overflows the cache; lower
 * takes more calls.
 */
const BATCH_BYTES = 512 * 1024;
/**
 * A plan for up to this many rows assumes that they span the whole axis, so that it serves every list. Higher forgoes
 * the plans that a narrow span allows; lower plans again for more lists.
 */
const FEW_ROWS = 256;

/** `into` is not empty. With `skips`, some of its rows are not selected, and keep their values. */
export function readRows(executor: Executor, move: RowMove, into: AnyShaped, skips: boolean): void {
  const { caller, selected, lengths } = move;
  const direct = reshapedView(into, lengths);
  if (
    direct &&
    areApart(
      selected.map(({ view }) => view),
      [direct],
    )
  )
    return readRowsApart(executor, move, direct);
  const { now } = executor;
  withDense(caller, into, into.lengths, (dense) => {
    if (skips) runMove(now, caller, copyMove<AnyShaped>(into, dense));
    readRowsApart(now, move, reshapedView(dense, lengths) as StridedView);
    runMove(now, caller, copyMove<AnyShaped>(dense, into));
  });
}

function readRowsApart(executor: Executor, move: RowMove, into: StridedView): void {
  const { axis } = move;
  const { now } = executor;
  for (const each of move.selected) {
    const { view, rows } = each;
    const target = facing(move, each, into);
    if (!rows.places) executor.run(rowsTask(view, target, axis, SOURCE, rows));
    else
      inBatches(move, rows, target, (dense, batch, places) => {
        now.run(rowsTask(view, dense, axis, SOURCE, batch));
        now.run(rowsTask(dense, target, axis, TARGET, places));
      });
  }
}

/** `values` is not empty, and counts as read first. */
export function writeRows(executor: Executor, move: RowMove, values: AnyShaped, op: RowOp): void {
  const { caller, selected, lengths } = move;
  const direct = reshapedView(values, lengths);
  if (direct)
    return readFirst(
      executor,
      caller,
      [direct],
      selected.map(({ view }) => view),
      (safeExecutor, [safe]) => writeRowsApart(safeExecutor, move, safe, op),
    );
  const { now } = executor;
  withDense(caller, values, values.lengths, (dense) => {
    runMove(now, caller, copyMove<AnyShaped>(values, dense));
    writeRowsApart(now, move, reshapedView(dense, lengths) as StridedView, op);
  });
}

function writeRowsApart(executor: Executor, move: RowMove, values: StridedView, op: RowOp): void {
  const { axis } = move;
  const { now } = executor;
  for (const each of move.selected) {
    const { view, rows } = each;
    const source = facing(move, each, values);
    if (!rows.places) executor.run(rowsTask(source, view, axis, TARGET, rows, op));
    else
      inBatches(move, rows, source, (dense, batch, places) => {
        now.run(rowsTask(source, dense, axis, SOURCE, places));
        now.run(rowsTask(dense, view, axis, TARGET, batch, op));
      });
  }
}

/** The box of `other` that matches one part of the base: all its rows, and the part's range on the other axes. */
function facing({ axis }: RowMove, { view, corner }: SelectedRows, other: StridedView): StridedView {
  if (view.lengths.every((length, i) => i === axis || length === other.lengths[i])) return other;
  return boxOf(other, corner.with(axis, 0), view.lengths.with(axis, other.lengths[axis]));
}

/** Rows that are only some of the list's need a lookup on each side. A nest has only one, so they pass through `dense`. */
function inBatches(
  { caller, axis }: RowMove,
  rows: Indices,
  other: StridedView,
  pass: (dense: StridedView, batch: Indices, places: Indices) => void,
): void {
  const rowBytes = other.byteLength / other.lengths[axis];
  const length = Math.min(rows.entries.length, Math.ceil(BATCH_BYTES / rowBytes));
  withDense(caller, other, other.lengths.with(axis, length), (dense) => {
    for (let first = 0; first < rows.entries.length; first += length) {
      const places = (rows.places as Int32Array).subarray(first, first + length);
      const [least, most] = boundsOf(places);
      const batch = { ...rows, entries: rows.entries.subarray(first, first + length) };
      pass(dense, batch, { entries: places, least, most, places: undefined });
    }
  });
}

/** The axis with the lookup, and the operand that it is for. Its entries lie within [least, most]. */
export interface RowSettings {
  readonly axis: number;
  readonly listed: number;
  readonly least: number;
  readonly most: number;
  /** The entries themselves, if the plan needs them. Otherwise they come with each task. */
  readonly channels: readonly number[] | undefined;
  readonly combination: number;
}

/** The views do not overlap. The rows of the operand that is not `listed` are its first ones. */
export function rowsTask(
  source: StridedView,
  target: StridedView,
  axis: number,
  listed: number,
  rows: Indices,
  op = REPLACING,
): Task {
  const { entries } = rows;
  const count = entries.length;
  const base = listed === SOURCE ? source : target;
  const lengths = changed(source.lengths, axis, count);
  // A list that spans half the axis or more is planned as if it spanned all, so that such lists share a plan.
  const isWide = count <= FEW_ROWS || 2 * (rows.most - rows.least) >= base.lengths[axis];
  const least = isWide ? 0 : rows.least;
  const most = isWide ? base.lengths[axis] - 1 : rows.most;
  // Channels within one vector become a swizzle.
  const areChannels =
    listed === SOURCE && count <= VECTOR && lengths.length > 1 && (most + 1) * Math.abs(base.strides[axis]) <= VECTOR;
  const settings = {
    axis,
    listed,
    least,
    most,
    channels: areChannels ? [...entries] : undefined,
    combination: op.combination,
  };
  return stridedTask(op.makeNest, settings, lengths, [source, target], { list: entries });
}

/** The same axes, with the lookup that the settings describe. */
export function withLookup(axes: readonly Axis[], { axis, listed, least, most, channels }: RowSettings): Axis[] {
  const lookup = {
    operand: listed,
    entries: channels && Int32Array.from(channels),
    first: 0,
    least,
    most,
    alignment: 1,
  };
  return axes.with(axis, axisOf(axes[axis].count, axes[axis].strides, lookup));
}

function rowCopyNest(axes: Axis[], [source, target]: readonly ElementType[], settings: RowSettings): Nest {
  return indexedNest(withLookup(axes, settings), [field(0, 0, source.element.bytes, swapBetween(source, target))]);
}
