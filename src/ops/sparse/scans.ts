// The passes that turn a dense matrix into entries. Each is a job, so that a pool can spread it over its threads.
import { fail } from "../../core/errors.js";
import type { Backing } from "../../run/backing.js";
import { copyRun } from "../../run/host.js";
import type { Job } from "../../run/jobs.js";
import {
  BAND_ROWS,
  type Lines,
  MOST_TILE_LINES,
  Scanner,
  TILE_BYTES,
  type Tile,
  bandCapacity,
} from "../../run/sparse.js";

const KiB = 1024;
/** A scan across needs long runs, and so few lines that sorting stays in the cache. Counting sums in bytes. */
const ACROSS = { runBytes: 8 * KiB, lines: 2 * KiB, countedLength: 255, countedBytes: 1024 * KiB };
/** In bytes. With shorter runs, one pass in narrow strips is slower than two in wide ones. */
const SHORTEST_STRIP_RUN = { resident: 256, staged: 768 };
/** A strip is planned to fill this much of the band, since its density is only an estimate. */
const BAND_FILL = 0.7;
/** The kernels take this many elements of a row at once. */
const BLOCK = 64;
/** A tile that is transposed in scratch needs long runs in both directions. */
const TRANSPOSED = { runBytes: 2 * KiB, elements: 128 * KiB, bytes: 512 * KiB };
/** The kernels that scan across take fewer lines than this one element at a time. */
const FEW_LINES = 16;
/** From this share of kept elements on, transposing a tile is quicker than sorting its entries. */
const MOST_SORTED_SHARE = 0.25;

function runsAcross({ count, length, pitch, stride }: Lines): boolean {
  return count > 1 && pitch !== 0 && (length === 1 || Math.abs(pitch) < Math.abs(stride));
}

function canScanAcross(scanner: Scanner, lines: Lines): boolean {
  return scanner.simd && runsAcross(lines) && lines.count >= FEW_LINES;
}

function widestStrip({ width }: Lines): number {
  return Math.min(ACROSS.lines, ACROSS.runBytes / width);
}

/**
 * How many lines to compact across at once, if `share` of the elements are kept. A strip whose entries can all be sorted
 * together is stored in one piece, and needs no counts beforehand.
 */
function stripFor(lines: Lines, dense: Backing, share: number): number {
  const fitting = BLOCK * Math.floor((BAND_FILL * bandCapacity(lines.width)) / (share * lines.length) / BLOCK);
  const pays = fitting * lines.width >= SHORTEST_STRIP_RUN[dense.workspace ? "resident" : "staged"];
  return pays && lines.length <= BAND_ROWS ? Math.min(fitting, widestStrip(lines)) : widestStrip(lines);
}

/** About what share of the elements is kept, by the starts of a few lines. */
export function sampledShare(lines: Lines, dense: Backing): number {
  const [count, length] = [Math.min(lines.count, 8), Math.min(lines.length, 512)];
  const sample = { ...lines, count, length, pitch: lines.pitch * Math.floor(lines.count / count) };
  const { counts } = SURVEY.run({ lines: sample, base: 0, start: 0, end: 0 }, [dense]);
  return counts.reduce((sum, each) => sum + each) / count / length;
}

/**
 * The tiles of each line come in order. `visit` returns the part of the tile that it took. For a scan across, `strip`
 * is the number of lines in a tile, which has all that is left of them; for others it is 0.
 */
function forEachTile(lines: Lines, strip: number, visit: (tile: Tile) => Tile): void {
  const { width } = lines;
  let length = Math.min(lines.length, TILE_BYTES / width);
  let count = Math.min(MOST_TILE_LINES, Math.floor(TILE_BYTES / width / length));
  if (strip) [count, length] = [strip, lines.length];
  else if (runsAcross(lines)) {
    count = Math.min(lines.count, TRANSPOSED.runBytes / Math.max(width, 2));
    length = Math.floor(Math.min(TRANSPOSED.elements, TRANSPOSED.bytes / width) / count);
  }
  for (let line = 0; line < lines.count; line += count)
    for (let first = 0; first < lines.length;)
      first += visit({
        line,
        count: Math.min(count, lines.count - line),
        first,
        length: Math.min(length, lines.length - first),
      }).length;
}

function totalOf(counts: Int32Array, { count }: Tile): number {
  let total = 0;
  for (let i = 0; i < count; i++) total += counts[i];
  return total;
}

function compact(scanner: Scanner, tile: Tile, across: boolean, base: number): Tile {
  if (across) return scanner.compactAcross(tile, base);
  scanner.compact(tile, base);
  return tile;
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
    let entries = start < end ? { data, indices } : undefined;
    const elements = lines.count * lines.length;
    const share =
      entries && runsAcross(lines) && elements > BAND_FILL * bandCapacity(lines.width) ? sampledShare(lines, dense) : 0;
    const scanner = new Scanner(lines, dense, entries);
    const across = canScanAcross(scanner, lines);
    // Counting alone is quickest in wide strips.
    const strip = share * elements > 2 * (end - start) ? widestStrip(lines) : stripFor(lines, dense, share);
    const counts = new Float64Array(lines.count);
    let [next, storedLines] = [start, 0];
    const isInOrder = ({ count, length }: Tile): boolean => count === 1 || length === lines.length;

    function scan(given: Tile): Tile {
      if (!entries || !isInOrder(given)) {
        entries = undefined;
        const most = across
          ? Math.min(ACROSS.countedLength, ACROSS.countedBytes / lines.width / given.count)
          : Infinity;
        const tile = { ...given, length: Math.min(given.length, Math.floor(most)) };
        scanner.count(tile, across);
        return tile;
      }
      const stored = !across && scanner.compactInto(given, base, entries, next, end);
      const tile = stored ? given : compact(scanner, given, across, base);
      const total = totalOf(scanner.counts, tile);
      if (!isInOrder(tile) || next + total > end) entries = undefined;
      else if (!stored) {
        scanner.widen(entries, total);
        scanner.store(entries, 0, next, total);
      }
      next += total;
      return tile;
    }

    forEachTile(lines, across ? strip : 0, (given) => {
      const tile = scan(given);
      if (entries && tile.first + tile.length === lines.length) storedLines = tile.line + tile.count;
      for (let i = 0; i < tile.count; i++) counts[tile.line + i] += scanner.counts[i];
      return tile;
    });
    return { counts, storedLines };
  },
};

export interface Closing {
  /** 0 for the data and 1 for the indices, whose entries have so many `bytes`. */
  readonly part: number;
  readonly bytes: number;
  readonly moves: readonly { from: number; to: number; count: number }[];
}

/** Moves the entries that a survey stored to their places, in order. The arrays are each part's room and its result. */
export const CLOSE_UP: Job<Closing, void> = {
  name: "close up",
  run({ part, bytes, moves }, arrays) {
    for (const { from, to, count } of moves)
      copyRun(arrays[2 * part], from * bytes, arrays[2 * part + 1], to * bytes, count * bytes);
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
    const share = (end - pointers[0]) / (lines.count * lines.length);
    const across = share < MOST_SORTED_SHARE && canScanAcross(scanner, lines);
    const cursors = pointers.slice();

    forEachTile(lines, across ? stripFor(lines, dense, share) : 0, (given) => {
      const inOneRun = !across && (given.count === 1 || given.length === lines.length);
      const stored = inOneRun && scanner.compactInto(given, base, entries, cursors[given.line], end);
      const tile = stored ? given : compact(scanner, given, across, base);
      if (!stored) scanner.widen(entries, totalOf(counts, tile));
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
      return tile;
    });
  },
};

export function miscounted(line: number, count: number): never {
  fail("INVALID_ARGUMENT", "toSparse", `\`counts[${line}]\` must be what \`countNonzeros\` gives, got ${count}`);
}
