// The three ways to make a mosaic.
import { MAX_RANK, checkAxis, checkChoice, checkInteger, checkOptions, checkSafe } from "../../core/checks.js";
import type { DType, DTypeOf } from "../../core/dtypes.js";
import { fail, invalid, show } from "../../core/errors.js";
import { isLost } from "../../memory/backing.js";
import { constantView } from "../constant.js";
import type { Scalar } from "../scalars.js";
import { checkShaped, isShaped } from "../shaped.js";
import { StridedView } from "../view.js";
import { type IndexMap, REPEATS, boxMap, mappedView } from "./index-map.js";
import { type Child, Join, NO_SLOT, type Traits, changed } from "./join.js";
import type { Mosaic, Shaped } from "./mosaic-type.js";
import { JoinedMosaic } from "./mosaic.js";

const MAX_PARTS = 2 ** 20;

type Given = StridedView | JoinedMosaic;
type Parts<D extends DType> = readonly (Shaped<D> | Scalar<NoInfer<D>>)[];
/** A view has all the members of an ArrayBufferView, but no tag. */
type Bare = ArrayBufferView & { readonly [Symbol.toStringTag]: string };
/** The dtype of the typed arrays among the parts `P`. */
type BareDType<P> = DTypeOf<Extract<P, Bare>>;
type BareParts<P> = readonly P[] & NoInfer<readonly (Bare | Shaped<BareDType<P>> | Scalar<BareDType<P>>)[]>;
type PadWidths = number | readonly (readonly [number, number] | null)[];
interface PadOptions<D extends DType> {
  mode?: "constant" | "edge" | "reflect" | "symmetric" | "wrap";
  value?: Scalar<D>;
}

/**
 * The parts one after another along `axis` (default 0), as NumPy's `concatenate`. No data moves. They have one dtype
 * (TYPE_MISMATCH) and the same lengths on the other axes (SIZE_MISMATCH), and may differ in buffer, strides and byte
 * order. A scalar is a constant part of length 1 on `axis`. LIMIT past 2^20 parts.
 */
export function concat<D extends DType>(parts: Parts<D>, options?: { axis?: number }): Mosaic<D>;
/** A typed array is a part with one axis. */
export function concat<P>(parts: BareParts<P>, options?: { axis?: number }): Mosaic<BareDType<P>>;
export function concat(parts: unknown, options?: unknown): Mosaic {
  return joinParts("concat", parts, options);
}

/** As `concat`, along a new axis: the parts have one shape, and a scalar is a constant of that shape. */
export function stack<D extends DType>(parts: Parts<D>, options?: { axis?: number }): Mosaic<D>;
/** A typed array is a part with one axis. */
export function stack<P>(parts: BareParts<P>, options?: { axis?: number }): Mosaic<BareDType<P>>;
export function stack(parts: unknown, options?: unknown): Mosaic {
  return joinParts("stack", parts, options);
}

function joinParts(caller: "concat" | "stack", parts: unknown, options: unknown): JoinedMosaic {
  if (!Array.isArray(parts)) invalid(caller, "parts", "an array", parts);
  const { length } = parts;
  checkPartCount(caller, length);
  const given: unknown[] = [];
  for (let i = 0; i < length; i++) {
    const part: unknown = parts[i];
    given.push(ArrayBuffer.isView(part) ? checkShaped(caller, `parts[${i}]`, part) : part);
  }
  const first = given.find(isShaped) ?? invalid(caller, "parts", "a list with a view or a mosaic in it", parts);
  const stacks = caller === "stack";
  const rank = first.lengths.length + Number(stacks);
  if (rank > MAX_RANK) fail("LIMIT", caller, `a mosaic may have at most ${MAX_RANK} axes, got ${rank}`);
  const { axis: givenAxis = 0 } = checkOptions(caller, options, ["axis"]);
  const axis = checkAxis(caller, "axis", givenAxis, rank);
  const lifted = stacks ? withNewAxis(first.lengths, axis) : undefined;
  const slab = lifted?.lengths ?? changed(first.lengths, axis, 1);

  let [bigEndian, readOnly, slotCount] = [false, false, 0];
  const indices: number[] = [];
  const children = given.map((part, i): GivenChild => {
    if (!isShaped(part)) {
      readOnly = true;
      return { array: constantView(caller, `parts[${i}]`, part, first.element, slab), slot: NO_SLOT };
    }
    checkFits(caller, i, part as Given, first as Given, stacks ? -1 : axis);
    const [own, slot] = [traitsOf(part as Given), slotCount];
    bigEndian ||= own.bigEndian;
    readOnly ||= own.readOnly;
    slotCount += own.slotCount;
    indices.push(i);
    return { array: lifted ? mapped(part as Given, lifted, true) : (part as Given), slot };
  });
  const partIndices = given.some((part) => part instanceof JoinedMosaic) ? undefined : indices;
  return joined(caller, axis, children, { element: first.element, bigEndian, readOnly, slotCount, partIndices });
}

/** The lengths may differ on the axis `free`. */
function checkFits(caller: string, index: number, part: Given, first: Given, free: number): void {
  const { lengths, element } = first;
  if (part.element !== element)
    fail("TYPE_MISMATCH", caller, `\`parts[${index}]\` must have the dtype ${element.name}, got ${part.dtype}`);
  let fits = part.lengths.length === lengths.length;
  for (let axis = 0; fits && axis < lengths.length; axis++)
    fits = axis === free || part.lengths[axis] === lengths[axis];
  if (!fits) {
    const shape = `${show(lengths)}${free < 0 ? "" : ` but for axis ${free}`}`;
    fail("SIZE_MISMATCH", caller, `\`parts[${index}]\` must have the shape ${shape}, got ${show(part.lengths)}`);
  }
  if (part instanceof StridedView && isLost(part.backing.bytes)) part.checkAttached(caller, `parts[${index}]`);
}

function withNewAxis(lengths: readonly number[], axis: number): IndexMap {
  const { firsts, axes, steps } = boxMap(lengths);
  return {
    firsts,
    lengths: lengths.toSpliced(axis, 0, 1),
    axes: axes.toSpliced(axis, 0, REPEATS),
    steps: [...steps, 1],
  };
}

const MODES = ["constant", "edge", "reflect", "symmetric", "wrap"] as const;
type Mode = (typeof MODES)[number];
type Widths = readonly [before: number, after: number];

/**
 * The source with a border, in NumPy's modes; "constant" with zero by default. No data moves. `widths` is one number for
 * every side, or one [before, after] or null for each axis, and may exceed the source's lengths. LIMIT past 2^20 parts.
 */
export function pad<D extends DType>(source: Shaped<D>, widths: PadWidths, options?: PadOptions<NoInfer<D>>): Mosaic<D>;
/** A typed array is a source with one axis. */
export function pad<A extends Bare>(source: A, widths: PadWidths, options?: PadOptions<DTypeOf<A>>): Mosaic<DTypeOf<A>>;
export function pad(source: unknown, widths: unknown, options?: unknown): Mosaic {
  const caller = "pad";
  let padded = checkShaped(caller, "source", source) as Given;
  const sides = checkWidths(widths, padded.lengths.length);
  const { mode: givenMode, value } = checkOptions(caller, options, ["mode", "value"]);
  const mode = checkChoice(caller, "mode", givenMode, MODES, "constant");
  if (mode !== "constant" && value !== undefined) invalid(caller, "value", `absent in the mode "${mode}"`, value);
  const constant = constantView(caller, "value", value, padded.element, [], true);
  if (padded instanceof StridedView) padded.checkAttached(caller, "source");

  if (mode !== "constant" && padded.byteLength > 0) checkPartCount(caller, leastRepeats(padded.lengths, sides, mode));

  const traits = { ...traitsOf(padded), readOnly: true };
  // From the last axis to the first, so that a constant border is few parts, of long runs.
  for (let axis = sides.length - 1; axis >= 0; axis--)
    if (sides[axis][0] + sides[axis][1] > 0)
      padded = joined(caller, axis, bordered(padded, axis, sides[axis], mode, constant), traits);
  if (padded instanceof JoinedMosaic && padded.join.traits.readOnly) return padded;
  // Without a border it is still no target. It may have no axis to join along, so it is given one.
  const lifted = mapped(padded, withNewAxis(padded.lengths, 0), true);
  return joined(caller, 0, [{ array: lifted, slot: 0 }], traits).slice(0);
}

function checkWidths(widths: unknown, rank: number): Widths[] {
  if (typeof widths === "number") {
    const width = checkInteger("pad", "widths", widths, 0);
    return new Array<Widths>(rank).fill([width, width]);
  }
  if (!Array.isArray(widths) || widths.length !== rank)
    invalid("pad", "widths", `a number, or a list with one [before, after] or null for each of ${rank} axes`, widths);
  const sides: Widths[] = [];
  for (let axis = 0; axis < rank; axis++) {
    const pair: unknown = widths[axis];
    if (pair !== null && (!Array.isArray(pair) || pair.length !== 2))
      invalid("pad", `widths[${axis}]`, "[before, after] or null", pair);
    sides.push(pair ? [checkWidth(pair[0], axis, 0), checkWidth(pair[1], axis, 1)] : [0, 0]);
  }
  return sides;
}

/** Building its name takes longer than checking it. */
function checkWidth(width: unknown, axis: number, side: number): number {
  return checkInteger(
    "pad",
    Number.isSafeInteger(width) && (width as number) >= 0 ? "" : `widths[${axis}][${side}]`,
    width,
    0,
  );
}

/** Known before any part is made: a border repeats at least so many windows of the source, itself included. */
function leastRepeats(lengths: readonly number[], sides: readonly Widths[], mode: Mode): number {
  return lengths.reduce((count, length, axis) => {
    const windows = (width: number): number =>
      mode === "edge" || length === 1 ? Math.min(width, 1) : Math.ceil(width / length);
    return count * (windows(sides[axis][0]) + 1 + windows(sides[axis][1]));
  }, 1);
}

/** The array between its borders on one axis. */
function bordered(
  array: Given,
  axis: number,
  [before, after]: Widths,
  mode: Mode,
  constant: StridedView,
): GivenChild[] {
  const { lengths } = array;
  const length = lengths[axis];
  if (length === 0 && mode !== "constant")
    fail("INVALID_ARGUMENT", "pad", `\`source\` must have elements to repeat on axis ${axis}, got ${show(lengths)}`);
  const whole = boxMap(lengths);

  /** The border with the indices [start, end), which lie outside the array's own. */
  function border(start: number, end: number): GivenChild[] {
    if (mode === "constant") {
      const geometry = { at: 0, lengths: changed(lengths, axis, end - start), strides: whole.firsts };
      return [{ array: constant.part(geometry), slot: NO_SLOT }];
    }
    const children: GivenChild[] = [];
    // An empty array has no parts to count, and any of its indices will do.
    const repeats = mode === "edge" || length === 1 || lengths.includes(0);
    for (let index = start; index < end;) {
      const [first, step, most] = repeats ? [index < 0 ? 0 : length - 1, 0, Infinity] : stretchAt(mode, index, length);
      const count = Math.min(most, end - index);
      const map = {
        firsts: changed(whole.firsts, axis, first),
        lengths: changed(lengths, axis, count),
        axes: step ? whole.axes : changed(whole.axes, axis, REPEATS),
        steps: changed(whole.steps, axis, step),
      };
      children.push({ array: mapped(array, map, count === length && step !== 0), slot: 0 });
      index += count;
    }
    return children;
  }
  return [...border(-before, 0), { array, slot: 0 }, ...border(length, length + after)];
}

/** Which of the array's indices a periodic border shows at `index`, in which direction it goes on, and for how long. */
function stretchAt(mode: Mode, index: number, length: number): [first: number, step: number, count: number] {
  const period = mode === "wrap" ? length : mode === "reflect" ? 2 * length - 2 : 2 * length;
  const phase = ((index % period) + period) % period;
  if (phase < length) return [phase, 1, length - phase];
  return [mode === "reflect" ? period - phase : period - phase - 1, -1, period - phase];
}

interface GivenChild extends Child {
  readonly array: Given;
}

function joined(caller: string, axis: number, children: readonly GivenChild[], traits: Traits): JoinedMosaic {
  let partCount = 0;
  for (const { array } of children) checkPartCount(caller, (partCount += partCountOf(array)));
  const join = new Join(axis, children, traits);
  const lengths = changed(children[0].array.lengths, axis, checkSafe(caller, "a length", join.length));
  const mosaic = new JoinedMosaic(join, boxMap(lengths), true, partCount);
  checkSafe(caller, "the size", mosaic.byteLength);
  return mosaic;
}

function mapped(array: Given, map: IndexMap, meetsAllParts: boolean): Given {
  if (array instanceof StridedView) return mappedView(array, map);
  return array.mapped(map, meetsAllParts ? array.partCount : undefined);
}

function traitsOf(array: Given): Traits {
  if (array instanceof JoinedMosaic) return array.join.traits;
  return { element: array.element, bigEndian: array.bigEndian, readOnly: false, slotCount: 1, partIndices: [0] };
}

function partCountOf(array: Given): number {
  return array instanceof JoinedMosaic ? array.partCount : Number(!array.lengths.includes(0));
}

function checkPartCount(caller: string, count: number): void {
  if (count > MAX_PARTS) fail("LIMIT", caller, `a mosaic may have at most 2^20 parts, got ${count} or more`);
}
