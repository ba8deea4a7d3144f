import { checkChoice, checkOptions } from "../../core/checks.js";
import { type DType, type DTypeOf, freshArray } from "../../core/dtypes.js";
import { fail, invalid } from "../../core/errors.js";
import type { View } from "../../describe/view-type.js";
import { StridedView } from "../../describe/view.js";
import { CALLING_THREAD, type Executor } from "../../exec/executor.js";
import { type Phases, finish } from "../../exec/jobs.js";
import { checkCounts, checkMatrix, fromDense, linesOf, survey } from "./from-dense.js";
import { checkInput } from "./input.js";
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

const SPARSE_OPTIONS = ["format", "indexBase", "indexType", "indptrType", "tolerance", "counts", "into"] as const;

/**
 * Reads a 2-D view, and counts the elements that `toSparse` would keep, in all and `per` row (the default) or column.
 * An element is kept unless |x| <= `tolerance` (default 0): NaN stays, -0 goes. Complex takes no tolerance
 * (UNSUPPORTED). LIMIT if one row or column has more than 2^31 - 1.
 */
export function countNonzeros(dense: View, options?: CountOptions): Counts {
  return finish(countPhases(CALLING_THREAD, dense, options));
}

export function* countPhases(executor: Executor, dense: View, options?: CountOptions): Phases<Counts> {
  const caller = "countNonzeros";
  const matrix = checkMatrix(caller, "dense", dense);
  const { per, tolerance } = checkOptions(caller, options, ["per", "tolerance"]);
  const axis = checkChoice(caller, "per", per, ["row", "column"], "row") === "row" ? 0 : 1;
  const lines = linesOf(executor, caller, matrix, axis, tolerance);
  matrix.checkAttached(caller, "dense");
  const { pointers } = yield* survey(caller, executor, lines, matrix.backing);
  const counts = freshArray(caller, "int32", lines.count);
  for (let i = 0; i < counts.length; i++) {
    const count = pointers[i + 1] - pointers[i];
    if (count >= 2 ** 31) fail("LIMIT", caller, `\`counts[${i}]\` must fit int32, got ${count}`);
    counts[i] = count;
  }
  return { total: pointers[lines.count], counts };
}

/**
 * Copies the stored values of `source` to `into`, or else to fresh arrays. From a 2-D view with any strides, indices
 * ascend, and "coo" is in row order. From a sparse matrix, it is a stable sort by row (by column for "csc"), which
 * keeps duplicates and stored zeros; that input is checked as by `toDense`. LIMIT if int32 is too small.
 */
export function toSparse<
  A extends ArrayBufferView,
  D extends DType = DTypeOf<A>,
  F extends SparseFormat = "csr",
  I extends IndexType = "int32",
  P extends IndexType = I,
>(source: View<D> | SparseInput<A, D>, options?: SparseOptions<F, I, P>): SparseMatrix<D, F, I, P> {
  return finish(toSparsePhases(CALLING_THREAD, source, options)) as unknown as SparseMatrix<D, F, I, P>;
}

export function* toSparsePhases(executor: Executor, source: unknown, options?: unknown): Phases<SparseMatrix> {
  const caller = "toSparse";
  const { tolerance, counts, ...rest } = { ...checkOptions(caller, options, SPARSE_OPTIONS) };
  if (!(source instanceof StridedView)) {
    const [input, result] = checkInput(caller, "source", source, (element, shape) => new Result(rest, element, shape));
    if (tolerance !== undefined) invalid(caller, "tolerance", "absent for a sparse source", tolerance);
    if (counts !== undefined) invalid(caller, "counts", "absent for a sparse source", counts);
    result.checkAttached();
    reformat(executor, caller, input, result);
    return result.matrix;
  }

  const matrix = checkMatrix(caller, "source", source as View);
  const result = new Result(rest, matrix.element, matrix.lengths);
  const lines = linesOf(executor, caller, matrix, result.axis, tolerance);
  const counted = counts === undefined ? undefined : checkCounts(caller, counts, lines);
  matrix.checkAttached(caller, "source");
  result.checkAttached();
  yield* fromDense(caller, executor, lines, matrix.backing, counted, result);
  return result.matrix;
}
