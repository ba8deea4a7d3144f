// From a dense matrix to the entries of a sparse one.
import { checkIntegers } from "../../core/checks.js";
import { freshArray } from "../../core/dtypes.js";
import { fail, show } from "../../core/errors.js";
import type { View } from "../../describe/view-type.js";
import { type StridedView, checkView } from "../../describe/view.js";
import type { Executor } from "../../exec/executor.js";
import { type Job, type Phases, phase } from "../../exec/jobs.js";
import type { Backing } from "../../memory/backing.js";
import type { Result } from "./result.js";
import type { Entries, Lines } from "./scanner.js";
import { CLOSE_UP, FILL, SURVEY, miscounted, sampledShare } from "./scans.js";
import { checkTolerance } from "./threshold.js";

/** The kernels' indices are unsigned 32-bit numbers. */
const LONGEST_LINE = 2 ** 32 - 1;
/** Nanoseconds to scan a byte, and to move one. */
const BYTE_COST = 0.05;
const MOVED_BYTE_COST = 0.1;
/** Without `into`, a matrix that has no more entries than this is read only once. */
const MOST_UNCOUNTED_ENTRIES = 2 ** 18;
/** Threads store their entries apart, and then close the gaps. With more to move, counting first is quicker. */
const MOST_MOVED_SHARE = 0.2;

export function checkMatrix(caller: string, name: string, value: View): StridedView {
  const matrix = checkView(caller, name, value);
  if (matrix.lengths.length !== 2)
    fail("INVALID_ARGUMENT", caller, `\`${name}\` must have two axes, got the shape ${show(matrix.lengths)}`);
  return matrix;
}

/** Its rows if `axis` is 0, and else its columns. */
export function linesOf(
  executor: Executor,
  caller: string,
  matrix: StridedView,
  axis: number,
  tolerance: unknown,
): Lines {
  const { at, lengths, strides, element, bigEndian } = matrix;
  const [count, length] = [lengths[axis], lengths[1 - axis]];
  if (length > LONGEST_LINE && count > 0)
    fail("LIMIT", caller, `a row or a column may have at most 2^32 - 1 elements, got the shape ${show(lengths)}`);
  const [width, swap] = [element.bytes, bigEndian ? element.wordBytes : 1];
  const test = checkTolerance(caller, tolerance, element);
  return {
    at,
    count,
    length,
    pitch: strides[axis],
    stride: strides[1 - axis],
    width,
    swap,
    test,
    jsOnly: executor.forced === "js",
  };
}

/** Lines [first, end), of which those before `stored` have their entries from `zone` on in the survey's room. */
interface Share {
  readonly first: number;
  readonly end: number;
  readonly stored: number;
  readonly zone: number;
}

function someLines(lines: Lines, first: number, end: number): Lines {
  return { ...lines, at: lines.at + first * lines.pitch, count: end - first };
}

function evenShares(executor: Executor, lines: Lines, arrays: Backing[], room = 0): Share[] {
  const count = Math.min(
    lines.count,
    executor.shareCount(lines.count * lines.length * lines.width * BYTE_COST, arrays),
  );
  const firstOf = (share: number): number => Math.floor((lines.count * share) / count);
  return Array.from({ length: count }, (_, share) => {
    const first = firstOf(share);
    return { first, end: firstOf(share + 1), stored: first, zone: Math.floor((room * first) / lines.count) };
  });
}

/** Line i has the entries from `pointers[i]` to `pointers[i + 1]`. With `room`, the first lines of each share are stored. */
export function* survey(
  caller: string,
  executor: Executor,
  lines: Lines,
  dense: Backing,
  room?: Entries & { capacity: number; base: number },
): Phases<{ pointers: Float64Array; shares: Share[] }> {
  const pointers = freshArray(caller, "float64", lines.count + 1);
  if (lines.count === 0 || lines.length === 0) return { pointers, shares: [] };
  // A broadcast matrix may be far larger than memory, so only what lies in memory is counted.
  const [repeatsLines, repeatsElements] = [
    lines.pitch === 0 && lines.count > 1,
    lines.stride === 0 && lines.length > 1,
  ];
  if (repeatsLines || repeatsElements) {
    const distinct = { ...lines, count: repeatsLines ? 1 : lines.count, length: repeatsElements ? 1 : lines.length };
    const { pointers: few } = yield* survey(caller, executor, distinct, dense);
    for (let i = 1; i <= lines.count; i++)
      pointers[i] = (repeatsLines ? i * few[1] : few[i]) * (lines.length / distinct.length);
    return { pointers, shares: evenShares(executor, lines, [dense]) };
  }

  const arrays = room ? [dense, room.data, room.indices] : [dense];
  const isCrowded =
    room && evenShares(executor, lines, arrays).length > 1 && sampledShare(lines, dense) > MOST_MOVED_SHARE;
  const capacity = room && !isCrowded ? room.capacity : 0;
  const shares = evenShares(executor, lines, arrays, capacity);
  const inputs = shares.map(({ first, end, zone }, i) => ({
    lines: someLines(lines, first, end),
    base: room?.base ?? 0,
    start: zone,
    end: shares[i + 1]?.zone ?? capacity,
  }));
  const outputs = yield* phase(SURVEY, arrays, inputs);
  let line = 0;
  for (const { counts } of outputs)
    for (let i = 0; i < counts.length; i++, line++) pointers[line + 1] = pointers[line] + counts[i];
  return { pointers, shares: shares.map((share, i) => ({ ...share, stored: share.first + outputs[i].storedLines })) };
}

export function checkCounts(caller: string, counts: unknown, { count, length }: Lines): Float64Array {
  const list = checkIntegers(caller, "counts", counts, 0);
  if (list.length !== count)
    fail(
      "INVALID_ARGUMENT",
      caller,
      `\`counts\` must have one entry for each of ${count} rows or columns, got ${list.length}`,
    );
  const pointers = freshArray(caller, "float64", count + 1);
  for (let i = 0; i < count; i++) pointers[i + 1] = pointers[i] + (list[i] > length ? miscounted(i, list[i]) : list[i]);
  return pointers;
}

/** `counted` has the pointers that the caller's counts make, if there are any. */
export function* fromDense(
  caller: string,
  executor: Executor,
  lines: Lines,
  dense: Backing,
  counted: Float64Array | undefined,
  result: Result,
): Phases<void> {
  const { base } = result;
  const room = counted ? undefined : result.room(Math.min(lines.count * lines.length, MOST_UNCOUNTED_ENTRIES));
  const { pointers, shares } = counted
    ? { pointers: counted, shares: evenShares(executor, lines, [dense]) }
    : yield* survey(caller, executor, lines, dense, room && { ...room, base });
  const entries = result.allocate(pointers);

  // Within one room, those that move down go first and in order, and then those that move up, in reverse.
  const movesDown = ({ first, zone }: Share): boolean => pointers[first] <= zone;
  const moves = [...shares.filter(movesDown), ...shares.filter((each) => !movesDown(each)).reverse()]
    .filter(({ first, zone }) => room?.data !== entries.data || zone !== pointers[first])
    .map(({ first, stored, zone }) => ({ from: zone, to: pointers[first], count: pointers[stored] - pointers[first] }));
  if (room) {
    const parts = [room.data, entries.data, room.indices, entries.indices];
    const inputs = [lines.width, entries.indices.dtype.bytes].map((bytes, part) => ({ part, bytes, moves }));
    const moved = moves.reduce((sum, { count }) => sum + count, 0);
    yield* inPhase(
      executor.shareCount(moved * (lines.width + 4) * MOVED_BYTE_COST, parts) > 1,
      CLOSE_UP,
      parts,
      inputs,
    );
  }

  // Lines that were found empty need no second look.
  const inputs = shares
    .filter(({ stored, end }) => (counted ? lines.length > 0 : pointers[end] > pointers[stored]))
    .map(({ stored, end }) => ({
      lines: someLines(lines, stored, end),
      base,
      pointers: pointers.subarray(stored, end + 1),
      firstLine: stored,
    }));
  const arrays = [dense, entries.data, entries.indices];
  yield* inPhase(executor.shareCount(Infinity, arrays) > 1, FILL, arrays, inputs);
}

function* inPhase<Input>(spreads: boolean, job: Job<Input, void>, arrays: Backing[], inputs: Input[]): Phases<void> {
  if (spreads) yield* phase(job, arrays, inputs);
  else for (const input of inputs) job.run(input, arrays);
}
