// Scans the tiles of a dense matrix for the elements that a sparse one keeps, on either engine.
import { CALLING_THREAD } from "../../exec/executor.js";
import { move, pieceOf } from "../../exec/move.js";
import { loop, run } from "../../form/form.js";
import { moveRun } from "../../kernels/copy/runs.js";
import { compactRow } from "../../kernels/sparse/compact-js.js";
import { SPARSE_WASM } from "../../kernels/sparse/wasm.generated.js";
import type { Backing } from "../../memory/backing.js";
import { workspaceFor } from "../../memory/home.js";
import { scratchOf } from "../../memory/scratch.js";
import type { Workspace } from "../../memory/workspace.js";

/** The mask, the bias and the limit of assembly/sparse/nonzeros.ts, as four words each. */
export type KeepTest = readonly number[];

/** The rows or the columns of a dense matrix, as plain data. `at`, `pitch` and `stride` are bytes. */
export interface Lines {
  readonly at: number;
  readonly count: number;
  readonly length: number;
  /** From line to line, and within one. */
  readonly pitch: number;
  readonly stride: number;
  readonly width: number;
  readonly swap: number;
  readonly test: KeepTest;
  /** For tests: whether to leave the wasm kernels out. */
  readonly jsOnly: boolean;
}

/** Elements [first, first + length) of lines [line, line + count). */
export interface LineTile {
  readonly line: number;
  readonly count: number;
  readonly first: number;
  readonly length: number;
}

/** Where the entries of a sparse matrix go. */
export interface Entries {
  readonly data: Backing;
  /** Of int32 or int64. */
  readonly indices: Backing;
}

const KiB = 1024;
export const MOST_TILE_LINES = 8 * KiB;
/** What one call of a kernel takes: it stays in the second-level cache, with its entries. */
export const TILE_BYTES = 128 * KiB;
/** A compaction may write this many entries past its last. */
const OVERRUN = 64;
// The places in a scanner's block: results, and then a staged tile.
const BLOCK_BYTES = 6656 * KiB;
const STAGED_AT = 4608 * KiB + 320;
/** The kernel's own room, which it holds only during a call. */
const ROOM_BYTES = 1152 * KiB;
const TEST_AT = 0;
const COUNTS_AT = TEST_AT + 17 * KiB;
const DATA_AT = COUNTS_AT + 8 * MOST_TILE_LINES;
const INDICES_AT = DATA_AT + 1600 * KiB;
// Entries that wait to be sorted lie behind the staged tile, with a count for each of their rows.
export const BAND_ROWS = 16 * KiB;
const BAND_COUNTS_AT = STAGED_AT + TILE_BYTES;
const BAND_AT = BAND_COUNTS_AT + 4 * BAND_ROWS;
const BAND_BYTES = BLOCK_BYTES - BAND_AT;
/** In the order of `Scan` in assembly/sparse/scan.ts. */
const [COUNT_ROWS, COUNT_COLUMNS, COMPACT_ROWS] = [0, 1, 2];

/** How many entries can wait to be sorted. */
export function bandCapacity(width: number): number {
  return 16 * Math.floor(BAND_BYTES / (width + 4) / 16);
}

/** Lends `work` a scanner, which keeps its state in scratch. */
export function scanning<T>(
  lines: Lines,
  dense: Backing,
  entries: Entries | undefined,
  work: (scanner: Scanner) => T,
): T {
  const workspace = workspaceFor([entries?.data ?? dense, dense], lines.count * lines.length * lines.width);
  return scratchOf(workspace).borrow(BLOCK_BYTES, (scratch, at) =>
    work(new Scanner(lines, dense, entries, workspace, scratch.part(at, BLOCK_BYTES))),
  );
}

export class Scanner {
  /** Whether it has the kernels, which alone can scan across the lines. */
  readonly simd: boolean;
  /** Of each line of the last tile. */
  readonly counts: Int32Array;
  readonly #lines: Lines;
  readonly #dense: Backing;
  readonly #workspace: Workspace;
  readonly #scratch: Backing;

  constructor(lines: Lines, dense: Backing, entries: Entries | undefined, workspace: Workspace, scratch: Backing) {
    this.simd = !lines.jsOnly && workspace.canRun(SPARSE_WASM);
    this.counts = scratch.int32.subarray(COUNTS_AT / 4, COUNTS_AT / 4 + MOST_TILE_LINES);
    this.#lines = lines;
    this.#dense = dense;
    this.#workspace = workspace;
    this.#scratch = scratch;
    scratch.int32.set(lines.test, TEST_AT / 4);
    if (entries && this.simd) scratch.bytes.set(swizzleTable(lines.width), TEST_AT + TABLE_ENTRY);
  }

  /** A tile that is scanned `across` has at most 255 elements of each line. */
  count(tile: LineTile, across: boolean): void {
    this.#scan(across ? COUNT_COLUMNS : COUNT_ROWS, tile, across, 0);
  }

  /** Lists the tile's entries in scratch, line by line, for `store`. Indices count from `base`. */
  compact(tile: LineTile, base: number): void {
    this.#scan(COMPACT_ROWS, tile, false, base + tile.first);
  }

  /** As `compact`, but straight to entry `first`. It declines unless any such tile would end before `end`. */
  compactInto(tile: LineTile, base: number, { data, indices }: Entries, first: number, end: number): boolean {
    const reaches = this.simd && data.workspace === this.#workspace && indices.workspace === this.#workspace;
    if (!reaches || indices.dtype.bytes !== 4 || first + tile.count * tile.length + OVERRUN > end) return false;
    const [dataAt, indicesAt] = [data.origin + first * this.#lines.width, indices.origin + 4 * first];
    this.#scan(COMPACT_ROWS, tile, false, base + tile.first, dataAt, indicesAt);
    return true;
  }

  /**
   * As `compact`, for lines that lie across memory: it compacts in memory's order, and sorts the entries. It takes as
   * much of the tile's length as scratch has room for, and returns that part.
   */
  compactAcross(tile: LineTile, base: number): LineTile {
    const [{ width }, { origin, int32 }] = [this.#lines, this.#scratch];
    const capacity = bandCapacity(width);
    const [data, indices] = [origin + BAND_AT, origin + BAND_AT + capacity * width];
    const [most, step] = [Math.min(tile.length, BAND_ROWS), Math.floor(TILE_BYTES / width / tile.count)];
    let [rows, total] = [0, 0];
    while (rows < most && total + step * tile.count + OVERRUN <= capacity) {
      const part = { ...tile, first: tile.first + rows, length: Math.min(step, most - rows) };
      const counts = BAND_COUNTS_AT + 4 * rows;
      this.#scan(COMPACT_ROWS, part, true, 0, data + total * width, indices + 4 * total, counts);
      for (let i = 0; i < part.length; i++) total += int32[counts / 4 + i];
      rows += part.length;
    }
    this.#workspace
      .kernels(SPARSE_WASM)
      .sortByColumn(
        width,
        data,
        indices,
        total,
        origin + BAND_COUNTS_AT,
        rows,
        base + tile.first,
        tile.count,
        origin + COUNTS_AT,
        origin + DATA_AT,
        origin + INDICES_AT,
      );
    return { ...tile, length: rows };
  }

  /** Makes the `total` indices in scratch int64, if that is what `entries` takes. */
  widen({ indices }: Entries, total: number): void {
    if (indices.dtype.bytes === 4) return;
    const { origin, int32 } = this.#scratch;
    if (this.simd) this.#workspace.kernels(SPARSE_WASM).widen(origin + INDICES_AT, total);
    else
      for (let i = total - 1, at = INDICES_AT / 4; i >= 0; i--) {
        int32[at + 2 * i] = int32[at + i];
        int32[at + 2 * i + 1] = 0;
      }
  }

  /** Copies `count` entries from entry `from` of scratch to entry `to`. */
  store({ data, indices }: Entries, from: number, to: number, count: number): void {
    const [{ width }, { bytes }] = [this.#lines, indices.dtype];
    moveRun(this.#scratch, DATA_AT + from * width, data, to * width, count * width, 1);
    moveRun(this.#scratch, INDICES_AT + from * bytes, indices, to * bytes, count * bytes, 1);
  }

  #scan(
    kind: number,
    tile: LineTile,
    across: boolean,
    firstIndex: number,
    data?: number,
    indices?: number,
    counts = COUNTS_AT,
  ): void {
    const lines = this.#lines;
    const { width, swap, test } = lines;
    const [dense, scratch] = [this.#dense, this.#scratch];
    // A kernel's rows are the lines, unless it scans across them.
    const [rows, length] = across ? [tile.length, tile.count] : [tile.count, tile.length];
    const [pitch, stride] = across ? [lines.stride, lines.pitch] : [lines.pitch, lines.stride];
    const at = lines.at + tile.line * lines.pitch + tile.first * lines.stride;
    const inPlace = this.simd && dense.workspace === this.#workspace && stride === width && swap === 1;
    if (!inPlace) {
      const form = loop(rows, pitch, loop(length, stride, run(width, swap)));
      move(CALLING_THREAD, pieceOf(dense, at, form), pieceOf(scratch, STAGED_AT, run(form.size)));
    }

    if (this.simd)
      scratchOf(this.#workspace).borrow(ROOM_BYTES, ({ origin }, room) =>
        this.#workspace
          .kernels(SPARSE_WASM)
          .scan(
            kind,
            width,
            inPlace ? dense.origin + at : scratch.origin + STAGED_AT,
            rows,
            length,
            inPlace ? pitch : length * width,
            scratch.origin + TEST_AT,
            scratch.origin + counts,
            firstIndex,
            data ?? scratch.origin + DATA_AT,
            indices ?? scratch.origin + INDICES_AT,
            origin + room,
          ),
      );
    else
      for (let row = 0, total = 0; row < rows; total += this.counts[row++]) {
        const from = STAGED_AT + row * length * width;
        const to = kind === COMPACT_ROWS ? DATA_AT + total * width : -1;
        this.counts[row] = compactRow(scratch, width, test, from, length, firstIndex, to, INDICES_AT + 4 * total);
      }
  }
}

const TABLE_ENTRY = 64;
const swizzleTables: Uint8Array[] = [];

/** For each set of a group's elements: the swizzle that closes them up, and then their positions as int32. */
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
