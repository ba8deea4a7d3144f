// Plans one tile of a conversion. The SIMD kernels take contiguous rows and few pairs of types, so a tile goes through
// a chain of steps with scratch between them: an ordinary move in, passes that convert, and an ordinary move out.
import { type Axis, ONCE, type Side, axis, cellCount, field } from "../nest.js";
import { planNest } from "../paths.js";
import { type Placement, placementOf } from "../placement.js";
import { WORK_SLOT } from "../scratch.js";
import { type Convert, STEP_COST, type Step, repeatAll, via } from "../steps.js";
import { takeLoop } from "../sweeps.js";
import {
  type Conversion,
  GROUP,
  NO_BIAS,
  NO_SCALE,
  type NumberType,
  type WorkingType,
  bytesOf,
  fitsFloat32,
  widens,
  workingType,
} from "./conversion.js";

/** The steps of a chain write to the two halves of the work slot in turn. */
export const HALF_BYTES = WORK_SLOT.bytes / 2;
const ELEMENT_COST = { simd: 0.1, js: 2, runs: 0.15 };
const ROW_COST = { simd: 3, js: 3, runs: 130 };

/** Some of a conversion's elements. `listed` is one of `axes`. */
export interface Tile {
  readonly axes: readonly Axis[];
  readonly listed: Axis | undefined;
}

type Pass = Pick<Convert, "from" | "to" | "scaling">;

/** The JavaScript kernels take any strides, types and byte orders, so they need one step. */
export function planInJavaScript(conversion: Conversion, { axes, listed }: Tile): Step {
  const rest = axes.toSorted((a, b) => Math.abs(b.target) - Math.abs(a.target));
  const inner = takeLoop(rest);
  const perRow = listed !== undefined && listed !== inner;
  const rows = perRow ? rest.splice(rest.indexOf(listed), 1)[0] : takeLoop(rest);
  const scaling = listed ? (perRow ? "rows" : "elements") : conversion.scaled ? "all" : "none";
  return planLoops("js", { ...conversion, scaling }, inner, rows, rest, listed);
}

/** `TypedArray.set` widens a contiguous row, in native code. Undefined if that would not be the conversion. */
export function planBySet(conversion: Conversion, tile: Tile): Step | undefined {
  const { from, to, typed, scaled, bigSource, bigTarget, inPlace } = conversion;
  if (!typed || scaled || bigSource || bigTarget || inPlace || !widens(from, to)) return undefined;
  const rest = workingOrder(tile, "target");
  const inner = takeRow(rest, bytesOf(from), bytesOf(to), 0);
  return planLoops("runs", { ...conversion, scaling: "none" }, inner, takeLoop(rest), rest);
}

/** The tile has at least GROUP elements. */
export function planInSimd(conversion: Conversion, tile: Tile, placement: Placement): Step {
  const { from, to, bigSource, bigTarget, inPlace } = conversion;
  const { listed } = tile;
  const order = workingOrder(tile, bytesOf(from) > bytesOf(to) ? "source" : "target");
  const listedAt = listed ? order.indexOf(listed) : -1;
  const perElement = listedAt === order.length - 1;
  const passes = passesOf(conversion, listed ? (perElement ? "elements" : "rows") : "all");

  const own = (side: Side): number[] => order.map((each) => each[side]);
  const dense = (type: NumberType): number[] => order.map((_, i) => bytesOf(type) * cellCount(order.slice(i + 1)));
  const between = (source: number[], target: number[]): Axis[] =>
    order.map(({ count }, i) => axis(count, source[i], target[i]));
  /** Whether a pass can work on the side where it lies. */
  const usable = (side: Side, type: NumberType): boolean =>
    placement[side] && takeRow(between(own(side), dense(type)), bytesOf(type), bytesOf(type), rowStart).count >= GROUP;
  const rowStart = perElement ? 0 : listedAt + 1;
  const writes = !bigTarget && usable("target", to);
  const isChannel = from === "uint8" && !inPlace && usable("source", "channel");
  if (isChannel) passes[0] = { ...passes[0], from: "channel" };
  const reads = isChannel || (!bigSource && usable("source", from) && !(inPlace && writes && passes.length === 1));

  const steps = passes.map((pass, i) => {
    const source = reads && i === 0 ? own("source") : dense(pass.from);
    const target = writes && i === passes.length - 1 ? own("target") : dense(pass.to);
    return planPass(pass, between(source, target), listedAt);
  });
  const planMove = (axes: Axis[], type: NumberType, swaps: boolean, source: boolean, target: boolean): Step =>
    planNest(
      { axes, fields: [field(0, 0, bytesOf(type), swaps ? bytesOf(type) : 1)] },
      placementOf(true, source, target),
    );
  if (!reads) steps.unshift(planMove(between(own("source"), dense(from)), from, bigSource, placement.source, true));
  if (!writes) steps.push(planMove(between(dense(to), own("target")), to, bigTarget, true, placement.target));
  return steps.reduceRight((rest, step, i) => via(step, WORK_SLOT.at + (i % 2) * HALF_BYTES, rest));
}

/**
 * The axes as the passes walk them, the outermost first. That is the order of the side with the wider elements, so that
 * the narrower ones are rearranged. A listed axis with only short rows inside it goes innermost.
 */
function workingOrder({ axes, listed }: Tile, side: Side): Axis[] {
  const pace = (each: Axis): number => Math.abs(each[side]) || Number.MAX_VALUE;
  const order = axes.toSorted((a, b) => pace(b) - pace(a));
  if (!listed || cellCount(order.slice(order.indexOf(listed) + 1)) >= GROUP) return order;
  return [...order.filter((each) => each !== listed), listed];
}

/** Each pass has a kernel in assembly/convert.ts. One that works in the working type does the scaling. */
function passesOf(conversion: Conversion, scaling: Pass["scaling"]): Pass[] {
  const { from, to, scaled } = conversion;
  if (!scaled && !/float/.test(from + to) && /uint32|64/.test(from + to)) return integerPasses(from, to);
  const working = passType(from, to, scaled);
  const direct = (from === "int32" && to === "float32") || (from === "float32" && to === "int32");
  const types: NumberType[] = [from];
  if (bytesOf(from) <= 2) types.push("float32");
  if (types.at(-1) !== working && !(direct && scaling !== "elements")) types.push(working);
  if (working === "float64" && bytesOf(to) <= 2) types.push("odd");
  if (types.at(-1) !== to || (types.length === 1 && scaling !== "elements")) types.push(to);

  const passes = through(types);
  if (scaling === "elements")
    return passes.toSpliced(types.indexOf(working), 0, { from: working, to: working, scaling });
  const first =
    working === "float32" ? 0 : passes.findIndex((pass) => !fitsFloat32(pass.from) || !fitsFloat32(pass.to));
  return scaled ? passes.with(first, { ...passes[first], scaling }) : passes;
}

/** Integers of 32 and 64 bits are clamped to each other directly, and reach narrower ones through int32. */
function integerPasses(from: NumberType, to: NumberType): Pass[] {
  if (bytesOf(from) < 4) return through([from, "float32", "int32", to]);
  return through(bytesOf(to) < 4 ? [from, "int32", "float32", to] : [from, to]);
}

function through(types: NumberType[]): Pass[] {
  return types.slice(1).map((to, i) => ({ from: types[i] === "odd" ? "float32" : types[i], to, scaling: "none" }));
}

/**
 * The working type, or float32 where int32 is one side and with nothing to compute that gives the same. An int32 that
 * float32 rounds saturates every narrower type but bfloat16.
 */
function passType(from: NumberType, to: NumberType, scaled: boolean): WorkingType {
  const isExact = from === "int32" ? fitsFloat32(to) && to !== "bfloat16" : to === "int32" && fitsFloat32(from);
  return isExact && !scaled ? "float32" : workingType(from, to);
}

/** Takes out the innermost axes, from index `start` on, that make one contiguous row on both sides. */
function takeRow(axes: Axis[], sourceBytes: number, targetBytes: number, start: number): Axis {
  let count = 1;
  while (axes.length > start) {
    const next = axes[axes.length - 1];
    if (next.source !== count * sourceBytes || next.target !== count * targetBytes) break;
    count *= next.count;
    axes.pop();
  }
  return axis(count, sourceBytes, targetBytes);
}

function planPass(pass: Pass, axes: Axis[], listedAt: number): Step {
  const listed = pass.scaling === "rows" || pass.scaling === "elements" ? axes[listedAt] : undefined;
  const inner = takeRow(axes, bytesOf(pass.from), bytesOf(pass.to), pass.scaling === "rows" ? listedAt + 1 : 0);
  const rows = pass.scaling === "rows" ? axes.splice(listedAt, 1)[0] : takeLoop(axes);
  return planLoops("simd", { ...pass, bigSource: false, bigTarget: false }, inner, rows, axes, listed);
}

function planLoops(
  engine: Convert["engine"],
  { from, to, scaling, bigSource, bigTarget }: Pass & Pick<Convert, "bigSource" | "bigTarget">,
  inner: Axis,
  rows: Axis,
  rest: Axis[],
  listed = ONCE,
): Step {
  const outer = takeLoop(rest);
  return repeatAll(rest, {
    kind: "convert",
    cost: STEP_COST + outer.count * rows.count * (ROW_COST[engine] + inner.count * ELEMENT_COST[engine]),
    engine,
    from,
    to,
    bigSource,
    bigTarget,
    single: passType(from, to, scaling !== "none") === "float32",
    inner,
    rows,
    outer,
    scaling,
    scale: NO_SCALE,
    bias: NO_BIAS,
    // The kernel goes round the table a group at a time.
    period:
      scaling === "elements" ? listed.count * Math.ceil(GROUP / listed.count) : scaling === "rows" ? listed.count : 0,
    table: undefined,
  });
}
