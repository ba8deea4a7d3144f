// Plans one tile of a conversion in SIMD. The kernels take contiguous rows and few pairs of types, so a tile goes
// through a chain of steps with scratch between them: an ordinary move in, passes that convert, and an ordinary move
// out.
import { stackBytes } from "../../memory/scratch.js";
import { type Axis, SOURCE, TARGET, axis, axisOf, cellCount, takeLoop, takeRow } from "../../nest/axis.js";
import { SCRATCH, type PlacedStep, type Step, call, placedAt, repeatAll, series } from "../../nest/steps.js";
import type { EngineChoice } from "../copy/costs.js";
import { planCopy } from "../copy/family.js";
import { field } from "../copy/fields.js";
import {
  type Conversion,
  DIVIDE,
  GROUP,
  type Missing,
  type NumberType,
  type Operand,
  ZERO_POINT,
  bytesOf,
  codeOf,
  fitsFloat32,
} from "./conversion.js";
import { inOrderOf } from "./js.js";
import { linksOf } from "./links.js";
import { planFill } from "./missing.js";
import { type Link, SIMD_CONVERT } from "./simd.js";

/**
 * In elements. A row this long repays a call of its own. If this is higher, more tiles take an extra copy through
 * scratch to make longer rows; if lower, more time goes on calls. `npm run bench:sweep -- --kind conversions` measures
 * it.
 */
const LONG_ROW = 256;
/** Nanoseconds for one element, by kernel. */
const ELEMENT_COST = { convert: 0.1, compute: 0.15, integers: 0.6, lookUp: 0.5 };

/** The tile has at least GROUP elements, and the kernels reach both sides. */
export function planInSimd(conversion: Conversion, tile: readonly Axis[], inPlace: boolean): Step {
  const { source, target, factors, missing } = conversion;
  // The passes go in the memory order of the side with the wider dtype, so that the narrower one is the one rearranged.
  const order = inOrderOf(tile, bytesOf(source.dtype) > bytesOf(target.dtype) ? SOURCE : TARGET);
  if (missing) return planWithFill(conversion, missing, order, inPlace);
  // Only a "compute" pass divides, adds a zero point or clamps.
  const needsCompute = (factor: Operand | undefined, place: number): boolean =>
    place === ZERO_POINT ||
    (place === DIVIDE ? factor !== undefined : !areSteady(order, [factor], conversion.single ? GROUP : LONG_ROW));
  const links = linksOf(conversion, factors.findIndex(needsCompute));
  const last = links.length - 1;

  const own = (side: number): number[] => stridesOf(order, side);
  /**
   * Whether a pass can use this side where it lies, with no move through scratch: it is little-endian, in long enough
   * rows.
   */
  const usable = ({ index, little }: Operand, type: NumberType, link: Link): boolean => {
    const isSpread = !areSteady(order, link.factors);
    const start = isSpread ? 0 : steadyFrom(order, link.factors);
    const { count } = takeRow(withSides(order, own(index), dense(order, type)), bytesOf(type), bytesOf(type), start);
    const least = isSpread ? Infinity : link.kernel === "convert" ? GROUP : LONG_ROW;
    return little && count >= Math.min(least, cellCount(order));
  };
  const writes = usable(target, target.dtype, links[last]);
  const isChannel = source.dtype === "uint8" && !conversion.table && !inPlace && usable(source, "channel", links[0]);
  if (isChannel) links[0] = { ...links[0], from: "channel" };
  const reads = isChannel || (usable(source, source.dtype, links[0]) && !(inPlace && writes && last === 0));

  const steps = links.map((link, i) => {
    const from = reads && i === 0 ? own(SOURCE) : dense(order, link.from);
    return planPass(
      conversion,
      link,
      withSides(order, from, writes && i === last ? own(TARGET) : dense(order, link.to)),
    );
  });
  if (!reads) steps.unshift(planMove(withSides(order, own(SOURCE), dense(order, source.dtype)), source, "simd"));
  if (!writes) steps.push(planMove(withSides(order, dense(order, target.dtype), own(TARGET)), target, "simd"));
  const widest = Math.max(...links.map(({ from, to }) => Math.max(bytesOf(from), bytesOf(to))));
  return chained(steps, widest * cellCount(order), [...order[0].strides.keys()].slice(2));
}

/**
 * Converts all elements, and then overwrites those that are ignored. That takes both sides at once in long rows, so a
 * side that has none passes through scratch, and so does a source that the results overwrite.
 */
function planWithFill(conversion: Conversion, missing: Missing, order: readonly Axis[], inPlace: boolean): Step {
  const { source, target } = conversion;
  for (const side of [source, target]) {
    const { index, dtype } = side;
    const own = stridesOf(order, index);
    const packed = dense(order, dtype);
    const { count } = takeRow(withSides(order, own, packed), bytesOf(dtype), bytesOf(dtype));
    if (side.little && count >= Math.min(LONG_ROW, cellCount(order)) && !inPlace) continue;
    const held = { ...side, little: true };
    const axes = order.map(({ count, strides }, i) => axisOf(count, strides.with(index, packed[i])));
    const steps =
      side === source
        ? [
            planMove(withSides(order, own, packed), side, "simd"),
            planWithFill({ ...conversion, source: held }, missing, axes, false),
          ]
        : [
            planWithFill({ ...conversion, target: held }, missing, axes, false),
            planMove(withSides(order, packed, own), side, "simd"),
          ];
    return chained(steps, bytesOf(dtype) * cellCount(order), [...order[0].strides.keys()].slice(2));
  }
  const steps = [planInSimd({ ...conversion, missing: undefined }, order, false), planFill(conversion, missing, order)];
  const offsets = order[0].strides.map(() => 0);
  return series(steps.map((step) => placedAt(step, offsets)));
}

function stridesOf(axes: readonly Axis[], operand: number): number[] {
  return axes.map(({ strides }) => strides[operand]);
}

/** The axes with these strides for the source and the target. */
function withSides(axes: readonly Axis[], from: readonly number[], to: readonly number[]): Axis[] {
  return axes.map(({ count, strides }, i) => axisOf(count, [from[i], to[i], ...strides.slice(2)]));
}

/** The index of the first axis from which on, inwards, these factors are constant. */
function steadyFrom(axes: readonly Axis[], factors: Link["factors"]): number {
  return axes.findLastIndex((along) => changes(along, factors)) + 1;
}

/**
 * Whether the factors stay the same over `least` elements: by default, long enough to be given to each call as numbers.
 */
function areSteady(axes: readonly Axis[], factors: Link["factors"], least = LONG_ROW): boolean {
  return cellCount(axes.slice(steadyFrom(axes, factors))) >= Math.min(least, cellCount(axes));
}

function changes({ strides }: Axis, factors: Link["factors"]): boolean {
  return factors.some((factor) => factor && strides[factor.index]);
}

/** The strides in bytes of a dense array of `type` with these axes, the outermost first. */
function dense(axes: readonly Axis[], type: NumberType): number[] {
  return axes.map((_, i) => bytesOf(type) * cellCount(axes.slice(i + 1)));
}

function planMove(axes: readonly Axis[], { dtype, little }: Omit<Operand, "index">, engine: EngineChoice): Step {
  const copied = axes.map(({ count, source, target }) => axis(count, source, target));
  return planCopy(copied, [field(0, 0, bytesOf(dtype), little ? 1 : bytesOf(dtype))], engine);
}

/**
 * Runs the steps in order, each on what the one before it wrote, which is at most `bytes` bytes. They write to two
 * blocks of scratch alternately, and the last step writes to the target. Every step also gets the operands `others`.
 */
function chained(steps: readonly Step[], bytes: number, others: readonly number[]): Step {
  const last = steps.length - 1;
  const block = stackBytes(bytes);
  if (last === 0) return steps[0];
  const placed = steps.map((step, i) =>
    placedAt(
      step,
      [i === 0 ? 0 : ((i - 1) % 2) * block, i === last ? 0 : (i % 2) * block, ...others.map(() => 0)],
      [i === 0 ? SOURCE : SCRATCH, i === last ? TARGET : SCRATCH, ...others],
    ),
  );
  return series(placed, Math.min(last, 2) * block);
}

/** A pass, after the steps that bring its changing factors into scratch. */
function planPass(conversion: Conversion, link: Link, axes: readonly Axis[]): Step {
  const { kernel, from, to, single, factors } = link;
  const before: PlacedStep[] = [];
  const operands = [...axes[0].strides.keys()];
  const offsets = operands.map(() => 0);
  let held = 0;
  const byRow = kernel === "convert";
  const spread: boolean[] = [];
  let period = 0;
  if (!areSteady(axes, factors)) {
    const pattern = byRow ? axes.slice(0, steadyFrom(axes, factors)) : periodOf(axes, factors);
    const type = byRow ? "float32" : from;
    period = cellCount(pattern);
    for (const [place, factor] of factors.entries())
      if (factor && steadyFrom(axes, [factor])) {
        spread[place] = true;
        before.push(placedAt(planSpread(conversion, factor, pattern, type), [0, held], [factor.index, SCRATCH]));
        operands[factor.index] = SCRATCH;
        offsets[factor.index] = held;
        held += stackBytes(period * bytesOf(type));
      }
  }

  // A call takes each factor that is not in scratch as one number, so the axes that change it are loops around the
  // call.
  const around = axes.slice(0, period ? 0 : steadyFrom(axes, factors));
  const rest = axes.slice(around.length);
  const { count } = takeRow(rest, bytesOf(from), bytesOf(to), byRow && period ? steadyFrom(axes, factors) : 0);
  // With factors in scratch, both sides are contiguous.
  if (byRow && period) rest.splice(0, rest.length, axis(period, count * bytesOf(from), count * bytesOf(to)));
  const rows = takeLoop(byRow ? rest : []);
  const outer = takeLoop(rest);
  const step = call(
    SIMD_CONVERT,
    {
      kernel,
      from,
      to,
      single,
      factors,
      conversion,
      codes: [from, to].map(codeOf),
      count,
      rows,
      outer,
      spread,
      period,
    },
    (kernel === "integers" ? 2000 : 0) + outer.count * (20 + rows.count * (3 + count * ELEMENT_COST[kernel])),
    `${byRow ? "conversion" : kernel} of ${from} to ${to}`,
    [axis(count, bytesOf(from), bytesOf(to)), rows, outer],
  );
  const pass = repeatAll([...around, ...rest], step);
  return held ? series([...before, placedAt(pass, offsets, operands)], held) : pass;
}

/**
 * The axes of one period of the factors: those from the outermost that changes a factor, inwards. A short period is
 * repeated, by one more axis, until it is a long row.
 */
function periodOf(axes: readonly Axis[], factors: Link["factors"]): Axis[] {
  const pattern = axes.slice(axes.findIndex((along) => changes(along, factors)));
  const copies = Math.ceil(Math.min(LONG_ROW, cellCount(axes)) / cellCount(pattern));
  const still = axes[0].strides.map(() => 0);
  return [axisOf(copies, still), ...pattern];
}

/**
 * Spreads a factor out to contiguous floats, one for each index of `axes`. It packs the factor's own elements, converts
 * each once, and then broadcasts them.
 */
function planSpread(conversion: Conversion, factor: Operand, axes: readonly Axis[], type: NumberType): Step {
  const { index, dtype } = factor;
  const moving = axes.filter(({ strides }) => strides[index]);
  const packed = dense(moving, dtype);
  const converted = dense(moving, type);
  const spread = dense(axes, type);
  const steps = [
    planMove(
      moving.map(({ count, strides }, i) => axis(count, strides[index], packed[i])),
      factor,
      "host",
    ),
  ];
  // The kernels need GROUP elements. With fewer, the bytes after them in scratch are converted too, and then ignored.
  const count = Math.max(cellCount(moving), GROUP);
  const floats = { index: TARGET, dtype: type as Operand["dtype"], little: true };
  if (dtype !== type) {
    const source = { index: SOURCE, dtype, little: true };
    const plain = {
      source,
      target: floats,
      factors: [],
      table: undefined,
      single: type === "float32" && fitsFloat32(dtype),
      rounding: 0,
      integers: false,
    };
    steps.push(planInSimd({ ...conversion, ...plain }, [axis(count, bytesOf(dtype), bytesOf(type))], false));
  }
  if (cellCount(moving) < cellCount(axes))
    steps.push(
      planMove(
        axes.map((along, i) => axis(along.count, converted[moving.indexOf(along)] ?? 0, spread[i])),
        floats,
        "simd",
      ),
    );
  return chained(steps, 8 * count, []);
}
