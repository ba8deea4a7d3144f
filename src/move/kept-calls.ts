// A call of a few KiB spends most of its time on finding overlap, on cutting and grouping, and on finding plans and staging
// for them. So one that keeps coming up is given one key, and under that a kept call: plans that run between fixed blocks
// of scratch. Each input is copied to its block, the plans run, and each target is copied from its block. All is read before
// anything is written, so overlap does not matter. A kept call holds scratch, and never the user's memory.
// `npm run bench -- calls` measures the limits.
import { type Executor, type PlannedTask, type Task, planTask } from "../exec/executor.js";
import { addressRange, elementCount } from "../form/strides.js";
import { copyRun } from "../kernels/copy/runs.js";
import type { Backing } from "../memory/backing.js";
import { workspaceFor } from "../memory/home.js";
import { type Scratch, scratchOf, stackBytes } from "../memory/scratch.js";
import { cached, countBytes } from "../plan/cache.js";
import { type Key, keyOf } from "../plan/key.js";
import { type MovableView, type Move, moveOf } from "./move.js";
import { axesAroundRun } from "./small.js";
import { type Strided, addOperand } from "./tasks.js";

/** The most bytes in a call's blocks. Copying more would take longer than it saves. */
const MOST_BYTES = 32 * 1024;
/**
 * The most parts in a call, where each move counts those of its finer side, and a view is one. Higher makes longer keys and
 * searches more spans for each view; lower cuts more mosaics again at each call.
 */
const MOST_PARTS = 64;
/**
 * A call is kept once it has come up so often. Planning it takes as long as some dozens of calls save, so lower loses on
 * shapes that seldom repeat, and higher on those that do.
 */
const LEAST_CALLS = 16;
/** A generous estimate of the memory that a block or a task's runner takes, in bytes. */
const KEPT_BYTES = 8 * 1024;

/** A view, or a mosaic, whose parts each fill a box from the indices `corner` on. */
type Side =
  | (MovableView & { readonly parts?: undefined })
  | (Pick<Strided, "lengths" | "element"> & {
      readonly parts: readonly { readonly corner: readonly number[]; readonly view: MovableView }[];
    });

/** The addresses [low, high) of an array hold all that a call reads of it, or else all that it writes. */
interface Span {
  readonly backing: Backing;
  readonly isWritten: boolean;
  /** The address of its first view. The key has those of the others as distances from this one. */
  readonly at: number;
  low: number;
  high: number;
}

interface KeptCall {
  readonly scratch: Scratch;
  /** Where its blocks start. It can run while scratch is free from there on. */
  readonly at: number;
  /** One for each span. */
  readonly blocks: readonly Backing[];
  /** Each runs one task between the blocks. */
  readonly runners: readonly (() => void)[];
}

/** How moves of one kind become the work of a kept call. Mosaics bring their own. */
export interface Keeper<M> {
  /** Cuts the moves into moves between views, passes each through `inBlocks`, and makes tasks of the results. */
  tasks(moves: readonly M[], inBlocks: (move: Move) => Move): readonly Task[];
  /** A function that runs the task each time it is called. */
  runner(task: Task, planned: PlannedTask): () => void;
}

/**
 * Does the moves as a kept call if they are one, and returns whether it did. All that any of them reads counts as read
 * first. Tests force the path "resident" to have a call kept at once.
 */
export function ranKept<M extends Move<Side>>({ forced }: Executor, moves: readonly M[], keeper: Keeper<M>): boolean {
  if (forced && forced !== "resident") return false;
  const spans: Span[] = [];
  const key = keyOf(newEntry);
  let gapBytes = 0;
  let partCount = 0;
  for (let i = 0; i < moves.length; i++) {
    const { source, target, factors, action } = moves[i];
    const { lengths } = target;
    const { settings } = action;
    const count = elementCount(lengths);
    if (!settings || count === 0 || count > MOST_BYTES) return false;
    partCount += Math.max(source.parts?.length ?? 1, target.parts?.length ?? 1);
    if (partCount > MOST_PARTS) return false;
    gapBytes -= count * target.element.bytes;
    key.addFields(settings);
    key.addNumber(lengths.length);
    key.addNumbers(lengths);
    addSide(key, spans, source, false);
    addSide(key, spans, target, true);
    for (let k = 0; k < factors.length; k++) addView(key, spans, factors[k], false);
  }
  let bytes = 0;
  for (let i = 0; i < spans.length; i++) {
    const { low, high, isWritten } = spans[i];
    bytes += high - low;
    if (isWritten) gapBytes += high - low;
  }
  // A block goes back whole, and a target's gaps must never be written: a thread or a file's read may be filling them.
  if (bytes > MOST_BYTES || gapBytes !== 0) return false;

  const entry = cached(key, newEntry);
  if (!entry.kept && (++entry.calls % LEAST_CALLS === 0 || forced)) entry.kept = keptCall(moves, spans, bytes, keeper);
  const { kept } = entry;
  if (!kept || kept.scratch.top > kept.at) return false;
  const { blocks, runners } = kept;
  for (let i = 0; i < spans.length; i++)
    if (!spans[i].isWritten) copyRun(spans[i].backing, spans[i].low, blocks[i], 0, blocks[i].length);
  for (let i = 0; i < runners.length; i++) runners[i]();
  for (let i = 0; i < spans.length; i++)
    if (spans[i].isWritten) spans[i].backing.bytes.set(blocks[i].bytes, spans[i].low);
  return true;
}

function newEntry(): { calls: number; kept: KeptCall | undefined } {
  return { calls: 0, kept: undefined };
}

function addSide(key: Key, spans: Span[], side: Side, isWritten: boolean): void {
  const { parts } = side;
  key.addNumber(parts ? parts.length : 0);
  if (!parts) addView(key, spans, side, isWritten);
  else
    for (let i = 0; i < parts.length; i++) {
      const { corner, view } = parts[i];
      key.addNumbers(corner);
      key.addNumbers(view.lengths);
      addView(key, spans, view, isWritten);
    }
}

/** Adds a view to its span, and all of it but its lengths to the key. */
function addView(key: Key, spans: Span[], view: Strided, isWritten: boolean): void {
  const { backing, at } = view;
  const index = indexOfSpan(spans, backing, isWritten);
  const span = (spans[index] ??= { backing, isWritten, at, low: at, high: at });
  const range = addressRange(view, view.element.bytes);
  span.low = Math.min(span.low, range[0]);
  span.high = Math.max(span.high, range[1]);
  key.addNumber(index);
  key.addNumber(at - span.at);
  addOperand(key, view);
}

/** The number of spans, if there is no such span yet. */
function indexOfSpan(spans: readonly Span[], backing: Backing, isWritten: boolean): number {
  let index = 0;
  while (index < spans.length && (spans[index].backing !== backing || spans[index].isWritten !== isWritten)) index++;
  return index;
}

/** Undefined without SIMD kernels, if scratch is too full, or if the targets name some bytes twice and so leave gaps. */
function keptCall<M>(
  moves: readonly M[],
  spans: readonly Span[],
  bytes: number,
  keeper: Keeper<M>,
): KeptCall | undefined {
  const workspace = workspaceFor([], LEAST_CALLS * bytes);
  const scratch = scratchOf(workspace);
  const size = spans.reduce((sum, { low, high }) => sum + stackBytes(high - low), 0);
  if (!workspace.simd || !scratch.canLend(size)) return undefined;
  return scratch.borrow(size, (room, at) => {
    let next = at;
    const blocks = spans.map(({ low, high, isWritten }) => {
      const block = room.slice(next, high - low);
      block.bytes.fill(isWritten ? GAP : 0);
      next += stackBytes(high - low);
      return block;
    });
    function inBlock(view: MovableView, isWritten = false): MovableView {
      const index = indexOfSpan(spans, view.backing, isWritten);
      const placed = view.relocated(blocks[index], view.at - spans[index].low, view.strides);
      if (isWritten) clear(placed, placed.at, 0, axesAroundRun(placed, placed));
      return placed;
    }
    const tasks = keeper.tasks(moves, ({ source, target, factors, action }) =>
      moveOf(
        inBlock(source),
        inBlock(target, true),
        action,
        factors.map((factor) => inBlock(factor)),
      ),
    );
    if (blocks.some((block) => block.bytes.includes(GAP))) return undefined;
    countBytes(KEPT_BYTES * (blocks.length + tasks.length));
    const runners = tasks.map((task) => keeper.runner(task, planTask(task, undefined, bytes, "staged")));
    return { scratch, at, blocks, runners };
  });
}

/** Marks the bytes of a written block, until a target is found to have them. */
const GAP = 1;

/** Zeroes a view's runs from `at` on, at each index of the axes from `first` up to `rank`. */
function clear(view: Strided, at: number, first: number, rank: number): void {
  const { backing, lengths, strides, element } = view;
  if (first === rank) backing.bytes.fill(0, at, at + elementCount(lengths.slice(rank)) * element.bytes);
  else for (let i = 0; i < lengths[first]; i++) clear(view, at + i * strides[first], first + 1, rank);
}
