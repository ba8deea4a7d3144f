// Works out weighted sums tile by tile. The engine loads a block of the source into scratch, each pass sums one of its axes
// into the next block, and the engine converts the last block into the target.
import { DTYPES, type DType, type DTypeInfo } from "../../core/dtypes.js";
import { type AnyMosaic, type AnyShaped, type Part, boxOf } from "../../describe/shaped.js";
import { StridedView } from "../../describe/view.js";
import type { Executor } from "../../exec/executor.js";
import { indexAt } from "../../form/form.js";
import { changed, elementCount } from "../../form/strides.js";
import { COMBINATIONS } from "../../kernels/accumulate/family.js";
import { hasWeightKernels, readsDirectly, sumBlock } from "../../kernels/weights/sum.js";
import { MOST_TAPS, WeightTable, endPlace, listedInput, startPlace, tableBytes } from "../../kernels/weights/table.js";
import type { Backing } from "../../memory/backing.js";
import { workspaceFor } from "../../memory/home.js";
import { scratchOf, stackBytes } from "../../memory/scratch.js";
import type { Workspace } from "../../memory/workspace.js";
import { accumulateTask } from "../../move/accumulating.js";
import { type Move, copyMove, moveOf, runEach } from "../../move/move.js";
import { SOURCE } from "../../nest/axis.js";
import type { Recipe } from "../convert/recipe.js";
import { convertMove, isPlain } from "../convert/task.js";
import { rowsTask } from "../slices/rows.js";
import { type Channels, wantedChannels } from "./channels.js";
import { type Schedule, tileOrder } from "./schedule.js";

/** An array as its parts. */
export interface Parted {
  readonly parts: readonly Part[];
  /** Present if the parts are all of this mosaic's, which can find those in a box without looking at each. */
  readonly mosaic?: AnyMosaic;
}

/** Weighted sums whose arguments are in order, and whose target overlaps nothing that a later tile reads. */
export interface Sums {
  readonly source: Parted;
  readonly target: Parted;
  readonly schedule: Schedule;
  /** The dtype of the sums. Where every pass only picks its nearest input, it is the source's. */
  readonly dtype: DType;
  /** Whether every pass only picks its nearest input, and so keeps every bit. */
  readonly picks: boolean;
  /** The conversions from the source to `dtype`, and from that to the target. */
  readonly loading: Recipe;
  readonly finishing: Recipe;
  /** Present if the source and the result have whole pixels, and the target only some of their channels. */
  readonly channels: Channels | undefined;
  /** The axis of the result that the target lacks, or -1. */
  readonly droppedAxis: number;
}

/** The indices [corner, corner + lengths). */
interface Box {
  readonly corner: readonly number[];
  readonly lengths: readonly number[];
}

/** Whether the first block can hold the source's elements as they are, given that the SIMD kernels run. */
export function loadsAsIs(element: DTypeInfo, sums: DTypeInfo, loading: Recipe): boolean {
  return loading.factors.length === 0 && (element === sums || (sums === DTYPES.float32 && readsDirectly(element)));
}

/** As `convertMove`, but bools too keep their bits where there is nothing to convert, as "nearest" promises. */
export function convertOrCopy<Side extends AnyShaped>(
  source: Side,
  target: Side,
  recipe: Recipe,
): Move<Side, StridedView> {
  return source.element === target.element && isPlain(recipe)
    ? copyMove(source, target)
    : convertMove(source, target, recipe);
}

/** Does the tiles [first, end), in `tileOrder`. The executor runs each task at once. */
export function runTiles(executor: Executor, sums: Sums, first: number, end: number): void {
  const { source, target, schedule } = sums;
  const { passes, lengths, tile, blockBytes } = schedule;
  const near = [source.parts[0] ?? target.parts[0], target.parts[0]].map(({ view }) => view.backing);
  const workspace = workspaceFor(near, elementCount(lengths) * DTYPES[sums.dtype].bytes + near[0].length);
  // There is a block before and after each pass, one for partial sums, and one for inputs that wait to be converted.
  const blocksBytes = (passes.length + 3) * stackBytes(blockBytes);
  const tableSizes = passes.map((pass) =>
    sums.picks ? 0 : stackBytes(tableBytes(pass, tile[pass.axis], DTYPES[sums.dtype].bytes)),
  );
  scratchOf(workspace).borrow(
    tableSizes.reduce((total, size) => total + size, blocksBytes),
    (scratch, at) => {
      const tiler = new Tiler(executor, sums, workspace, scratch, at, tableSizes);
      const axes = tileOrder(schedule);
      for (let index = first; index < end; index++) {
        const corner = lengths.slice();
        let rest = index;
        for (const axis of axes) {
          const count = Math.ceil(lengths[axis] / tile[axis]);
          corner[axis] = (rest % count) * tile[axis];
          rest = Math.floor(rest / count);
        }
        tiler.finish({ corner, lengths: corner.map((start, axis) => Math.min(tile[axis], lengths[axis] - start)) });
      }
    },
  );
}

class Tiler {
  readonly #executor: Executor;
  readonly #sums: Sums;
  readonly #scratch: Backing;
  readonly #at: number;
  /** Undefined where the twin does the sums. */
  readonly #workspace: Workspace | undefined;
  readonly #tables: readonly WeightTable[];
  /** The elements of the first block, and of the later ones. */
  readonly #loaded: DTypeInfo;
  readonly #summed: DTypeInfo;
  /** By level, the box that its block has. Along an axis that grows far, many tiles in a row need the same. */
  readonly #held: (Box | undefined)[] = [];
  /** By level, as `#list` keeps them. */
  readonly #lists: { readonly first: number; readonly values: Float64Array }[] = [];
  /** Room for the entries of a lookup. */
  #entries = new Int32Array(0);

  /** The blocks lie from `at` on, and the tables of these sizes after them. */
  constructor(
    executor: Executor,
    sums: Sums,
    workspace: Workspace,
    scratch: Backing,
    at: number,
    tableSizes: readonly number[],
  ) {
    this.#executor = executor;
    this.#sums = sums;
    this.#scratch = scratch;
    this.#at = at;
    this.#workspace = !sums.picks && hasWeightKernels(workspace, executor.forced) ? workspace : undefined;
    this.#summed = DTYPES[sums.dtype];
    const element = sums.source.parts[0]?.view.element ?? this.#summed;
    this.#loaded = this.#workspace && loadsAsIs(element, this.#summed, sums.loading) ? element : this.#summed;
    const { passes } = sums.schedule;
    let next = this.#blockAt(passes.length + 3);
    this.#tables = passes.map((pass, i) => {
      next += tableSizes[i];
      return new WeightTable(pass, sums.dtype as "float32" | "float64", scratch, next - tableSizes[i]);
    });
  }

  /** Works out a tile, and writes it to the target. */
  finish(tile: Box): void {
    const { target, finishing, channels, droppedAxis, schedule } = this.#sums;
    const level = schedule.passes.length;
    this.#fill(level, tile);
    const kept = <T>(list: readonly T[]): readonly T[] => (droppedAxis < 0 ? list : list.toSpliced(droppedAxis, 1));
    const block = this.#dense(this.#summed, tile.lengths, this.#blockAt(level));
    const { at, lengths, strides } = channels ? wantedChannels(block, channels) : block;
    const result = this.#view(this.#summed, at, kept(lengths), kept(strides));
    const box = { corner: kept(tile.corner), lengths: result.lengths };
    for (const { corner, view } of partsIn(target, box))
      this.#convert(boxOf(result, corner, view.lengths), view, finishing, sum(box.corner, corner));
  }

  /** Fills block number `level` with a box of the array as it is after so many passes. */
  #fill(level: number, box: Box): void {
    if (isSameBox(this.#held[level], box)) return;
    this.#held[level] = box;
    if (level === 0) return this.#load(box);
    const { passes, blockBytes } = this.#sums.schedule;
    const pass = passes[level - 1];
    const { axis } = pass;
    const outputs = box.lengths[axis];
    const first = startPlace(pass, box.corner[axis]);
    const end = endPlace(pass, box.corner[axis] + outputs - 1);
    const element = level === 1 ? this.#loaded : this.#summed;
    const fitting = Math.floor(blockBytes / element.bytes / (elementCount(box.lengths) / outputs));
    const most = pass.taps > MOST_TAPS ? Math.min(fitting, MOST_TAPS) : fitting;
    // A matrix with no columns has one chunk too, whose sums are 0.
    for (let start = first; start === first || start < end; start += most) {
      const chunk = {
        corner: changed(box.corner, axis, start),
        lengths: changed(box.lengths, axis, Math.min(most, end - start)),
      };
      if (end > start) this.#fill(level - 1, chunk);
      if (this.#sums.picks) this.#pick(level, chunk, box);
      else this.#sum(level, element, chunk, box, start > first);
    }
  }

  /** Does a pass from a chunk of its inputs to its box. With `adds`, earlier chunks have left their sums there. */
  #sum(level: number, element: DTypeInfo, chunk: Box, box: Box, adds: boolean): void {
    const { order, passes } = this.#sums.schedule;
    const { axis } = passes[level - 1];
    const inputs = chunk.lengths[axis];
    const outputs = box.lengths[axis];
    let inner = 1;
    for (let i = order.length - 1; order[i] !== axis; i--) inner *= box.lengths[order[i]];
    const count = elementCount(box.lengths);
    const table = this.#tables[level - 1];
    table.write(box.corner[axis], outputs, chunk.corner[axis], chunk.corner[axis] + inputs);
    const to = this.#blockAt(adds ? passes.length + 1 : level);
    const shape = { outer: count / outputs / inner, inputs, outputs, inner };
    sumBlock(this.#workspace, this.#scratch, element, this.#blockAt(level - 1), to, shape, table);
    if (!adds) return;
    const flat = (at: number): StridedView => this.#view(this.#summed, at, [count], [this.#summed.bytes]);
    this.#executor.run(accumulateTask(flat(to), flat(this.#blockAt(level)), COMBINATIONS.indexOf("add")));
  }

  /** As `#sum`, for a pass in which each output is one input. It writes the outputs whose inputs are in the chunk. */
  #pick(level: number, chunk: Box, box: Box): void {
    const pass = this.#sums.schedule.passes[level - 1];
    const { axis } = pass;
    const start = chunk.corner[axis];
    const places = this.#list(level, box.corner[axis], box.lengths[axis], (output) => startPlace(pass, output));
    const source = this.#dense(this.#summed, chunk.lengths, this.#blockAt(level - 1));
    this.#gather(source, start, places, axis, this.#dense(this.#summed, box.lengths, this.#blockAt(level)));
  }

  /** Fills the first block from the source. On a listed axis the box has places, and not indices. */
  #load(box: Box): void {
    const { source, loading, schedule } = this.#sums;
    const block = this.#dense(this.#loaded, box.lengths, this.#blockAt(0));
    const { element } = source.parts[0].view;
    const converts = element !== this.#loaded || loading.factors.length > 0;
    const listed = schedule.passes.find((pass) => pass.isListed);
    if (!listed) {
      for (const { corner, view } of partsIn(source, box))
        this.#convert(view, boxOf(block, corner, view.lengths), loading, sum(box.corner, corner));
      return;
    }

    const { axis } = listed;
    const indices = this.#list(0, box.corner[axis], box.lengths[axis], (place) => listedInput(listed, place));
    const first = indices[0];
    const span = {
      corner: changed(box.corner, axis, first),
      lengths: changed(box.lengths, axis, indices[indices.length - 1] + 1 - first),
    };
    const gathered = converts ? this.#dense(element, box.lengths, this.#blockAt(schedule.passes.length + 2)) : block;
    for (const { corner, view } of partsIn(source, span)) {
      const facing = boxOf(gathered, changed(corner, axis, 0), changed(view.lengths, axis, indices.length));
      this.#gather(view, first + corner[axis], indices, axis, facing);
    }
    if (converts) this.#convert(gathered, block, loading, span.corner);
  }

  /**
   * `target` has a row on `axis` for each of the ascending `indices`, and `source` has the rows from `first` on. This copies
   * those that it has.
   */
  #gather(source: StridedView, first: number, indices: Float64Array, axis: number, target: StridedView): void {
    const begin = countBelow(indices, first);
    const count = countBelow(indices, first + source.lengths[axis]) - begin;
    if (count === 0) return;
    if (this.#entries.length < count) this.#entries = new Int32Array(count);
    const entries = source.lengths[axis] > 2 ** 31 ? new Float64Array(count) : this.#entries.subarray(0, count);
    for (let i = 0; i < count; i++) entries[i] = indices[begin + i] - first;
    const own = boxOf(
      target,
      changed(
        target.lengths.map(() => 0),
        axis,
        begin,
      ),
      changed(target.lengths, axis, count),
    );
    this.#executor.run(
      rowsTask(source, own, axis, SOURCE, { entries, least: entries[0], most: entries[count - 1], places: undefined }),
    );
  }

  /** `valueAt` of `count` numbers from `first` on. The last list of each level is kept, since most tiles need the same. */
  #list(level: number, first: number, count: number, valueAt: (index: number) => number): Float64Array {
    const last = this.#lists[level];
    if (last?.first === first && last.values.length === count) return last.values;
    const values = new Float64Array(count);
    for (let i = 0; i < count; i++) values[i] = valueAt(first + i);
    this.#lists[level] = { first, values };
    return values;
  }

  /** `corner` is where the two lie in the arrays that the recipe's factors have the shape of. */
  #convert(source: StridedView, target: StridedView, recipe: Recipe, corner: readonly number[]): void {
    const factors = recipe.factors.map((factor) => boxOf(factor, corner, source.lengths));
    runEach(this.#executor, [moveOf(source, target, convertOrCopy(source, target, recipe).action, factors)]);
  }

  #blockAt(number: number): number {
    return this.#at + number * stackBytes(this.#sums.schedule.blockBytes);
  }

  /** A block without gaps, with its axes in the schedule's order. */
  #dense(element: DTypeInfo, lengths: readonly number[], at: number): StridedView {
    const { order } = this.#sums.schedule;
    const strides = lengths.slice();
    for (let i = order.length - 1, stride = element.bytes; i >= 0; stride *= lengths[order[i--]])
      strides[order[i]] = stride;
    return this.#view(element, at, lengths, strides);
  }

  #view(element: DTypeInfo, at: number, lengths: readonly number[], strides: readonly number[]): StridedView {
    return new StridedView(
      { backing: this.#scratch, element, bigEndian: false, readOnly: false },
      at,
      lengths,
      strides,
    );
  }
}

/** The parts that meet a box, cut to it. Their corners count from the box's. */
function partsIn({ parts, mosaic }: Parted, box: Box): readonly Part[] {
  if (mosaic) return mosaic.box(box.corner, box.lengths).parts;
  const found: Part[] = [];
  for (const { corner, view, slot } of parts) {
    const starts = corner.map((start, axis) => Math.max(start, box.corner[axis]));
    const lengths = starts.map(
      (start, axis) => Math.min(corner[axis] + view.lengths[axis], box.corner[axis] + box.lengths[axis]) - start,
    );
    if (lengths.every((length) => length > 0))
      found.push({
        corner: difference(starts, box.corner),
        view: boxOf(view, difference(starts, corner), lengths),
        slot,
      });
  }
  return found;
}

function isSameBox(a: Box | undefined, b: Box): boolean {
  return a?.corner.every((start, axis) => start === b.corner[axis] && a.lengths[axis] === b.lengths[axis]) ?? false;
}

/** How many of the ascending values are less than `limit`. */
function countBelow(values: Float64Array, limit: number): number {
  return limit <= values[0] ? 0 : indexAt(values, limit - 1) + 1;
}

function sum(a: readonly number[], b: readonly number[]): number[] {
  return a.map((each, i) => each + b[i]);
}

function difference(a: readonly number[], b: readonly number[]): number[] {
  return a.map((each, i) => each - b[i]);
}
