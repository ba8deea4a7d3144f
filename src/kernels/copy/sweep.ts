// The kernel that can run any copy: each field is swept in two loops, and the other axes repeat that.
import { type Axis, SHORT_LOOP, SOURCE, TARGET, cellCount, fastestFirst, takeLoop } from "../../nest/axis.js";
import { type Engine, type Kernel, type Step, call, placedAt, repeatAll, series } from "../../nest/steps.js";
import { type TileGoal, tiled } from "../../nest/tiles.js";
import { type EngineChoice, engineFor, isLongRow, itemCost } from "./costs.js";
import { type Copy, type Field, cellsOf, fieldBytes, swapping } from "./fields.js";
import type { Sweep } from "./js/rows.js";
import { JS_SWEEP } from "./js/sweep.js";
import { copyRun } from "./runs.js";
import { COPY_WASM } from "./wasm.generated.js";
import { planWordTable } from "./word-table.js";

// `npm run bench:sweep -- --kind copies` measures the next two thresholds.

/**
 * A call that would move fewer cells than this is mostly overhead, so a table of words is tried in its place. If this
 * is higher, tables replace sweeps that are quicker per word; if lower, more time goes on calls.
 */
const SHORT_CALL = 160;
/**
 * The tile for sweeps that come back to the same cache lines, as for several fields or a transpose. A larger one leaves
 * the first-level cache between visits, and a smaller one takes more calls.
 */
const REVISITED_TILE: TileGoal = { runs: [128, 256], least: 8192, most: 16384 };

const SIMD_SWEEP: Kernel<Sweep> = {
  engine: "simd",
  wasm: COPY_WASM,
  run({ bytes, swap, inner, outer, streams }, source, from, target, to, { workspace }) {
    workspace
      .kernels(COPY_WASM)
      .sweep(
        source.origin + from,
        target.origin + to,
        bytes,
        swap,
        inner.count,
        inner.source,
        inner.target,
        outer.count,
        outer.source,
        outer.target,
        streams ? 1 : 0,
      );
  },
};

export const RUNS_SWEEP: Kernel<Sweep> = {
  engine: "runs",
  run({ bytes, inner, outer }, source, from, target, to) {
    for (let row = 0; row < outer.count; row++, from += outer.source, to += outer.target)
      for (let i = 0; i < inner.count; i++)
        copyRun(source, from + i * inner.source, target, to + i * inner.target, bytes);
  },
};

export const SWEEPS: Readonly<Record<Engine, Kernel<Sweep>>> = { simd: SIMD_SWEEP, js: JS_SWEEP, runs: RUNS_SWEEP };

/** Sweeps that come back to the same cache lines go in small tiles, which `planTile` plans. */
export function planSweeps(copy: Copy, choice: EngineChoice, planTile = sweepTile): Step {
  const { axes, fields } = copy;
  const innermost = axes.length - 1;
  const inOrder =
    fields.length === 1 &&
    (axes.length < 2 || (axes[innermost].count >= SHORT_LOOP && fastestFirst(axes, SOURCE)[0] === innermost));
  if (inOrder || fieldBytes(fields) >= REVISITED_TILE.runs[TARGET] * fields.length) return planTile(copy, choice);
  return tiled(axes, cellsOf(fields), REVISITED_TILE, (tile) => planTile({ axes: tile, fields }, choice));
}

/** The tile has no lookup. */
export function sweepTile(tile: Copy, choice: EngineChoice): Step {
  const rest = [...tile.axes];
  const inner = takeLoop(rest);
  const outer = takeLoop(rest);
  const hasShortCalls = inner.count * outer.count < SHORT_CALL && cellCount(rest) >= SHORT_LOOP;
  return (
    (hasShortCalls ? planWordTable(tile, choice) : undefined) ??
    repeatAll(rest, sweepFields(SWEEPS, tile.fields, inner, outer, choice))
  );
}

/** One call for each field. */
export function sweepFields(
  kernels: Readonly<Record<Engine, Kernel<Sweep>>>,
  fields: readonly Field[],
  inner: Axis,
  outer: Axis,
  choice: EngineChoice,
): Step {
  const strides = inner.lookup ? 0 : inner.source | inner.target;
  const steps = fields.map(({ source, target, bytes, swap }) => {
    const engine = engineFor(choice, bytes, swap, strides);
    const streams = engine !== "runs" && swap === 1 && bytes <= 32 && isLongRow(inner);
    const step = call(
      kernels[engine],
      { bytes, swap, inner, outer, streams },
      outer.count * (3 + inner.count * itemCost(engine, bytes, swap, strides)),
      `${inner.lookup ? "indexed" : streams ? "streamed" : "strided"} move of ${bytes}-byte items${swapping(swap)}`,
      [inner, outer],
    );
    return placedAt(step, [source, target]);
  });
  return series(steps);
}
