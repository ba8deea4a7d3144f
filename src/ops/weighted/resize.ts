import { checkChoice, checkFlag, checkOptions, checkPerAxis, pickedOptions } from "../../core/checks.js";
import { type DType, checkDType } from "../../core/dtypes.js";
import { fail, invalid, show } from "../../core/errors.js";
import type { PlainArray } from "../../core/types.js";
import { checkArray } from "../../describe/check-array.js";
import type { AnyShaped } from "../../describe/shaped.js";
import { handleOf } from "../../describe/view-handle.js";
import type { View } from "../../describe/view-type.js";
import { freshView } from "../../describe/view.js";
import { CALLING_THREAD, type Executor } from "../../exec/executor.js";
import { type Phases, finish } from "../../exec/jobs.js";
import { FILTERS, type ResizeFilter, resampling } from "../../kernels/weights/weighting.js";
import type { AnyArray, DTypeIn, Shaped } from "../../mosaic/mosaic-type.js";
import { checkReal } from "../convert/factors.js";
import { checkRecipe } from "../convert/recipe.js";
import { runMove } from "../run-move.js";
import { SUM_OPTIONS, type SumOptions, type SumRequest, checkSummable, sumPhases } from "./run.js";
import { convertOrCopy } from "./tiles.js";

/**
 * From n samples to m, output j is centred at c = (j + 0.5) × n / m. The other options are those of `convert`: `subtract` comes
 * before the sums, and the rest after them.
 */
export interface ResizeOptions extends SumOptions {
  /**
   * - "linear" (default), "cubic" (Keys, a = -0.5) and "lanczos" (3 lobes) give input i the weight K((i + 0.5 - c) / w), and
   *   divide by the sum over the inputs that exist.
   * - "area" weighs each input by its overlap with the output's cell. For a whole factor it is the mean of a block.
   * - "nearest" takes input floor((2j + 1) × n / 2m). Between equal dtypes, with no factor, it keeps every bit, complex too.
   */
  filter?: ResizeFilter;
  /**
   * By default w = max(n / m, 1), as in Pillow and torchvision. With false w = 1, which for "linear" is OpenCV's, PyTorch's and
   * ONNX's default.
   */
  antialias?: boolean;
}

const caller = "resize";
const OPTIONS = ["filter", "antialias", "dtype", ...SUM_OPTIONS] as const;
const FACTORS = ["subtract", "scale", "divide", "bias", "zeroPoint"] as const;

/**
 * Resamples each axis whose lengths differ, together with the crop, the change of layout and the conversion, in one pass. The
 * two sides have one rank, and an empty source axis needs an empty target axis (SIZE_MISMATCH). They may overlap. A NaN or an
 * infinity spoils only the outputs within the filter's reach. Alpha is a channel like any other. Complex and bool are
 * UNSUPPORTED but for "nearest".
 *
 * @example
 * const half = new Float32Array(2);
 * resize(view(Uint8Array.of(0, 10, 20, 30)), view(half), { filter: "area", scale: 0.5 });
 * console.log(half.join(" ")); // 2.5 12.5
 */
export function resize(source: AnyArray, target: AnyArray, options?: ResizeOptions): void;
/** With an Array for a target, the result is a new row-major array of that shape, in `dtype`. */
export function resize<D extends DType>(
  source: AnyArray,
  shape: readonly number[],
  options: ResizeOptions & { dtype: D },
): View<D>;
/** Without `dtype` it has the source's, and then takes no factor (INVALID_ARGUMENT). */
export function resize<D extends DType>(
  source: Shaped<D>,
  shape: readonly number[],
  options?: ResizeOptions & { dtype?: D },
): View<D>;
/** A bare array is a source with one axis. */
export function resize<A extends PlainArray>(
  source: A,
  shape: readonly number[],
  options?: ResizeOptions,
): View<DTypeIn<A>>;
export function resize(source: unknown, target: unknown, options?: unknown): View | undefined {
  return finish(resizePhases(CALLING_THREAD, source, target, options));
}

export function* resizePhases(
  executor: Executor,
  from: unknown,
  to: unknown,
  given?: unknown,
): Phases<View | undefined> {
  const source = checkArray(caller, "source", from);
  const {
    filter: givenFilter,
    antialias,
    dtype,
    ...options
  } = pickedOptions(checkOptions(caller, given, OPTIONS), OPTIONS);
  const filter = checkChoice(caller, "filter", givenFilter, FILTERS, "linear");
  const widens = antialias === undefined || checkFlag(caller, "antialias", antialias);
  const isFresh = Array.isArray(to);
  if (!isFresh && dtype !== undefined)
    invalid(caller, "dtype", "absent, since `target` is an array and no shape", dtype);
  const existing = isFresh ? undefined : checkArray(caller, "target", to);
  const lengths = existing?.lengths ?? checkPerAxis(caller, "shape", to, 0);
  checkLengths(isFresh ? "shape" : "target", source.lengths, lengths);
  const target = existing ?? freshView(caller, checkResultDType(source, dtype, options), lengths);
  target.checkWritable(caller, "target");
  checkElements(source, target, filter, options);

  const axes = [...lengths.keys()]
    .filter((axis) => lengths[axis] !== source.lengths[axis])
    .map((axis) => ({ axis, weighting: resampling(filter, source.lengths[axis], lengths[axis], widens) }));
  if (axes.length > 0) yield* sumPhases(executor, { caller, source, target, axes, options, droppedAxis: -1 });
  else {
    const recipe = checkRecipe(caller, options, lengths, source, target, "", true);
    source.checkAttached(caller, "source");
    target.checkAttached(caller, "target");
    runMove(executor, caller, convertOrCopy(source, target, recipe));
  }
  return isFresh ? handleOf(target) : undefined;
}

function checkLengths(name: string, source: readonly number[], target: readonly number[]): void {
  if (target.length !== source.length)
    fail(
      "SIZE_MISMATCH",
      caller,
      `\`${name}\` must have an axis for each of the source's ${show(source)}, got ${show(target)}`,
    );
  const empty = source.findIndex((length, axis) => length === 0 && target[axis] > 0);
  if (empty >= 0)
    fail(
      "SIZE_MISMATCH",
      caller,
      `\`${name}\` must be empty on axis ${empty}, as the source's ${show(source)} is, got ${show(target)}`,
    );
}

/** Scaled values seldom fit the source's dtype, so a factor needs the dtype said. */
function checkResultDType(source: AnyShaped, dtype: unknown, options: SumRequest["options"]): DType {
  if (dtype !== undefined) return checkDType(caller, "dtype", dtype).name;
  const factor = FACTORS.find((name) => options[name] !== undefined);
  return factor ? invalid(caller, "dtype", `given, since there is a \`${factor}\``, dtype) : source.dtype;
}

function checkElements(
  source: AnyShaped,
  target: AnyShaped,
  filter: ResizeFilter,
  options: SumRequest["options"],
): void {
  if (filter !== "nearest") return checkSummable(caller, source, target);
  const keepsBits =
    source.element === target.element &&
    options.clamp === undefined &&
    FACTORS.every((name) => options[name] === undefined);
  if (keepsBits) return;
  checkReal(caller, "source", source);
  checkReal(caller, "target", target);
}
