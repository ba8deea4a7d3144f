// Moves the rows of a checked index list: one nest, whose indexed axis has a lookup.
import { VECTOR } from "../../core/sizes.js";
import type { StridedView } from "../../describe/view.js";
import type { Executor, Task } from "../../exec/executor.js";
import { swapBetween } from "../../move/views.js";
import type { accumulateNest } from "../../kernels/accumulate/family.js";
import { field } from "../../kernels/copy/fields.js";
import { indexedNest } from "../../kernels/indexed/family.js";
import { SOURCE, TARGET, axisOf } from "../../nest/axis.js";
import { KEYS, cached } from "../../plan/cache.js";
import { mayShareBytes } from "../copy-view.js";
import type { Indices } from "./indices.js";
import { copyPart, withSpare } from "./parts.js";

/** How a scatter combines. It brings its own nests, so that a program which only gathers is bundled without them. */
export interface Combiner {
  readonly combination: number;
  readonly nestOf: typeof accumulateNest;
}

/** Skipped rows are closed up in batches of this size. */
const BATCH_BYTES = 512 * 1024;
/** A plan for so few rows gains nothing from knowing their bounds. */
const FEW_ROWS = 256;

export function readRows(
  executor: Executor,
  caller: string,
  base: StridedView,
  axis: number,
  rows: Indices,
  into: StridedView,
): void {
  if (rows.entries.length === 0 || into.byteLength === 0) return;
  const overlaps = mayShareBytes(base, into);
  if (!overlaps && !rows.places) executor.run(rowsTask(base, into, axis, SOURCE, rows));
  else
    inBatches(caller, base, axis, rows, into, overlaps, (spare, batch, places) => {
      executor.now.run(rowsTask(base, spare, axis, SOURCE, batch));
      if (places) executor.now.run(rowsTask(spare, into, axis, TARGET, places));
      else copyPart(executor, spare, into);
    });
}

export function writeRows(
  executor: Executor,
  caller: string,
  base: StridedView,
  axis: number,
  rows: Indices,
  values: StridedView,
  op?: Combiner,
): void {
  if (rows.entries.length === 0 || values.byteLength === 0) return;
  const overlaps = mayShareBytes(base, values);
  if (!overlaps && !rows.places) executor.run(rowsTask(values, base, axis, TARGET, rows, op));
  else
    inBatches(caller, base, axis, rows, values, overlaps, (spare, batch, places) => {
      if (places) executor.now.run(rowsTask(values, spare, axis, SOURCE, places));
      else copyPart(executor, values, spare);
      executor.now.run(rowsTask(spare, base, axis, TARGET, batch, op));
    });
}

/**
 * Rows pass through a spare if the part overlaps the base, and then all at once. They also do if some are skipped,
 * since that takes a lookup on each side and a nest has only one.
 */
function inBatches(
  caller: string,
  base: StridedView,
  axis: number,
  rows: Indices,
  part: StridedView,
  allAtOnce: boolean,
  pass: (spare: StridedView, batch: Indices, places: Indices | undefined) => void,
): void {
  const rowBytes = part.byteLength / part.lengths[axis];
  const length = Math.min(rows.entries.length, allAtOnce ? Infinity : Math.ceil(BATCH_BYTES / rowBytes));
  withSpare(caller, part, base, part.lengths.with(axis, length), (spare) => {
    for (let first = 0; first < rows.entries.length; first += length) {
      const places = rows.places?.subarray(first, first + length);
      const ascending = places && {
        entries: places,
        least: places[0],
        most: places[places.length - 1],
        places: undefined,
      };
      pass(spare, { ...rows, entries: rows.entries.subarray(first, first + length) }, ascending);
    }
  });
}

/** The views do not overlap. The rows of the operand that is not `listed` are its first ones. */
function rowsTask(
  source: StridedView,
  target: StridedView,
  axis: number,
  listed: number,
  rows: Indices,
  op?: Combiner,
): Task {
  const { element, lengths, bigEndian: bigSource } = source;
  const { bigEndian: bigTarget } = target;
  const { entries } = rows;
  const count = entries.length;
  const { lengths: baseLengths, strides: baseStrides } = listed === SOURCE ? source : target;
  // Lists that span about as much share a plan.
  const isWide = count <= FEW_ROWS || 2 * (rows.most - rows.least) >= baseLengths[axis];
  const [least, most] = isWide ? [0, baseLengths[axis] - 1] : [rows.least, rows.most];
  // Channels within one vector become a swizzle, whose plan needs the entries.
  const areChannels =
    listed === SOURCE && count <= VECTOR && lengths.length > 1 && (most + 1) * Math.abs(baseStrides[axis]) <= VECTOR;

  const key = [
    KEYS.rows,
    op?.combination ?? -1,
    element.code,
    Number(bigSource),
    Number(bigTarget),
    listed,
    axis,
    count,
    least,
    most,
    lengths.length,
  ];
  for (let i = 0; i < lengths.length; i++) key.push(i === axis ? 0 : lengths[i], source.strides[i], target.strides[i]);
  if (areChannels) key.push(...entries);
  const nest = cached(key, () => {
    const lookup = {
      operand: listed,
      entries: areChannels ? entries.slice() : undefined,
      first: 0,
      least,
      most,
      alignment: 1,
    };
    const axes = lengths.map((length, i) =>
      axisOf(i === axis ? count : length, [source.strides[i], target.strides[i]], i === axis ? lookup : undefined),
    );
    return op
      ? op.nestOf(axes, op.combination, element, bigSource, bigTarget)
      : indexedNest(axes, [field(0, 0, element.bytes, swapBetween(source, target))]);
  });
  return { nest, backings: [source.backing, target.backing], addresses: [source.at, target.at], list: entries };
}
