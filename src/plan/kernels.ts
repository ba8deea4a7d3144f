// Picks the kernel for a nest whose two sides the engine can reach.
import { BULK_BYTES, type EngineChoice, itemCost, transposeCost } from "./costs.js";
import { type Nest, axis, isPlainList, simplified } from "./nest.js";
import { STEP_COST, type Step, repeatAll, shifted } from "./steps.js";
import { planSweeps, takeLoop } from "./sweeps.js";
import { planSwizzle } from "./swizzles.js";
import { MOST_LOOKUPS, type TileGoal, chooseTile, inShortFields, tiled } from "./tiles.js";

/** One call's work: it stays in the second-level cache, and the engine can optimise a kernel between two calls. */
const CALL_TILE: TileGoal = { sourceRun: 512, targetRun: 512, least: 256 * 1024, most: 384 * 1024 };
/** A transpose reads down a column of cache lines, and so many fill the first-level cache. */
const TRANSPOSED_ROWS = 512;
const LONGEST_SWAPPED_FIELD = 256 * 1024;

export function planKernels(given: Nest, choice: EngineChoice): Step {
  const nest = simplified(given);
  // An index list is planned on every call, so its tiles are as few as the list slot allows.
  if (isPlainList(nest)) {
    const counts = [Math.min(nest.axes[0].count, MOST_LOOKUPS)];
    return shifted(
      tiled(nest, counts, (tile) => planSweeps(tile, choice)),
      nest.source,
      nest.target,
    );
  }
  const goal = choice === "simd" ? simdTile(nest) : CALL_TILE;
  const inTiles = (whole: Nest): Step => tiled(whole, chooseTile(whole, goal), (tile) => planTile(tile, choice));
  const swaps = nest.fields.some((each) => each.swap > 1);
  return shifted(swaps ? inShortFields(nest, LONGEST_SWAPPED_FIELD, inTiles) : inTiles(nest), nest.source, nest.target);
}

function simdTile(nest: Nest): TileGoal {
  const [{ bytes, swap }] = nest.fields;
  if (transposedAxis(nest) >= 0)
    return { ...CALL_TILE, sourceRun: 2048, targetRun: TRANSPOSED_ROWS * bytes, most: 1280 * 1024 };
  // The kernel takes long runs four at a time, if it is given enough of them.
  const isBulk = bytes >= BULK_BYTES && swap === 1 && nest.fields.length === 1;
  return isBulk ? { ...CALL_TILE, least: 4096 * 1024, most: 4096 * 1024 } : CALL_TILE;
}

function planTile(tile: Nest, choice: EngineChoice): Step {
  // Four channels of 32 bits need no swizzle to be transposed.
  const swizzles = choice === "simd" && !(tile.fields[0].bytes === 4 && transposedAxis(tile) >= 0);
  const swizzle = swizzles ? planSwizzle(tile) : undefined;
  if (choice === "runs" || tile.axes.length === 0) return swizzle ?? planSweeps(tile, choice);
  const special = cheaper(swizzle, planFill(tile, choice) ?? planTranspose(tile, choice));
  if (special && tile.axes.length <= 3) return special;
  // With many short axes those kernels may have to be called too often.
  return cheaper(special, planSweeps(tile, choice));
}

function cheaper<S extends Step | undefined>(one: Step | undefined, other: S): Step | S {
  return one && !(other && other.cost < one.cost) ? one : other;
}

/** The nest's one field, if it has no lookup and its innermost axis writes that field end to end. */
function packedField({ axes, fields }: Nest): Nest["fields"][number] | undefined {
  const packed = fields.length === 1 && axes.at(-1)?.target === fields[0].bytes && !axes.some((each) => each.lookup);
  return packed ? fields[0] : undefined;
}

/** Doubling what is already written costs a few calls a row, so it takes long rows. */
const SHORTEST_DOUBLED_ROW = 256;

function planFill(nest: Nest, choice: EngineChoice): Step | undefined {
  const rest = [...nest.axes];
  const [item, row] = [packedField(nest), rest.pop()];
  if (!item || row?.source !== 0) return undefined;
  const { bytes, swap } = item;
  const engine = choice === "simd" && 16 % bytes === 0 ? "simd" : "js";
  if (row.count * bytes < (engine === "simd" ? 16 : SHORTEST_DOUBLED_ROW) || (choice === "simd" && bytes > 16))
    return undefined;
  const outer = takeLoop(rest);
  const rowCost = itemCost("simd", row.count * bytes, 1) + (engine === "js" ? 25 * Math.log2(row.count) : 0);
  return repeatAll(rest, {
    kind: "fill",
    cost: STEP_COST + outer.count * rowCost,
    engine,
    bytes,
    swap,
    count: row.count,
    outer,
  });
}

/** The index of the axis that a transpose kernel would read along, or -1. */
export function transposedAxis(nest: Nest): number {
  const width = packedField(nest)?.bytes;
  if (!width || 16 % width !== 0) return -1;
  const least = width >= 8 ? 2 : 4;
  if (nest.axes[nest.axes.length - 1].count < least) return -1;
  return nest.axes.slice(0, -1).findLastIndex((each) => Math.abs(each.source) === width && each.count >= least);
}

function planTranspose(nest: Nest, choice: EngineChoice): Step | undefined {
  const index = transposedAxis(nest);
  const [{ bytes: width, swap }] = nest.fields;
  const engine = choice === "simd" ? "simd" : "js";
  if (index < 0 || (engine === "js" && (width > 4 || swap > 1))) return undefined;

  const rest = [...nest.axes];
  const [read] = rest.splice(index, 1);
  const [rows] = rest.splice(-1);
  const outer = takeLoop(rest);
  // The kernel reads forwards, so a flipped axis is walked from its other end.
  const back = read.source < 0 ? read.count - 1 : 0;
  const columns = back ? axis(read.count, width, -read.target) : read;
  const cost = STEP_COST + outer.count * (6 + transposeCost(engine, rows.count * columns.count * width));
  const step = repeatAll(rest, { kind: "transpose", cost, engine, width, swap, rows, columns, outer });
  return shifted(step, back * read.source, back * read.target);
}
