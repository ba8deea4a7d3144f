// What the operations need of an array that they read or write block by block, wherever it is stored.
import type { DTypeInfo } from "../../core/dtypes.js";
import { constantView } from "../../describe/constant.js";
import type { StridedView } from "../../describe/view.js";
import { elementCount } from "../../form/strides.js";
import type { Calls } from "../call-each.js";
import type { Settings } from "../settings.js";
import { type Box, type Grid, boxesOf, wholeBox } from "./grid.js";
import { type BlockJob, type Pace, type Room, runJobs } from "./jobs.js";

/** Gets a view with the shape of `box`, which is only lent. */
export type Visitor = (box: Box, view: StridedView) => void;

/** One array of one call. Boxes lie inside it, and are not empty. */
export interface Blocked {
  readonly settings: Settings;
  readonly element: DTypeInfo;
  readonly lengths: readonly number[];
  readonly concurrency: number;
  /** The most bytes that one call usually moves. */
  readonly callBytes: number;
  /** The boxes that are quickest to read. Each is one chunk's part, or has at most `blockBytes`. */
  grid(blockBytes?: number): Grid;
  /** A grid whose boxes have at most these lengths. Where they can, they hold whole chunks. */
  gridOf(steps: readonly number[]): Grid;
  /** The time that reading or writing boxes of these lengths takes, as bytes moved for each byte of the array. */
  cost(steps: readonly number[]): number;
  /** What the calls for all the boxes of a grid add to the progress. */
  byteCount(grid: Grid): number;
  read(box: Box, into: StridedView): Calls;
  /** Reads a box to wherever is quickest. The view is good until the job ends, and must not be written. */
  lend(box: Box, room: Room): BlockJob<StridedView>;
  /** Reads the boxes of its own grid, and visits each as it arrives. */
  visitAll(visit: Visitor): Promise<void>;
  /** It calls `fill` to set the elements of boxes that cover `box`, at any time until the calls have ended. */
  write(box: Box, room: Room, fill: Visitor): Calls;
}

/** A view with the array's shape and dtype and no data, for the checks of the operations in memory. */
export function outlineOf({ settings, element, lengths }: Blocked): StridedView {
  return constantView(settings.caller, "source", undefined, element, lengths, true);
}

/** Enough blocks are open to keep all the calls busy, and two at least, so that one is read while another is worked on. */
export function paceOf(
  { settings, element, concurrency, callBytes }: Pick<Blocked, "settings" | "element" | "concurrency" | "callBytes">,
  { steps }: Grid,
  inOrder: boolean,
): Pace {
  const callsInBlock = (elementCount(steps) * element.bytes) / callBytes;
  const mostOpen = Math.min(Math.max(Math.ceil(concurrency / callsInBlock), 2), concurrency);
  return { concurrency, mostOpen, inOrder, signal: settings.signal };
}

/** Reads and visits each box of the grid. Unless it is `inOrder`, they come as they arrive. */
export function forEachBlock(source: Blocked, grid: Grid, inOrder: boolean, visit: Visitor): Promise<void> {
  const boxes = boxesOf(grid, wholeBox(source.lengths));
  return runJobs(boxes, paceOf(source, grid, inOrder), (box, room) => visiting(source, box, room, visit));
}

function* visiting(source: Blocked, box: Box, room: Room, visit: Visitor): BlockJob {
  visit(box, yield* source.lend(box, room));
}
