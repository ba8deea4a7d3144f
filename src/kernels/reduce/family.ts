// The reduce family: a nest whose target has stride 0 on the reduced axes. The wasm kernel wants kept axes innermost,
// so a tile that has none there is first reduced to a wider row of partial totals, or is rearranged in scratch.
import { DTYPES } from "../../core/dtypes.js";
import { CACHE_LINE, VECTOR } from "../../core/sizes.js";
import { gcd } from "../../form/form.js";
import { stackBytes } from "../../memory/scratch.js";
import { type Axis, SHORT_LOOP, SOURCE, TARGET, axis, subAxis } from "../../nest/axis.js";
import { type Cell, type Family, type Nest, type Op, cell } from "../../nest/nest.js";
import { simplified } from "../../nest/simplify.js";
import { type Kernel, SCRATCH, type Step, call, cheaper, placedAt, series, shifted } from "../../nest/steps.js";
import { type TileGoal, tiled } from "../../nest/tiles.js";
import type { NativeDType } from "../accumulate/js.js";
import { planCopy } from "../copy/family.js";
import { field } from "../copy/fields.js";
import { planColumns } from "./columns.js";
import { COUNT, type Folding, SUM, identityOf, pairOf, totalType } from "./folding.js";
import { fillTotals, planRows } from "./js.js";
import { planPairs } from "./pairs.js";

interface ReduceOp extends Op, Folding {}

// `npm run bench:sweep -- --kind reductions` measures the thresholds of this file.

/**
 * A tile stays in the second-level cache. A larger one leaves it between passes, and a smaller one takes more calls.
 */
const TILE: TileGoal = { runs: [4096], least: 128 * 1024, most: 256 * 1024, longest };
/**
 * The JavaScript loops pass over a tile once for each index of its kept axes, so this one stays in the first-level
 * cache. It trades the same things as TILE.
 */
const SMALL_TILE: TileGoal = { runs: [1024], least: 16 * 1024, most: 16 * 1024, longest };

const REDUCE: Family<ReduceOp> = {
  name: "reduce",
  simd: ({ axes, op }, { forced }) => tiled(axes, op.cells, TILE, (tile) => planTile(tile, op, forced !== undefined)),
  js: ({ axes, op }) => tiled(axes, op.cells, goalFor(axes), (tile) => planRows(tile, op)),
};

/** The most indices of an axis in a tile, so that addresses fit the int32 of the JavaScript loops. */
function longest({ source }: Axis): number {
  return Math.ceil(2 ** 29 / source);
}

function goalFor(axes: readonly Axis[]): TileGoal {
  const inner = axes.at(-1);
  return axes.length === 1 || (inner?.target === 0 && inner.count >= SHORT_LOOP) ? TILE : SMALL_TILE;
}

/** The target holds the totals so far, of `totalType`. */
export function reduceNest(axes: readonly Axis[], folding: Folding): Nest<ReduceOp> {
  return { axes, op: { family: REDUCE, cells: cellsOf(folding), ...folding } };
}

function cellsOf({ kind, dtype, apart }: Folding): Cell[] {
  const total = cell("update", DTYPES[totalType(kind, dtype)].bytes);
  return [
    cell("read", DTYPES[dtype].bytes),
    pairOf(kind) ? { ...total, high: apart + total.high, hasGaps: true } : total,
  ];
}

/**
 * About the nanoseconds that starting the kernel takes. A tile that is cheaper in JavaScript gets no SIMD plan. If this
 * is higher, tiles miss a quicker plan; if lower, time goes on plans that cannot win.
 */
const LEAST_SIMD_COST = 120;

/**
 * Picks the cheaper of SIMD and JavaScript. With `insists`, which a forced path sets, it picks SIMD wherever that can
 * run.
 */
function planTile(given: readonly Axis[], folding: Folding, insists = false): Step {
  return planSimplified(given, folding, (axes) => {
    const loops = planRows(axes, folding);
    if (loops.cost < LEAST_SIMD_COST && !insists) return loops;
    const simd =
      planPairs(axes, folding, (rest) => planRows(rest, folding)) ??
      cheaper(planInPlace(axes, folding), planRearranged(axes, folding));
    return insists ? (simd ?? loops) : cheaper(simd, loops);
  });
}

function planSimplified<S extends Step | undefined>(
  given: readonly Axis[],
  folding: Folding,
  plan: (axes: Axis[]) => S,
): S {
  const { axes, offsets } = simplified(given, cellsOf(folding));
  // An axis on which the source is broadcast cannot belong to a contiguous row, so it goes outermost.
  const step = plan([...axes.filter((each) => !each.source), ...axes.filter((each) => each.source)]);
  return (step && shifted(step, offsets)) as S;
}

/** Reduces the source where it lies. A range or a mean takes two passes over the tile, one for each of its totals. */
function planInPlace(axes: readonly Axis[], folding: Folding): Step | undefined {
  const pair = pairOf(folding.kind);
  if (!pair) return cheaper(planColumns(axes, folding), planPartials(axes, folding));
  const [first, second] = pair.map((kind) => planInPlace(axes, { ...folding, kind }));
  return first && second && series([placedAt(first, [0, 0]), placedAt(second, [0, folding.apart])]);
}

/**
 * In bytes. Steps of an axis with a longer stride are not joined to fill whole vectors. If this is higher, there are
 * more partial totals to reduce afterwards; if lower, more rows end in a vector that is not full.
 */
const LONGEST_JOINED_ROW = 128;
/**
 * The most scratch for partial totals. More would leave the second-level cache, and less rules this plan out more
 * often.
 */
const MOST_PARTIAL_BYTES = 256 * 1024;

/**
 * Reduces by way of partial totals, along the innermost reduced axis that is long enough to make two rows of whole
 * vectors. To sum each channel of uint8 RGB pixels, 16 pixels make a row of 48 bytes. The rows are reduced to 48
 * partial totals, and those to 3.
 */
function planPartials(axes: readonly Axis[], folding: Folding): Step | undefined {
  let span = DTYPES[folding.dtype].bytes;
  for (let index = axes.length - 1; index >= 0 && axes[index].source >= span; index--) {
    const { count, source: stride, target } = axes[index];
    let joined = stride > LONGEST_JOINED_ROW ? 1 : VECTOR / gcd(stride, VECTOR);
    while ((joined - 1) * stride + span < VECTOR) joined *= 2;
    if (target === 0 && count >= 2 * joined) return planJoined(axes, index, joined, span, folding);
    span += (count - 1) * stride;
  }
  return undefined;
}

const START: Kernel<{ count: number; dtype: NativeDType; value: number | bigint }> = {
  engine: "js",
  run: ({ count, dtype, value }, _source, _from, target, to) => fillTotals(target, to, count, dtype, value),
};

/**
 * Treats every `joined` steps of the reduced axis `axes[index]` as one contiguous row, with the inner axes and any
 * gaps. One step spans `span` bytes. The rows are reduced to partial totals in scratch. Those totals, apart from the
 * gaps', are then reduced to the target, and so are the steps that were left over.
 */
function planJoined(
  axes: readonly Axis[],
  index: number,
  joined: number,
  span: number,
  folding: Folding,
): Step | undefined {
  const { kind, dtype } = folding;
  const total = totalType(kind, dtype);
  const width = DTYPES[dtype].bytes;
  const totalWidth = DTYPES[total].bytes;
  const along = axes[index];
  const rows = Math.floor(along.count / joined);
  const length = ((joined - 1) * along.source + span) / width;

  const first = [axis(rows, joined * along.source, 0), axis(length, width, totalWidth)];
  const second = [subAxis(along, 0, joined), ...axes.slice(index + 1)].map(({ count, source, target }) =>
    axis(count, (source / width) * totalWidth, target),
  );
  let bytes = length * totalWidth;
  for (const { count, source, target } of axes.slice(0, index).reverse()) {
    first.unshift(axis(count, source, target && bytes));
    if (target === 0) continue;
    second.unshift(axis(count, bytes, target));
    bytes *= count;
  }
  const columns = bytes <= MOST_PARTIAL_BYTES && planColumns(first, folding);
  if (!columns) return undefined;

  const start = { count: bytes / totalWidth, dtype: total, value: identityOf(kind, total) };
  const steps = [
    placedAt(call(START, start, 30 + bytes / 30, `start of ${start.count} totals`, []), [0, 0], [SOURCE, SCRATCH]),
    placedAt(columns, [0, 0], [SOURCE, SCRATCH]),
    placedAt(
      planTile(second, { ...folding, kind: kind === COUNT ? SUM : kind, dtype: total, filters: false }),
      [0, 0],
      [SCRATCH, TARGET],
    ),
  ];
  const done = rows * joined;
  if (done < along.count)
    steps.push(
      placedAt(planTile(axes.with(index, subAxis(along, 0, along.count - done)), folding), [done * along.source, 0]),
    );
  return series(steps, stackBytes(bytes));
}

/**
 * In bytes. Longer rows in scratch are padded by a cache line, so that they do not evict each other. If this is higher,
 * more rows can share cache sets; if lower, short rows waste scratch on padding.
 */
const LONGEST_UNPADDED_ROW = 1000;

/** The tile is copied to scratch, without gaps, with the kept axes innermost and in the target's order. */
function planRearranged(axes: readonly Axis[], folding: Folding): Step | undefined {
  const width = DTYPES[folding.dtype].bytes;
  const kept = axes.filter((each) => each.target).sort((a, b) => Math.abs(a.target) - Math.abs(b.target));
  const reduced = axes.filter((each) => !each.target).reverse();
  const copied: Axis[] = [];
  const folded: Axis[] = [];
  let stride = width;
  let at = 0;
  for (const along of [...kept, ...reduced]) {
    const { count, source, target } = along;
    if (along === reduced[0] && stride > LONGEST_UNPADDED_ROW) stride += CACHE_LINE;
    if (target < 0) at += (count - 1) * stride;
    copied.unshift(axis(count, source, target < 0 ? -stride : stride));
    folded.unshift(axis(count, target < 0 ? -stride : stride, target));
    stride *= count;
  }
  const fold = planSimplified(folded, folding, (dense) => planInPlace(dense, folding));
  if (!fold) return undefined;
  const copy = planCopy(copied, [field(0, 0, width)], "simd");
  return series(
    [placedAt(copy, [0, at], [SOURCE, SCRATCH]), placedAt(fold, [at, 0], [SCRATCH, TARGET])],
    stackBytes(stride),
  );
}
