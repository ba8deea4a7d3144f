// Cuts the lines of a dense matrix into the tiles that a scanner takes.
import type { Backing } from "../../memory/backing.js";
import {
  BAND_ROWS,
  type LineTile,
  type Lines,
  MOST_TILE_LINES,
  type Scanner,
  TILE_BYTES,
  bandCapacity,
} from "./scanner.js";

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

function runsAcross({ count, length, pitch, stride }: Lines): boolean {
  return count > 1 && pitch !== 0 && (length === 1 || Math.abs(pitch) < Math.abs(stride));
}

export function canScanAcross(scanner: Scanner, lines: Lines): boolean {
  return scanner.simd && runsAcross(lines) && lines.count >= FEW_LINES;
}

export function widestStrip({ width }: Lines): number {
  return Math.min(ACROSS.lines, ACROSS.runBytes / width);
}

/**
 * How many lines to compact across at once, if `share` of the elements are kept. A strip whose entries can all be sorted
 * together is stored in one piece, and needs no counts beforehand.
 */
export function stripFor(lines: Lines, dense: Backing, share: number): number {
  const fitting = BLOCK * Math.floor((BAND_FILL * bandCapacity(lines.width)) / (share * lines.length) / BLOCK);
  const pays = fitting * lines.width >= SHORTEST_STRIP_RUN[dense.workspace ? "resident" : "staged"];
  return pays && lines.length <= BAND_ROWS ? Math.min(fitting, widestStrip(lines)) : widestStrip(lines);
}

/** The part of a tile that one count across can take. */
export function countable(tile: LineTile, width: number): LineTile {
  const most = Math.min(ACROSS.countedLength, ACROSS.countedBytes / width / tile.count);
  return { ...tile, length: Math.min(tile.length, Math.floor(most)) };
}

/** Whether it may take several strips, and so the density matters. */
export function needsStrips(lines: Lines): boolean {
  return runsAcross(lines) && lines.count * lines.length > BAND_FILL * bandCapacity(lines.width);
}

/**
 * The tiles of each line come in order. `visit` returns the part of the tile that it took. For a scan across, `strip`
 * is the number of lines in a tile, which has all that is left of them; for others it is 0.
 */
export function forEachTile(lines: Lines, strip: number, visit: (tile: LineTile) => LineTile): void {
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
