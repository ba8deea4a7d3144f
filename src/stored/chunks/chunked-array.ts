// A selection of chunks, block by block. Its own grid has a cut wherever an axis crosses into another chunk.
import { MAX_RANK } from "../../core/checks.js";
import type { DTypeInfo } from "../../core/dtypes.js";
import { fail } from "../../core/errors.js";
import { boxOf } from "../../describe/shaped.js";
import { type StridedView, denseLike } from "../../describe/view.js";
import { CALLING_THREAD } from "../../exec/executor.js";
import { gcd } from "../../form/form.js";
import { elementCount } from "../../form/strides.js";
import { type IndexMap, mappedView } from "../../mosaic/index-map.js";
import { copyApart } from "../../move/move.js";
import { memoryOrder } from "../../ops/reduce/boxes.js";
import type { Blocked, Visitor } from "../blockwise/blocked.js";
import { type Box, type Grid, boxesOf, wholeBox } from "../blockwise/grid.js";
import type { BlockJob, Room } from "../blockwise/jobs.js";
import { type Call, type Calls, callEach } from "../call-each.js";
import type { Settings } from "../settings.js";
import { checkLimits } from "../store.js";
import { type ChunkStore, nameOf } from "./chunk-store.js";
import type { ChunkedSelection } from "./chunked-view.js";
import { andThen } from "../promises.js";

/**
 * By default, so many chunks are read at once that they have about BYTES_IN_FLIGHT, but from 2 to MOST_IN_FLIGHT, which is
 * what a URL's store reads at once. Higher holds more memory; lower waits longer for a distant server.
 */
const BYTES_IN_FLIGHT = 32 * 1024 * 1024;
const MOST_IN_FLIGHT = 16;

/** A box of the selection that lies in one chunk: that chunk's place in the grid, and the box's elements in it. */
interface ChunkPart {
  readonly index: readonly number[];
  readonly map: IndexMap;
}

export class ChunkedArray implements Blocked {
  readonly settings: Settings;
  readonly element: DTypeInfo;
  readonly lengths: readonly number[];
  readonly concurrency: number;
  readonly callBytes: number;
  readonly #chunks: ChunkStore;
  readonly #map: IndexMap;
  readonly #grid: Grid;

  constructor(settings: Settings, { chunks, map }: ChunkedSelection, method: "read" | "write") {
    const { lengths, axes, steps } = map;
    const concurrency = Math.min(Math.max(Math.floor(BYTES_IN_FLIGHT / chunks.chunkBytes), 2), MOST_IN_FLIGHT);
    this.concurrency = checkLimits(settings.caller, settings.limits, { limits: { concurrency } }).concurrency;
    if (method === "write" && !chunks.isWritable)
      fail("UNSUPPORTED", settings.caller, "`target` must be a chunked view that has `write`, got one that only reads");
    this.settings = settings;
    this.element = chunks.element;
    this.lengths = lengths;
    this.callBytes = chunks.chunkBytes;
    this.#chunks = chunks;
    this.#map = map;
    this.#grid = {
      // Chunks follow each other along the whole array's last axis first.
      order: memoryOrder(
        lengths,
        axes.map((axis) => MAX_RANK - axis),
      ),
      steps: lengths.map((length, axis) =>
        Math.min(Math.ceil(chunks.chunkShape[axes[axis]] / Math.abs(steps[axis])), length),
      ),
      stretchAt: (axis, start) => 1 + this.#indicesInChunk(axis, start, 1),
    };
  }

  grid(): Grid {
    return this.#grid;
  }

  gridOf(steps: readonly number[]): Grid {
    const stretchAt = (axis: number, start: number): number => {
      const end = start + steps[axis];
      const inLastChunk = end < this.lengths[axis] ? this.#indicesInChunk(axis, end, -1) : 0;
      return inLastChunk < steps[axis] ? steps[axis] - inLastChunk : steps[axis];
    };
    return { order: this.#grid.order, steps, stretchAt };
  }

  /** A box that may start anywhere meets so many times its own length in chunks, on each axis. */
  cost(steps: readonly number[]): number {
    const inChunk = this.#grid.steps;
    return steps.reduce(
      (cost, step, axis) => (step < this.lengths[axis] ? (cost * (step + inChunk[axis] - 1)) / step : cost),
      1,
    );
  }

  /** The grid's boxes must hold whole chunks. */
  byteCount(): number {
    const { firsts, lengths, axes, steps } = this.#map;
    const counts = lengths.map((length, axis) => {
      const chunkAt = (index: number): number =>
        Math.floor((firsts[axes[axis]] + index * steps[axis]) / this.#chunks.chunkShape[axes[axis]]);
      return Math.min(Math.abs(chunkAt(length - 1) - chunkAt(0)) + 1, length);
    });
    return elementCount(counts) * this.callBytes;
  }

  read(box: Box, into: StridedView): Calls {
    return this.#reads(box, ({ corner, lengths }, view) => {
      const offset = corner.map((index, axis) => index - box.corner[axis]);
      copyApart(CALLING_THREAD, view, boxOf(into, offset, lengths));
    });
  }

  visitAll(visit: Visitor): Promise<void> {
    return callEach(this.#reads(wholeBox(this.lengths), visit), this.concurrency, this.settings.signal);
  }

  *lend(box: Box, room: Room): BlockJob<StridedView> {
    const { corner, lengths } = box;
    const { element, settings } = this;
    if (lengths.some((length, axis) => length > this.#grid.stretchAt(axis, corner[axis]))) {
      const backing = room.take(settings.caller, elementCount(lengths) * element.bytes);
      const joined = denseLike({ element, bigEndian: false, lengths }, backing, 0);
      yield this.read(box, joined);
      return joined;
    }
    let lent!: StridedView;
    yield this.#reads(box, (_box, view) => (lent = view));
    // Other code may have run since the chunk was checked.
    if (lent.backing.isLost) lent.checkAttached(settings.caller, nameOf(this.#partOf(box).index));
    return lent;
  }

  write(box: Box, _room: Room, fill: Visitor): Calls {
    const { caller, progress } = this.settings;
    return this.#forEachPart(box, (own) => async (slot) => {
      const { index, map } = this.#partOf(own);
      const change = (chunk: StridedView): void => fill(own, mappedView(chunk, map));
      await this.#chunks.update(caller, index, elementCount(own.lengths), slot, change);
      if (!slot.isStopped) progress.add(this.callBytes);
    });
  }

  /** One call for each chunk that the box meets. */
  #forEachPart(box: Box, callFor: (own: Box) => Call): Calls {
    const boxes = boxesOf(this.#grid, box);
    return () => {
      const own = boxes.next().value;
      return own && callFor(own);
    };
  }

  /** `visit` gets each chunk's part of the box as soon as that chunk is there. */
  #reads(box: Box, visit: Visitor): Calls {
    const { caller, progress } = this.settings;
    return this.#forEachPart(box, (own) => (slot) => {
      const { index, map } = this.#partOf(own);
      return andThen(this.#chunks.get(caller, index, slot), (chunk): undefined => {
        slot.throwIfStopped();
        if (chunk.backing.isLost) chunk.checkAttached(caller, nameOf(index));
        visit(own, mappedView(chunk, map));
        progress.add(this.callBytes);
      });
    });
  }

  #partOf({ corner, lengths }: Box): ChunkPart {
    const { axes, steps } = this.#map;
    const { chunkShape } = this.#chunks;
    const firsts = this.#map.firsts.slice();
    for (let axis = 0; axis < axes.length; axis++) firsts[axes[axis]] += corner[axis] * steps[axis];
    const index = firsts.map((first, axis) => Math.floor(first / chunkShape[axis]));
    for (let axis = 0; axis < firsts.length; axis++) firsts[axis] -= index[axis] * chunkShape[axis];
    return { index, map: { firsts, lengths, axes, steps } };
  }

  /** How many indices after `index`, or with a `direction` of -1 before it, lie in the same chunk. The array's ends do not count. */
  #indicesInChunk(axis: number, index: number, direction: 1 | -1): number {
    const { firsts, axes, steps } = this.#map;
    const chunkLength = this.#chunks.chunkShape[axes[axis]];
    const offset = (firsts[axes[axis]] + index * steps[axis]) % chunkLength;
    return Math.floor((direction * steps[axis] > 0 ? chunkLength - 1 - offset : offset) / Math.abs(steps[axis]));
  }
}

/** False only if two selections of one array share no element. Neither is empty. */
export function mayShareElements(a: IndexMap, b: IndexMap): boolean {
  /** The indices on an axis of the whole array. */
  function indicesOn(
    { firsts, lengths, axes, steps }: IndexMap,
    axis: number,
  ): { low: number; high: number; step: number } {
    const own = axes.indexOf(axis);
    const reach = own < 0 ? 0 : (lengths[own] - 1) * steps[own];
    const first = firsts[axis];
    return { low: first + Math.min(reach, 0), high: first + Math.max(reach, 0), step: reach && Math.abs(steps[own]) };
  }
  return a.firsts.every((_, axis) => {
    const [x, y] = [indicesOn(a, axis), indicesOn(b, axis)];
    return x.low <= y.high && y.low <= x.high && (x.low - y.low) % (gcd(x.step, y.step) || 1) === 0;
  });
}
