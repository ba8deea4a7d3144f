// The accumulate family: combines each element of the source with the one in its place, in the order of the lookup.
import { DTYPES, type DTypeInfo } from "../../core/dtypes.js";
import { stackBytes } from "../../memory/scratch.js";
import { type Axis, SOURCE, TARGET, axis, takeLoop, takeRow } from "../../nest/axis.js";
import { entriesOf } from "../../nest/frame.js";
import { type Family, type Nest, type Op, cell } from "../../nest/nest.js";
import { type Kernel, SCRATCH, type Step, call, part, repeatAll, series } from "../../nest/steps.js";
import { type TileGoal, tiled } from "../../nest/tiles.js";
import { itemCost } from "../copy/costs.js";
import { planCopy } from "../copy/family.js";
import { field } from "../copy/fields.js";
import { type Accumulate, type Combining, accumulateLoops } from "./accumulate-js.js";
import { REDUCE_WASM } from "./wasm.generated.js";

/** The kernels know a combination by its place in this list. */
export const COMBINATIONS = ["add", "min", "max"] as const;

interface AccumulateOp extends Op, Combining {}

export const ACCUMULATE: Family<AccumulateOp> = {
  name: "accumulate",
  simd: (nest) => planTiles(nest, nest.op.bigTarget ? JS_ACCUMULATE : SIMD_ACCUMULATE),
  js: (nest) => planTiles(nest, JS_ACCUMULATE),
};

/** Whether the kernels take this dtype. */
export function canAccumulate({ kind, bytes }: DTypeInfo): boolean {
  return kind === "signed" || kind === "unsigned" || (kind === "float" && bytes >= 4);
}

/** One axis has a lookup in the target. */
export function accumulateNest(axes: readonly Axis[], how: Combining): Nest<AccumulateOp> {
  const { bytes } = DTYPES[how.dtype];
  return { axes, op: { family: ACCUMULATE, cells: [cell("read", bytes), cell("update", bytes)], ...how } };
}

const SIMD_ACCUMULATE: Kernel<Accumulate> = {
  engine: "simd",
  wasm: REDUCE_WASM,
  run({ combination, dtype, bytes, inner, outer }, source, from, target, to, frame) {
    const { workspace } = frame;
    workspace
      .kernels(REDUCE_WASM)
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

const TILE: TileGoal = { runs: [512, 512], least: 128 * 1024, most: 128 * 1024 };

function planTiles({ axes, op }: Nest<AccumulateOp>, kernel: Kernel<Accumulate>): Step {
  const { bytes } = op.cells[SOURCE];
  const couldBeVectors = axes.some(
    (each) => !each.lookup && each.target === bytes && each.count >= 4 && each.source !== bytes,
  );
  const rearranges = kernel === SIMD_ACCUMULATE && (op.bigSource || couldBeVectors);
  return tiled(axes, op.cells, TILE, (tile) => (rearranges ? planRearranged(tile, op) : planCall(tile, op, kernel)));
}

/** The values pass through scratch, where they lie in the target's order and the host's byte order. */
function planRearranged(tile: readonly Axis[], op: AccumulateOp): Step {
  const { bytes } = op.cells[SOURCE];
  const copied: Axis[] = [];
  const combined: Axis[] = [];
  let stride = bytes;
  for (const { count, source, target, lookup } of tile.toSorted((a, b) => Math.abs(a.target) - Math.abs(b.target))) {
    copied.unshift(axis(count, source, stride));
    combined.unshift(axis(count, stride, target, lookup));
    stride *= count;
  }
  const copy = planCopy(copied, [field(0, 0, bytes, op.bigSource ? bytes : 1)], "simd");
  const combine = planCall(combined, op, SIMD_ACCUMULATE);
  return series([part(copy, [0, 0], [SOURCE, SCRATCH]), part(combine, [0, 0], [SCRATCH, TARGET])], stackBytes(stride));
}

function planCall(tile: readonly Axis[], op: AccumulateOp, kernel: Kernel<Accumulate>): Step {
  const { combination, dtype, bigSource, bigTarget } = op;
  const element = op.cells[SOURCE].bytes;
  const rest = tile.filter((each) => !each.lookup);
  const bytes = element * takeRow(rest, element, element).count;
  // A tile may lie within one index of the lookup.
  const lookup = { operand: TARGET, entries: new Int32Array(1), first: 0, least: 0, most: 0, alignment: 1 };
  const inner = tile.find((each) => each.lookup) ?? axis(1, 0, 0, lookup);
  const outer = takeLoop(rest);
  const params = { combination, dtype, bigSource, bigTarget, bytes, swap: 1, inner, outer, streams: false };
  const cost = outer.count * inner.count * 2 * itemCost(kernel.engine, bytes, 1);
  return repeatAll(rest, call(kernel, params, cost, `accumulation of ${bytes} bytes`, [inner, outer]));
}
