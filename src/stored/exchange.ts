// Moves a selection between its store and memory: each range is one call of the store, and ordinary moves.
import { fail } from "../core/errors.js";
import type { ByteOrder } from "../core/types.js";
import type { AnyRegion } from "../describe/region.js";
import { CALLING_THREAD } from "../exec/executor.js";
import { type Backing, isLost } from "../memory/backing.js";
import { whileHolding } from "../core/leases.js";
import { movePiece } from "../move/forms.js";
import { pieceOf } from "../move/piece.js";
import { type Slot, callEach } from "./call-each.js";
import { type BufferedCall, type StoreCall, callsOf } from "./calls.js";
import type { StoredSelection } from "./descriptions.js";
import { rangesOf } from "./ranges.js";
import type { Limits, MovesRows } from "./store.js";

export interface Settings extends Required<Limits> {
  readonly signal: AbortSignal | undefined;
  readonly onProgress: ((done: number, total: number) => void) | undefined;
}

/** One load or save, whose arguments were checked. */
export class Exchange {
  readonly #caller: "load" | "save";
  /** The name of the argument for the region in memory, for errors. */
  readonly #name: string;
  readonly #selection: StoredSelection;
  readonly #settings: Settings;
  readonly #moveRows: MovesRows["moveRows"];
  #done = 0;
  #total = 0;

  constructor(caller: "load" | "save", selection: StoredSelection, settings: Settings) {
    this.#caller = caller;
    this.#name = caller === "load" ? "into" : "source";
    this.#selection = selection;
    this.#settings = settings;
    this.#moveRows = (selection.store[caller === "load" ? "read" : "write"] as MovesRows).moveRows;
  }

  /** `order` is the byte order of the bytes on their way. */
  run(region: AnyRegion, order: ByteOrder): Promise<void> {
    const selection = this.#selection;
    const settings = this.#settings;
    if (settings.onProgress) for (const { byteLength } of rangesOf(selection, settings)) this.#total += byteLength;
    const calls = callsOf(selection, region, order, settings, this.#moveRows !== undefined);
    return whileHolding(region.backings(), () =>
      callEach(calls, settings.concurrency, settings.signal, (call, slot) => this.#start(call, slot)),
    );
  }

  #start(call: StoreCall, slot: Slot): Promise<void> | undefined {
    const backing =
      "moves" in call ? slot.buffer(this.#caller, call.byteLength, this.#settings.maxBytes) : call.backing;
    backing.checkAttached(this.#caller, this.#name);
    if (this.#caller === "save" && "moves" in call) this.#move(call, backing);
    const pending = this.#callStore(call, backing, slot);
    return typeof pending?.then === "function"
      ? this.#finishLater(pending, call, backing, slot)
      : this.#finish(call, backing);
  }

  #callStore(call: StoreCall, backing: Backing, { options }: Slot): Promise<void> | void {
    if ("rows" in call && call.rows) return this.#moveRows?.(call.rows, backing.bytes);
    const { store } = this.#selection;
    const { byteOffset, byteLength } = call;
    const bytes = new Uint8Array(backing.buffer, backing.origin + ("moves" in call ? 0 : call.at), byteLength);
    return this.#caller === "save" ? store.write?.(byteOffset, bytes, options) : store.read(byteOffset, bytes, options);
  }

  async #finishLater(pending: Promise<void>, call: StoreCall, backing: Backing, slot: Slot): Promise<void> {
    await pending;
    if (!slot.options.signal.aborted) this.#finish(call, backing);
  }

  /** `backing` holds the range's bytes. */
  #finish(call: StoreCall, backing: Backing): undefined {
    if (!("moves" in call)) backing.checkAttached(this.#caller, this.#name);
    else if (isLost(backing.bytes))
      fail("DETACHED", this.#caller, "`store` must not transfer the array that it is given, but did");
    else if (this.#caller === "load") this.#move(call, backing);
    this.#done += call.byteLength;
    this.#settings.onProgress?.(this.#done, this.#total);
  }

  #move({ byteOffset, moves }: BufferedCall, buffer: Backing): void {
    for (const { forms, storedAt, backing, memoryAt } of moves) {
      backing.checkAttached(this.#caller, this.#name);
      const inBuffer = pieceOf(buffer, storedAt + forms.stored.at - byteOffset, forms.stored.form);
      const inRegion = pieceOf(backing, memoryAt + forms.memory.at, forms.memory.form);
      if (this.#caller === "load") movePiece(CALLING_THREAD, inBuffer, inRegion);
      else movePiece(CALLING_THREAD, inRegion, inBuffer);
    }
  }
}
