// Moves a selection between its store and memory: each range is one call of the store, and ordinary moves.
import { type Options, checkOptions } from "../core/checks.js";
import { type DType, freshArray } from "../core/dtypes.js";
import { fail, invalid } from "../core/errors.js";
import type { ByteOrder } from "../core/types.js";
import { type AnyRegion, type RegionLike, checkRegion } from "../describe/region.js";
import type { View } from "../describe/view-type.js";
import { checkNotBroadcast, checkSameShape, freshView } from "../describe/view.js";
import { type Contents, checkSameContents, orderOnTheWay } from "../ops/copy.js";
import { isPlainRun } from "../form/form.js";
import { type Backing, isLost } from "../memory/backing.js";
import { CALLING_THREAD } from "../exec/executor.js";
import { move, pieceOf } from "../exec/move.js";
import { type Slot, callEach } from "./calls.js";
import {
  type Selection,
  type StoredRegion,
  type StoredView,
  StridedSelection,
  checkSelection,
} from "./descriptions.js";
import { type Move, Moves } from "./moves.js";
import { type ByteRange, rangesOf } from "./ranges.js";
import { Router } from "./router.js";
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
  await new Exchange(caller, selection, region, order, settings).run();
  return result;
}

/**
 * Writes the source to a selection of a store, as `copy` would; leave the source alone until it ends. It never reads
 * the store or writes a gap, so `gapBytes` has no effect, and several processes can each save their share of one file.
 * UNSUPPORTED if the store has no `write`.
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
  await new Exchange(caller, selection, region, order, { ...settings, gapBytes: 0 }).run();
}

type Settings = StoredOptions & Required<Limits>;

function checkSettings(caller: string, given: Options<keyof StoredOptions>, store: Store): Settings {
  const { signal, onProgress } = given;
  if (onProgress !== undefined && typeof onProgress !== "function")
    invalid(caller, "onProgress", "a function", onProgress);
  return {
    ...checkLimits(caller, given, store),
    signal: checkSignal(caller, signal),
    onProgress: onProgress as StoredOptions["onProgress"],
  };
}

function freshResult(caller: string, selection: Selection): RegionLike {
  return selection instanceof StridedSelection
    ? freshView(caller, selection.array.element.name, selection.shape)
    : freshArray(caller, "uint8", selection.byteLength);
}

type Side = Contents & { readonly shape?: readonly number[] };

/** The rules of `copy`. Returns the byte order that the bytes should have on their way. */
function checkMatch(caller: string, source: Side, name: string, target: Side): ByteOrder {
  if (source.shape && target.shape) checkSameShape(caller, name, target.shape, source.shape);
  checkSameContents(caller, source, name, target);
  return orderOnTheWay(source, target);
}

/** One call of the store. */
interface Call extends ByteRange {
  /** Holds the range's bytes. Without `moves`, it is the region's own memory. */
  readonly buffer: Backing;
  readonly moves: readonly Move[] | undefined;
}

/** One load or save, whose arguments were checked. */
class Exchange {
  readonly #caller: "load" | "save";
  /** The argument that the region is. */
  readonly #name: string;
  readonly #store: Store;
  readonly #region: AnyRegion;
  readonly #settings: Settings;
  readonly #ranges: Iterable<ByteRange>;
  readonly #moves: Moves;
  #done = 0;
  #total = 0;

  constructor(caller: "load" | "save", selection: Selection, region: AnyRegion, order: ByteOrder, settings: Settings) {
    const router = new Router();
    const form = selection.form(selection.bigEndian !== (order === "big"));
    this.#caller = caller;
    this.#name = caller === "load" ? "into" : "source";
    this.#store = selection.store;
    this.#region = region;
    this.#settings = settings;
    this.#ranges = rangesOf(selection, settings, router);
    this.#moves = new Moves({ form, at: selection.at }, region, order, router);
  }

  async run(): Promise<void> {
    const { concurrency, signal, onProgress } = this.#settings;
    if (onProgress) for (const { byteLength } of this.#ranges) this.#total += byteLength;
    await callEach(this.#ranges, concurrency, signal, (range, slot) => this.#exchange(range, slot));
    if (this.#caller === "load") this.#region.checkAttached(this.#caller, this.#name);
  }

  #exchange({ byteOffset, byteLength }: ByteRange, slot: Slot): Promise<void> | undefined {
    const moves = this.#moves.below(byteOffset + byteLength);
    const { forms, backing, memoryAt } = moves[0];
    // Where the range is one run in memory too, the store gets that run itself, and nothing is left to move.
    const isDirect = moves.length === 1 && isPlainRun(forms.stored.form) && isPlainRun(forms.memory.form);
    const buffer = isDirect ? backing : slot.buffer(this.#caller, byteLength, this.#settings.maxBytes);
    buffer.checkAttached(this.#caller, this.#name);
    const bytes = new Uint8Array(
      buffer.buffer,
      buffer.origin + (isDirect ? memoryAt + forms.memory.at : 0),
      byteLength,
    );
    const call = { byteOffset, byteLength, buffer, moves: isDirect ? undefined : moves };

    if (this.#caller === "save") this.#move(call);
    const pending =
      this.#caller === "save"
        ? this.#store.write?.(byteOffset, bytes, slot.options)
        : this.#store.read(byteOffset, bytes, slot.options);
    return typeof pending?.then === "function" ? this.#finishLater(pending, call, slot) : this.#finish(call);
  }

  async #finishLater(pending: Promise<void>, call: Call, slot: Slot): Promise<void> {
    await pending;
    if (!slot.options.signal.aborted) this.#finish(call);
  }

  #finish(call: Call): undefined {
    if (!call.moves) call.buffer.checkAttached(this.#caller, this.#name);
    else if (isLost(call.buffer.bytes))
      fail("DETACHED", this.#caller, "`store` must not transfer the array that it is given, but did");
    if (this.#caller === "load") this.#move(call);
    this.#done += call.byteLength;
    this.#settings.onProgress?.(this.#done, this.#total);
  }

  #move({ byteOffset, buffer, moves }: Call): void {
    if (!moves) return;
    for (const { forms, storedAt, backing, memoryAt } of moves) {
      backing.checkAttached(this.#caller, this.#name);
      const inBuffer = pieceOf(buffer, storedAt + forms.stored.at - byteOffset, forms.stored.form);
      const inRegion = pieceOf(backing, memoryAt + forms.memory.at, forms.memory.form);
      if (this.#caller === "load") move(CALLING_THREAD, inBuffer, inRegion);
      else move(CALLING_THREAD, inRegion, inBuffer);
    }
  }
}
