import { checkAxis, checkList, checkOptions, pickedOptions } from "../../core/checks.js";
import { type DType, checkDType } from "../../core/dtypes.js";
import { fail, invalid } from "../../core/errors.js";
import { checkArray, shapedIn } from "../../describe/check-array.js";
import { handleOf } from "../../describe/view-handle.js";
import type { View } from "../../describe/view-type.js";
import { freshView } from "../../describe/view.js";
import { CALLING_THREAD, type Executor } from "../../exec/executor.js";
import { type Phases, finish } from "../../exec/jobs.js";
import { type Weighting, mixing } from "../../kernels/weights/weighting.js";
import type { AnyArray } from "../../mosaic/mosaic-type.js";
import { SUM_OPTIONS, type SumOptions, checkSummable, sumPhases } from "./run.js";

/**
 * The other options are those of `convert`: `subtract` comes before the sums, and the rest after them. A list for `subtract` has
 * an entry for each input, and any other list one for each output.
 */
export interface MixOptions extends SumOptions {
  /**
   * A row for each output, of a finite weight for each input, at most 64 × 64 (LIMIT). A weight of 0 leaves its input out, also a
   * NaN. A flat list is one row, and then the target lacks the axis.
   */
  matrix: ArrayLike<number> | readonly ArrayLike<number>[];
  /** The axis to mix, the last by default. */
  axis?: number;
}

const caller = "mix";
const OPTIONS = ["matrix", ...SUM_OPTIONS] as const;
const MOST_CHANNELS = 64;

/**
 * target[…, j, …] = Σ matrix[j][k] × source[…, k, …] along `axis`, for colour spaces, grey and downmixes, together with the change
 * of layout and the conversion, in one pass. The two sides may overlap. Complex and bool are UNSUPPORTED.
 *
 * @example
 * const rgb = view(Uint8Array.of(255, 0, 0, 255, 255, 255), { shape: [2, 3] });
 * console.log(mix(rgb, "uint8", { matrix: [0.299, 0.587, 0.114] }).toArray().join(" ")); // 76 255
 */
export function mix(source: AnyArray, target: AnyArray, options: MixOptions): void;
/** With a dtype for a target, the result is a new row-major array. */
export function mix<D extends DType>(source: AnyArray, target: D, options: MixOptions): View<D>;
export function mix(source: unknown, target: unknown, options: unknown): View | undefined {
  return finish(mixPhases(CALLING_THREAD, source, target, options));
}

export function* mixPhases(executor: Executor, from: unknown, to: unknown, given: unknown): Phases<View | undefined> {
  const source = checkArray(caller, "source", from);
  const { matrix, ...options } = pickedOptions(checkOptions(caller, given, OPTIONS), OPTIONS);
  const axis = checkAxis(caller, "axis", options.axis ?? -1, source.lengths.length);
  const { weighting, isFlat } = checkWeights(matrix, source.lengths[axis], axis);
  const lengths = isFlat ? source.lengths.toSpliced(axis, 1) : source.lengths.with(axis, weighting.outputs);
  const isFresh = typeof to === "string";
  const target = isFresh
    ? freshView(caller, checkDType(caller, "target", to).name, lengths)
    : checkArray(caller, "target", to, { lengths });
  target.checkWritable(caller, "target");
  checkSummable(caller, source, target);
  if (isFlat)
    for (const name of ["scale", "divide", "bias", "zeroPoint"] as const)
      if (typeof options[name] === "object" && !shapedIn(options[name]))
        invalid(caller, name, "a number or a view, since a flat `matrix` leaves no axis for a list", options[name]);

  const axes = [{ axis, weighting }];
  yield* sumPhases(executor, {
    caller,
    source,
    target,
    axes,
    options: { ...options, axis },
    droppedAxis: isFlat ? axis : -1,
  });
  return isFresh ? handleOf(target) : undefined;
}

function checkWeights(value: unknown, inputs: number, axis: number): { weighting: Weighting; isFlat: boolean } {
  const list = checkList(caller, "matrix", value);
  const isFlat = list.length === 0 || typeof list[0] !== "object";
  const outputs = isFlat ? 1 : checkCount("matrix", list);
  const matrix: number[] = [];
  for (let j = 0; j < outputs; j++) {
    const name = isFlat ? "matrix" : `matrix[${j}]`;
    const row = isFlat ? list : checkList(caller, name, list[j]);
    const count = checkCount(name, row);
    if (count !== inputs)
      fail(
        "SIZE_MISMATCH",
        caller,
        `\`${name}\` must have a weight for each of the ${inputs} indices of axis ${axis}, got ${count}`,
      );
    for (let k = 0; k < inputs; k++) {
      const weight = row[k];
      matrix.push(
        Number.isFinite(weight) ? (weight as number) : invalid(caller, `${name}[${k}]`, "a finite number", weight),
      );
    }
  }
  return { weighting: mixing(inputs, outputs, matrix), isFlat };
}

function checkCount(name: string, { length }: ArrayLike<unknown>): number {
  if (length > MOST_CHANNELS)
    fail("LIMIT", caller, `\`${name}\` may have at most ${MOST_CHANNELS} entries, got ${length}`);
  return length;
}
