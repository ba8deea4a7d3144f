// The passes that turn a dense matrix into entries. Each is a job, so that a pool can spread it over its threads.
import { fail } from "../../core/errors.js";
import type { Job } from "../../exec/jobs.js";
import { copyRun } from "../../kernels/copy/runs.js";
import type { Backing } from "../../memory/backing.js";
import { type LineTile, type Lines, type Scanner, scanning } from "./scanner.js";
import { canScanAcross, countable, forEachTile, needsStrips, stripFor, widestStrip } from "./tiles.js";

/** From this share of kept elements on, transposing a tile is quicker than sorting its entries. */
const MOST_SORTED_SHARE = 0.25;

/** About what share of the elements is kept, by the starts of a few lines. */
export function sampledShare(lines: Lines, dense: Backing): number {
  const [count, length] = [Math.min(lines.count, 8), Math.min(lines.length, 512)];
  const sample = { ...lines, count, length, pitch: lines.pitch * Math.floor(lines.count / count) };
  const { counts } = SURVEY.run({ lines: sample, base: 0, start: 0, end: 0 }, [dense]);
  return counts.reduce((sum, each) => sum + each) / count / length;
}

function totalOf(counts: Int32Array, { count }: LineTile): number {
  let total = 0;
  for (let i = 0; i < count; i++) total += counts[i];
  return total;
}

function compact(scanner: Scanner, tile: LineTile, across: boolean, base: number): LineTile {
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
    const share = entries && needsStrips(lines) ? sampledShare(lines, dense) : 0;
    return scanning(lines, dense, entries, (scanner) => {
      const across = canScanAcross(scanner, lines);
      // Counting alone is quickest in wide strips.
      const lacksRoom = share * lines.count * lines.length > 2 * (end - start);
      const strip = lacksRoom ? widestStrip(lines) : stripFor(lines, dense, share);
      const counts = new Float64Array(lines.count);
      let [next, storedLines] = [start, 0];
      const isInOrder = ({ count, length }: LineTile): boolean => count === 1 || length === lines.length;

      function scan(given: LineTile): LineTile {
        if (!entries || !isInOrder(given)) {
          entries = undefined;
          const tile = across ? countable(given, lines.width) : given;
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
    });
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
    scanning(lines, dense, entries, (scanner) => {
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
    });
  },
};

export function miscounted(line: number, count: number): never {
  fail("INVALID_ARGUMENT", "toSparse", `\`counts[${line}]\` must be what \`countNonzeros\` gives, got ${count}`);
}
