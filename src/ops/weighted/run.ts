// What `resize` and `mix` share once their own options are checked: the conversions around the sums, reading first, and a
// pool's shares.
import { type Options, checkAxis } from "../../core/checks.js";
import { DTYPES } from "../../core/dtypes.js";
import { fail } from "../../core/errors.js";
import { shapedIn } from "../../describe/check-array.js";
import { type AnyShaped, isMosaic, partsOf, viewsOf, widestView } from "../../describe/shaped.js";
import { type StridedView, freshView } from "../../describe/view.js";
import type { Executor } from "../../exec/executor.js";
import type { Phases } from "../../exec/jobs.js";
import { elementCount } from "../../form/strides.js";
import { type RealDType, fitsFloat32 } from "../../kernels/convert/conversion.js";
import { mostTaps, resampling } from "../../kernels/weights/weighting.js";
import { type Tolerance, findOverlap, readFirst } from "../../move/read-first.js";
import type { ConvertOptions } from "../convert/options.js";
import { type Recipe, checkRecipe, forPresentValues } from "../convert/recipe.js";
import { liesInPlace } from "../convert/task.js";
import { canSend } from "../posted-views.js";
import { wholePixels } from "./channels.js";
import { type WeightedAxis, scheduleOf, tileCount } from "./schedule.js";
import { sumInShares } from "./shares.js";
import { type Parted, type Sums, loadsAsIs, runTiles } from "./tiles.js";

/**
 * `subtract` is taken from the source before the sums, and the other steps of a conversion follow them. A view for `subtract` is
 * broadcast to the source, and the other factors to the target.
 */
export type SumOptions = Omit<ConvertOptions, "table" | "ignore" | "fill">;

export const SUM_OPTIONS = [
  "subtract",
  "scale",
  "divide",
  "bias",
  "clamp",
  "rounding",
  "zeroPoint",
  "precision",
  "axis",
] as const;

/** A call whose arrays and weightings are in order. */
export interface SumRequest {
  readonly caller: string;
  readonly source: AnyShaped;
  readonly target: AnyShaped;
  readonly axes: readonly WeightedAxis[];
  /** The user's, each read once. */
  readonly options: Options<(typeof SUM_OPTIONS)[number]>;
  /** The axis of the source that the target lacks, or -1. */
  readonly droppedAxis: number;
}

/** Nanoseconds for each element of the source and of the target, for choosing how many shares a pool gets. */
const ELEMENT_COST = 0.4;
/** A worker looks at every part for each tile, so a mosaic with more stays on the calling thread. */
const MOST_POSTED_PARTS = 64;
/** A longer sum is made in float64. In float32, adding up its chunks would lose more digits than summing each does. */
const MOST_FLOAT32_TAPS = 2 ** 20;

/** Checks the rest of the options, and then does the work. All that it reads counts as read first. */
export function* sumPhases(executor: Executor, request: SumRequest): Phases<void> {
  const { caller, target, droppedAxis } = request;
  const { dtype, picks, loading, finishing } = checkConversions(request);
  request.source.checkAttached(caller, "source");
  target.checkAttached(caller, "target");
  for (const factor of loading.factors) factor.checkAttached(caller, "options");
  if (target.byteLength === 0) return;

  const { distinct, axes } = withoutRepeats(request, loading);
  const pixels = isMosaic(distinct) || loading.factors.length > 0 ? undefined : wholePixels(distinct, axes);
  const source = pixels?.view ?? distinct;
  const sourceParts = partsOf(source);
  const targetParts = partsOf(target);
  const inputs = [...viewsOf(source), ...loading.factors, ...finishing.factors];
  const targets = viewsOf(target);
  // A tile is read whole before it is written, so a mix may write each pixel where it read it.
  const tolerates: Tolerance = (input) =>
    input === 0 && axes.every(({ weighting }) => weighting.kind === "matrix") && areSamePlaces(source, target);
  const canPost = sourceParts.length + targetParts.length <= MOST_POSTED_PARTS;
  const cost = ELEMENT_COST * (elementCount(source.lengths) + elementCount(target.lengths));
  const written = targets.map(({ backing }) => backing);
  const wanted = canPost && canSend(executor, inputs) ? executor.shareCount(cost, written) : 1;
  const shares = wanted > 1 && !findOverlap(inputs, targets, tolerates)?.endangered.length ? wanted : 1;

  const summed = DTYPES[dtype];
  const schedule = scheduleOf(axes, {
    lengths: source.lengths.map((length, axis) => axes.find((each) => each.axis === axis)?.weighting.outputs ?? length),
    sample: widestView(sourceParts) ?? freshView(caller, dtype, source.lengths),
    loadedBytes: loadsAsIs(source.element, summed, loading) ? source.element.bytes : summed.bytes,
    sumBytes: summed.bytes,
    leastTiles: shares,
    wholeAxis: pixels?.channels.axis ?? -1,
    mayList: (axis) => areBroadcast(loading.factors, axis),
  });
  const sums = {
    source: parted(source),
    target: parted(target),
    schedule,
    dtype,
    picks,
    loading,
    finishing,
    channels: pixels?.channels,
    droppedAxis,
  };
  if (shares > 1) return yield* sumInShares(executor, sums, shares);
  readFirst(
    executor.now,
    caller,
    inputs,
    targets,
    (now, safe, overlap) => runTiles(now, overlap ? withInputs(sums, safe) : sums, 0, tileCount(schedule)),
    tolerates,
  );
}

function checkConversions(request: SumRequest): Pick<Sums, "dtype" | "picks" | "loading" | "finishing"> {
  const { caller, source, target, axes, options, droppedAxis } = request;
  const { axis, precision } = options;
  const isNearest = axes.every(({ weighting }) => weighting.kind === "nearest");
  // Subtracting last is less work. It costs digits, but none that 8-bit levels have.
  const mayWait = isNearest || (source.element.bytes === 1 && source.element.kind !== "float");
  const subtract = mayWait && passesThroughSums(request) ? undefined : options.subtract;
  const picks = subtract === undefined && isNearest;
  const isShort = axes.every(({ weighting }) => mostTaps(weighting) <= MOST_FLOAT32_TAPS);
  const isSingle =
    precision === undefined && isShort && [source, target].every(({ dtype }) => fitsFloat32(dtype as RealDType));
  const element = picks ? source.element : isSingle ? DTYPES.float32 : DTYPES.float64;
  const loading = checkRecipe(caller, { subtract, axis }, source.lengths, source, { element }, "", true);
  const rest = {
    ...options,
    subtract: subtract === undefined ? options.subtract : undefined,
    axis: droppedAxis < 0 ? axis : undefined,
  };
  const finishing = checkRecipe(caller, rest, target.lengths, { element }, target, "", true);
  return { dtype: element.name, picks, loading, finishing: forPresentValues(finishing, finishing.factors) };
}

/** Whether `subtract` may as well follow the sums: all the inputs of an output have the same, and their weights add up to 1. */
function passesThroughSums({ caller, source, axes, options: { subtract, axis } }: SumRequest): boolean {
  if (axes.some(({ weighting }) => weighting.kind === "matrix") || shapedIn(subtract)) return false;
  if (typeof subtract !== "object" || axis === undefined) return true;
  const along = checkAxis(caller, "axis", axis, source.lengths.length);
  return axes.every((each) => each.axis !== along);
}

/**
 * The source with one input on each resampled axis whose inputs are all the same, and the weightings for that. A filter makes the
 * same of one as of many, and a broadcast axis may be far too long to sum.
 */
function withoutRepeats(
  { source, axes }: SumRequest,
  loading: Recipe,
): { distinct: AnyShaped; axes: readonly WeightedAxis[] } {
  if (isMosaic(source)) return { distinct: source, axes };
  const lengths = source.lengths.slice();
  const shortened = axes.map(({ axis, weighting }) => {
    if (weighting.kind === "matrix" || !areBroadcast([source, ...loading.factors], axis)) return { axis, weighting };
    lengths[axis] = 1;
    return { axis, weighting: resampling(weighting.kind, 1, weighting.outputs, false) };
  });
  return { distinct: source.withGeometry({ at: source.at, lengths, strides: source.strides }), axes: shortened };
}

function areBroadcast(views: readonly StridedView[], axis: number): boolean {
  return views.every(({ strides }) => strides[axis] === 0);
}

function areSamePlaces(source: AnyShaped, target: AnyShaped): boolean {
  if (isMosaic(source) || isMosaic(target) || source.lengths.length !== target.lengths.length) return false;
  return source.lengths.every((length, axis) => length === target.lengths[axis]) && liesInPlace(source, target);
}

function parted(array: AnyShaped): Parted {
  return { parts: partsOf(array), mosaic: isMosaic(array) ? array : undefined };
}

/** The same sums with these in place of the source's parts and the factors, which are in that order. */
function withInputs(sums: Sums, inputs: readonly StridedView[]): Sums {
  let next = 0;
  const parts = sums.source.parts.map((part) => ({ ...part, view: inputs[next++] }));
  const [loading, finishing] = [sums.loading, sums.finishing].map((recipe) => ({
    ...recipe,
    factors: recipe.factors.map(() => inputs[next++]),
  }));
  return { ...sums, source: { parts }, loading, finishing };
}

/** Sums of complex numbers and of bools have no meaning here. */
export function checkSummable(caller: string, source: AnyShaped, target: AnyShaped): void {
  for (const [name, { element }] of Object.entries({ source, target }))
    if (element.kind === "complex" || element.kind === "bool")
      fail("UNSUPPORTED", caller, `\`${name}\` must hold integers or floats to be summed, got ${element.name}`);
}
