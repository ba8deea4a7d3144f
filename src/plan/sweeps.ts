// The kernel that can run any nest: each field is swept in two loops, and the other axes repeat that.
import { type EngineChoice, engineFor, itemCost } from "./costs.js";
import { type Axis, type Field, type Nest, ONCE, type Side, axis, cellBytes, cellCount, opposite } from "./nest.js";
import { STEP_COST, type Step, part, repeat, repeatAll, series } from "./steps.js";
import { type TileGoal, chooseTile, fastestFirst, tiled } from "./tiles.js";

/** A loop shorter than this is better on the outside. */
const SHORT_LOOP = 8;
/** A call that would move fewer cells than this is mostly overhead. */
const SHORT_CALL = 160;
const MOST_FOLDED_CELLS = 1024;
/** For sweeps that come back to the same cache lines. */
const REVISITED_TILE: TileGoal = { sourceRun: 128, targetRun: 256, least: 8192, most: 16384 };

export function planSweeps(nest: Nest, choice: EngineChoice): Step {
  const { axes, fields } = nest;
  const innermost = axes.length - 1;
  const inOrder =
    fields.length === 1 &&
    (axes.length < 2 || (axes[innermost].count >= SHORT_LOOP && fastestFirst(axes, "source")[0] === innermost));
  if (inOrder || cellBytes(fields) >= REVISITED_TILE.targetRun * fields.length) return sweepTile(nest, choice);
  return tiled(nest, chooseTile(nest, REVISITED_TILE), (tile) => sweepTile(tile, choice));
}

function sweepTile({ axes, fields }: Nest, choice: EngineChoice): Step {
  const looked = axes.findIndex((each) => each.lookup);
  if (looked >= 0 && cellCount(axes.slice(looked + 1)) >= 4 * SHORT_LOOP)
    return repeatAll(
      axes.slice(0, looked),
      repeat(axes[looked], sweepTile({ axes: axes.slice(looked + 1), fields }, choice)),
    );

  const rest = [...axes];
  const inner = looked >= 0 ? rest.splice(looked, 1)[0] : takeLoop(rest);
  const outer = takeLoop(rest);
  if (looked < 0 && inner.count * outer.count < SHORT_CALL && cellCount(rest) >= SHORT_LOOP) {
    const fewer = folded(axes, "source") ?? folded(axes, "target");
    if (fewer) return sweepTile({ axes: fewer, fields }, choice);
  }
  return repeatAll(
    rest,
    series(fields.map((each) => part(sweep(each, inner, outer, choice), each.source, each.target))),
  );
}

/** Takes out the axis for a kernel's next loop: the innermost, or the longest if that one is short. */
export function takeLoop(axes: Axis[]): Axis {
  let best = axes.length - 1;
  if (best < 0) return ONCE;
  if (axes[best].count < SHORT_LOOP) for (let i = best - 1; i >= 0; i--) if (axes[i].count > axes[best].count) best = i;
  return axes.splice(best, 1)[0];
}

/** Many short axes that step evenly through one side become one axis, with a lookup on `side`, the other. */
function folded(axes: readonly Axis[], side: Side): Axis[] | undefined {
  const even = opposite(side);
  const order = fastestFirst(axes, even);
  const stride = axes[order[0]][even];
  let offsets = [0];
  let taken = 0;
  for (; taken < order.length; taken++) {
    const next = axes[order[taken]];
    if (next[even] !== offsets.length * stride || offsets.length * next.count > MOST_FOLDED_CELLS) break;
    const before = offsets;
    offsets = Array.from(
      { length: next.count * before.length },
      (_, i) => before[i % before.length] + Math.floor(i / before.length) * next[side],
    );
  }
  const [least, most] = [Math.min(...offsets), Math.max(...offsets)];
  if (taken < 2 || most - least >= 2 ** 31) return undefined;
  const bits = offsets.reduce((all, offset) => all | offset, 16);
  const lookup = { side, entries: Int32Array.from(offsets), least, most, grain: bits & -bits };
  const along = side === "source" ? axis(offsets.length, 1, stride, lookup) : axis(offsets.length, stride, 1, lookup);
  return [...axes.filter((_, i) => order.indexOf(i) >= taken), along];
}

function sweep({ bytes, swap }: Field, inner: Axis, outer: Axis, choice: EngineChoice): Step {
  const strides = inner.lookup ? 0 : inner.source | inner.target;
  const engine = engineFor(choice, bytes, swap, strides);
  const cost = STEP_COST + outer.count * (3 + inner.count * itemCost(engine, bytes, swap, strides));
  return { kind: "sweep", cost, engine, bytes, swap, inner, outer };
}
