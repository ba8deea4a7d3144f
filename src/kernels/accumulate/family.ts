// The accumulate family: combines each source element with the target's element at the same index, by a sum, a minimum
// or a maximum. An axis with a lookup is walked in the lookup's order.
import { DTYPES, type DTypeInfo } from "../../core/dtypes.js";
import { stackBytes } from "../../memory/scratch.js";
import { type Axis, SOURCE, TARGET, axis, cellCount, hasLookup, takeLoop, takeRow } from "../../nest/axis.js";
import { entriesOf } from "../../nest/frame.js";
import { type Family, type Nest, type Op, cell } from "../../nest/nest.js";
import { type Kernel, SCRATCH, type Step, call, cheaper, placedAt, repeatAll, series } from "../../nest/steps.js";
import { type TileGoal, tiled } from "../../nest/tiles.js";
import { itemCost } from "../copy/costs.js";
import { planCopy } from "../copy/family.js";
import { field } from "../copy/fields.js";
import {
  type Accumulate,
  type Combining,
  type NativeDType,
  accumulateLoops,
  longestStridedItem,
  slownessOf,
} from "./js.js";
import { ACCUMULATE_WASM } from "./wasm.generated.js";

/** The kernels know a combination by its place in this list. */
export const COMBINATIONS = ["add", "min", "max"] as const;

interface AccumulateOp extends Op, Combining {}

export const ACCUMULATE: Family<AccumulateOp> = {
  name: "accumulate",
  simd: (nest) => (nest.op.bigTarget && hasLookup(nest.axes) ? planInJavaScript(nest) : planInSimd(nest)),
  js: planInJavaScript,
};

/** Whether the kernels take this dtype. */
export function canAccumulate({ kind, bytes }: DTypeInfo): boolean {
  return kind === "signed" || kind === "unsigned" || (kind === "float" && bytes >= 4);
}

/** The kernels take the dtype. One axis may have a lookup in the target. */
export function accumulateNest(
  axes: readonly Axis[],
  combination: number,
  { name, bytes }: DTypeInfo,
  bigSource: boolean,
  bigTarget: boolean,
): Nest<AccumulateOp> {
  const how = { combination, dtype: name as NativeDType, bigSource, bigTarget };
  return { axes, op: { family: ACCUMULATE, cells: [cell("read", bytes), cell("update", bytes)], ...how } };
}

const SIMD_ACCUMULATE: Kernel<Accumulate> = {
  engine: "simd",
  wasm: ACCUMULATE_WASM,
  run({ combination, dtype, bytes, inner, outer }, source, from, target, to, frame) {
    const { workspace } = frame;
    workspace
      .kernels(ACCUMULATE_WASM)
      .accumulate(
        source.origin + from,
        target.origin + to,
        bytes,
        combination,
        DTYPES[dtype].code,
        inner.count,
        inner.source,
        inner.target,
        outer.count,
        outer.source,
        outer.target,
        workspace.loadList(entriesOf(inner, frame)),
      );
  },
};

const JS_ACCUMULATE: Kernel<Accumulate> = { engine: "js", run: accumulateLoops };

// `npm run bench -- scatter-add "add a tile"` measures the next three thresholds.

/**
 * A tile stays in the second-level cache. A larger one leaves it between passes, and a smaller one takes more calls.
 */
const TILE: TileGoal = { runs: [512, 512], least: 128 * 1024, most: 128 * 1024 };
/**
 * The JavaScript loops pass over a tile once for each index of its short axes, so this one stays in the first-level
 * cache. It trades the same things as TILE.
 */
const SMALL_TILE: TileGoal = { runs: [256, 256], least: 8 * 1024, most: 16 * 1024 };

/**
 * In elements. A JavaScript loop shorter than this spends more on starting than on its elements, so a longer axis goes
 * innermost. If this is higher, loops leave memory's order needlessly; if lower, more time goes on starting them.
 */
const SHORT_ROW = 24;

function planInSimd({ axes, op }: Nest<AccumulateOp>): Step {
  return tiled(axes, op.cells, TILE, (tile) => (op.bigTarget ? planSwapped(tile, op) : planTile(tile, op)));
}

/** Plans a tile whose target is little-endian. */
function planTile(tile: readonly Axis[], op: AccumulateOp): Step {
  if (op.bigSource) return planRearranged(tile, op);
  const { bytes, rest } = itemsOf(tile, op);
  const couldBeLonger = rest.some((each) => Math.abs(each.target) === bytes);
  return cheaper(couldBeLonger ? planRearranged(tile, op) : undefined, planItems(tile, op, SIMD_ACCUMULATE));
}

/** A big-endian target without a lookup passes through scratch, where it is little-endian. */
function planSwapped(tile: readonly Axis[], op: AccumulateOp): Step {
  const { bytes } = op.cells[TARGET];
  const strides = tile.map((_, i) => bytes * cellCount(tile.slice(i + 1)));
  const fields = [field(0, 0, bytes, bytes)];
  const swapIn = planCopy(
    tile.map(({ count, target }, i) => axis(count, target, strides[i])),
    fields,
    "simd",
  );
  const combine = planTile(
    tile.map(({ count, source }, i) => axis(count, source, strides[i])),
    op,
  );
  const swapOut = planCopy(
    tile.map(({ count, target }, i) => axis(count, strides[i], target)),
    fields,
    "simd",
  );
  const steps = [
    placedAt(swapIn, [0, 0], [TARGET, SCRATCH]),
    placedAt(combine, [0, 0], [SOURCE, SCRATCH]),
    placedAt(swapOut, [0, 0], [SCRATCH, TARGET]),
  ];
  return series(steps, stackBytes(bytes * cellCount(tile)));
}

function planInJavaScript({ axes, op }: Nest<AccumulateOp>): Step {
  const listed = axes.find((each) => each.lookup);
  if (listed && (listed.count >= SHORT_ROW || axes.length === 1))
    return tiled(axes, op.cells, TILE, (tile) => planItems(tile, op, JS_ACCUMULATE));
  const isShort = axes.length > 1 && axes[axes.length - 1].count < SHORT_ROW;
  return tiled(axes, op.cells, isShort ? SMALL_TILE : TILE, (tile) => planElements(tile, op));
}

/** The values pass through scratch, where they lie in the target's order and the host's byte order. */
function planRearranged(tile: readonly Axis[], op: AccumulateOp): Step {
  const { bytes } = op.cells[SOURCE];
  const copied: Axis[] = [];
  const combined: Axis[] = [];
  let stride = bytes;
  let from = 0;
  let to = 0;
  for (const { count, source, target, lookup } of tile.toSorted((a, b) => Math.abs(a.target) - Math.abs(b.target))) {
    const sign = target < 0 && !lookup ? -1 : 1;
    if (sign < 0) {
      from += (count - 1) * source;
      to += (count - 1) * target;
    }
    copied.unshift(axis(count, sign * source || 0, stride));
    combined.unshift(axis(count, stride, sign * target, lookup));
    stride *= count;
  }
  const copy = planCopy(copied, [field(0, 0, bytes, op.bigSource ? bytes : 1)], "simd");
  const combine = planItems(combined, op, SIMD_ACCUMULATE);
  const steps = [placedAt(copy, [from, 0], [SOURCE, SCRATCH]), placedAt(combine, [0, to], [SCRATCH, TARGET])];
  return series(steps, stackBytes(stride));
}

/** An item is the run that is contiguous on both sides. Returns its bytes, and the other axes that have no lookup. */
function itemsOf(tile: readonly Axis[], op: AccumulateOp): { bytes: number; rest: Axis[] } {
  const element = op.cells[SOURCE].bytes;
  const rest = tile.filter((each) => !each.lookup);
  return { bytes: element * takeRow(rest, element, element).count, rest };
}

/** The innermost loop follows the lookup. The kernels always need one, so a tile without gets a lookup of one entry. */
function planItems(tile: readonly Axis[], op: AccumulateOp, kernel: Kernel<Accumulate>): Step {
  const { bytes, rest } = itemsOf(tile, op);
  const lookup = { operand: TARGET, entries: new Int32Array(1), first: 0, least: 0, most: 0, alignment: 1 };
  const inner = tile.find((each) => each.lookup) ?? axis(1, 0, 0, lookup);
  const outer = takeLoop(rest);
  const cost = outer.count * inner.count * 2 * itemCost(kernel.engine, bytes, 1);
  return repeatAll(rest, sweep(kernel, op, bytes, inner, outer, cost));
}

/**
 * The innermost loop goes over single elements or short items, along a long axis if there is one. A lookup is
 * outermost.
 */
function planElements(tile: readonly Axis[], op: AccumulateOp): Step {
  const items = itemsOf(tile, op);
  const count = items.bytes / op.cells[SOURCE].bytes;
  const takesItems = count <= longestStridedItem(op);
  const rest = takesItems ? items.rest : tile.filter((each) => !each.lookup);
  const inner = takeLongLoop(rest);
  const step = planStrided(op, inner, takeLoop(rest), takesItems ? count : 1);
  return repeatAll([...tile.filter((each) => each.lookup), ...rest], step);
}

function takeLongLoop(axes: Axis[]): Axis {
  const best = axes.findLastIndex(({ count }) => count >= SHORT_ROW);
  return best < 0 ? takeLoop(axes) : axes.splice(best, 1)[0];
}

/** Plans two JavaScript loops, neither with a lookup, over items of `count` elements. */
export function planStrided(how: Combining, inner: Axis, outer: Axis, count = 1): Step {
  // A minimum or a maximum costs more than a sum, because its branch is hard to predict.
  const elementCost = (COMBINATIONS[how.combination] === "add" ? 1 : 1.5) * slownessOf(how.dtype);
  const cost = outer.count * (10 + inner.count * count * elementCost);
  return sweep(JS_ACCUMULATE, how, count * DTYPES[how.dtype].bytes, inner, outer, cost);
}

function sweep(kernel: Kernel<Accumulate>, op: Combining, bytes: number, inner: Axis, outer: Axis, cost: number): Step {
  const { combination, dtype, bigSource, bigTarget } = op;
  const params = { combination, dtype, bigSource, bigTarget, bytes, swap: 1, inner, outer, streams: false };
  return call(kernel, params, cost, `accumulation of ${bytes} bytes`, [inner, outer]);
}
