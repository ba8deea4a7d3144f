import { checkChoice, checkOptions } from "../../core/checks.js";
import type { DType, DTypeOf } from "../../core/dtypes.js";
import { ORDERS } from "../../core/types.js";
import { checkArray } from "../../describe/check-array.js";
import { constantView } from "../../describe/constant.js";
import { type AnyShaped, isMosaic } from "../../describe/shaped.js";
import { handleOf } from "../../describe/view-handle.js";
import type { View } from "../../describe/view-type.js";
import { type StridedView, freshView } from "../../describe/view.js";
import { CALLING_THREAD, type Executor } from "../../exec/executor.js";
import { type Job, type Phases, finish, phase } from "../../exec/jobs.js";
import { type Densifying, densify } from "../../kernels/sparse/densify.js";
import type { Mosaic, Shaped } from "../../mosaic/mosaic-type.js";
import { copyApart, copyMove } from "../../move/move.js";
import { wholePiece } from "../../move/piece.js";
import { areApart } from "../../move/read-first.js";
import { runMove } from "../run-move.js";
import { arraysOf, checkInput } from "./input.js";
import { checkLines, collect, isDirect } from "./reader.js";
import type { DenseOptions, SparseInput } from "./types.js";

const caller = "toDense";
const OPTIONS = ["rows", "columns", "order", "into"] as const;
/**
 * Lines of at least this many bytes are zeroed one by one, just before their entries are placed. Higher passes over
 * more results twice; lower pays a `fill` for short lines. Measure this and the next three with `npm run bench --
 * sparse`.
 */
const LEAST_CLEARED_BYTES = 1024;
/**
 * The nanoseconds for a byte of the result, and for an entry. Higher makes a pool split work too small to gain; lower
 * leaves threads idle.
 */
const BYTE_COST = 0.05;
const ENTRY_COST = 1;
/**
 * If a range selects at least this fraction of an axis, its entries are picked out while they are placed; otherwise
 * they are collected first. Higher copies more entries twice; lower tests many unselected ones in the slower loop.
 */
const LEAST_DIRECT_FRACTION = 1 / 32;

/** A pool gives its threads some lines each. */
export const DENSIFY: Job<Densifying, void> = { name: "densify", run: densify };

/**
 * Writes a sparse matrix to `into`, or else to a fresh array in `order` (LIMIT over 4 GiB). A value that lands on
 * all-zero bits is stored bit-exact; a duplicate adds to it, in stored order (bool: or). `rows` and `columns` select
 * without densifying the rest; their lists count from 0 whatever the `indexBase`.
 *
 * What it reads is checked first: an index outside the shape is OUT_OF_BOUNDS, a pointer that falls is INVALID_ARGUMENT,
 * and lengths that disagree are SIZE_MISMATCH. Of "csr" it reads only the selected rows, and of "csc" those columns.
 *
 * @example
 * const dense = toDense({ format: "coo", shape: [2, 2], row: [1], col: [0], data: Float32Array.of(5) });
 * console.log(dense.toTypedArray().join()); // 0,0,5,0
 */
export function toDense<A extends ArrayBufferView, D extends DType = DTypeOf<A>>(
  sparse: SparseInput<A, D>,
  options?: DenseOptions<NoInfer<D>>,
): View<D>;
/** `toDense` into a mosaic, which it returns. A view has all of a mosaic's members, so this comes last. */
export function toDense<A extends ArrayBufferView, D extends DType = DTypeOf<A>>(
  sparse: SparseInput<A, D>,
  options: Omit<DenseOptions<D>, "into"> & { into: Mosaic<NoInfer<D>> },
): Mosaic<D>;
export function toDense(sparse: unknown, options?: unknown): Shaped {
  return finish(toDensePhases(CALLING_THREAD, sparse, options));
}

export function* toDensePhases(executor: Executor, sparse: unknown, options?: unknown): Phases<Shaped> {
  const { rows, columns, order, into } = checkOptions(caller, options, OPTIONS);
  const { input: given, rest: result } = checkInput(
    caller,
    "sparse",
    sparse,
    rows,
    columns,
    executor.forced,
    (element, shape): AnyShaped => {
      const freshOrder = checkChoice(caller, "order", order, ORDERS, "C");
      if (into === undefined) return freshView(caller, element.name, shape, freshOrder);
      const given = checkArray(caller, "into", into, {
        lengths: shape,
        like: { element, bigEndian: false },
        order: freshOrder,
      });
      given.checkWritable(caller, "into");
      return given;
    },
  );
  result.checkAttached(caller, "into");
  const input = isDirect(given, LEAST_DIRECT_FRACTION) ? given : collect(given);
  const total = input === given ? checkLines(given) : input.count;
  const { byteLength, element } = result;
  if (byteLength === 0) return handleOf(result);

  const { axis, base, compressed, selections } = input;
  const { name: dtype, bytes, wordBytes } = element;
  const canWrite = (view: StridedView): boolean =>
    into === undefined || (takesWords(view) && areApart(arraysOf(input).map(wholePiece), [view]));
  const target = !isMosaic(result) && canWrite(result) ? result : freshView(caller, dtype, result.lengths);
  const { lengths, strides } = target;
  const isZero = into === undefined || target !== result;
  const clears =
    !isZero && compressed && strides[1 - axis] === bytes && lengths[1 - axis] * bytes >= LEAST_CLEARED_BYTES;
  if (!isZero && !clears) copyApart(executor.now, constantView(caller, "", undefined, element, lengths, true), target);

  const arrays = [...arraysOf(input), target.backing];
  const whole = compressed ? lengths[axis] : total;
  const count = compressed
    ? Math.min(whole, executor.shareCount(byteLength * BYTE_COST + total * ENTRY_COST, arrays))
    : 1;
  const at = target.at / wordBytes;
  // The stride of an axis with one index may be anything.
  const pitch = Math.trunc(strides[axis] / wordBytes);
  const stride = Math.trunc(strides[1 - axis] / wordBytes);
  const shares: Densifying[] = [];
  for (let first = 0; shares.length < count;) {
    const end = Math.floor((whole * (shares.length + 1)) / count);
    shares.push({ dtype, base, compressed, first, end, selections, at, pitch, stride, clears });
    first = end;
  }
  if (count === 1) densify(shares[0], arrays);
  else yield* phase(DENSIFY, arrays, shares);
  if (target !== result) runMove(executor.now, caller, copyMove<AnyShaped>(target, result));
  return handleOf(result);
}

/** Whether typed arrays reach its elements, and no two of those share a byte. */
function takesWords({ backing, at, lengths, strides, element, bigEndian }: StridedView): boolean {
  const down = lengths[0] > 1 ? Math.abs(strides[0]) : 0;
  const across = lengths[1] > 1 ? Math.abs(strides[1]) : 0;
  const inner = Math.min(down, across);
  const outer = Math.max(down, across);
  const lineBytes = (lengths[down < across ? 0 : 1] - 1) * inner + element.bytes;
  const apart = (inner === 0 || inner >= element.bytes) && (outer === 0 || outer >= lineBytes);
  return apart && !bigEndian && ((backing.origin | at | down | across) & (element.wordBytes - 1)) === 0;
}
