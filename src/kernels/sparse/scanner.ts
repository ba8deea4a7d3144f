// Counts and stores the elements of a dense matrix that a sparse one keeps. It always reads in memory's order.
import type { Backing } from "../../memory/backing.js";
import { workspaceFor } from "../../memory/home.js";
import { scratchOf } from "../../memory/scratch.js";
import type { Workspace } from "../../memory/workspace.js";
import type { Path } from "../../nest/nest.js";
import { moveRun } from "../copy/runs.js";
import type { Entries } from "./entries.js";
import { type Lines, type ScannedTile, TILE_BYTES, type TileVisitor } from "./family.js";
import {
  COLUMN_BITS,
  COMPACT_ROWS,
  COMPACT_STRIP,
  COUNT_COLUMNS,
  COUNT_ROWS,
  type KeepTest,
  scanByLoop,
  sortByLoop,
} from "./scan-js.js";
import { SPARSE_WASM } from "./wasm.generated.js";

/** Some lines of a matrix, and the entries [start, end) that they may fill, as plain data. */
export interface Scan {
  readonly lines: Lines;
  readonly test: KeepTest;
  /** Of the indices. */
  readonly base: number;
  readonly forced: Path | undefined;
  readonly start: number;
  readonly end: number;
  /** Zeros, which become the count of each line. */
  readonly counts: Uint32Array;
  /**
   * The count of each line from an earlier pass, if there was one. They may be wrong, and are checked as they are used.
   */
  readonly expected: Uint32Array | undefined;
}

/** How many of a scan's lines are stored, and their number of entries. */
export interface Stored {
  readonly lines: number;
  readonly entries: number;
}

/** Plans and runs the scan family's nest for some lines of `dense`, in the workspace that `block` lies in. */
export type ScanRunner = (
  lines: Lines,
  dense: Backing,
  block: Backing,
  forced: Path | undefined,
  visit: TileVisitor,
) => void;

// Byte offsets in a scanner's block of scratch, which starts with the test and the swizzle table. The JavaScript twin
// has no marks, and uses their room for the positions of a row's kept elements.
const MARKS_AT = 17 * 1024;
const COUNTS_AT = 530 * 1024;
const DATA_AT = 1044 * 1024;
const INDICES_AT = 2069 * 1024;
/** The sorted data and indices lie this many bytes after the unsorted ones. */
const SORTED = 2050 * 1024;
const BLOCK_BYTES = 5144 * 1024;
/** The room for the data of the listed entries, and again for their indices. */
const LISTED_BYTES = 1024 * 1024;
/** A compaction may write this many entries past its last. */
const OVERRUN = 64;

// A strip is some lines that lie across memory, and are read together. `npm run bench -- sparse` measures these
// four thresholds.

/** In bytes. Narrower strips are slow to read, and wider ones overfill the block more often. */
const NARROWEST_STRIP = 512;
/**
 * A strip is planned to fill this fraction of the room for entries, since its density is only a guess. If this is
 * higher, more strips overflow; if lower, strips are narrower and slower to read.
 */
const STRIP_FILL = 0.7;
/**
 * Up to this many lines, of at least the length below, are read one by one and not as a strip, which saves sorting.
 * With more lines, the same memory is read too often; with shorter ones, planning and calls cost more than the sort.
 */
const MOST_LONE_LINES = 6;
const SHORTEST_LONE_LINE = 4096;
/** The bytes of an entry of the swizzle table, as in assembly/sparse/compact.ts. */
const TABLE_ENTRY = 64;

/** Lines [first, end). */
export function someLines({ at, length, pitch, stride, width, swap }: Lines, first: number, end: number): Lines {
  return { at: at + first * pitch, count: end - first, length, pitch, stride, width, swap };
}

/**
 * Counts lines that are not empty, and meanwhile stores as many as it can. That is all of them, if the
 * `expected` counts are right.
 */
export function scanLines(scan: Scan, dense: Backing, entries: Entries, runScan: ScanRunner): Stored {
  const { count, length, pitch, stride, width } = scan.lines;
  const workspace = workspaceFor([entries.data, dense], count * length * width);
  const liesAcross = count > 1 && length > 1 && Math.abs(pitch || Infinity) < Math.abs(stride || Infinity);
  return scratchOf(workspace).borrow(BLOCK_BYTES, (scratch, at) => {
    const scanner = new Scanner(scan, dense, entries, workspace, scratch.slice(at, BLOCK_BYTES), runScan);
    if (!liesAcross) scanner.along(0, count);
    else if (count > MOST_LONE_LINES || length < SHORTEST_LONE_LINE) scanner.across();
    else for (let line = 0; line < count; line++) scanner.along(line, line + 1);
    return scanner.stored;
  });
}

class Scanner {
  stored: Stored = { lines: 0, entries: 0 };
  readonly #scan: Scan;
  readonly #dense: Backing;
  readonly #entries: Entries;
  /** Undefined where the kernels do not run. */
  readonly #workspace: Workspace | undefined;
  readonly #block: Backing;
  readonly #runScan: ScanRunner;
  /** True until a line's entries do not fit. From then on, lines are only counted. */
  #isStoring: boolean;
  /** The number of the next entry to fill. */
  #next: number;

  constructor(scan: Scan, dense: Backing, entries: Entries, workspace: Workspace, block: Backing, runScan: ScanRunner) {
    this.#scan = scan;
    this.#dense = dense;
    this.#entries = entries;
    this.#workspace = scan.forced !== "js" && workspace.canRun(SPARSE_WASM) ? workspace : undefined;
    this.#block = block;
    this.#runScan = runScan;
    this.#isStoring = scan.start < scan.end;
    this.#next = scan.start;
    block.int32.set(scan.test);
    if (this.#isStoring && this.#workspace) block.bytes.set(swizzleTable(scan.lines.width), TABLE_ENTRY);
  }

  /** For lines [first, last) that lie along memory, so that their entries are found in order. */
  along(first: number, last: number): void {
    const { lines, base, counts, end } = this.#scan;
    const { data, indices } = this.#entries;
    const { origin, workspace, int32 } = this.#block;
    const isInReach =
      this.#isStoring && indices.dtype.bytes === 4 && data.workspace === workspace && indices.workspace === workspace;
    this.#forEachTile(someLines(lines, first, last), (tile) => {
      const { shape, column } = tile;
      const row = first + tile.row;
      const next = this.#next;
      if (!this.#isStoring) this.#call(COUNT_ROWS, tile);
      else if (isInReach && shape.simd && next + shape.rows * shape.length + OVERRUN <= end) {
        const dataAt = data.origin + next * lines.width;
        const indicesAt = indices.origin + 4 * next;
        this.#next += this.#call(COMPACT_ROWS, tile, base + column, dataAt - origin, indicesAt - origin);
      } else this.#append(0, this.#call(COMPACT_ROWS, tile, base + column, DATA_AT, INDICES_AT));
      if (column > 0) counts[row] += int32[COUNTS_AT / 4];
      else counts.set(int32.subarray(COUNTS_AT / 4, COUNTS_AT / 4 + shape.rows), row);
      if (column + shape.length === lines.length) this.#storedUpTo(row + shape.rows);
    });
  }

  /**
   * For lines that lie across memory. They go in strips, each as wide as those before it suggest will fit the block.
   */
  across(): void {
    const { lines, start, expected } = this.#scan;
    const capacity = LISTED_BYTES / Math.max(lines.width, 4);
    for (let first = 0, end; first < lines.count; first = end) {
      const perLine = first ? (this.#next - start) / first : (expected?.[0] ?? lines.length);
      const fitting = Math.max(64 * Math.floor((STRIP_FILL * capacity) / perLine / 64), NARROWEST_STRIP / lines.width);
      end = Math.min(first + (this.#isStoring ? Math.min(fitting, 1 << COLUMN_BITS) : TILE_BYTES), lines.count);
      this.#strip(first, end, capacity);
      this.#storedUpTo(end);
    }
  }

  /** Lists the entries of lines [first, end) in memory's order, and sorts them whenever the block is full. */
  #strip(first: number, end: number, capacity: number): void {
    const { lines, base, counts, expected } = this.#scan;
    const { at, count, length, pitch, stride, width, swap } = someLines(lines, first, end);
    const block = this.#block;
    const sums = block.int32
      .fill(0, COUNTS_AT / 4, COUNTS_AT / 4 + count)
      .subarray(COUNTS_AT / 4, COUNTS_AT / 4 + count);
    let total = 0;
    let firstRow = 0;

    const flush = (endRow: number): void => {
      const kernels = this.#workspace?.kernels(SPARSE_WASM);
      const { origin } = block;
      if (total && kernels)
        kernels.sortByColumn(
          width,
          origin + DATA_AT,
          origin + INDICES_AT,
          total,
          base + firstRow,
          count,
          origin + COUNTS_AT,
          SORTED,
        );
      else if (total) sortByLoop(block, width, DATA_AT, INDICES_AT, total, base + firstRow, count, COUNTS_AT, SORTED);
      const isWhole = firstRow === 0 && endRow === length;
      if (isWhole) this.#append(SORTED, total);
      else if (!expected) this.#isStoring = false;
      // If the strip overflowed the block, this flush has only some entries of each line. Only the expected counts can
      // say where those belong.
      let next = this.#next;
      for (let i = 0, line = first, from = 0; i < count; from += sums[i++], line++) {
        if (!isWhole && expected) {
          if (counts[line] + sums[i] <= expected[line]) this.#store(SORTED, from, next + counts[line], sums[i]);
          next += expected[line];
        }
        counts[line] += sums[i] >>> 0;
      }
      if (endRow === length) this.#next = next;
      sums.fill(0);
      total = 0;
      firstRow = endRow;
    };

    this.#forEachTile({ at, count: length, length: count, pitch: stride, stride: pitch, width, swap }, (tile) => {
      const { shape, row } = tile;
      const isFull = total + shape.rows * count > capacity || row + shape.rows - firstRow > 2 ** (31 - COLUMN_BITS);
      if (this.#isStoring && isFull) flush(row);
      if (!this.#isStoring) this.#call(COUNT_COLUMNS, tile);
      else
        total += this.#call(
          COMPACT_STRIP,
          tile,
          ((row - firstRow) << COLUMN_BITS) + tile.column,
          DATA_AT + total * width,
          INDICES_AT + 4 * total,
        );
    });
    flush(length);
  }

  #storedUpTo(lines: number): void {
    if (this.#isStoring) this.stored = { lines, entries: this.#next - this.#scan.start };
  }

  #forEachTile(lines: Lines, visit: TileVisitor): void {
    this.#runScan(lines, this.#dense, this.#block, this.#workspace ? this.#scan.forced : "js", visit);
  }

  /** Returns the number of entries that it listed. `data` and `indices` count from the block's start. */
  #call(kind: number, tile: ScannedTile, first = 0, data = 0, indices = 0): number {
    const { test } = this.#scan;
    const { width } = this.#scan.lines;
    const { rows, length, pitch, simd } = tile.shape;
    const block = this.#block;
    const counts = COUNTS_AT + (kind === COUNT_COLUMNS ? 4 * tile.column : 0);
    const rowStep = kind === COMPACT_STRIP ? 1 << COLUMN_BITS : 0;
    const kernels = simd && this.#workspace?.kernels(SPARSE_WASM);
    if (!kernels) return scanByLoop(kind, width, tile, test, block, MARKS_AT, counts, first, rowStep, data, indices);
    const source = tile.source.origin + tile.at;
    const at = block.origin;
    // prettier-ignore
    return kernels.scan(
      kind, width, source, rows, length, pitch, at, at + MARKS_AT, at + counts, first, rowStep, at + data, at + indices,
    );
  }

  #append(offset: number, total: number): void {
    this.#store(offset, 0, this.#next, total);
    this.#next += total;
  }

  /**
   * Copies `count` entries from entry `from` of the block's lists, which lie `offset` bytes on, to entry `to`, if they
   * fit.
   */
  #store(offset: number, from: number, to: number, count: number): void {
    this.#isStoring &&= to + count <= this.#scan.end;
    if (!this.#isStoring) return;
    const { data, indices } = this.#entries;
    const { width } = this.#scan.lines;
    const block = this.#block;
    const at = offset + INDICES_AT + 4 * from;
    moveRun(block, offset + DATA_AT + from * width, data, to * width, count * width, 1);
    if (indices.dtype.bytes === 4) return moveRun(block, at, indices, 4 * to, 4 * count, 1);
    const { int32, origin } = block;
    // The indices are widened to 64 bits in the other pair of lists, sorted or unsorted, which is not in use.
    const wide = DATA_AT + SORTED - offset;
    if (this.#workspace) this.#workspace.kernels(SPARSE_WASM).widen(origin + at, count, origin + wide);
    else for (let i = 0; i < 2 * count; i++) int32[wide / 4 + i] = i & 1 ? 0 : int32[(at + 2 * i) >> 2];
    moveRun(block, wide, indices, 8 * to, 8 * count, 1);
  }
}

const swizzleTables: Uint8Array[] = [];

/**
 * The table for `swizzleBlock` in assembly/sparse/compact.ts. For each pattern of kept elements in a group of up to 8,
 * it has the swizzle that moves them to the front, and then their positions as int32.
 */
function swizzleTable(width: number): Uint8Array {
  if (swizzleTables[width]) return swizzleTables[width];
  const group = Math.min(8, 16 / width);
  const table = new Uint8Array(TABLE_ENTRY << group);
  for (let set = 0; set < 1 << group; set++)
    for (let position = 0, kept = 0; position < group; position++) {
      if (!((set >> position) & 1)) continue;
      for (let byte = 0; byte < width; byte++) table[set * TABLE_ENTRY + kept * width + byte] = position * width + byte;
      table[set * TABLE_ENTRY + 16 + 4 * kept++] = position;
    }
  return (swizzleTables[width] = table);
}
