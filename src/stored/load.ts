import type { Options } from "../core/checks.js";
import { type DType, checkDType, freshArray } from "../core/dtypes.js";
import { invalid } from "../core/errors.js";
import { whileHolding } from "../core/leases.js";
import { asArrays, checkArray } from "../describe/check-array.js";
import { type AnyRegion, type RegionLike, checkRegion } from "../describe/region.js";
import { type AnyShaped, boxOfShaped } from "../describe/shaped.js";
import { handleOf } from "../describe/view-handle.js";
import type { View } from "../describe/view-type.js";
import { freshView } from "../describe/view.js";
import { CALLING_THREAD } from "../exec/executor.js";
import type { ConvertOptions } from "../ops/convert/options.js";
import type { Recipe } from "../ops/convert/recipe.js";
import { checkMatch, routeOf } from "../ops/copy.js";
import { type Blocked, outlineOf } from "./blockwise/blocked.js";
import { backingsOf, checkConversion, moveBox, withFactorsApart } from "./box-mover.js";
import { callEach } from "./call-each.js";
import { type StoredRegion, type StoredSelection, StridedSelection, selectionIn } from "./descriptions.js";
import { Exchange } from "./exchange.js";
import { type Settings, type StoredOptions, checkSettings } from "./settings.js";
import { type Stored, checkBlocked } from "./sides.js";

const OPTIONS = ["into", "dtype", "convert"] as const;

/**
 * Reads a selection from its store in address order, or each chunk that holds some of it once. It gives a new row-major
 * array in the host's byte order (of a region: its packed bytes, little-endian), or fills `into` as `copy` would. Beyond
 * the result it holds about `concurrency` × `maxBytes`, or as many chunks.
 *
 * With `dtype` or `convert`, the values of a view are converted as they arrive, as by `convert`. `convert` needs `dtype` or
 * `into`, and an `into` beside `dtype` must have it (TYPE_MISMATCH).
 *
 * @example
 * const matrix = storedView(blobStore(new Blob([Uint8Array.of(1, 2, 3, 4)])), { shape: [2, 2] });
 * const column = await load(matrix.slice(null, 1), { dtype: "float32", convert: { scale: 0.25 } });
 * console.log(column.toTypedArray().join()); // 0.5,1
 */
export function load<T extends RegionLike>(
  source: Stored | StoredRegion,
  options: StoredOptions & { into: T; dtype?: DType; convert?: ConvertOptions },
): Promise<T>;
export function load<D extends DType>(
  source: Stored,
  options: StoredOptions & { dtype: D; convert?: ConvertOptions },
): Promise<View<D>>;
export function load<D extends DType>(source: Stored<D>, options?: StoredOptions): Promise<View<D>>;
export function load(source: StoredRegion, options?: StoredOptions): Promise<Uint8Array<ArrayBuffer>>;
export async function load(source: unknown, options?: unknown): Promise<unknown> {
  const { settings, own } = checkSettings("load", options, OPTIONS);
  if (own.dtype !== undefined || own.convert !== undefined) return loadConverted(settings, source, own);
  const selection = selectionIn(source);
  if (selection) return loadFlat(settings, selection, own.into);
  const chunks = checkBlocked(settings, "source", source);
  if (own.into !== undefined) return loadChunks(chunks, own.into);
  const result = freshView(settings.caller, chunks.element.name, chunks.lengths);
  await loadBlocks(chunks, result, undefined);
  return handleOf(result);
}

/** All the ranges of a store are one walk, with no blocks between them and the result. */
export async function loadFlat(settings: Settings, selection: StoredSelection, into: unknown): Promise<unknown> {
  const { caller, signal, progress } = settings;
  const exchange = new Exchange(settings, selection.store, "read");
  const result = into === undefined ? freshResult(caller, selection) : into;
  const region = checkInto(caller, result);
  const order = into === undefined ? "little" : checkMatch(caller, selection, "into", region);
  progress.start(() => exchange.byteCount(selection));
  const calls = exchange.calls(selection, region, order);
  await whileHolding(region.backings(), () => callEach(calls, exchange.limits.concurrency, signal));
  region.checkAttached(caller, "into");
  return result;
}

function freshResult(caller: string, selection: StoredSelection): RegionLike {
  return selection instanceof StridedSelection
    ? handleOf(freshView(caller, selection.array.element.name, selection.lengths))
    : freshArray(caller, "uint8", selection.byteLength);
}

function checkInto(caller: string, into: unknown): AnyRegion {
  const region = checkRegion(caller, "into", into);
  region.checkAttached(caller, "into");
  region.checkWritable(caller, "into");
  return region;
}

async function loadChunks(source: Blocked, into: unknown): Promise<unknown> {
  const { caller } = source.settings;
  const outline = outlineOf(source);
  const region = checkInto(caller, into);
  checkMatch(caller, outline, "into", region);
  // A layout's region or an iovec has no boxes, so it is filled from an array at the end.
  const target = asArrays(outline, region)?.[1] ?? freshView(caller, outline.dtype, outline.lengths);
  await whileHolding(region.backings(), () => loadBlocks(source, target, undefined));
  region.checkAttached(caller, "into");
  if (region.route) routeOf(target, region).copy(CALLING_THREAD, caller, target, region, "little");
  return into;
}

async function loadConverted(
  settings: Settings,
  given: unknown,
  { into, dtype, convert }: Options<(typeof OPTIONS)[number]>,
): Promise<unknown> {
  const { caller } = settings;
  const source = checkBlocked(settings, "source", given);
  const { lengths } = source;
  if (dtype === undefined && into === undefined)
    invalid(caller, "dtype", "given, since there is a `convert` and no `into`", dtype);
  const like = dtype === undefined ? undefined : { element: checkDType(caller, "dtype", dtype), bigEndian: false };
  const result = like && into === undefined ? handleOf(freshView(caller, like.element.name, lengths)) : into;
  const target = checkArray(caller, "into", result, { lengths, like });
  target.checkWritable(caller, "into");
  const recipe = checkConversion(
    caller,
    convert,
    outlineOf(source),
    into === undefined ? "dtype" : "into",
    target.element,
  );
  target.checkAttached(caller, "into");
  await whileHolding([...target.backings(), ...backingsOf(recipe)], () =>
    loadBlocks(source, target, recipe && withFactorsApart(caller, recipe, target)),
  );
  target.checkAttached(caller, "into");
  return result;
}

function loadBlocks(source: Blocked, target: AnyShaped, recipe: Recipe | undefined): Promise<void> {
  const { caller, progress } = source.settings;
  progress.start(() => source.byteCount(source.grid()));
  return source.visitAll((box, view) => {
    const into = boxOfShaped(target, box.corner, box.lengths);
    into.checkAttached(caller, "into");
    moveBox(caller, recipe, box, view, into);
  });
}
