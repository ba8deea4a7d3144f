// From the selected entries of one sparse matrix to another: a copy if they are in order, and else a counting sort.
import { DTYPES, freshArray } from "../../core/dtypes.js";
import { fail } from "../../core/errors.js";
import { moveRun } from "../../kernels/copy/runs.js";
import { IntegerList, freshBacking, sumOf, unitsOf } from "../../kernels/sparse/entries.js";
import { selectedIndex } from "../../kernels/sparse/find.js";
import { countKeys, sortEntries } from "../../kernels/sparse/sort.js";
import type { Input } from "./input.js";
import { refuseChanged, checkLines, collect, forEachSpan, isDirect } from "./reader.js";
import type { Result } from "./result.js";

/**
 * A "coo" result with more rows than this for each entry is sorted by comparing, not by counting. Higher spends time
 * and memory on the counts of empty rows; lower takes the slower sort more often. Measure this and the next two with
 * `npm run bench -- sparse`.
 */
const MOST_ROWS_PER_ENTRY = 16;
/** The lines of the result that one band writes. Higher overflows the cache; lower passes over the input more often. */
const CACHED_LINES = 4096;
/**
 * The fewest entries, on average, of an input line in one band. Higher forgoes bands; lower jumps between lines too
 * often.
 */
const FEWEST_PER_BAND = 128;
const MOST_SORTED = 2 ** 30;

export function reformat(given: Input, result: Result): void {
  // The entries are sorted by their index on this side, which is their key.
  const side = Number(given.axis !== result.axis);
  if (given.compressed && side === 0 && isDirect(given, 1)) {
    const counts = result.counts();
    copyEntries(given, given.lists[1], result, checkLines(given, counts));
    return result.finish(counts);
  }

  let input = isDirect(given, 1) && given.count < MOST_SORTED ? given : collect(given);
  const total = input === given ? checkLines(given) : input.count;
  if (total >= MOST_SORTED) fail("LIMIT", given.caller, `at most 2^30 - 1 values can be sorted, got ${total}`);
  const isThin = result.format === "coo" && input.selections[side].length > MOST_ROWS_PER_ENTRY * total;
  if (isThin && input.compressed) input = collect(input);
  const { caller, compressed, element, selections, lists } = input;
  const { rows, keys, base } = isThin ? ranksOf(input, side) : { rows: undefined, keys: lists[side], base: input.base };

  // The spans to sort are the selected lines, or all of "coo".
  const spans = compressed ? selections[0].length : 1;
  const nexts = freshArray(caller, "int32", spans);
  const ends = freshArray(caller, "int32", spans);
  const counts = result.counts(rows?.length);
  let ascends = true;
  for (let span = 0; span < spans; span++) {
    const line = compressed ? selectedIndex(selections[0], span) : 0;
    nexts[span] = compressed ? Math.max((lists[0].get(line) - base) | 0, 0) : 0;
    ends[span] = compressed ? Math.min((lists[0].get(line + 1) - base) | 0, input.count) : total;
    ascends = countKeys(keys, base, nexts[span], ends[span], counts) && ascends;
  }
  if (sumOf(counts, 0, counts.length) !== total) refuseChanged(input);

  if (ascends && !compressed) copyEntries(input, lists[1 - side], result, total);
  else {
    const { data, indices } = result.allocate(total);
    const cursors = freshArray(caller, "int32", counts.length);
    for (let i = 1; i < cursors.length; i++) cursors[i] = cursors[i - 1] + counts[i - 1];
    const sorting = {
      keys,
      base,
      others: compressed ? undefined : lists[1 - side],
      shift: result.base - (compressed ? 0 : input.base),
      values: unitsOf(input.data, element.bytes),
      units: element.bytes >> 2 || 1,
      indices: new IntegerList(indices),
      sorted: unitsOf(data, element.bytes),
      cursors,
    };
    // Long lines whose keys ascend go in bands of keys, so that few lines of the result are written at a time.
    const bands = ascends ? Math.ceil(Math.min(counts.length / CACHED_LINES, total / spans / FEWEST_PER_BAND)) : 1;
    for (let band = 1; band <= bands; band++)
      for (let span = 0, end = Math.ceil((counts.length * band) / bands); span < spans; span++)
        nexts[span] = sortEntries(sorting, nexts[span], ends[span], span, end);
  }
  result.finish(counts, rows);
}

/** Copies the selected entries in their order, with `given` as their indices. */
function copyEntries(input: Input, given: IntegerList, result: Result, total: number): void {
  const { data, indices } = result.allocate(total);
  const width = input.element.bytes;
  const { bytes } = indices.dtype;
  const list = new IntegerList(indices);
  const shift = result.base - input.base;
  let next = 0;
  forEachSpan(input, (from, to) => {
    const count = to - from;
    if (next + count > total) refuseChanged(input);
    moveRun(input.data, from * width, data, next * width, count * width, 1);
    if (given.step === list.step && !shift)
      moveRun(given.backing, from * bytes, indices, next * bytes, count * bytes, 1);
    else for (let i = 0; i < count; i++) list.set(next + i, given.get(from + i) + shift);
    next += count;
  });
}

/**
 * For a matrix with mostly empty rows. `rows` has the row of every entry, sorted, and each entry's key is the first
 * position of its row in that. So keys stay below the number of entries.
 */
function ranksOf({ caller, base, count, lists }: Input, side: number) {
  const rows = freshArray(caller, "float64", count);
  for (let k = 0; k < count; k++) rows[k] = lists[side].get(k) - base;
  rows.sort();
  const keys = new IntegerList(freshBacking(caller, DTYPES.int32, count));
  for (let k = 0; k < count; k++) {
    const row = lists[side].get(k) - base;
    let low = 0;
    for (let high = count; low < high;) {
      const middle = (low + high) >>> 1;
      if (rows[middle] < row) low = middle + 1;
      else high = middle;
    }
    keys.set(k, low);
  }
  return { rows, keys, base: 0 };
}
