// The kernel that can run any copy: each field is swept in two loops, and the other axes repeat that.
import { type Axis, SHORT_LOOP, SOURCE, TARGET, axisOf, cellCount, fastestFirst, takeLoop } from "../../nest/axis.js";
import { entriesOf } from "../../nest/frame.js";
import { type Kernel, type Step, call, part, repeatAll, series } from "../../nest/steps.js";
import { type TileGoal, tiled } from "../../nest/tiles.js";
import { type EngineChoice, engineFor, isLongRow, itemCost } from "./costs.js";
import { type Copy, type Field, cellsOf, fieldBytes, swapping } from "./fields.js";
import type { Sweep } from "./js/rows.js";
import { sweepLoops } from "./js/sweep.js";
import { COPY_WASM } from "./wasm.generated.js";

/** A call that would move fewer cells than this is mostly overhead. */
const SHORT_CALL = 160;
const MOST_FOLDED_CELLS = 1024;
/** For sweeps that come back to the same cache lines. */
const REVISITED_TILE: TileGoal = { runs: [128, 256], least: 8192, most: 16384 };

const SIMD_SWEEP: Kernel<Sweep> = {
  engine: "simd",
  wasm: COPY_WASM,
  run({ bytes, swap, inner, outer, streams }, source, from, target, to, frame) {
    const { workspace } = frame;
    const { lookup } = inner;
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
        lookup ? workspace.loadList(entriesOf(inner, frame)) : 0,
        lookup ? lookup.operand + 1 : 0,
        streams ? 1 : 0,
      );
  },
};

const RUNS_SWEEP: Kernel<Sweep> = {
  engine: "runs",
  run({ bytes, inner, outer }, source, from, target, to, frame) {
    const { count, lookup, source: sourceStride, target: targetStride } = inner;
    const { bytes: array } = target;
    if (bytes === source.length && count * outer.count === 1 && !lookup) return array.set(source.bytes, to);
    const { buffer, origin } = source;
    const gathered = lookup?.operand === SOURCE ? entriesOf(inner, frame) : undefined;
    const scattered = lookup?.operand === TARGET ? entriesOf(inner, frame) : undefined;
    for (let row = 0; row < outer.count; row++, from += outer.source, to += outer.target)
      for (let i = 0; i < count; i++)
        array.set(
          new Uint8Array(buffer, origin + from + (gathered ? gathered[i] : i) * sourceStride, bytes),
          to + (scattered ? scattered[i] : i) * targetStride,
        );
  },
};

const JS_SWEEP: Kernel<Sweep> = { engine: "js", run: sweepLoops };

export function planSweeps(copy: Copy, choice: EngineChoice): Step {
  const { axes, fields } = copy;
  const innermost = axes.length - 1;
  const inOrder =
    fields.length === 1 &&
    (axes.length < 2 || (axes[innermost].count >= SHORT_LOOP && fastestFirst(axes, SOURCE)[0] === innermost));
  if (inOrder || fieldBytes(fields) >= REVISITED_TILE.runs[TARGET] * fields.length) return sweepTile(copy, choice);
  return tiled(axes, cellsOf(fields), REVISITED_TILE, (tile) => sweepTile({ axes: tile, fields }, choice));
}

function sweepTile({ axes, fields }: Copy, choice: EngineChoice): Step {
  const listed = axes.findIndex((each) => each.lookup);
  if (listed >= 0 && cellCount(axes.slice(listed + 1)) >= 4 * SHORT_LOOP)
    return repeatAll(axes.slice(0, listed + 1), sweepTile({ axes: axes.slice(listed + 1), fields }, choice));

  const rest = [...axes];
  const inner = listed >= 0 ? rest.splice(listed, 1)[0] : takeLoop(rest);
  const outer = takeLoop(rest);
  if (listed < 0 && inner.count * outer.count < SHORT_CALL && cellCount(rest) >= SHORT_LOOP) {
    const fewer = folded(axes, SOURCE, TARGET) ?? folded(axes, TARGET, SOURCE);
    if (fewer) return sweepTile({ axes: fewer, fields }, choice);
  }
  const parts = fields.map((each) => part(planSweep(each, inner, outer, choice), [each.source, each.target]));
  return repeatAll(rest, series(parts));
}

/** Many short axes that step evenly through one side become one axis, with a lookup on the other. */
function folded(axes: readonly Axis[], listed: number, even: number): Axis[] | undefined {
  const order = fastestFirst(axes, even);
  const stride = axes[order[0]].strides[even];
  let offsets = [0];
  let taken = 0;
  for (; taken < order.length; taken++) {
    const { count, strides } = axes[order[taken]];
    if (strides[even] !== offsets.length * stride || offsets.length * count > MOST_FOLDED_CELLS) break;
    const before = offsets;
    offsets = Array.from(
      { length: count * before.length },
      (_, i) => before[i % before.length] + Math.floor(i / before.length) * strides[listed],
    );
  }
  const [least, most] = [Math.min(...offsets), Math.max(...offsets)];
  if (taken < 2 || most - least >= 2 ** 31) return undefined;
  const bits = offsets.reduce((all, offset) => all | offset, 16);
  const lookup = { operand: listed, entries: Int32Array.from(offsets), first: 0, least, most, alignment: bits & -bits };
  const along = axisOf(offsets.length, [stride, stride].with(listed, 1), lookup);
  return [...axes.filter((_, i) => order.indexOf(i) >= taken), along];
}

function planSweep({ bytes, swap }: Field, inner: Axis, outer: Axis, choice: EngineChoice): Step {
  const strides = inner.lookup ? 0 : inner.source | inner.target;
  const engine = engineFor(choice, bytes, swap, strides);
  const streams = engine !== "runs" && swap === 1 && bytes <= 32 && isLongRow(inner);
  return call(
    engine === "simd" ? SIMD_SWEEP : engine === "js" ? JS_SWEEP : RUNS_SWEEP,
    { bytes, swap, inner, outer, streams },
    outer.count * (3 + inner.count * itemCost(engine, bytes, swap, strides)),
    `${inner.lookup ? "indexed" : streams ? "streamed" : "strided"} move of ${bytes}-byte items${swapping(swap)}`,
    [inner, outer],
  );
}
