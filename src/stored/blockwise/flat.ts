// An array in a store, block by block. Each block is an ordinary load or save of one box.
import type { DTypeInfo } from "../../core/dtypes.js";
import { StridedView } from "../../describe/view.js";
import { denseStrides, elementCount } from "../../form/strides.js";
import { denseAs, memoryOrder } from "../../ops/reduce/boxes.js";
import { formOfBox } from "../boxes.js";
import type { Calls } from "../call-each.js";
import { StoredSelection, StridedSelection } from "../descriptions.js";
import { Exchange } from "../exchange.js";
import type { Settings } from "../settings.js";
import { type Blocked, type Visitor, forEachBlock } from "./blocked.js";
import { type Box, type Grid, boxesOf, wholeBox } from "./grid.js";
import type { BlockJob, Room } from "./jobs.js";

/** The default of `blocks`, and the most that other operations take at once whatever `maxBytes` is. */
export const BLOCK_BYTES = 8 * 1024 * 1024;
/** A store's `gapBytes` says how many bytes take as long as one more call. No store's call is taken to cost less than this. */
const LEAST_CALL_BYTES = 4096;

export class FlatArray implements Blocked {
  readonly settings: Settings;
  readonly element: DTypeInfo;
  readonly lengths: readonly number[];
  readonly concurrency: number;
  readonly callBytes: number;
  readonly #selection: StoredSelection;
  readonly #exchange: Exchange;
  readonly #strides: readonly number[];
  readonly #order: readonly number[];

  /** A stored view has this shape and dtype. A layout's region has their bytes, and counts as row-major. */
  constructor(
    settings: Settings,
    selection: StoredSelection,
    { element, lengths }: Pick<Blocked, "element" | "lengths">,
    method: "read" | "write",
  ) {
    this.settings = settings;
    this.element = element;
    this.lengths = lengths;
    this.#selection = selection;
    this.#exchange = new Exchange(settings, selection.store, method);
    this.concurrency = this.#exchange.limits.concurrency;
    this.callBytes = Math.min(this.#exchange.limits.maxBytes, BLOCK_BYTES);
    this.#strides =
      selection instanceof StridedSelection ? selection.array.strides : denseStrides(lengths, element.bytes, "C");
    this.#order = memoryOrder(lengths, this.#strides);
  }

  grid(blockBytes = this.callBytes): Grid {
    const steps = this.lengths.slice();
    let most = blockBytes / this.element.bytes;
    for (const axis of this.#order) {
      steps[axis] = Math.min(Math.max(Math.floor(most), 1), steps[axis]);
      most /= steps[axis];
    }
    return this.gridOf(steps);
  }

  gridOf(steps: readonly number[]): Grid {
    const backwards = this.#strides.map((stride) => stride < 0);
    return { order: this.#order, steps, stretchAt: (axis) => steps[axis], backwards };
  }

  cost(steps: readonly number[]): number {
    let runBytes = this.element.bytes;
    for (const axis of this.#order) {
      runBytes *= steps[axis];
      if (steps[axis] < this.lengths[axis]) break;
    }
    const callCost = Math.max(Math.min(this.#exchange.limits.gapBytes, BLOCK_BYTES), LEAST_CALL_BYTES);
    return 1 + callCost / Math.min(runBytes, this.callBytes);
  }

  byteCount(grid: Grid): number {
    let bytes = 0;
    for (const box of boxesOf(grid, wholeBox(this.lengths))) bytes += this.#exchange.byteCount(this.#selectionOf(box));
    return bytes;
  }

  read(box: Box, into: StridedView): Calls {
    return this.#exchange.calls(this.#selectionOf(box), into);
  }

  *lend(box: Box, room: Room): BlockJob<StridedView> {
    const view = this.#bufferFor(box, room);
    yield this.read(box, view);
    return view;
  }

  visitAll(visit: Visitor): Promise<void> {
    return forEachBlock(this, this.grid(), false, visit);
  }

  write(box: Box, room: Room, fill: Visitor): Calls {
    const view = this.#bufferFor(box, room);
    fill(box, view);
    return this.#exchange.calls(this.#selectionOf(box), view);
  }

  /** Its axes and bytes are in the store's order, so that the store's runs are runs of it too. */
  #bufferFor({ lengths }: Box, room: Room): StridedView {
    const { element } = this;
    const backing = room.take(this.settings.caller, elementCount(lengths) * element.bytes);
    const { at, strides } = denseAs(this.#strides, lengths, element, backing, 0);
    return new StridedView(
      { backing, element, bigEndian: this.#selection.bigEndian, readOnly: false },
      at,
      lengths,
      strides,
    );
  }

  #selectionOf({ corner, lengths }: Box): StoredSelection {
    const whole = this.#selection;
    if (whole instanceof StridedSelection) {
      const at = corner.reduce((sum, index, axis) => sum + index * this.#strides[axis], whole.at);
      return new StridedSelection(whole.store, { ...whole.array, at, lengths });
    }
    const intervals = this.lengths.map((length, axis) => ({ length, first: corner[axis], count: lengths[axis] }));
    return StoredSelection.like(whole, (swapped) => formOfBox({ form: whole.form(swapped), at: whole.at }, intervals));
  }
}
