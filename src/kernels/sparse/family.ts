// The scan family: hands over a dense matrix in memory's order, as tiles of contiguous rows in the host's byte order.
import type { Backing } from "../../memory/backing.js";
import { stackBytes } from "../../memory/scratch.js";
import { type Axis, SOURCE, axis, axisOf } from "../../nest/axis.js";
import { type Family, type Nest, type Op, cell } from "../../nest/nest.js";
import { type Kernel, SCRATCH, type Step, call, placedAt, series } from "../../nest/steps.js";
import { tiled } from "../../nest/tiles.js";
import { type EngineChoice, hostEngine } from "../copy/costs.js";
import { planCopy } from "../copy/family.js";
import { field } from "../copy/fields.js";
import { SPARSE_WASM } from "./wasm.generated.js";

/** `count` lines of `length` elements of `width` bytes, `pitch` bytes from line to line and `stride` within one. */
export interface Lines {
  readonly at: number;
  readonly count: number;
  readonly length: number;
  readonly pitch: number;
  readonly stride: number;
  readonly width: number;
  /** The bytes of the words to swap, or 1. */
  readonly swap: number;
}

interface Shape {
  readonly rows: number;
  readonly length: number;
  readonly pitch: number;
  /** Whether it is for the wasm kernel. Otherwise it lies aligned in scratch. */
  readonly simd: boolean;
}

/**
 * The task's argument, which is called with each tile in order. A tile is whole rows or a chunk of one row, and starts
 * at `row` and `column`.
 */
export type TileVisitor = (tile: ScannedTile) => void;

export interface ScannedTile {
  readonly shape: Shape;
  readonly source: Backing;
  readonly at: number;
  readonly row: number;
  readonly column: number;
}

interface ScanOp extends Op {
  readonly swap: number;
}

/**
 * The two operands after the source are only counters, with no memory: their addresses are a tile's first column and
 * row.
 */
const COLUMN = 1;
const ROW = 2;
/**
 * A larger tile leaves the second-level cache, with its entries, and a smaller one takes more calls.
 * `npm run bench -- sparse` measures this and the next threshold.
 */
export const TILE_BYTES = 128 * 1024;
/**
 * In elements. Shorter rows that lie apart are first packed in scratch, as the kernel takes 64 elements at once. If
 * this is higher, more tiles pay for that copy; if lower, the kernel works on blocks that are mostly empty.
 */
const SHORTEST_LONE_ROW = 32;

const SCAN: Family<ScanOp> = {
  name: "scan",
  simd: (nest) => planTiles(nest, "simd"),
  js: (nest, placement) => planTiles(nest, hostEngine(placement)),
};

const visit: Kernel<Shape>["run"] = (shape, source, at, _, column, { argument, addresses }) =>
  (argument as TileVisitor)({ shape, source, at, row: addresses[ROW], column });
const SIMD_VISIT: Kernel<Shape> = { engine: "simd", wasm: SPARSE_WASM, run: visit };
const JS_VISIT: Kernel<Shape> = { engine: "js", run: visit };

/**
 * The lines are the tiles' rows. They are not empty, and `stride` is the shorter step, where 0 counts as the longest.
 */
export function scanNest({ count, length, pitch, stride, width, swap }: Lines): Nest<ScanOp> {
  return {
    axes: [axisOf(count, [pitch, 0, 1]), axisOf(length, [stride, 1, 0])].filter((each) => each.count > 1),
    op: { family: SCAN, cells: [cell("read", width), cell("fetch", 0), cell("fetch", 0)], isOrdered: true, swap },
  };
}

function planTiles({ axes, op }: Nest<ScanOp>, engine: EngineChoice): Step {
  const width = op.cells[SOURCE].bytes;
  const simd = engine === "simd";
  return tiled(axes, op.cells, { runs: [TILE_BYTES], least: TILE_BYTES, most: TILE_BYTES }, (tile: Axis[]) => {
    const [row, rows] = [COLUMN, ROW].map((index) => tile.find((each) => each.strides[index]) ?? axis(1, width, 0));
    const length = row.count;
    const bytes = row.count * width;
    const cost = rows.count * (simd ? 2 + bytes / 20 : 5 + 2 * length);
    const scan = (pitch: number): Step =>
      call(simd ? SIMD_VISIT : JS_VISIT, { rows: rows.count, length, pitch, simd }, cost, "scan", tile);
    const hasRows = row.source === width && (length >= SHORTEST_LONE_ROW || rows.source === bytes);
    if (simd && hasRows && op.swap === 1) return scan(rows.source);

    const packed = [axis(rows.count, rows.source, bytes), axis(length, row.source, width)];
    const pack = placedAt(planCopy(packed, [field(0, 0, width, op.swap)], engine), [0, 0], [SOURCE, SCRATCH]);
    return series([pack, placedAt(scan(bytes), [0, 0, 0], [SCRATCH, COLUMN, ROW])], stackBytes(rows.count * bytes));
  });
}
