// Reads the selected entries of a sparse matrix. It checks each pointer and index that it reads, and reads no others.
// Measure the thresholds with `npm run bench -- sparse`.
import { DTYPES } from "../../core/dtypes.js";
import { fail, invalid } from "../../core/errors.js";
import { IntegerList, freshBacking, rises, unitsOf } from "../../kernels/sparse/entries.js";
import {
  type Finder,
  MOST_FOUND,
  find,
  finderByLoop,
  finderWorkspace,
  selectedIndex,
  isRange,
  lieWithin,
  withFinder,
} from "../../kernels/sparse/find.js";
import type { Backing } from "../../memory/backing.js";
import type { Workspace } from "../../memory/workspace.js";
import { type Input, listNames } from "./input.js";
import { firstPlace, placesOf, wholeAxis } from "./selection.js";

/**
 * Whether the loops can read the input in place, without `collect`. Both lists must have 32-bit or 64-bit entries. Each
 * axis that has an index list must be shorter than 2^31, and its selection must be a range with at least `fraction` of its
 * indices.
 */
export function isDirect({ compressed, lengths, selections, lists }: Input, fraction: number): boolean {
  let direct = lists[0].step * lists[1].step > 0;
  for (let side = Number(compressed); side < 2; side++)
    direct &&=
      lengths[side] < 2 ** 31 && isRange(selections[side]) && selections[side].length >= fraction * lengths[side];
  return direct;
}

/** Visits the entries [from, to) of the result's lines [place, end), which follow each other in the input too. */
type SpanVisitor = (from: number, to: number, place: number, end: number) => void;

/**
 * Visits the selected entries in spans of adjacent lines, and writes each line's number of entries to `counts`. A "coo"
 * matrix is one span, and has no counts.
 */
export function forEachSpan(input: Input, visit: SpanVisitor, counts?: Uint32Array): void {
  const { compressed, base, count } = input;
  if (!compressed) return visit(0, count, 0, 0);
  const lines = input.selections[0];
  const pointers = input.lists[0];
  if (pointers.get(0) !== base || pointers.get(input.lengths[0]) !== count + base) refusePointers(input);
  for (let place = 0, end; place < lines.length; place = end) {
    const line = selectedIndex(lines, place);
    end = isRange(lines) ? lines.length : place + 1;
    while (end < lines.length && selectedIndex(lines, end) === line + end - place) end++;
    const from = pointers.get(line) - base;
    const to = pointers.get(line + end - place) - base;
    if (!(from >= 0 && from <= to && to <= count && rises(pointers, line, line + end - place, counts, place)))
      refusePointers(input);
    visit(from, to, place, end);
  }
}

/**
 * Fewer int32 indices than this are checked in JavaScript. Higher checks more of them slowly; lower makes a small call
 * wait for the kernel to be compiled.
 */
const FEWEST_SIMD_CHECKED = 2048;

/** Checks all of the selected lines, and returns their number of entries. */
export function checkLines(input: Input, counts?: Uint32Array): number {
  const { compressed, base, lengths, lists } = input;
  let total = 0;
  const checkSpan: SpanVisitor = (from, to) => {
    total += to - from;
    for (let side = Number(compressed); side < 2; side++) {
      const isSmall = lists[side].step === 1 && total < FEWEST_SIMD_CHECKED;
      const workspace = isSmall ? undefined : workspaceOf(input, side, to - from);
      for (let k = from; k < to;) {
        const end = Math.min(k + MOST_FOUND, to);
        if (workspace && find(workspace, lists[side], k, end, base, lengths[side]) === 0) k = end;
        else if (lieWithin(lists[side], k, end, base, lengths[side])) k = end;
        for (; k < end; k++) indexOf(input, side, k);
      }
    }
  };
  forEachSpan(input, checkSpan, counts);
  return total;
}

/**
 * Copies the selected entries to a "coo" matrix of their own, with coordinates from 0, of int32 or else int64. They
 * come line by line of the result or, from "coo", in stored order. Of the two lists of "coo", only that of the axis
 * with the smaller fraction selected is read in full.
 */
export function collect(input: Input): Input {
  const { caller, base, count, compressed, element, selections, lists } = input;
  const lengths = selections.map(({ length }) => length);
  const fractions = lengths.map((length, side) => length / input.lengths[side] || 0);
  const side = compressed || fractions[1] <= fractions[0] ? 1 : 0;
  const places = placesOf(caller, selections[side]);
  const others = compressed ? undefined : placesOf(caller, selections[1 - side]);
  const type = Math.max(lengths[0], lengths[1]) < 2 ** 31 ? DTYPES.int32 : DTYPES.int64;
  const values = unitsOf(input.data, element.bytes);
  const units = element.bytes >> 2 || 1;
  let arrays: Backing[] = [];
  let total = 0;
  let capacity = 0;

  /** Makes room for `size` entries. Returns the new lists for `side` and for the other side, and the new values. */
  function grow(size: number): [IntegerList, IntegerList, typeof values] {
    capacity = size;
    arrays = [type, type, element].map((each, i) => {
      const larger = freshBacking(caller, each, size);
      if (total) larger.bytes.set(arrays[i].bytes);
      return larger;
    });
    return [new IntegerList(arrays[side]), new IntegerList(arrays[1 - side]), unitsOf(arrays[2], element.bytes)];
  }
  let [indices, lines, kept] = grow(Math.ceil(Math.min(1.125 * count * fractions[0] * fractions[1], MOST_GUESSED)) + 1);

  function read(finder?: Finder, found?: Int32Array): void {
    forEachSpan(input, (from, to, firstLine, endLine) => {
      const offset = compressed ? selectedIndex(selections[0], firstLine) - firstLine + 1 : 0;
      for (let line = firstLine - 1, lineEnd = 0; from < to; from += MOST_FOUND) {
        const length = Math.min(to - from, MOST_FOUND);
        const listed = finder ? finder(from, from + length) : -1;
        for (let i = 0, end = listed < 0 ? length : listed; i < end; i++) {
          const k = from + (found && listed >= 0 ? found[i] : i);
          const first = firstPlace(places, indexOf(input, side, k));
          if (first < 0) continue;
          while (k >= lineEnd && line + 1 < endLine) lineEnd = lists[0].get(++line + offset) - base;
          for (
            let other = others ? firstPlace(others, indexOf(input, 1 - side, k)) : line;
            other >= 0;
            other = others?.nexts ? others.nexts[other] : -1
          )
            for (let place = first; place >= 0; place = places.nexts ? places.nexts[place] : -1) {
              if (total === capacity) [indices, lines, kept] = grow(2 * capacity);
              indices.set(total, place);
              lines.set(total, other);
              for (let unit = 0; unit < units; unit++) kept[total * units + unit] = values[k * units + unit];
              total++;
            }
        }
      }
    });
  }
  const filters = fractions[side] > 0 && fractions[side] < 1;
  const expected = compressed ? count * fractions[0] : count;
  const workspace = filters && workspaceOf(input, side, expected);
  if (workspace) withFinder(workspace, lists[side], base, input.lengths[side], selections[side], read);
  else if (filters && expected > MOST_FOUND) {
    const found = new Int32Array(MOST_FOUND);
    read(finderByLoop(lists[side], base, input.lengths[side], selections[side], found), found);
  } else read();
  const own = side ? [lines, indices] : [indices, lines];
  return {
    ...input,
    base: 0,
    count: total,
    compressed: false,
    lengths,
    selections: lengths.map(wholeAxis),
    lists: own,
    data: arrays[2],
  };
}

/**
 * The most entries that get room on an estimate alone. Higher wastes memory on a bad guess; lower regrows more often.
 */
const MOST_GUESSED = 2 ** 22;

function workspaceOf({ forced, lengths, lists }: Input, side: number, count: number): Workspace | undefined {
  return forced === "js" ? undefined : finderWorkspace(lists[side], lengths[side], count);
}

/** Item `k` of a list of indices, counted from 0. */
function indexOf(input: Input, side: number, k: number): number {
  const index = input.lists[side].get(k) - input.base;
  return index >= 0 && index < input.lengths[side] && Number.isInteger(index)
    ? index
    : refuseIndex(input, side, k, index);
}

function refuseIndex(input: Input, side: number, k: number, index: number): never {
  const { caller, base, lengths } = input;
  const name = nameOf(input, side, k);
  if (!Number.isInteger(index)) invalid(caller, name, "an integer", index + base);
  const range = lengths[side] ? `from ${base} to ${lengths[side] + base - 1}` : "on its axis, which is empty";
  fail("OUT_OF_BOUNDS", caller, `\`${name}\` must lie ${range}, got ${index + base}`);
}

/** A pointer is wrong. This names the first that is. */
function refusePointers(input: Input): never {
  const { caller, base, count, lengths, lists } = input;
  let before = base;
  for (let i = 0; i <= lengths[0]; i++) {
    const pointer = lists[0].get(i);
    if (!Number.isInteger(pointer) || pointer < before || (i === 0 && pointer !== base)) {
      const rule = i ? `an integer of at least the ${before} before it` : `the index base, ${base}`;
      invalid(caller, nameOf(input, 0, i), rule, pointer);
    }
    before = pointer;
  }
  if (before === count + base) refuseChanged(input);
  const name = nameOf(input, 0, lengths[0]);
  fail("SIZE_MISMATCH", caller, `\`${name}\` must be ${count + base} for ${count} stored values, got ${before}`);
}

function nameOf({ name, compressed }: Input, side: number, position: number): string {
  return `${name}.${listNames(compressed)[side]}[${position}]`;
}

export function refuseChanged({ caller, name }: Input): never {
  fail("INVALID_ARGUMENT", caller, `\`${name}\` changed during the call`);
}
