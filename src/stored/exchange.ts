// Moves a selection between its store and memory: each range is one call of the store, and ordinary moves.
import { fail } from "../core/errors.js";
import type { ByteOrder } from "../core/types.js";
import type { AnyRegion } from "../describe/region.js";
import { CALLING_THREAD } from "../exec/executor.js";
import { type Backing, isLost } from "../memory/backing.js";
import { movePiece } from "../move/forms.js";
import { pieceOf } from "../move/piece.js";
import { orderOnTheWay } from "../ops/copy.js";
import type { Calls, Slot } from "./call-each.js";
import { type BufferedCall, type StoreCall, callsOf } from "./calls.js";
import type { StoredSelection } from "./descriptions.js";
import { rangesOf } from "./ranges.js";
import type { Settings } from "./settings.js";
import { type Limits, type MovesRows, type Store, checkLimits } from "./store.js";

/** The reads, or the writes, that one operation makes of one store. */
export class Exchange {
  readonly limits: Required<Limits>;
  readonly #settings: Settings;
  readonly #caller: string;
  /** The name of the argument for the region in memory, for errors. */
  readonly #name: string;
  readonly #store: Store;
  readonly #isWriting: boolean;
  readonly #moveRows: MovesRows["moveRows"];

  constructor(settings: Settings, store: Store, method: "read" | "write") {
    const { caller } = settings;
    const limits = checkLimits(caller, settings.limits, store);
    this.#isWriting = method === "write";
    if (this.#isWriting && typeof store.write !== "function")
      fail("UNSUPPORTED", caller, "`target` must lie in a store that has `write`, got one that only reads");
    // Writing a gap would overwrite it.
    this.limits = this.#isWriting ? { ...limits, gapBytes: 0 } : limits;
    this.#settings = settings;
    this.#caller = caller;
    this.#name = this.#isWriting ? "source" : "into";
    this.#store = store;
    this.#moveRows = (store[method] as MovesRows).moveRows;
  }

  /** The bytes that the calls for a selection move, with the gaps that they read. */
  byteCount(selection: StoredSelection): number {
    let bytes = 0;
    for (const { byteLength } of rangesOf(selection, this.limits)) bytes += byteLength;
    return bytes;
  }

  /** The two match as the sides of a copy do. `order` is the byte order of the bytes on their way. */
  calls(selection: StoredSelection, region: AnyRegion, order: ByteOrder = orderOnTheWay(selection, region)): Calls {
    const next = callsOf(selection, region, order, this.limits, this.#moveRows !== undefined);
    return () => {
      const call = next();
      return call && ((slot) => this.#start(call, slot));
    };
  }

  #start(call: StoreCall, slot: Slot): Promise<void> | undefined {
    const backing = "moves" in call ? slot.buffer(this.#caller, call.byteLength, this.limits.maxBytes) : call.backing;
    backing.checkAttached(this.#caller, this.#name);
    if (this.#isWriting && "moves" in call) this.#move(call, backing);
    const pending = this.#callStore(call, backing, slot);
    return typeof pending?.then === "function"
      ? this.#finishLater(pending, call, backing, slot)
      : this.#finish(call, backing);
  }

  #callStore(call: StoreCall, backing: Backing, { options }: Slot): Promise<void> | void {
    if (call.rows) return this.#moveRows?.(call.rows, backing.bytes);
    const store = this.#store;
    const { byteOffset, byteLength } = call;
    const bytes = new Uint8Array(backing.buffer, backing.origin + ("moves" in call ? 0 : call.at), byteLength);
    return this.#isWriting ? store.write?.(byteOffset, bytes, options) : store.read(byteOffset, bytes, options);
  }

  async #finishLater(pending: Promise<void>, call: StoreCall, backing: Backing, slot: Slot): Promise<void> {
    await pending;
    if (!slot.isStopped) this.#finish(call, backing);
  }

  /** `backing` holds the range's bytes. */
  #finish(call: StoreCall, backing: Backing): undefined {
    if (!("moves" in call)) backing.checkAttached(this.#caller, this.#name);
    else if (isLost(backing.bytes))
      fail("DETACHED", this.#caller, "`store` must not transfer the array that it is given, but did");
    else if (!this.#isWriting) this.#move(call, backing);
    this.#settings.progress.add(call.byteLength);
  }

  #move({ byteOffset, moves }: BufferedCall, buffer: Backing): void {
    for (const { forms, storedAt, backing, memoryAt } of moves) {
      backing.checkAttached(this.#caller, this.#name);
      const inBuffer = pieceOf(buffer, storedAt + forms.stored.at - byteOffset, forms.stored.form);
      const inRegion = pieceOf(backing, memoryAt + forms.memory.at, forms.memory.form);
      if (this.#isWriting) movePiece(CALLING_THREAD, inRegion, inBuffer);
      else movePiece(CALLING_THREAD, inBuffer, inRegion);
    }
  }
}
