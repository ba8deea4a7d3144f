// The two passes over the lines of a dense matrix. Each is a job, so that a pool can give its threads some lines each.
import { fail } from "../../core/errors.js";
import type { Job } from "../../run/jobs.js";
import { type Lines, MOST_TILE_LINES, Scanner, type Tile } from "../../run/sparse.js";

const KiB = 1024;
/** A tile of whole lines, or of part of one, stays in the second-level cache with its entries. */
const TILE_BYTES = 128 * KiB;
/** Where memory runs across the lines, a tile needs long runs in both directions. */
const CROSSED_TILE = { runBytes: 2 * KiB, elements: 128 * KiB, bytes: 512 * KiB };
/** The kernels that scan across take fewer lines than this one element at a time. */
const FEW_LINES = 16;
/** The kernel that counts across sums in bytes. */
const MOST_COUNTED_ACROSS = 255;
/** From this share of kept elements on, transposing a tile is quicker than sending each to its line. */
const MOST_SCATTERED_SHARE = 1 / 3;

function runsAcross({ count, length, pitch, stride }: Lines): boolean {
  return count > 1 && pitch !== 0 && (length === 1 || Math.abs(pitch) < Math.abs(stride));
}

/** The tiles of each line come in order. */
function forEachTile(lines: Lines, longest: number, visit: (tile: Tile) => void): void {
  let length = Math.min(lines.length, TILE_BYTES / lines.width);
  let count = Math.min(MOST_TILE_LINES, Math.floor(TILE_BYTES / lines.width / length));
  if (runsAcross(lines)) {
    const elements = Math.min(CROSSED_TILE.elements, CROSSED_TILE.bytes / lines.width);
    count = Math.min(lines.count, CROSSED_TILE.runBytes / Math.max(lines.width, 2));
    length = Math.min(longest, Math.floor(elements / count));
  }
  for (let line = 0; line < lines.count; line += count)
    for (let first = 0; first < lines.length; first += length)
      visit({
        line,
        count: Math.min(count, lines.count - line),
        first,
        length: Math.min(length, lines.length - first),
      });
}

function totalOf(counts: Int32Array, { count }: Tile): number {
  let total = 0;
  for (let i = 0; i < count; i++) total += counts[i];
  return total;
}

export interface Survey {
  readonly lines: Lines;
  readonly base: number;
  /** The entries that it may fill. */
  readonly start: number;
  readonly end: number;
}

/**
 * Counts each line, and meanwhile stores the entries of as many lines as there is room for, which often saves the
 * second pass. The arrays are the matrix, and the data and the indices if there is any room.
 */
export const SURVEY: Job<Survey, { counts: Float64Array; storedLines: number }> = {
  name: "survey",
  run({ lines, base, start, end }, [dense, data, indices]) {
    let entries = start < end && !runsAcross(lines) ? { data, indices } : undefined;
    const scanner = new Scanner(lines, dense, entries);
    const across = scanner.simd && runsAcross(lines) && lines.count >= FEW_LINES;
    const counts = new Float64Array(lines.count);
    let [next, storedLines] = [start, 0];
    forEachTile(lines, across ? MOST_COUNTED_ACROSS : Infinity, (tile) => {
      if (!entries) scanner.count(tile, across);
      else if (scanner.compactInto(tile, base, entries, next, end)) next += totalOf(scanner.counts, tile);
      else {
        scanner.compact(tile, false, base);
        const total = totalOf(scanner.counts, tile);
        if (next + total > end) entries = undefined;
        else {
          scanner.widen(entries, total);
          scanner.store(entries, 0, next, total);
          next += total;
        }
      }
      if (entries && tile.first + tile.length === lines.length) storedLines = tile.line + tile.count;
      for (let i = 0; i < tile.count; i++) counts[tile.line + i] += scanner.counts[i];
    });
    return { counts, storedLines };
  },
};

export interface Filling {
  readonly lines: Lines;
  readonly base: number;
  /** Line i has the entries from `pointers[i]` to `pointers[i + 1]`. */
  readonly pointers: Float64Array;
  /** The number of the first line in the whole matrix, for messages. */
  readonly firstLine: number;
}

/** Stores the entries of lines that were counted. The counts may be wrong, and it writes only where they say. */
export const FILL: Job<Filling, void> = {
  name: "fill",
  run({ lines, base, pointers, firstLine }, [dense, data, indices]) {
    const entries = { data, indices };
    const scanner = new Scanner(lines, dense, entries);
    const [{ counts }, end] = [scanner, pointers[lines.count]];
    const isThin = end - pointers[0] < MOST_SCATTERED_SHARE * lines.count * lines.length;
    const across = scanner.simd && runsAcross(lines) && lines.count >= FEW_LINES && isThin;
    const cursors = pointers.slice();

    forEachTile(lines, Infinity, (tile) => {
      const inOneRun = !across && (tile.count === 1 || tile.length === lines.length);
      const stored = inOneRun && scanner.compactInto(tile, base, entries, cursors[tile.line], end);
      if (!stored) {
        scanner.compact(tile, across, base);
        scanner.widen(entries, totalOf(counts, tile));
      }
      const isLast = tile.first + tile.length === lines.length;
      // Lines whose entries follow each other are stored together.
      for (let i = 0, line = tile.line, from = 0, waiting = 0; i < tile.count; i++, line++) {
        const next = (cursors[line] += counts[i]);
        if (isLast ? next !== pointers[line + 1] : next > pointers[line + 1])
          miscounted(firstLine + line, pointers[line + 1] - pointers[line]);
        waiting += counts[i];
        if (stored || waiting === 0 || (i + 1 < tile.count && cursors[line + 1] === next)) continue;
        scanner.store(entries, from, next - waiting, waiting);
        from += waiting;
        waiting = 0;
      }
    });
  },
};

export function miscounted(line: number, count: number): never {
  fail("INVALID_ARGUMENT", "toSparse", `\`counts[${line}]\` must be what \`countNonzeros\` gives, got ${count}`);
}
