// Plans one tile of a conversion. The SIMD kernels take contiguous rows and few pairs of types, so a tile goes through
// a chain of steps with scratch between them: an ordinary move in, passes that convert, and an ordinary move out.
import { stackBytes } from "../../memory/scratch.js";
import { type Axis, SOURCE, TARGET, axisOf, cellCount, fastestFirst, takeLoop, takeRow } from "../../nest/axis.js";
import { type Kernel, SCRATCH, type Step, call, part, repeatAll, series } from "../../nest/steps.js";
import { planCopy } from "../copy/family.js";
import { field } from "../copy/fields.js";
import {
  type Conversion,
  FACTORS,
  GROUP,
  type NumberType,
  type Pass,
  type WorkingType,
  bytesOf,
  fitsFloat32,
  widens,
  workingType,
} from "./conversion.js";
import { JS_CONVERT, RUNS_CONVERT, SIMD_CONVERT } from "./kernels.js";

const ELEMENT_COST = { simd: 0.1, js: 2, runs: 0.15 };
const ROW_COST = { simd: 3, js: 3, runs: 130 };

/** What one pass of a chain does. */
type Link = Pick<Pass, "from" | "to" | "scaling">;

function listedAxis(tile: readonly Axis[]): Axis | undefined {
  return tile.find((each) => each.strides[FACTORS]);
}

/** The JavaScript kernels take any strides, types and byte orders, so they need one step. */
export function planInJavaScript(conversion: Conversion, tile: readonly Axis[]): Step {
  const listed = listedAxis(tile);
  const rest = workingOrder(tile, TARGET);
  const inner = takeLoop(rest);
  const perRow = listed !== undefined && listed !== inner;
  const rows = perRow ? rest.splice(rest.indexOf(listed), 1)[0] : takeLoop(rest);
  const scaling = listed ? (perRow ? "rows" : "elements") : conversion.scaled ? "all" : "none";
  return planLoops(JS_CONVERT, { ...conversion, scaling }, inner, rows, rest, listed);
}

/** `TypedArray.set` widens a contiguous row, in native code. Undefined if that would not be the conversion. */
export function planBySet(conversion: Conversion, tile: readonly Axis[]): Step | undefined {
  const { from, to, typed, scaled, bigSource, bigTarget, inPlace } = conversion;
  if (!typed || scaled || bigSource || bigTarget || inPlace || !widens(from, to)) return undefined;
  const rest = workingOrder(tile, TARGET);
  const inner = takeRow(rest, bytesOf(from), bytesOf(to));
  return planLoops(RUNS_CONVERT, { ...conversion, scaling: "none" }, inner, takeLoop(rest), rest);
}

/** The tile has at least GROUP elements, and the kernels reach both sides. */
export function planInSimd(conversion: Conversion, tile: readonly Axis[], inPlace: boolean): Step {
  const { from, to, bigSource, bigTarget } = conversion;
  const listed = listedAxis(tile);
  let order = workingOrder(tile, bytesOf(from) > bytesOf(to) ? SOURCE : TARGET);
  // A listed axis with only short rows inside it goes innermost.
  if (listed && cellCount(order.slice(order.indexOf(listed) + 1)) < GROUP)
    order = [...order.filter((each) => each !== listed), listed];
  const listedAt = listed ? order.indexOf(listed) : -1;
  const perElement = listedAt === order.length - 1;
  const passes = passesOf(conversion, listed ? (perElement ? "elements" : "rows") : "all");

  const own = (side: number): number[] => order.map((each) => each.strides[side]);
  const dense = (type: NumberType): number[] => order.map((_, i) => bytesOf(type) * cellCount(order.slice(i + 1)));
  const between = (...strides: number[][]): Axis[] =>
    order.map(({ count }, i) =>
      axisOf(
        count,
        strides.map((each) => each[i]),
      ),
    );
  const rowStart = perElement ? 0 : listedAt + 1;
  /** Whether a pass can work on the side where it lies. */
  const usable = (side: number, type: NumberType): boolean =>
    takeRow(between(own(side), dense(type)), bytesOf(type), bytesOf(type), rowStart).count >= GROUP;
  const writes = !bigTarget && usable(TARGET, to);
  const isChannel = from === "uint8" && !inPlace && usable(SOURCE, "channel");
  if (isChannel) passes[0] = { ...passes[0], from: "channel" };
  const reads = isChannel || (!bigSource && usable(SOURCE, from) && !(inPlace && writes && passes.length === 1));

  const steps = passes.map((pass, i) => {
    const source = reads && i === 0 ? own(SOURCE) : dense(pass.from);
    const target = writes && i === passes.length - 1 ? own(TARGET) : dense(pass.to);
    return planPass(pass, between(source, target, own(FACTORS)), listedAt);
  });
  const planMove = (axes: Axis[], type: NumberType, swaps: boolean): Step =>
    planCopy(axes, [field(0, 0, bytesOf(type), swaps ? bytesOf(type) : 1)], "simd");
  if (!reads) steps.unshift(planMove(between(own(SOURCE), dense(from)), from, bigSource));
  if (!writes) steps.push(planMove(between(dense(to), own(TARGET)), to, bigTarget));
  return chained(steps, stackBytes(bytesOf(workingType(from, to)) * cellCount(tile)));
}

/** Each step reads what the one before it wrote. They write to two blocks of scratch in turn, and the last to the target. */
function chained(steps: readonly Step[], block: number): Step {
  const last = steps.length - 1;
  if (last === 0) return steps[0];
  const parts = steps.map((step, i) =>
    part(
      step,
      [i === 0 ? 0 : ((i - 1) % 2) * block, i === last ? 0 : (i % 2) * block, 0],
      [i === 0 ? SOURCE : SCRATCH, i === last ? TARGET : SCRATCH, FACTORS],
    ),
  );
  return series(parts, Math.min(last, 2) * block);
}

/** The axes in the order of one side, the outermost first. The passes follow the wider side, and rearrange the other. */
function workingOrder(tile: readonly Axis[], side: number): Axis[] {
  return fastestFirst(tile, side)
    .map((index) => tile[index])
    .reverse();
}

/** Each pass has a kernel in assembly/convert/convert.ts. One that works in the working type does the scaling. */
function passesOf(conversion: Conversion, scaling: Pass["scaling"]): Link[] {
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
function integerPasses(from: NumberType, to: NumberType): Link[] {
  if (bytesOf(from) < 4) return through([from, "float32", "int32", to]);
  return through(bytesOf(to) < 4 ? [from, "int32", "float32", to] : [from, to]);
}

function through(types: NumberType[]): Link[] {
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

function planPass(link: Link, axes: Axis[], listedAt: number): Step {
  const listed = link.scaling === "rows" || link.scaling === "elements" ? axes[listedAt] : undefined;
  const inner = takeRow(axes, bytesOf(link.from), bytesOf(link.to), link.scaling === "rows" ? listedAt + 1 : 0);
  const rows = link.scaling === "rows" ? axes.splice(listedAt, 1)[0] : takeLoop(axes);
  return planLoops(SIMD_CONVERT, { ...link, bigSource: false, bigTarget: false }, inner, rows, axes, listed);
}

function planLoops(
  kernel: Kernel<Pass>,
  { from, to, scaling, bigSource, bigTarget }: Link & Pick<Pass, "bigSource" | "bigTarget">,
  inner: Axis,
  rows: Axis,
  rest: Axis[],
  listed?: Axis,
): Step {
  const outer = takeLoop(rest);
  const single = passType(from, to, scaling !== "none") === "float32";
  const step = call(
    kernel,
    { from, to, bigSource, bigTarget, single, inner, rows, outer, scaling, listed },
    outer.count * rows.count * (ROW_COST[kernel.engine] + inner.count * ELEMENT_COST[kernel.engine]),
    `conversion of ${from} to ${to}${scaling === "none" ? "" : `, scaling ${scaling}`}`,
    [inner, rows, outer],
  );
  return repeatAll(rest, step);
}
