import { MAX_RANK, checkAxis, checkChoice, checkOptions } from "../../core/checks.js";
import type { DType, DTypeOf } from "../../core/dtypes.js";
import { fail } from "../../core/errors.js";
import type { Integers, PlainArray } from "../../core/types.js";
import { checkArray } from "../../describe/check-array.js";
import { type AnyShaped, copyToFresh, isMosaic } from "../../describe/shaped.js";
import { handleOf } from "../../describe/view-handle.js";
import type { View } from "../../describe/view-type.js";
import { freshView } from "../../describe/view.js";
import { CALLING_THREAD, type Executor } from "../../exec/executor.js";
import { changed, elementCount } from "../../form/strides.js";
import { COMBINATIONS, accumulateNest, canAccumulate } from "../../kernels/accumulate/family.js";
import type { AnyArray, Mosaic, Shaped } from "../../mosaic/mosaic-type.js";
import type { ElementType } from "../../move/tasks.js";
import type { Axis } from "../../nest/axis.js";
import type { Nest } from "../../nest/nest.js";
import { checkIndexArray } from "./index-array.js";
import { type Indices, checkIndices } from "./indices.js";
import { checkBase, checkInto } from "./into.js";
import { type OutOfRange, checkRule } from "./out-of-range.js";
import { REPLACING, type RowSettings, readRows, withLookup, writeRows } from "./rows.js";
import { selectRows } from "./selected-rows.js";

export const GATHER_OPTIONS = ["axis", "outOfRange", "into"] as const;
const SCATTER_OPTIONS = ["axis", "outOfRange", "op"] as const;

/**
 * A mosaic whose rows are each gathered more often than this, on average, is joined first, as a palette with a row added is.
 * Higher sorts more long lists by part, at twenty times the time; lower holds a copy that is larger beside the result.
 */
const LEAST_REPEATS = 4;

/** A list, an integer array whose axes take the place of the indexed one, or a mask of bools. */
export type IndexInput = Integers | readonly boolean[] | Shaped;

export interface GatherOptions {
  axis?: number;
  outOfRange?: OutOfRange;
}

export interface ScatterOptions extends GatherOptions {
  op?: "replace" | "add" | "min" | "max";
}

/**
 * Copies the rows that `indices` names on `axis` (default 0) to `into`, which may overlap `base`, or else to a fresh
 * array. The axes of an index array take the place of `axis`, as in `np.take`, and a mask selects where it is true.
 * A skipped row keeps its value in `into`, and is zero in a fresh array. An index that is negative or past the
 * end is OUT_OF_BOUNDS, unless `outOfRange` says otherwise. `into` must have the result's shape (SIZE_MISMATCH) and
 * dtype (TYPE_MISMATCH).
 *
 * @example
 * const rows = view(Int32Array.of(1, 2, 3, 4, 5, 6), { shape: [3, 2] });
 * console.log(gather(rows, [2, 0]).toTypedArray().join()); // 5,6,1,2
 */
export function gather<D extends DType>(
  base: Shaped<D>,
  indices: IndexInput,
  options?: GatherOptions & { into?: View<NoInfer<D>> | PlainArray },
): View<D>;
/** `gather` from a bare array, which is a base with one axis. */
export function gather<A extends PlainArray>(
  base: A,
  indices: IndexInput,
  options?: GatherOptions & { into?: View<DTypeOf<A>> | PlainArray },
): View<DTypeOf<A>>;
/** `gather` into a mosaic, which it returns. A view has all of a mosaic's members, so this comes last. */
export function gather<D extends DType>(
  base: AnyArray<D>,
  indices: IndexInput,
  options: GatherOptions & { into: Mosaic<NoInfer<D>> },
): Mosaic<D>;
export function gather(base: unknown, indices: unknown, options?: unknown): Shaped {
  return gatherOn(CALLING_THREAD, base, indices, options);
}

export function gatherOn(executor: Executor, given: unknown, indices: unknown, options?: unknown): Shaped {
  const caller = "gather";
  let base = checkArray(caller, "base", given);
  const { axis, rows, lengths, into } = checkGather(base, indices, options);
  if (isMosaic(base) && rows.entries.length > LEAST_REPEATS * base.lengths[axis]) {
    base.checkAttached(caller, "base");
    const joined = freshView(caller, base.dtype, base.lengths);
    copyToFresh(executor.now, caller, base, joined);
    base = joined;
  }
  const selected = selectRows(caller, base, axis, rows);
  checkBase(
    caller,
    base,
    selected.map(({ view }) => view),
    false,
  );
  into.checkAttached(caller, "into");
  if (selected.length > 0) readRows(executor, { caller, axis, selected, lengths }, into, rows.places !== undefined);
  return handleOf(into);
}

/** The checked arguments of `gather`. */
export interface GatherRequest {
  readonly axis: number;
  readonly rows: Indices;
  /** The shape of `into`, with the indices as one axis. */
  readonly lengths: readonly number[];
  readonly into: AnyShaped;
}

/** The caller checks afterwards that `base` and `into` are attached. */
export function checkGather(base: AnyShaped, indices: unknown, options: unknown): GatherRequest {
  const caller = "gather";
  const { axis: givenAxis = 0, outOfRange, into: givenInto } = checkOptions(caller, options, GATHER_OPTIONS);
  const axis = checkAxis(caller, "axis", givenAxis, base.lengths.length);
  const rule = checkRule(caller, outOfRange);
  const { list, shape, lengths } = checkRowIndices(caller, base, axis, indices);
  const into = checkInto(caller, givenInto, base, shape);
  const rows = checkIndices(caller, list, lengths[axis], axis, base.lengths[axis], rule, into);
  return { axis, rows, lengths, into };
}

/**
 * Writes each row of `values` to the row of `base` that its index names on `axis` (default 0), in place and in the
 * list's order: the last duplicate wins a "replace" (the default), and all of them add. Integers wrap; "min" and "max"
 * give NaN if either side is. bool, complex and floats of under 32 bits take "replace" only (UNSUPPORTED). `values` may overlap
 * `base`. It takes indices and fails as `gather` does, with `values` for `into`.
 *
 * @example
 * const totals = new Int32Array(3);
 * scatter(view(totals), [2, 0, 2], Int32Array.of(1, 2, 3), { op: "add" });
 * console.log(totals.join()); // 2,0,4
 */
export function scatter<D extends DType>(
  base: AnyArray<D>,
  indices: IndexInput,
  values: AnyArray<NoInfer<D>>,
  options?: ScatterOptions,
): void {
  scatterOn(CALLING_THREAD, base, indices, values, options);
}

export function scatterOn(
  executor: Executor,
  given: unknown,
  indices: unknown,
  givenValues: unknown,
  options?: unknown,
): void {
  const caller = "scatter";
  const base = checkArray(caller, "base", given);
  const { axis: givenAxis = 0, outOfRange, op: givenOp } = checkOptions(caller, options, SCATTER_OPTIONS);
  const axis = checkAxis(caller, "axis", givenAxis, base.lengths.length);
  const rule = checkRule(caller, outOfRange);
  const name = checkChoice(caller, "op", givenOp, ["replace", ...COMBINATIONS] as const, "replace");
  if (name !== "replace" && !canAccumulate(base.element))
    fail("UNSUPPORTED", caller, `\`op\` must be "replace" for ${base.dtype}, got "${name}"`);
  const op = name === "replace" ? REPLACING : { makeNest: rowAccumulateNest, combination: COMBINATIONS.indexOf(name) };
  const { list, shape, lengths } = checkRowIndices(caller, base, axis, indices);
  const values = checkArray(caller, "values", givenValues, { lengths: shape, like: base });
  const rows = checkIndices(caller, list, lengths[axis], axis, base.lengths[axis], rule, base);
  const selected = selectRows(caller, base, axis, rows);
  checkBase(
    caller,
    base,
    selected.map(({ view }) => view),
    true,
  );
  values.checkAttached(caller, "values");
  if (selected.length > 0) writeRows(executor, { caller, axis, selected, lengths }, values, op);
}

function rowAccumulateNest(axes: Axis[], [source, target]: readonly ElementType[], settings: RowSettings): Nest {
  return accumulateNest(
    withLookup(axes, settings),
    settings.combination,
    source.element,
    source.bigEndian,
    target.bigEndian,
  );
}

/** `shape` is that of the selected rows, and `lengths` is the same with the indices as one axis. */
function checkRowIndices(
  caller: string,
  base: AnyShaped,
  axis: number,
  indices: unknown,
): { list: ArrayLike<unknown>; shape: readonly number[]; lengths: readonly number[] } {
  const { list, shape: own } = checkIndexArray(caller, "indices", indices, base.lengths[axis]);
  const lengths = changed(base.lengths, axis, elementCount(own));
  const shape = own.length === 1 ? lengths : base.lengths.toSpliced(axis, 1, ...own);
  if (shape.length > MAX_RANK)
    fail(
      "LIMIT",
      caller,
      `\`base\` and \`indices\` may give at most ${MAX_RANK} axes between them, got ${shape.length}`,
    );
  return { list, shape, lengths };
}
