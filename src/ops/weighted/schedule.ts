// Plans weighted sums along several axes: how blocks lie in scratch, which axis is summed first, and how large a tile is.
// `npm run bench -- pipelines` measures the limits here.
import { elementCount } from "../../form/strides.js";
import { type AxisSum, MOST_TAPS, paddedTaps } from "../../kernels/weights/table.js";
import { type Weighting, mostTaps } from "../../kernels/weights/weighting.js";
import type { Strided } from "../../move/tasks.js";
import { memoryOrder } from "../reduce/boxes.js";

/** The weighting of one axis of the arrays. */
export interface WeightedAxis {
  readonly axis: number;
  readonly weighting: Weighting;
}

/** One axis is summed in each pass. */
export interface Pass extends WeightedAxis, AxisSum {}

/** Plain data, so that it can go to a worker. */
export interface Schedule {
  /** The axes from the outermost to the innermost, as every block lies in scratch. */
  readonly order: readonly number[];
  readonly passes: readonly Pass[];
  /** The result's shape, and that of a tile of it. */
  readonly lengths: readonly number[];
  readonly tile: readonly number[];
  /** The most bytes of one block. Each pass reads one, and writes the next. */
  readonly blockBytes: number;
}

/** What a schedule goes by, beside the weightings. */
export interface Circumstances {
  /** The result's shape. */
  readonly lengths: readonly number[];
  /** The source's largest part, whose order in memory the blocks follow. */
  readonly sample: Strided;
  /** The bytes of an element in the first block, and in the later ones. */
  readonly loadedBytes: number;
  readonly sumBytes: number;
  /** A pool wants at least so many tiles. */
  readonly leastTiles: number;
  /** An axis that no tile may cut, or -1. */
  readonly wholeAxis: number;
  /** Whether an axis's inputs may be picked out before anything is subtracted from them. */
  readonly mayList: (axis: number) => boolean;
}

/** A block and the next stay in the second-level cache. Smaller ones take more calls, and read more rows twice. */
const BLOCK_BYTES = 512 * 1024;
/** With many passes, the blocks share this much scratch. */
const ALL_BLOCKS_BYTES = 3 * 1024 * 1024;
/** A table has up to so many weights. With fewer, a long row is cut into more tiles; more would crowd the cache. */
const MOST_WEIGHTS = 32 * 1024;
/** Neighbouring tiles both read the inputs between them. With so many outputs each, that adds little unless the axis grows. */
const LEAST_OUTPUTS = 8;
/** A tile is not cut to rows of fewer bytes, which are slow to copy. Its inputs then come in chunks. */
const LEAST_ROW_BYTES = 2048;
/** Shorter gaps between the inputs that carry weight are read sooner than they are skipped. */
const LEAST_SKIPPED_BYTES = 128;
/** Starting a tile costs about as much as reading so many scattered elements. */
const TILE_COST = 1024;
/** A tile with fewer outputs in a row is slow to write, and so few tiles along an axis cost little. */
const FEW_OUTPUTS = 64;
/** With so many outputs for each input, a tile's time is that of its outputs. */
const LEAST_GROWTH = 8;

export function scheduleOf(axes: readonly WeightedAxis[], circumstances: Circumstances): Schedule {
  const { lengths, sample } = circumstances;
  const order = orderOf(axes, sample);
  const { listed, single } = skippingOf(axes, order, circumstances);
  const passes = axes.map((each) => ({ ...each, taps: mostTaps(each.weighting), isListed: each === listed }));
  const gains = new Map(passes.map((pass) => [pass, gainOf(pass, order, lengths)]));
  passes.sort((a, b) => (gains.get(b) as number) - (gains.get(a) as number));

  const blockBytes = Math.min(BLOCK_BYTES, 64 * Math.floor(ALL_BLOCKS_BYTES / (passes.length + 3) / 64));
  const longest = lengths.slice();
  for (const { axis, taps } of passes) {
    const isSingle = taps > MOST_TAPS || single.some((each) => each.axis === axis);
    longest[axis] = isSingle ? 1 : Math.min(lengths[axis], Math.floor(MOST_WEIGHTS / paddedTaps(taps)));
  }
  const schedule = { order, passes, lengths, tile: longest, blockBytes };
  return { ...schedule, tile: fittingTile(schedule, circumstances) };
}

/** The source's order, so that it is read in long runs. An axis that is mixed goes outside, so that whole planes are added. */
function orderOf(axes: readonly WeightedAxis[], { lengths, strides }: Strided): number[] {
  const mixed = axes.find(({ weighting }) => weighting.kind === "matrix")?.axis;
  const inner = memoryOrder(lengths, strides)
    .filter((axis) => axis !== mixed)
    .reverse();
  const outer = [...lengths.keys()].filter((axis) => axis !== mixed && !inner.includes(axis));
  return [...(mixed === undefined ? [] : [mixed]), ...outer, ...inner];
}

/**
 * How the thin axes skip their inputs. A nest has one lookup, so only one is `listed`. Of those that are `single`, a tile has one
 * output. Any others are read whole, since that costs less than so many small tiles.
 */
function skippingOf(
  axes: readonly WeightedAxis[],
  order: readonly number[],
  { lengths, sample, mayList }: Circumstances,
): { listed: WeightedAxis | undefined; single: WeightedAxis[] } {
  const thin = axes.filter((each) => isThin(each, sample));
  // The innermost is best to list, unless it has too few outputs to fill a tile.
  const filling = ({ axis }: WeightedAxis): number => Math.min(lengths[axis], FEW_OUTPUTS);
  const listed = thin
    .filter(({ axis }) => mayList(axis))
    .sort((a, b) => filling(b) - filling(a) || order.indexOf(b.axis) - order.indexOf(a.axis))
    .at(0);
  const repays = ({ axis, weighting }: WeightedAxis): boolean =>
    lengths[axis] <= FEW_OUTPUTS || skippedInputs(weighting) * (elementCount(lengths) / lengths[axis]) >= TILE_COST;
  return { listed, single: thin.filter((each) => each !== listed && repays(each)) };
}

/** The inputs between those of one output and the next, as a mean. It is negative where they share some. */
function skippedInputs(weighting: Weighting): number {
  return weighting.inputs / weighting.outputs - mostTaps(weighting);
}

/** Whether so many of an axis's inputs carry no weight that they are worth skipping. No two outputs then share an input. */
function isThin({ axis, weighting }: WeightedAxis, { strides, lengths }: Strided): boolean {
  const taps = mostTaps(weighting);
  const skipped = skippedInputs(weighting);
  // The stride of a part that is one index long says nothing, and a broadcast axis may be far longer than memory.
  const stride = (lengths[axis] > 1 && Math.abs(strides[axis])) || LEAST_SKIPPED_BYTES;
  return weighting.kind !== "matrix" && skipped >= taps / 4 && skipped * stride >= LEAST_SKIPPED_BYTES;
}

/** The inputs that a pass reads for each output, as a mean over the axis. */
function ratioOf({ weighting, taps, isListed }: Pass): number {
  return isListed ? taps : weighting.inputs / weighting.outputs;
}

/**
 * How much a pass shrinks its block for the work that it does. Doing the passes with the greatest gain first is the least work
 * in all. The work is in vector operations for each element that the pass reads.
 */
function gainOf(pass: Pass, order: readonly number[], lengths: readonly number[]): number {
  const inner = elementCount(order.slice(order.indexOf(pass.axis) + 1).map((axis) => lengths[axis]));
  const { taps } = pass;
  const perOutput = inner === 1 ? paddedTaps(taps) / 3 + 1 : (taps + 1) / (inner < 16 ? 0.75 * Math.min(inner, 4) : 4);
  const kept = 1 / ratioOf(pass);
  return (1 - kept) / (kept * perOutput);
}

/** Halves the schedule's tile, the outermost axis first, until its blocks fit. */
function fittingTile(schedule: Schedule, { loadedBytes, sumBytes, leastTiles, wholeAxis }: Circumstances): number[] {
  const { order, passes, lengths, blockBytes } = schedule;
  const tile = schedule.tile.slice();
  const mostElements = Math.min(blockBytes / sumBytes, Math.ceil(elementCount(lengths) / leastTiles));
  const passOf = (axis: number): Pass | undefined => passes.find((pass) => pass.axis === axis);
  /** About how many inputs a block has along an axis. */
  function inputsOf(axis: number): number {
    const pass = passOf(axis);
    if (!pass) return tile[axis];
    if (pass.taps > MOST_TAPS) return MOST_TAPS;
    return Math.min((tile[axis] - 1) * ratioOf(pass) + pass.taps, pass.isListed ? Infinity : pass.weighting.inputs);
  }
  function allFit(): boolean {
    let count = elementCount(tile);
    let fits = count <= mostElements;
    for (let i = passes.length - 1; i >= 0; i--) {
      count *= inputsOf(passes[i].axis) / tile[passes[i].axis];
      fits &&= count * (i === 0 ? loadedBytes : sumBytes) <= blockBytes;
    }
    return fits;
  }

  // A tile has all the outputs of a matrix, since they share all their inputs.
  const cuttable = order.filter((axis) => axis !== wholeAxis && passOf(axis)?.weighting.kind !== "matrix");
  /** Halves each axis in turn, down to its `least`, for as long as `goesOn`. That gets the axis and those inside it. */
  function cut(least: (axis: number) => number, goesOn: (axes: readonly number[]) => boolean): void {
    for (const [position, axis] of cuttable.entries())
      while (tile[axis] > least(axis) && goesOn(cuttable.slice(position)))
        tile[axis] = Math.max(Math.ceil(tile[axis] / 2), least(axis));
  }
  const leastOf = (axis: number): number => leastOutputs(passOf(axis));
  const isTooLarge = (): boolean => elementCount(tile) > mostElements;
  cut(leastOf, (axes) => !allFit() && loadedBytes * elementCount(axes.map(inputsOf)) > LEAST_ROW_BYTES);
  // The inputs can come in chunks, but the tile itself must fit. Its rows stay whole while it has far more outputs than inputs,
  // so that reading those again costs little. Then the rows are cut, and last of all its inputs are read many times.
  cut(
    () => 1,
    () => isTooLarge() && elementCount(tile) >= LEAST_GROWTH * elementCount(order.map(inputsOf)),
  );
  cut(leastOf, (axes) => isTooLarge() && elementCount(axes.map((axis) => tile[axis])) >= 2 * FEW_OUTPUTS);
  cut(() => 1, isTooLarge);
  // Tiles of whole periods share one table.
  for (const { axis, weighting } of passes)
    if (tile[axis] < lengths[axis] && tile[axis] > weighting.period) tile[axis] -= tile[axis] % weighting.period;
  return tile;
}

/** With fewer outputs along an axis, a tile would share most of its inputs with its neighbours, which each sum them again. */
function leastOutputs(pass: Pass | undefined): number {
  if (!pass || pass.taps <= ratioOf(pass)) return 1;
  return Math.max(LEAST_OUTPUTS, Math.ceil(pass.taps / ratioOf(pass)));
}

export function tileCount({ lengths, tile }: Schedule): number {
  return elementCount(lengths.map((length, axis) => Math.ceil(length / tile[axis])));
}

/** The axes in the order in which tiles follow each other, the quickest first. The axis with the longest table changes last. */
export function tileOrder({ order, passes, tile }: Schedule): number[] {
  const weightsOn = (axis: number): number => (passes.find((pass) => pass.axis === axis)?.taps ?? 0) * tile[axis];
  return order.toReversed().sort((a, b) => weightsOn(a) - weightsOn(b));
}
