// From a dense matrix to the entries of a sparse one, in shares of lines that a pool can give to its threads.
import { checkIntegers } from "../../core/checks.js";
import { DTYPES } from "../../core/dtypes.js";
import { fail, show } from "../../core/errors.js";
import { checkArray } from "../../describe/check-array.js";
import type { AnyShaped } from "../../describe/shaped.js";
import type { StridedView } from "../../describe/view.js";
import { type Executor, planTask } from "../../exec/executor.js";
import { runStep } from "../../exec/interpreter.js";
import { type Job, type Phases, phase } from "../../exec/jobs.js";
import { copyRun } from "../../kernels/copy/runs.js";
import { type Entries, sumOf } from "../../kernels/sparse/entries.js";
import { type Lines, type TileVisitor, scanNest } from "../../kernels/sparse/family.js";
import { type Scan, type Stored, scanLines, someLines } from "../../kernels/sparse/scanner.js";
import type { Backing } from "../../memory/backing.js";
import { stridedTask } from "../../move/tasks.js";
import type { Axis } from "../../nest/axis.js";
import type { Nest, Path } from "../../nest/nest.js";
import type { Result } from "./result.js";
import { checkTolerance } from "./threshold.js";

/** The kernels' indices and counts are unsigned 32-bit numbers. */
const LONGEST_LINE = 2 ** 32 - 1;
/**
 * The nanoseconds to scan a byte. Higher makes a pool split work too small to gain; lower leaves threads idle. Measure
 * this and the next with `npm run bench -- sparse`.
 */
const BYTE_COST = 0.05;
/**
 * Without `into`, the first pass has room for this many entries, so a matrix with no more is read only once. Higher
 * allocates more that may go unused; lower reads more matrices twice.
 */
const MOST_UNCOUNTED_ENTRIES = 2 ** 18;

export interface Dense extends Pick<Scan, "lines" | "test" | "base" | "forced"> {
  readonly backing: Backing;
}

/** A dense matrix whose arguments are in order. The lines are its rows if `axis` is 0, and else its columns. */
export interface Matrix extends Pick<Scan, "test" | "base" | "forced"> {
  readonly caller: string;
  readonly array: AnyShaped;
  readonly axis: number;
}

export function checkTwoAxes(caller: string, name: string, value: unknown): AnyShaped {
  const array = checkArray(caller, name, value);
  if (array.lengths.length !== 2)
    fail("INVALID_ARGUMENT", caller, `\`${name}\` must have two axes, got the shape ${show(array.lengths)}`);
  return array;
}

/** `base` is that of the result's indices. */
export function checkMatrix(
  { forced }: Executor,
  caller: string,
  array: AnyShaped,
  axis: number,
  tolerance: unknown,
  base: number,
): Matrix {
  const { lengths } = array;
  if (lengths[1 - axis] > LONGEST_LINE && lengths[axis] > 0)
    fail("LIMIT", caller, `a row or a column may have at most 2^32 - 1 elements, got the shape ${show(lengths)}`);
  return { caller, array, axis, test: checkTolerance(caller, tolerance, array.element), base, forced };
}

/** `view` is the matrix's array, or some of its lines. */
export function denseOf({ axis, test, base, forced }: Matrix, view: StridedView): Dense {
  const { backing, at, lengths, strides, element, bigEndian } = view;
  const lines = {
    at,
    count: lengths[axis],
    length: lengths[1 - axis],
    pitch: strides[axis],
    stride: strides[1 - axis],
    width: element.bytes,
    swap: bigEndian ? element.wordBytes : 1,
  };
  return { backing, lines, test, base, forced };
}

export function checkCounts(caller: string, counts: unknown, { array, axis }: Matrix): Float64Array {
  const count = array.lengths[axis];
  const length = array.lengths[1 - axis];
  const list = checkIntegers(caller, "counts", counts, 0);
  if (list.length !== count)
    fail(
      "INVALID_ARGUMENT",
      caller,
      `\`counts\` must have one entry for each of ${count} rows or columns, got ${list.length}`,
    );
  for (let i = 0; i < count; i++) if (list[i] > length) miscounted(i, list[i]);
  return list;
}

function miscounted(line: number, count: number): never {
  fail("INVALID_ARGUMENT", "toSparse", `\`counts[${line}]\` must be what \`countNonzeros\` gives, got ${count}`);
}

/** The arrays are the matrix, the data and the indices. A worker counts in a copy, so the counts are an output too. */
export const SCAN_JOB: Job<Scan, { counts: Uint32Array; stored: Stored }> = {
  name: "scan",
  run: (scan, [dense, data, indices]) => ({
    counts: scan.counts,
    stored: scanLines(scan, dense, { data, indices }, runScan),
  }),
};

function runScan(lines: Lines, dense: Backing, block: Backing, forced: Path | undefined, argument: TileVisitor): void {
  const { at, count, length, pitch, stride, width, swap } = lines;
  // The second and the third operand are no memory: their addresses count columns and rows.
  const operands = [
    { backing: dense, at, strides: [pitch, stride] },
    { backing: block, at: 0, strides: [0, 1] },
    { backing: block, at: 0, strides: [1, 0] },
  ].map(({ backing, at, strides }) => ({ backing, at, strides, element: DTYPES.uint8, bigEndian: false }));
  const { plan, frame } = planTask(
    stridedTask(denseScanNest, { width, swap }, [count, length], operands, { argument }),
    forced,
  );
  runStep(plan, frame);
}

function denseScanNest([rows, row]: Axis[], _: unknown, { width, swap }: Pick<Lines, "width" | "swap">): Nest {
  return scanNest({ at: 0, count: rows.count, length: row.count, pitch: rows.source, stride: row.source, width, swap });
}

/**
 * The scan of lines [first, last), which stores entries [start, end). `counts` are those of the whole matrix: the scan
 * fills them in, or if it `isCounted` is checked against them.
 */
function scanOf(
  { lines, test, base, forced }: Dense,
  counts: Uint32Array,
  isCounted: boolean,
  first: number,
  last: number,
  start: number,
  end: number,
): Scan {
  const own = last - first < counts.length ? counts.subarray(first, last) : counts;
  const [found, expected] = isCounted ? [new Uint32Array(own.length), own] : [own];
  return { lines: someLines(lines, first, last), test, base, forced, start, end, counts: found, expected };
}

function* runScans(scans: Scan[], arrays: Backing[]): Phases<Stored[]> {
  return (yield* phase(SCAN_JOB, arrays, scans)).map(({ counts, stored }, i) => {
    if (counts !== scans[i].counts) scans[i].counts.set(counts);
    return stored;
  });
}

function shareCount(executor: Executor, { count, length, width }: Lines, arrays: Backing[]): number {
  return Math.min(length && count, executor.shareCount(count * length * width * BYTE_COST, arrays));
}

/** One scan for each share, with equally many of the lines, and of `room` entries. */
function evenScans(executor: Executor, dense: Dense, counts: Uint32Array, arrays: Backing[], room: number): Scan[] {
  const shares = shareCount(executor, dense.lines, arrays);
  const cut = (whole: number, i: number): number => Math.floor((whole * i) / shares);
  const scans: Scan[] = [];
  const { count } = dense.lines;
  for (let i = 0; i < shares; i++)
    scans.push(scanOf(dense, counts, false, cut(count, i), cut(count, i + 1), cut(room, i), cut(room, i + 1)));
  return scans;
}

/** The counts start as zeros. A broadcast matrix may be far larger than memory, so only what lies in memory is read. */
export function* countLines(executor: Executor, dense: Dense, counts: Uint32Array): Phases<void> {
  const { lines, backing } = dense;
  const count = Math.min(lines.count, lines.pitch ? Infinity : 1);
  const length = Math.min(lines.length, lines.stride ? Infinity : 1);
  const arrays = [backing, backing, backing];
  yield* runScans(evenScans(executor, { ...dense, lines: { ...lines, count, length } }, counts, arrays, 0), arrays);
  if (length < lines.length) for (let i = 0; i < count; i++) counts[i] *= lines.length;
  counts.fill(counts[0], count);
}

/**
 * A first pass counts, and meanwhile stores what it has room for, which is often all. A second stores the rest. `given`
 * has the caller's counts, if there are any.
 */
export function* fromDense(
  executor: Executor,
  dense: Dense,
  given: Float64Array | undefined,
  result: Result,
): Phases<void> {
  const { lines, backing } = dense;
  // The caller's code may run while threads work, and must not reach their counts.
  const counts = result.counts(shareCount(executor, lines, [backing]) > 1 ? lines.count : undefined);
  const isBroadcast = (!lines.pitch && lines.count > 1) || (!lines.stride && lines.length > 1);
  const room = result.room(given ? 0 : Math.min(lines.count * lines.length, MOST_UNCOUNTED_ENTRIES));
  const arrays = [backing, room.data, room.indices];
  const scans = evenScans(executor, dense, counts, arrays, room.capacity);
  const stored = given || isBroadcast ? [] : yield* runScans(scans, arrays);
  if (given) counts.set(given);
  else if (isBroadcast) yield* countLines(executor, dense, counts);

  const shifts: Shift[] = [];
  const rest: Scan[] = [];
  const firsts: number[] = [];
  let total = 0;
  for (let i = 0, first = 0; i < scans.length; first += scans[i++].lines.count) {
    const middle = first + (stored[i]?.lines ?? 0);
    const last = first + scans[i].lines.count;
    const count = stored[i]?.entries ?? 0;
    const left = sumOf(counts, middle, last);
    shifts.push({ from: scans[i].start, to: total, count });
    total += count + left;
    // Lines that were found empty need no second look.
    if (!given && left === 0) continue;
    rest.push(scanOf(dense, counts, true, middle, last, total - left, total));
    firsts.push(middle);
  }
  const entries = result.allocate(total);
  closeUp(shifts, room, entries);
  if (rest.length) yield* runScans(rest, [backing, entries.data, entries.indices]);
  rest.forEach((scan, i) => checkFound(scan, counts, firsts[i]));
  result.finish(counts);
}

/** Stores the entries of a band, whose lines have the `counts` from `first` on, from entry `start` on. Returns where they end. */
export function storeCounted(band: Dense, counts: Uint32Array, first: number, entries: Entries, start: number): number {
  const own = counts.subarray(first, first + band.lines.count);
  const end = start + sumOf(own, 0, own.length);
  const scan = scanOf(band, own, true, 0, own.length, start, end);
  scanLines(scan, band.backing, entries, runScan);
  checkFound(scan, counts, first);
  return end;
}

/** A scan of the lines from `first` on must have found what `counts` says. */
function checkFound({ counts: found }: Scan, counts: Uint32Array, first: number): void {
  for (let k = 0; k < found.length; k++) if (found[k] !== counts[first + k]) miscounted(first + k, counts[first + k]);
}

interface Shift {
  readonly from: number;
  readonly to: number;
  readonly count: number;
}

/** Moves what each share stored in the room to its place. Those that move down go first, and then the rest in reverse. */
function closeUp(shifts: Shift[], room: Entries, entries: Entries): void {
  const order = [
    ...shifts.filter(({ from, to }) => to <= from),
    ...shifts.filter(({ from, to }) => to > from).reverse(),
  ];
  for (const field of ["data", "indices"] as const) {
    const source = room[field];
    const target = entries[field];
    const { bytes } = target.dtype;
    for (const { from, to, count } of order)
      if (count > 0 && (from !== to || source.buffer !== target.buffer))
        copyRun(source, from * bytes, target, to * bytes, count * bytes);
  }
}
