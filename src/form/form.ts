// The canonical form that every description lowers to: a tree of runs, loops, tables and sequences, never unrolled.
// All numbers are bytes, counted from the form's first byte in packing order. Only a run can be empty.

interface Facts {
  readonly size: number;
  /** The bytes lie in [low, high). A form cut from a table or sequence keeps the whole one's bounds. */
  readonly low: number;
  readonly high: number;
  /** One past the last byte in packing order. */
  readonly end: number;
  /** Runs, once those that touch in packing order are joined. */
  readonly segments: number;
  /** Entries of tables and sequences in the tree: what it costs to keep or compare. */
  readonly weight: number;
  /** Whether any run in the tree swaps. */
  readonly swaps: boolean;
  /** Equal forms have equal hashes. */
  readonly hash: number;
}

/** Int32Array wherever the values fit, since that is what kernels read. */
export type Offsets = Int32Array | Float64Array;

export interface Run extends Facts {
  readonly kind: "run";
  /** Each word of this many bytes is reversed; 1 for none. */
  readonly swap: number;
}

export interface Loop extends Facts {
  readonly kind: "loop";
  readonly count: number;
  readonly stride: number;
  readonly child: Form;
}

/** Copies of one child, at uneven offsets. */
export interface Table extends Facts {
  readonly kind: "table";
  readonly offsets: Offsets;
  /** A power of two that divides every offset. */
  readonly alignment: number;
  readonly child: Form;
}

export interface Sequence extends Facts {
  readonly kind: "sequence";
  readonly offsets: Offsets;
  readonly children: readonly Form[];
  /** Child i has the packed bytes from starts[i] to starts[i + 1]. */
  readonly starts: Offsets;
  /** If the children are all runs with one swap, that swap; else 0. */
  readonly runSwap: number;
  /** A power of two that divides every offset and start. */
  readonly alignment: number;
}

export type Form = Run | Loop | Table | Sequence;

/** A form, and where its first byte lies. */
export interface ShiftedForm {
  readonly form: Form;
  readonly at: number;
}

export function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
}

export function run(size: number, swap = 1): Run {
  return {
    kind: "run",
    size,
    low: 0,
    high: size,
    end: size,
    segments: size && 1,
    weight: 0,
    swaps: swap > 1,
    hash: mix(swap, size << 4),
    swap,
  };
}

export const EMPTY = run(0);

export function isPlainRun(form: Form): boolean {
  return form.kind === "run" && !form.swaps;
}

export function loop(count: number, stride: number, child: Form): Form {
  if (count === 1) return child;
  if (count === 0 || child.size === 0) return EMPTY;
  if (child.kind === "run" && stride === child.size) return run(count * stride, child.swap);
  if (child.kind === "loop" && stride === child.count * child.stride)
    return loop(count * child.count, child.stride, child.child);
  const reach = (count - 1) * stride;
  return {
    kind: "loop",
    size: count * child.size,
    low: child.low + Math.min(reach, 0),
    high: child.high + Math.max(reach, 0),
    end: reach + child.end,
    segments: count * child.segments - (child.end === stride ? count - 1 : 0),
    weight: child.weight,
    swaps: child.swaps,
    hash: mix(mix(child.hash, count), stride),
    count,
    stride,
    child,
  };
}

/** As given, with no search for a simpler form. There are at least two offsets. */
export function table(offsets: Offsets, child: Form): Table {
  let least = offsets[0];
  let most = offsets[0];
  let joins = 0;
  let bits = offsets[0] | 16;
  for (let i = 1; i < offsets.length; i++) {
    const offset = offsets[i];
    bits |= offset;
    if (offset < least) least = offset;
    if (offset > most) most = offset;
    if (offset === offsets[i - 1] + child.end) joins++;
  }
  return {
    kind: "table",
    size: offsets.length * child.size,
    low: least + child.low,
    high: most + child.high,
    end: offsets[offsets.length - 1] + child.end,
    segments: offsets.length * child.segments - joins,
    weight: offsets.length + child.weight,
    swaps: child.swaps,
    hash: mix(mix(child.hash, offsets.length), most - least),
    offsets,
    alignment: bits & -bits,
    child,
  };
}

/** As given, with no search for a simpler form. There are at least two children, none empty. */
export function sequence(offsets: Offsets, children: readonly Form[]): Sequence {
  const starts = new Float64Array(children.length + 1);
  let low = Infinity;
  let high = -Infinity;
  let end = NaN;
  let segments = 0;
  let weight = children.length;
  let hash = 0;
  let bits = 16;
  let runSwap = children[0].kind === "run" ? children[0].swap : 0;
  for (let i = 0; i < children.length; i++) {
    const child = children[i];
    const offset = offsets[i];
    starts[i + 1] = starts[i] + child.size;
    low = Math.min(low, offset + child.low);
    high = Math.max(high, offset + child.high);
    segments += child.segments - (offset === end ? 1 : 0);
    end = offset + child.end;
    weight += child.weight;
    bits |= offset | child.size;
    hash = mix(mix(hash, offset), child.hash);
    if (child.kind !== "run" || child.swap !== runSwap) runSwap = 0;
  }
  const size = starts[children.length];
  const swaps = children.some((child) => child.swaps);
  return {
    kind: "sequence",
    size,
    low,
    high,
    end,
    segments,
    weight,
    swaps,
    hash,
    offsets,
    children,
    starts: narrowed(starts),
    alignment: bits & -bits,
    runSwap,
  };
}

/** A copy of the values, in 32 bits if they all fit. */
export function narrowed(values: Float64Array): Offsets {
  const narrow = new Int32Array(values);
  for (let i = 0; i < values.length; i++) if (narrow[i] !== values[i]) return values.slice();
  return narrow;
}

/**
 * The greatest `weight` at which forms are compared by value. Heavier ones are equal only if they share their tables.
 * Higher makes each cache lookup compare more; lower plans equal layouts again. Measure with `npm run bench`.
 */
export const LIGHT_WEIGHT = 256;
/** The weight of a heavy form that will not be seen again, so that no plan for it is kept. */
export const USED_ONCE = Infinity;

export function sameForm(a: Form, b: Form): boolean {
  if (a === b) return true;
  if (a.hash !== b.hash || a.size !== b.size) return false;
  switch (a.kind) {
    case "run":
      return b.kind === "run" && a.swap === b.swap;
    case "loop":
      return b.kind === "loop" && a.count === b.count && a.stride === b.stride && sameForm(a.child, b.child);
    case "table":
      return b.kind === "table" && sameOffsets(a, b) && sameForm(a.child, b.child);
    case "sequence":
      return (
        b.kind === "sequence" && sameOffsets(a, b) && a.children.every((child, i) => sameForm(child, b.children[i]))
      );
  }
}

function sameOffsets(a: Table | Sequence, b: Table | Sequence): boolean {
  if (a.weight > LIGHT_WEIGHT || a.offsets.length !== b.offsets.length || a.low !== b.low || a.high !== b.high)
    return false;
  return a.offsets.every((offset, i) => offset === b.offsets[i]);
}

/** The index of the last of the ascending `starts` that is at most `position`. */
export function indexAt(starts: ArrayLike<number>, position: number): number {
  let low = 0;
  let high = starts.length - 1;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (starts[middle] <= position) low = middle;
    else high = middle - 1;
  }
  return low;
}

export function gcd(a: number, b: number): number {
  return b === 0 ? a : gcd(b, a % b);
}
