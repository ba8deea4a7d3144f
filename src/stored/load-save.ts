// `load` and `save`: the checks of their arguments.
import { type Options, checkOptions } from "../core/checks.js";
import { type DType, freshArray } from "../core/dtypes.js";
import { fail, invalid } from "../core/errors.js";
import type { ByteOrder } from "../core/types.js";
import { checkSameShape } from "../describe/check-array.js";
import { type RegionLike, checkRegion } from "../describe/region.js";
import { handleOf } from "../describe/view-handle.js";
import type { View } from "../describe/view-type.js";
import { checkNotBroadcast, freshView } from "../describe/view.js";
import { type Contents, checkSameContents, orderOnTheWay } from "../ops/copy.js";
import {
  type StoredRegion,
  type StoredSelection,
  type StoredView,
  StridedSelection,
  checkSelection,
} from "./descriptions.js";
import { Exchange, type Settings } from "./exchange.js";
import { type Limits, type Store, checkLimits, checkSignal } from "./store.js";

/** After an error or an abort nothing is still running, and the target is unspecified. */
export interface StoredOptions extends Limits {
  /** Stops the work, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Called after each range. It counts the store's bytes, so gaps that are read count too. */
  onProgress?(done: number, total: number): void;
}

const LOAD_OPTIONS = ["into", "gapBytes", "maxBytes", "concurrency", "signal", "onProgress"] as const;
const SAVE_OPTIONS = ["gapBytes", "maxBytes", "concurrency", "signal", "onProgress"] as const;

/**
 * Reads a selection from its store, in address order. It gives a new row-major array in the host's byte order (of a
 * region: its packed bytes, little-endian), or fills `into` as `copy` would. Beyond the result it holds about
 * `concurrency` × `maxBytes`.
 *
 * @example
 * const matrix = storedView(blobStore(new Blob([Uint8Array.of(1, 2, 3, 4)])), { shape: [2, 2] });
 * const column = await load(matrix.slice(null, 1));
 * console.log(column.toTypedArray().join()); // 2,4
 */
export function load<T extends RegionLike>(source: StoredRegion, options: StoredOptions & { into: T }): Promise<T>;
export function load<D extends DType>(source: StoredView<D>, options?: StoredOptions): Promise<View<D>>;
export function load(source: StoredRegion, options?: StoredOptions): Promise<Uint8Array<ArrayBuffer>>;
export async function load(source: StoredRegion, options?: StoredOptions & { into?: RegionLike }): Promise<RegionLike> {
  const caller = "load";
  const selection = checkSelection(caller, "source", source);
  const given = checkOptions(caller, options, LOAD_OPTIONS);
  const settings = checkSettings(caller, given, selection.store);
  const into = given.into as RegionLike | undefined;
  const result = into === undefined ? freshResult(caller, selection) : into;
  const region = checkRegion(caller, "into", result);
  region.checkAttached(caller, "into");
  region.checkWritable(caller, "into");
  const order = into === undefined ? "little" : checkMatch(caller, selection, "into", region);
  await new Exchange(caller, selection, settings).run(region, order);
  region.checkAttached(caller, "into");
  return result;
}

/**
 * Writes the source to a selection of a store, as `copy` would; leave the source alone until it ends. It never reads
 * the store or writes a gap, so `gapBytes` has no effect, and several processes can each save their share of one file.
 * UNSUPPORTED if the store has no `write`.
 *
 * @example
 * const bytes = new Uint8Array(4);
 * const store = {
 *   byteLength: bytes.length,
 *   read: (byteOffset, into) => into.set(bytes.subarray(byteOffset, byteOffset + into.length)),
 *   write: (byteOffset, from) => bytes.set(from, byteOffset),
 * };
 * await save(Uint8Array.of(7, 8), storedView(store).slice("1:3"));
 * console.log(bytes.join()); // 0,7,8,0
 */
export async function save(source: RegionLike, target: StoredRegion, options?: StoredOptions): Promise<void> {
  const caller = "save";
  const region = checkRegion(caller, "source", source);
  const selection = checkSelection(caller, "target", target);
  const settings = checkSettings(caller, checkOptions(caller, options, SAVE_OPTIONS), selection.store);
  if (typeof selection.store.write !== "function")
    fail("UNSUPPORTED", caller, "`target` must lie in a store that has `write`, got one that only reads");
  if (selection instanceof StridedSelection) checkNotBroadcast(caller, "target", selection.array);
  region.checkAttached(caller, "source");
  const order = checkMatch(caller, region, "target", selection);
  await new Exchange(caller, selection, { ...settings, gapBytes: 0 }).run(region, order);
}

function checkSettings(caller: string, given: Options<keyof StoredOptions>, store: Store): Settings {
  const { signal, onProgress } = given;
  if (onProgress !== undefined && typeof onProgress !== "function")
    invalid(caller, "onProgress", "a function", onProgress);
  const { gapBytes, maxBytes, concurrency } = checkLimits(caller, given, store);
  return {
    gapBytes,
    maxBytes,
    concurrency,
    signal: checkSignal(caller, signal),
    onProgress: onProgress as StoredOptions["onProgress"],
  };
}

function freshResult(caller: string, selection: StoredSelection): RegionLike {
  return selection instanceof StridedSelection
    ? handleOf(freshView(caller, selection.array.element.name, selection.lengths))
    : freshArray(caller, "uint8", selection.byteLength);
}

type ShapedContents = Contents & { readonly lengths?: readonly number[] };

/** The rules of `copy`. Returns the byte order that the bytes should have on their way. */
function checkMatch(caller: string, source: ShapedContents, name: string, target: ShapedContents): ByteOrder {
  if (source.lengths && target.lengths) checkSameShape(caller, name, target.lengths, source.lengths);
  checkSameContents(caller, source, name, target);
  return orderOnTheWay(source, target);
}
