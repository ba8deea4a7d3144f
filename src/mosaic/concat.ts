// The three ways to make a mosaic.
import { MAX_RANK, checkAxis, checkChoice, checkInteger, checkOptions, checkSafe } from "../core/checks.js";
import type { DType, DTypeOf } from "../core/dtypes.js";
import { fail, invalid, show } from "../core/errors.js";
import { Handle } from "../core/handle.js";
import { checkArray } from "../describe/check-array.js";
import { constantView } from "../describe/constant.js";
import type { Scalar } from "../describe/scalars.js";
import { isShaped } from "../describe/shaped.js";
import { StridedView } from "../describe/view.js";
import { changed, elementCount, inserted } from "../form/strides.js";
import { balancedJoin } from "./balance.js";
import { type IndexMap, REPEATS, boxMap } from "./index-map.js";
import {
  type Branch,
  type Child,
  NO_SLOT,
  emptyBranch,
  isBranch,
  lengthsOf,
  mappedChild,
  partCountOf,
  renumbered,
} from "./join.js";
import { MosaicHandle } from "./mosaic-handle.js";
import type { Mosaic, Shaped } from "./mosaic-type.js";
import { JoinedMosaic, type Traits } from "./mosaic.js";
import { pruned } from "./prune.js";

const MAX_PARTS = 2 ** 20;

type Given = StridedView | JoinedMosaic;
type Parts<D extends DType> = readonly (Shaped<D> | Scalar<NoInfer<D>>)[];
/** A typed array. A `View` has all the members of an ArrayBufferView too, so the tag is what keeps it out. */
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
 *
 * @example
 * const joined = concat([Int32Array.of(1, 2), Int32Array.of(3)]);
 * console.log(joined.toTypedArray().join()); // 1,2,3
 */
export function concat<D extends DType>(parts: Parts<D>, options?: { axis?: number }): Mosaic<D>;
/** A typed array is a part with one axis. */
export function concat<P>(parts: BareParts<P>, options?: { axis?: number }): Mosaic<BareDType<P>>;
export function concat(parts: unknown, options?: unknown): Mosaic {
  return new MosaicHandle(joinParts("concat", parts, options));
}

/**
 * As `concat`, along a new axis: the parts have one shape, and a scalar is a constant of that shape.
 *
 * @example
 * const pairs = stack([Int32Array.of(1, 2), Int32Array.of(3, 4)], { axis: 1 });
 * console.log(pairs.toTypedArray().join()); // 1,3,2,4
 */
export function stack<D extends DType>(parts: Parts<D>, options?: { axis?: number }): Mosaic<D>;
/** A typed array is a part with one axis. */
export function stack<P>(parts: BareParts<P>, options?: { axis?: number }): Mosaic<BareDType<P>>;
export function stack(parts: unknown, options?: unknown): Mosaic {
  return new MosaicHandle(joinParts("stack", parts, options));
}

function joinParts(caller: "concat" | "stack", parts: unknown, options: unknown): JoinedMosaic {
  if (!Array.isArray(parts)) invalid(caller, "parts", "an array", parts);
  const { length } = parts;
  checkPartCount(caller, length);
  const given = new Array<unknown>(length);
  for (let i = 0; i < length; i++) {
    const part = Handle.open(parts[i] as unknown);
    // A complex number is an Array.
    const isScalar = typeof part !== "object" || Array.isArray(part);
    given[i] = isScalar || isShaped(part) ? part : checkArray(caller, partName(i), parts[i]);
  }
  const first = given.find(isShaped) ?? invalid(caller, "parts", "a list with a view or a mosaic in it", parts);
  const stacks = caller === "stack";
  const rank = first.lengths.length + Number(stacks);
  if (rank > MAX_RANK) fail("LIMIT", caller, `a mosaic may have at most ${MAX_RANK} axes, got ${rank}`);
  const { axis: givenAxis = 0 } = checkOptions(caller, options, ["axis"]);
  const axis = checkAxis(caller, "axis", givenAxis, rank);
  const lifted = stacks ? withNewAxis(first.lengths, axis) : undefined;
  const slab = lifted?.lengths ?? changed(first.lengths, axis, 1);

  let bigEndian = false;
  let readOnly = false;
  let slotCount = 0;
  let partIndices: number[] | undefined = [];
  const children = new Array<Child>(length);
  for (let i = 0; i < length; i++) {
    const part = given[i];
    if (part instanceof StridedView || part instanceof JoinedMosaic) {
      checkFits(caller, i, part, first as Given, stacks ? -1 : axis);
      const child = childOf(part, slotCount);
      children[i] = lifted ? mappedChild(child, lifted) : child;
      bigEndian ||= part.bigEndian;
      if (part instanceof StridedView) {
        slotCount++;
        partIndices?.push(i);
      } else {
        readOnly ||= part.traits.readOnly;
        slotCount += part.traits.slotCount;
        partIndices = undefined;
      }
    } else {
      readOnly = true;
      children[i] = { array: constantView(caller, partName(i), part, first.element, slab), slot: NO_SLOT };
    }
  }
  const traits = { element: first.element, bigEndian, readOnly, slotCount, partIndices };
  return new JoinedMosaic(joined(caller, axis, children, traits), traits);
}

/** The names of the first parts, for errors. They are kept, since building one takes longer than checking the part. */
const partNames: string[] = [];
const MOST_PART_NAMES = 64;

function partName(index: number): string {
  return index < MOST_PART_NAMES ? (partNames[index] ??= `parts[${index}]`) : `parts[${index}]`;
}

/** Checks that a part has the dtype and the shape of `first`. The lengths may differ on the axis `free`; -1 is none. */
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
  if (part instanceof StridedView && part.backing.isLost) part.checkAttached(caller, `parts[${index}]`);
}

function withNewAxis(lengths: readonly number[], axis: number): IndexMap {
  const { firsts, axes, steps } = boxMap(lengths);
  return {
    firsts,
    lengths: inserted(lengths, axis, 1),
    axes: inserted(axes, axis, REPEATS),
    steps: inserted(steps, axis, 1),
  };
}

const MODES = ["constant", "edge", "reflect", "symmetric", "wrap"] as const;
type Mode = (typeof MODES)[number];
type Widths = readonly [before: number, after: number];

/**
 * The source with a border, in NumPy's modes; "constant" with zero by default. No data moves. `widths` is one number for
 * every side, or one [before, after] or null for each axis, and may exceed the source's lengths. LIMIT past 2^20 parts.
 *
 * @example
 * const padded = pad(Int32Array.of(1, 2, 3), 1, { mode: "edge" });
 * console.log(padded.toTypedArray().join()); // 1,1,2,3,3
 */
export function pad<D extends DType>(source: Shaped<D>, widths: PadWidths, options?: PadOptions<NoInfer<D>>): Mosaic<D>;
/** A typed array is a source with one axis. */
export function pad<A extends Bare>(source: A, widths: PadWidths, options?: PadOptions<DTypeOf<A>>): Mosaic<DTypeOf<A>>;
export function pad(source: unknown, widths: unknown, options?: unknown): Mosaic {
  const caller = "pad";
  const given = checkArray(caller, "source", source) as Given;
  const sides = checkWidths(widths, given.lengths.length);
  const { mode: givenMode, value } = checkOptions(caller, options, ["mode", "value"]);
  const mode = checkChoice(caller, "mode", givenMode, MODES, "constant");
  if (mode !== "constant" && value !== undefined) invalid(caller, "value", `absent in the mode "${mode}"`, value);
  const constant = constantView(caller, "value", value, given.element, [], true);
  if (given instanceof StridedView) given.checkAttached(caller, "source");

  if (mode !== "constant" && given.byteLength > 0) checkPartCount(caller, leastRepeats(given.lengths, sides, mode));

  const traits = { ...traitsOf(given), readOnly: true };
  let padded = childOf(given, 0);
  // From the last axis to the first, so that a constant border is few parts, of long runs.
  for (let axis = sides.length - 1; axis >= 0; axis--)
    if (sides[axis][0] + sides[axis][1] > 0)
      padded = joined(caller, axis, bordered(padded, axis, sides[axis], mode, constant), traits);
  if (isBranch(padded)) return new MosaicHandle(new JoinedMosaic(padded, traits));
  // With no border this is still a view, but `pad` must return a read-only mosaic. A view of rank 0 has no axis to join
  // along, so one is added for the join and sliced away again.
  const lifted = mappedChild(padded, withNewAxis(given.lengths, 0));
  return new MosaicHandle(new JoinedMosaic(joined(caller, 0, [lifted], traits), traits)).slice(0);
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

/** The argument's name is built only on failure, since that takes longer than the check. */
function checkWidth(width: unknown, axis: number, side: number): number {
  return checkInteger(
    "pad",
    Number.isSafeInteger(width) && (width as number) >= 0 ? "" : `widths[${axis}][${side}]`,
    width,
    0,
  );
}

/**
 * A lower bound on the parts of a padded array, so that too many are refused before any is made: the number of times
 * that the source, or some of it, appears in the result.
 */
function leastRepeats(lengths: readonly number[], sides: readonly Widths[], mode: Mode): number {
  return lengths.reduce((count, length, axis) => {
    const windows = (width: number): number =>
      mode === "edge" || length === 1 ? Math.min(width, 1) : Math.ceil(width / length);
    return count * (windows(sides[axis][0]) + 1 + windows(sides[axis][1]));
  }, 1);
}

/** The array between its borders on one axis. */
function bordered(array: Child, axis: number, [before, after]: Widths, mode: Mode, constant: StridedView): Child[] {
  const lengths = lengthsOf(array.array);
  const length = lengths[axis];
  const whole = boxMap(lengths);
  if (mode === "constant") {
    const border = (width: number): Child => ({
      array: constant.withGeometry({ at: 0, lengths: changed(lengths, axis, width), strides: whole.firsts }),
      slot: NO_SLOT,
    });
    return [border(before), array, border(after)];
  }
  if (length === 0)
    fail("INVALID_ARGUMENT", "pad", `\`source\` must have elements to repeat on axis ${axis}, got ${show(lengths)}`);

  // A wide border repeats a few stretches of the array, so each is made once.
  const made: { first: number; step: number; count: number; child: Child }[] = [];
  function stretch(first: number, step: number, count: number): Child {
    for (const each of made) if (each.first === first && each.step === step && each.count === count) return each.child;
    const map = {
      firsts: changed(whole.firsts, axis, first),
      lengths: changed(lengths, axis, count),
      axes: step ? whole.axes : changed(whole.axes, axis, REPEATS),
      steps: changed(whole.steps, axis, step),
    };
    const child = isBranch(array) ? pruned(array, map) : mappedChild(array, map);
    made.push({ first, step, count, child });
    return child;
  }

  const children: Child[] = [];
  // Whether the border repeats one index. That will do for an empty array too, which has no elements to show.
  const repeats = mode === "edge" || length === 1 || lengths.includes(0);
  /** Adds the border with the indices [start, end), which lie outside the array's own. */
  const addBorder = (start: number, end: number): void => {
    for (let index = start; index < end;) {
      const [first, step, most] = repeats ? [index < 0 ? 0 : length - 1, 0, Infinity] : stretchAt(mode, index, length);
      const count = Math.min(most, end - index);
      children.push(stretch(first, step, count));
      index += count;
    }
  };
  addBorder(-before, 0);
  children.push(array);
  addBorder(length, length + after);
  return children;
}

/** Which of the array's indices a periodic border shows at `index`, in which direction it goes on, and for how long. */
function stretchAt(mode: Mode, index: number, length: number): [first: number, step: number, count: number] {
  const period = mode === "wrap" ? length : mode === "reflect" ? 2 * length - 2 : 2 * length;
  const phase = ((index % period) + period) % period;
  if (phase < length) return [phase, 1, length - phase];
  return [mode === "reflect" ? period - phase : period - phase - 1, -1, period - phase];
}

/** The limits are checked before any of the tree is made. Children may be empty. */
function joined(caller: string, axis: number, children: readonly Child[], { element }: Traits): Branch {
  let length = 0;
  let partCount = 0;
  let hasEmpty = false;
  for (let i = 0; i < children.length; i++) {
    const { array } = children[i];
    const own = lengthsOf(array);
    length += own[axis];
    if (elementCount(own) === 0) hasEmpty = true;
    else checkPartCount(caller, (partCount += partCountOf(array)));
  }
  const filled = hasEmpty ? children.filter(({ array }) => elementCount(lengthsOf(array)) > 0) : children;
  const lengths = changed(lengthsOf(children[0].array), axis, checkSafe(caller, "a length", length));
  checkSafe(caller, "the size", elementCount(lengths) * element.bytes);
  return filled.length ? balancedJoin(axis, filled) : emptyBranch(lengths);
}

function childOf(array: Given, firstSlot: number): Child {
  return array instanceof JoinedMosaic ? renumbered(array.root, firstSlot) : { array, slot: firstSlot };
}

function traitsOf(array: Given): Traits {
  if (array instanceof JoinedMosaic) return array.traits;
  return { element: array.element, bigEndian: array.bigEndian, readOnly: false, slotCount: 1, partIndices: [0] };
}

function checkPartCount(caller: string, count: number): void {
  if (count > MAX_PARTS) fail("LIMIT", caller, `a mosaic may have at most 2^20 parts, got ${count} or more`);
}
