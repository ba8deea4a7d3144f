import { checkChoice, checkOptions } from "../../core/checks.js";
import type { DType, DTypeInfo, DTypeOf } from "../../core/dtypes.js";
import { ORDERS } from "../../core/types.js";
import type { View } from "../../describe/view-type.js";
import { type StridedView, checkLike, freshView } from "../../describe/view.js";
import { CALLING_THREAD, type Executor } from "../../exec/executor.js";
import { type Phases, finish, phase } from "../../exec/jobs.js";
import { move, pieceOf } from "../../exec/move.js";
import { loop, run } from "../../form/form.js";
import { clearRun } from "../../kernels/copy/runs.js";
import { Backing } from "../../memory/backing.js";
import { DENSIFY } from "./densify.js";
import { checkInput } from "./input.js";
import { checkSelection } from "./selection.js";
import type { DenseOptions, SparseInput } from "./types.js";

const caller = "toDense";
const OPTIONS = ["rows", "columns", "order", "into"] as const;
/** A shorter line is not worth a call of `fill`. */
const LEAST_CLEARED_BYTES = 1024;
/** In nanoseconds. */
const [BYTE_COST, ENTRY_COST] = [0.05, 1];

/**
 * Writes a sparse matrix to `into`, or else to a fresh array in `order` (LIMIT over 4 GiB). A value that lands on
 * all-zero bits is stored bit-exact; a duplicate adds to it, in stored order (bool: or). `rows` and `columns` select
 * without densifying the rest; their lists count from 0 whatever the `indexBase`.
 *
 * All of the input is checked first: an index outside the shape is OUT_OF_BOUNDS, a pointer that falls is
 * INVALID_ARGUMENT, and lengths that disagree are SIZE_MISMATCH.
 */
export function toDense<A extends ArrayBufferView, D extends DType = DTypeOf<A>>(
  sparse: SparseInput<A, D>,
  options?: DenseOptions<NoInfer<D>>,
): View<D> {
  return finish(toDensePhases(CALLING_THREAD, sparse, options)) as View<D>;
}

export function* toDensePhases(executor: Executor, sparse: unknown, options?: unknown): Phases<View> {
  const [input, { picks, result, isFresh }] = checkInput(caller, "sparse", sparse, (element, shape) =>
    checkTarget(options, element, shape),
  );
  result.checkAttached(caller, "into");
  if (result.byteLength === 0) return result;

  const { element, axis, compressed } = input;
  const { bytes, wordBytes } = element;
  const target = isFresh || takesWords(result) ? result : freshView(caller, element.name, result.lengths);
  const [majors, minors] = [picks[axis].selection, picks[1 - axis].selection];
  const [pitch, stride] = [target.strides[axis], target.strides[1 - axis]];
  const isZero = isFresh || target !== result;
  const clears = !isZero && compressed && stride === bytes && minors.length * bytes >= LEAST_CLEARED_BYTES;
  if (!isZero && !clears) clearAll(executor, target);

  const arrays = [target.backing, input.data, input.major, input.minor];
  const reach = majors.first + (majors.count - 1) * majors.step;
  const [first, end] = compressed
    ? [Math.min(majors.first, reach), Math.max(majors.first, reach) + 1]
    : [0, input.count];
  const shares = compressed
    ? Math.min(end - first, executor.shareCount(target.byteLength * BYTE_COST + input.count * ENTRY_COST, arrays))
    : 1;
  const [at, wordPitch, wordStride] = [target.at, pitch, stride].map((each) => Math.trunc(each / wordBytes));
  const inputs = Array.from({ length: shares }, (_, share) => ({
    dtype: element.name,
    base: input.base,
    compressed,
    first: first + Math.floor(((end - first) * share) / shares),
    end: first + Math.floor(((end - first) * (share + 1)) / shares),
    majors,
    minors,
    at,
    pitch: wordPitch,
    stride: wordStride,
    clears,
    isNear: Math.max(input.shape[1 - axis], ...arrays.map(({ length }) => length)) < 2 ** 31,
  }));
  yield* phase(DENSIFY, arrays, inputs);

  for (const [each, { repeats }] of picks.entries()) {
    const lines = each ? target.transpose() : target;
    for (const [place, earlier] of repeats)
      move(executor.now, lines.slice(earlier).piece("little"), lines.slice(place).piece("little"));
  }
  if (target !== result) move(executor.now, target.piece("little"), result.piece("little"));
  return result;
}

function clearAll(executor: Executor, target: StridedView): void {
  const { backing, byteLength, element } = target;
  const cells = target.piece(target.byteOrder);
  if (cells.form.kind === "run" && byteLength >= LEAST_CLEARED_BYTES) clearRun(backing, cells.at, byteLength);
  else {
    const zero = Backing.over(new Uint8Array(element.bytes));
    move(executor.now, pieceOf(zero, 0, loop(byteLength / element.bytes, 0, run(element.bytes))), cells);
  }
}

function checkTarget(options: unknown, element: DTypeInfo, shape: readonly number[]) {
  const { rows, columns, order, into } = checkOptions(caller, options, OPTIONS);
  const picks = [checkSelection(caller, "rows", rows, shape[0]), checkSelection(caller, "columns", columns, shape[1])];
  const lengths = picks.map(({ selection }) => selection.length);
  const freshOrder = checkChoice(caller, "order", order, ORDERS, "C");
  if (into === undefined) return { picks, result: freshView(caller, element.name, lengths, freshOrder), isFresh: true };
  const result = checkLike(caller, "into", into, { element, bigEndian: false }, lengths, freshOrder);
  result.checkWritable(caller, "into");
  return { picks, result, isFresh: false };
}

/** Whether typed arrays reach its elements, and no two of those share a byte. */
function takesWords({ backing, at, lengths, strides, element, bigEndian }: StridedView): boolean {
  const steps = strides.map((stride, axis) => (lengths[axis] > 1 ? Math.abs(stride) : 0));
  const inner = steps[0] < steps[1] ? 0 : 1;
  const lineBytes = (lengths[inner] - 1) * steps[inner] + element.bytes;
  const apart =
    (steps[inner] === 0 || steps[inner] >= element.bytes) && (steps[1 - inner] === 0 || steps[1 - inner] >= lineBytes);
  return apart && !bigEndian && [backing.origin, at, ...steps].every((each) => each % element.wordBytes === 0);
}
