// MPI's type map without its list of elements: the bounds, and a way to get the canonical form. All numbers are bytes.
import { checkSafe } from "../core/checks.js";
import type { DTypeInfo } from "../core/dtypes.js";
import { canonical } from "../form/canonical.js";
import { EMPTY, type Form, type ShiftedForm, loop, run } from "../form/form.js";

export interface Bounds {
  readonly lb: number;
  readonly ub: number;
  readonly trueLb: number;
  readonly trueUb: number;
}

export interface Typemap extends Bounds {
  readonly size: number;
  readonly elementCount: number;
  /** With `swapped`, every element's words are reversed. Each of the two is built once, on demand. */
  lower(swapped: boolean): ShiftedForm;
}

export function extentOf({ lb, ub }: Bounds): number {
  return ub - lb;
}

function typemap(caller: string, bounds: Bounds, size: number, elementCount: number, build: Typemap["lower"]): Typemap {
  const [lb, ub, trueLb, trueUb] = [bounds.lb, bounds.ub, bounds.trueLb, bounds.trueUb].map((bound) =>
    checkSafe(caller, "a bound", bound),
  );
  checkSafe(caller, "the extent", ub - lb);
  checkSafe(caller, "the true extent", trueUb - trueLb);
  checkSafe(caller, "the size", size);
  const forms: (ShiftedForm | undefined)[] = [];
  return {
    lb,
    ub,
    trueLb,
    trueUb,
    size,
    elementCount,
    lower: (swapped) => (forms[Number(swapped)] ??= build(swapped)),
  };
}

/** No blocks at all, as opposed to blocks of something empty. */
export const NOTHING = typemap("", { lb: 0, ub: 0, trueLb: 0, trueUb: 0 }, 0, 0, () => ({ form: EMPTY, at: 0 }));

export function element({ bytes, wordBytes }: DTypeInfo): Typemap {
  const bounds = { lb: 0, ub: bytes, trueLb: 0, trueUb: bytes };
  return typemap("", bounds, bytes, 1, (swapped) => ({ form: run(bytes, swapped ? wordBytes : 1), at: 0 }));
}

/** The bounds of copies of `map` whose displacements range from `least` to `most`. */
function spread(map: Bounds, least: number, most: number): Bounds {
  return { lb: map.lb + least, ub: map.ub + most, trueLb: map.trueLb + least, trueUb: map.trueUb + most };
}

/** `count` copies, `stride` apart, from `displacement` on. */
export function repeated(caller: string, map: Typemap, count: number, stride: number, displacement = 0): Typemap {
  if (count === 0 || map === NOTHING) return NOTHING;
  const reach =
    count === 1 ? 0 : checkSafe(caller, "the distance from the first block to the last", (count - 1) * stride);
  const [first, last] = [displacement, displacement + reach].map((each) => checkSafe(caller, "a displacement", each));
  return typemap(
    caller,
    spread(map, Math.min(first, last), Math.max(first, last)),
    count * map.size,
    count * map.elementCount,
    (swapped) => {
      const { form, at } = map.lower(swapped);
      return { form: loop(count, stride || 0, form), at: at + displacement };
    },
  );
}

export function concatenated(caller: string, all: readonly Typemap[]): Typemap {
  const maps = all.filter((map) => map !== NOTHING);
  if (maps.length <= 1) return maps[0] ?? NOTHING;
  const over = (name: keyof Bounds | "size" | "elementCount", combine: (a: number, b: number) => number): number =>
    maps.map((map) => map[name]).reduce((a, b) => combine(a, b));
  const add = (a: number, b: number): number => a + b;
  const bounds = {
    lb: over("lb", Math.min),
    ub: over("ub", Math.max),
    trueLb: over("trueLb", Math.min),
    trueUb: over("trueUb", Math.max),
  };
  return typemap(caller, bounds, over("size", add), over("elementCount", add), (swapped) => {
    const lowered = maps.map((map) => map.lower(swapped));
    return canonical(
      Float64Array.from(lowered, ({ at }) => at),
      lowered.map(({ form }) => form),
    );
  });
}

/** The same elements. The result is never NOTHING, so its bounds count in a layout that holds it. */
export function withBounds(caller: string, map: Typemap, lb: number, ub: number): Typemap {
  return typemap(caller, { ...map, lb, ub }, map.size, map.elementCount, (swapped) => map.lower(swapped));
}

/**
 * Blocks of varying length with at most this many copies on average are listed copy by copy, which suits the indexed
 * kernels. Higher makes longer offset lists; lower sends short blocks to the slower kernels for sequences. Measure with
 * `npm run bench`.
 */
const LISTED_COPIES = 8;

/**
 * Block i is `lengths[i]` copies of `map`, from byte `displacements[i] * unit` on. If `lengths` is a number, every
 * block has that length.
 */
export function listed(
  caller: string,
  map: Typemap,
  displacements: Float64Array,
  unit: number,
  lengths: Float64Array | number,
): Typemap {
  const extent = extentOf(map);
  let least = Infinity;
  let most = -Infinity;
  let copies = 0;
  for (let i = 0; i < displacements.length; i++) {
    const length = typeof lengths === "number" ? lengths : lengths[i];
    if (length === 0) continue;
    const first = displacements[i] * unit;
    const last = first + checkSafe(caller, "the extent of a block", (length - 1) * extent);
    least = Math.min(least, first, last);
    most = Math.max(most, first, last);
    copies += length;
  }
  if (copies === 0) return NOTHING;
  const bounds = spread(map, checkSafe(caller, "a displacement", least), checkSafe(caller, "a displacement", most));

  return typemap(caller, bounds, copies * map.size, copies * map.elementCount, (swapped) => {
    const { form, at } = map.lower(swapped);
    const offsets = displacements.map((displacement) => displacement * unit + at);
    if (typeof lengths === "number") return canonical(offsets, [loop(lengths, extent, form)]);
    const blocksAreRuns = form.kind === "run" && form.size === extent;
    if (!blocksAreRuns && copies <= LISTED_COPIES * offsets.length)
      return canonical(copyByCopy(offsets, lengths, extent, copies), [form]);
    return canonical(offsets, blockForms(form, lengths, extent));
  });
}

function copyByCopy(offsets: Float64Array, lengths: Float64Array, extent: number, copies: number): Float64Array {
  const all = new Float64Array(copies);
  for (let i = 0, next = 0; i < offsets.length; i++)
    for (let k = 0; k < lengths[i]; k++) all[next++] = offsets[i] + k * extent;
  return all;
}

/** Blocks of one length share their form. */
function blockForms(form: Form, lengths: Float64Array, extent: number): Form[] {
  const byLength = new Map<number, Form>();
  const forms = new Array<Form>(lengths.length);
  for (let i = 0; i < lengths.length; i++) {
    let block = byLength.get(lengths[i]);
    if (!block) byLength.set(lengths[i], (block = loop(lengths[i], extent, form)));
    forms[i] = block;
  }
  return forms;
}
