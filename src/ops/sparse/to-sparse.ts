import { checkChoice, checkOptions } from "../../core/checks.js";
import { type DType, type DTypeOf, freshArray } from "../../core/dtypes.js";
import { fail, invalid } from "../../core/errors.js";
import { shapedIn } from "../../describe/check-array.js";
import { isMosaic, viewsOf } from "../../describe/shaped.js";
import { CALLING_THREAD, type Executor } from "../../exec/executor.js";
import { type Phases, finish } from "../../exec/jobs.js";
import { sumOf } from "../../kernels/sparse/entries.js";
import type { Shaped } from "../../mosaic/mosaic-type.js";
import { wholePiece } from "../../move/piece.js";
import { checkCounts, checkMatrix, checkTwoAxes, countLines, denseOf, fromDense } from "./from-dense.js";
import { countMosaic, fromMosaic } from "./from-mosaic.js";
import { arraysOf, checkInput } from "./input.js";
import { reformat } from "./reformat.js";
import { Result } from "./result.js";
import type {
  CountOptions,
  Counts,
  IndexType,
  SparseFormat,
  SparseInput,
  SparseMatrix,
  SparseOptions,
} from "./types.js";

const SPARSE_OPTIONS = [
  "format",
  "indexBase",
  "indexType",
  "indptrType",
  "tolerance",
  "counts",
  "rows",
  "columns",
  "into",
] as const;

/**
 * Reads a 2-D view or mosaic, and counts the elements that `toSparse` would keep, in all and `per` row (the default) or column.
 * An element is kept unless |x| <= `tolerance` (default 0): NaN stays, -0 goes. Complex takes no tolerance
 * (UNSUPPORTED). LIMIT if one row or column has more than 2^31 - 1.
 *
 * @example
 * const { total, counts } = countNonzeros(view(Float32Array.of(0, 5, 7, 8), { shape: [2, 2] }));
 * console.log(total, counts.join()); // 3 1,2
 */
export function countNonzeros(dense: Shaped, options?: CountOptions): Counts {
  return finish(countPhases(CALLING_THREAD, dense, options));
}

export function* countPhases(executor: Executor, dense: unknown, options?: CountOptions): Phases<Counts> {
  const caller = "countNonzeros";
  const array = checkTwoAxes(caller, "dense", dense);
  const { per, tolerance } = checkOptions(caller, options, ["per", "tolerance"]);
  const axis = checkChoice(caller, "per", per, ["row", "column"], "row") === "row" ? 0 : 1;
  const matrix = checkMatrix(executor, caller, array, axis, tolerance, 0);
  array.checkAttached(caller, "dense");
  const counts = freshArray(caller, "uint32", array.lengths[axis]);
  if (isMosaic(array)) countMosaic(executor, matrix, counts);
  else yield* countLines(executor, denseOf(matrix, array), counts);
  const over = array.lengths[1 - axis] < 2 ** 31 ? -1 : counts.findIndex((count) => count >= 2 ** 31);
  if (over >= 0) fail("LIMIT", caller, `\`counts[${over}]\` must fit int32, got ${counts[over]}`);
  return { total: sumOf(counts, 0, counts.length), counts: new Int32Array(counts.buffer) };
}

/**
 * Copies the stored values of `source` to `into`, or else to fresh arrays. From a 2-D view or mosaic, indices
 * ascend, and "coo" is in row order. From a sparse matrix, it is a stable sort by row (by column for "csc"), which
 * keeps duplicates and stored zeros; `rows` and `columns` select from it, and it is checked, as by `toDense`. LIMIT if
 * int32 is too small.
 *
 * @example
 * const { indptr, indices, data } = toSparse(view(Float32Array.of(0, 5, 7, 0), { shape: [2, 2] }));
 * console.log(indptr.join(), indices.join(), data.join()); // 0,1,2 1,0 5,7
 */
export function toSparse<
  A extends ArrayBufferView,
  D extends DType = DTypeOf<A>,
  F extends SparseFormat = "csr",
  I extends IndexType = "int32",
  P extends IndexType = I,
>(source: Shaped<D> | SparseInput<A, D>, options?: SparseOptions<F, I, P>): SparseMatrix<D, F, I, P> {
  return finish(toSparsePhases(CALLING_THREAD, source, options)) as unknown as SparseMatrix<D, F, I, P>;
}

export function* toSparsePhases(executor: Executor, source: unknown, options?: unknown): Phases<SparseMatrix> {
  const caller = "toSparse";
  const { tolerance, counts, rows, columns, ...rest } = { ...checkOptions(caller, options, SPARSE_OPTIONS) };
  const isDense = shapedIn(source) !== undefined;
  for (const [name, value] of Object.entries(isDense ? { rows, columns } : { tolerance, counts }))
    if (value !== undefined) invalid(caller, name, `absent for a ${isDense ? "dense" : "sparse"} source`, value);
  if (!isDense) {
    const { input, rest: result } = checkInput(
      caller,
      "source",
      source,
      rows,
      columns,
      executor.forced,
      (element, shape) => new Result(rest, element, shape),
    );
    result.checkAttached();
    result.keepApartFrom(arraysOf(input).map(wholePiece));
    reformat(input, result);
    return result.matrix;
  }

  const array = checkTwoAxes(caller, "source", source);
  const result = new Result(rest, array.element, array.lengths);
  const matrix = checkMatrix(executor, caller, array, result.axis, tolerance, result.base);
  const given = counts === undefined ? undefined : checkCounts(caller, counts, matrix);
  array.checkAttached(caller, "source");
  result.checkAttached();
  result.keepApartFrom(viewsOf(array));
  if (isMosaic(array)) fromMosaic(executor, matrix, given, result);
  else yield* fromDense(executor, denseOf(matrix, array), given, result);
  return result.matrix;
}
