// "The source is read first": the one place that decides whether a job's inputs overlap its targets, and copies them if so.
// An operation whose result is smaller than its input, such as a gather or a sum, asks `areApart` instead, and if they are
// not makes its result elsewhere and writes that last.
import type { Executor } from "../exec/executor.js";
import { addressRange, denseStrides, elementCount } from "../form/strides.js";
import { copyRun } from "../kernels/copy/runs.js";
import type { Backing } from "../memory/backing.js";
import { type MovableView, copyApart } from "./move.js";
import { type Located, SEVERAL, Targets, viewsShareBytes } from "./overlap.js";
import type { Piece } from "./piece.js";
import { Spare, alignedBytes } from "./spare.js";
import type { Strided } from "./tasks.js";

/** Bytes in packing order that need not be a view. They bring the code that moves them, so that views need not load it. */
export interface PackedBytes {
  readonly size: number;
  /** The array of the first piece. */
  readonly backing: Backing;
  /** Undefined if the pieces may lie in several memories. */
  readonly soleMemory: object | undefined;
  /** Its pieces, or only those in `memory` if that is given. */
  piecesIn(memory: object | undefined): readonly Piece[];
  /** Packs it to `room` at `at`, and returns that copy. */
  copiedTo(executor: Executor, room: Backing, at: number): this;
}

/** Whether the work is right although input number `input` overlaps the target `met`, and no other. */
export type Tolerance = (input: number, met: Located) => boolean;

/** The numbers of the inputs that may overlap a target. */
export interface Overlap {
  /** These must be copied before anything is written. */
  readonly endangered: readonly number[];
  readonly tolerated: ReadonlySet<number>;
}

/** Undefined if no input shares a byte with a target. They are all located, or else they are one PackedBytes each. */
export function findOverlap(
  inputs: readonly (Located | PackedBytes)[],
  targets: readonly (Located | PackedBytes)[],
  tolerates?: Tolerance,
): Overlap | undefined {
  if (inputs.length === 0 || targets.length === 0) return undefined;
  const target = targets[0];
  if (targets.length === 1 && liesInOtherMemory(inputs, target)) return undefined;
  const written = new Targets(
    isPacked(target) ? target.piecesIn((inputs[0] as PackedBytes).soleMemory) : (targets as Located[]),
  );
  return overlapBy(
    inputs,
    (input) =>
      isPacked(input) ? metByAny(written, input.piecesIn((target as PackedBytes).soleMemory)) : written.metBy(input),
    tolerates,
  );
}

/**
 * As `findOverlap`, for views that are not empty and one target. It needs no search and no forms, so a program that only
 * moves views is bundled without those.
 */
export function overlapWith(inputs: readonly Strided[], target: Strided, tolerates: Tolerance): Overlap | undefined {
  return overlapBy(inputs, (input) => (viewsShareBytes(input, target) ? target : undefined), tolerates);
}

/** `metBy` gives the target that an input may overlap. */
function overlapBy<I>(
  inputs: readonly I[],
  metBy: (input: I) => Located | typeof SEVERAL | undefined,
  tolerates?: Tolerance,
): Overlap | undefined {
  let overlap: { endangered: number[]; tolerated: Set<number> } | undefined;
  for (let i = 0; i < inputs.length; i++) {
    const met = metBy(inputs[i]);
    if (!met) continue;
    overlap ??= { endangered: [], tolerated: new Set() };
    if (met !== SEVERAL && tolerates?.(i, met)) overlap.tolerated.add(i);
    else overlap.endangered.push(i);
  }
  return overlap;
}

/** The usual case, which needs no closer look. */
function liesInOtherMemory(inputs: readonly (Located | PackedBytes)[], target: Located | PackedBytes): boolean {
  const written = isPacked(target) ? target.soleMemory : target.backing.memory;
  for (let i = 0; i < inputs.length; i++) {
    const input = inputs[i];
    const read = isPacked(input) ? input.soleMemory : input.backing.memory;
    if (!read || !written || read === written) return false;
  }
  return true;
}

function metByAny(written: Targets, pieces: readonly Piece[]): Located | typeof SEVERAL | undefined {
  if (pieces.length === 1) return written.metBy(pieces[0]);
  return pieces.some((piece) => written.metBy(piece)) ? SEVERAL : undefined;
}

function isPacked(input: Located | PackedBytes): input is PackedBytes {
  return "soleMemory" in input;
}

/** Whether no input shares a byte with a target. */
export function areApart(inputs: readonly Located[], targets: readonly Located[]): boolean {
  return findOverlap(inputs, targets) === undefined;
}

/**
 * Calls `work` with inputs that writing the targets cannot change, unless it `tolerates` that. Where all are apart, these
 * are the given ones and nothing is allocated. Otherwise `work` also gets the overlap, and copies that last until it returns.
 */
export function readFirst<I extends MovableView>(
  executor: Executor,
  caller: string,
  inputs: readonly I[],
  targets: readonly I[],
  work: (executor: Executor, inputs: readonly I[], overlap?: Overlap) => void,
  tolerates?: Tolerance,
  spare?: Spare,
): void {
  withSafeInputs(executor, caller, inputs, targets[0], findOverlap(inputs, targets, tolerates), work, spare);
}

/** The rest of `readFirst`, once the overlap is known. The copies are made near `target`, which is any of the targets. */
export function withSafeInputs<I extends MovableView>(
  executor: Executor,
  caller: string,
  inputs: readonly I[],
  target: I,
  overlap: Overlap | undefined,
  work: (executor: Executor, inputs: readonly I[], overlap?: Overlap) => void,
  spare?: Spare,
): void {
  if (!overlap?.endangered.length) return work(executor, inputs, overlap);

  const { now } = executor;
  const endangered = overlap.endangered.map((i) => inputs[i]);
  const hull = hullOf(endangered);
  const size = hull ? hull.high - hull.low : roomFor(endangered);
  (spare ?? new Spare()).lend(caller, [endangered[0].backing, target.backing], size, (room, start) => {
    if (hull) copyRun(endangered[0].backing, hull.low, room, start, size);
    const safe = inputs.slice();
    let at = start;
    for (const i of overlap.endangered) {
      const input = inputs[i];
      safe[i] = hull
        ? input.relocated(room, start + input.at - hull.low, input.strides)
        : copiedView(now, input, room, at);
      at += roomFor([input]);
    }
    work(now, safe, overlap);
  });
}

/** As `readFirst`, for packed bytes. Nothing is tolerated. */
export function readPackedFirst<P extends PackedBytes>(
  executor: Executor,
  caller: string,
  input: P,
  target: P,
  work: (executor: Executor, input: P) => void,
  spare?: Spare,
): void {
  if (!findOverlap([input], [target])) return work(executor, input);
  const { now } = executor;
  (spare ?? new Spare()).lend(caller, [input.backing, target.backing], alignedBytes(input.size), (room, at) =>
    work(now, input.copiedTo(now, room, at)),
  );
}

/**
 * One range of addresses around all the inputs, if they are views of one array that fill at least half of it, as a
 * whole image or its channels do. Copying that range as one run is quicker than copying each view.
 */
function hullOf(inputs: readonly Strided[]): { low: number; high: number } | undefined {
  let low = Infinity;
  let high = 0;
  for (const input of inputs) {
    if (input.backing !== inputs[0].backing) return undefined;
    const range = addressRange(input, input.element.bytes);
    low = Math.min(low, range[0]);
    high = Math.max(high, range[1]);
  }
  return high - low <= 2 * roomFor(inputs) ? { low, high } : undefined;
}

function roomFor(inputs: readonly Strided[]): number {
  let bytes = 0;
  for (const input of inputs) bytes += alignedBytes(elementCount(distinctLengths(input)) * input.element.bytes);
  return bytes;
}

/** A copy without gaps, from `at` on. It holds what the view repeats only once. */
export function copiedView<V extends MovableView>(executor: Executor, view: V, room: Backing, at: number): V {
  const { backing, element, bigEndian, strides } = view;
  const lengths = distinctLengths(view);
  const dense = denseStrides(lengths, element.bytes, "C");
  copyApart(
    executor,
    { backing, element, bigEndian, at: view.at, lengths, strides },
    { backing: room, element, bigEndian, at, lengths, strides: dense },
  );
  return view.relocated(
    room,
    at,
    dense.map((stride, axis) => strides[axis] && stride),
  );
}

/** A view's lengths, with 1 on the axes along which it is broadcast. */
export function distinctLengths({ lengths, strides }: Strided): number[] {
  return lengths.map((length, axis) => (strides[axis] ? length : 1));
}
