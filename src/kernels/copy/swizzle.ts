// Small periodic patterns as swizzles. These kernels load and store whole vectors, so each gets only as much of a
// row as keeps it inside that row's own bytes, and a sweep does the tail.
import { VECTOR } from "../../core/sizes.js";
import { likesConstantMasks } from "../../memory/wasm.js";
import { type Axis, SOURCE, axis, hasLookup, isListed, offsetsAt, subAxis, takeLoop } from "../../nest/axis.js";
import {
  type Kernel,
  type PlacedStep,
  type Step,
  call,
  placedAt,
  repeatAll,
  series,
  shifted,
} from "../../nest/steps.js";
import { isLongRow } from "./costs.js";
import { type Copy, type Field, fieldBounds, fieldBytes, isOneRun, unrolled } from "./fields.js";
import { planSweeps } from "./sweep.js";
import { COPY_WASM } from "./wasm.generated.js";

/** The plane kernels transpose four groups of pixels by 32-bit lanes. */
const LANE = 4;
const GROUPS = 4;

/** Nanoseconds to load, swizzle and store one vector. */
const VECTOR_COST = 0.45;

/** A call of assembly/copy/channels.ts. The JavaScript twins are sweeps and transposes. */
interface Swizzle {
  readonly kernel: "shuffle" | "deinterleave" | "interleave";
  /** The kernel's steps, and the bytes from one group to the next on each side. */
  readonly inner: Axis;
  readonly planes: Axis;
  readonly outer: Axis;
  /** Sixteen byte indices, as four words. */
  readonly mask: Int32Array;
  /** Each is 1 or 0. */
  readonly constantMasks: number;
  readonly streams: number;
}

const SWIZZLE: Kernel<Swizzle> = {
  engine: "simd",
  wasm: COPY_WASM,
  run({ kernel, inner, planes, outer, mask, constantMasks, streams }, source, from, target, to, { workspace }) {
    const { shuffle, deinterleave, interleave } = workspace.kernels(COPY_WASM);
    const s = source.origin + from;
    const t = target.origin + to;
    const { count: rows, source: sp, target: tp } = outer;
    const { count: steps, source: ss, target: ts } = inner;
    const { 0: m0, 1: m1, 2: m2, 3: m3 } = mask;
    if (kernel === "shuffle") shuffle(s, t, steps, ss, ts, rows, sp, tp, m0, m1, m2, m3, constantMasks, streams);
    else if (kernel === "deinterleave")
      deinterleave(s, t, steps, ss, planes.count, planes.target, rows, sp, tp, m0, m1, m2, m3, constantMasks);
    else interleave(s, t, steps, ts, planes.count, planes.source, rows, sp, tp, m0, m1, m2, m3, constantMasks);
  },
};

/** A row of cells that a kernel takes in groups of one vector. */
interface CellRow {
  readonly along: Axis;
  readonly fields: readonly Field[];
  readonly others: readonly Axis[];
}

export function planSwizzle(copy: Copy): Step | undefined {
  return planDeinterleave(copy) ?? planShuffle(copy) ?? planInterleave(copy);
}

/**
 * Plans cells of up to one vector that lie end to end in the target: flips, byte swaps, every nth, reordered channels.
 */
function planShuffle(copy: Copy): Step | undefined {
  const row = rowOfSmallCells(copy);
  if (!row) return undefined;
  const { along, fields } = row;
  const bytes = fieldBytes(fields);
  const [low, high] = fieldBounds(fields, "source");
  const group = Math.min(Math.floor(VECTOR / bytes), Math.floor((VECTOR - (high - low)) / Math.abs(along.source)) + 1);
  if (group === 1 && fields.length === 1 && VECTOR % bytes === 0) return undefined;

  const loadAt = along.source > 0 ? low : high - VECTOR;
  const [storeAt] = fieldBounds(fields, "target");
  const mask = new Uint8Array(VECTOR);
  forEachByte(
    unrolled(axis(group, along.source, bytes), fields),
    (source, target) => (mask[target - storeAt] = source - loadAt),
  );
  const steps = Math.min(
    groupsWithin(along.count, along.source, high - low, group),
    groupsWithin(along.count, bytes, bytes, group),
  );
  return swizzleRow(row, "shuffle", mask, steps, group, axis(1, 0, 0), loadAt, storeAt);
}

/**
 * Recasts a copy as a row of cells that each fit a vector, or returns undefined. Short inner axes become fields of the
 * cell, as the channels of RGB to BGR do. A long swapped run becomes a row of single words.
 */
function rowOfSmallCells(copy: Copy): CellRow | undefined {
  let { fields } = copy;
  const others = [...copy.axes];
  const [{ source, target, bytes, swap }] = fields;
  if (fields.length === 1 && swap > 1 && bytes >= 8 * VECTOR) {
    others.push(axis(bytes / swap, swap, swap));
    fields = [{ source, target, bytes: swap, swap }];
  }
  for (let along = others.pop(); along; along = others.pop()) {
    const [low, high] = fieldBounds(fields, "source");
    if (
      high - low > VECTOR ||
      along.target !== fieldBytes(fields) ||
      along.target > VECTOR ||
      !isOneRun(fields, "target")
    )
      return undefined;
    if (along.count * along.target > VECTOR)
      return along.source === 0 || along.lookup || hasLookup(others) ? undefined : { along, fields, others };
    if (along.lookup && !(along.lookup.entries && isListed(along, SOURCE))) return undefined;
    fields = unrolled(along, fields);
  }
  return undefined;
}

/** Pixels of up to four channels, to one plane each. */
function planDeinterleave({ axes, fields }: Copy): Step | undefined {
  const along = axes.at(-1);
  const width = wordWidth(axes, fields);
  if (!along || along.target !== width || along.source === 0) return undefined;
  const group = LANE / width;
  const spanOf = (each: Axis): number => Math.abs((each.count - 1) * each.source) + width;
  const planes = axes.find(
    (each) => each !== along && each.count <= GROUPS && (group - 1) * Math.abs(along.source) + spanOf(each) <= VECTOR,
  );
  if (!planes) return undefined;
  // Reversed channels, as in BGR, are planned as forward ones with the planes reversed: the usual masks have quicker
  // loops.
  if (planes.source < 0) {
    const forwards = axes.with(axes.indexOf(planes), axis(planes.count, -planes.source, -planes.target));
    const step = planDeinterleave({ axes: forwards, fields });
    return step && shifted(step, offsetsAt(planes, planes.count - 1));
  }

  const loadAt = along.source > 0 ? 0 : spanOf(planes) - VECTOR;
  const mask = new Uint8Array(VECTOR);
  const lanes = unrolled(axis(planes.count, planes.source, LANE), unrolled(axis(group, along.source, width), fields));
  forEachByte(lanes, (source, target) => (mask[target] = source - loadAt));
  const steps = Math.floor(groupsWithin(along.count, along.source, spanOf(planes), group) / GROUPS);
  const row = {
    along,
    fields,
    others: axes.filter((each) => each !== along && each !== planes),
  };
  return swizzleRow(row, "deinterleave", mask, steps, group, planes, loadAt, 0);
}

/** Up to four planes, to pixels that follow each other in the target. */
function planInterleave({ axes, fields }: Copy): Step | undefined {
  const [pixels, planes] = axes.slice(-2);
  const width = wordWidth(axes, fields);
  if (
    !planes ||
    planes.count > GROUPS ||
    planes.target !== width ||
    Math.abs(pixels.source) !== width ||
    pixels.target !== planes.count * width
  )
    return undefined;
  // The kernel reads forwards, so mirrored planes are written backwards, and each store overruns the pixels before it.
  const isMirrored = pixels.source < 0;
  const along = isMirrored ? axis(pixels.count, width, -pixels.target) : pixels;
  const storeAt = isMirrored ? pixels.target - VECTOR : 0;
  const group = LANE / width;
  const mask = new Uint8Array(VECTOR);
  const lanes = unrolled(axis(group, width, along.target), unrolled(axis(planes.count, LANE, width), fields));
  forEachByte(lanes, (source, target) => (mask[target - storeAt] = source));
  const steps = Math.floor(groupsWithin(along.count, along.target, pixels.target, group) / GROUPS);
  const row = { along, fields, others: axes.slice(0, -2) };
  const step = swizzleRow(row, "interleave", mask, steps, group, planes, 0, storeAt);
  return step && shifted(step, offsetsAt(pixels, isMirrored ? pixels.count - 1 : 0));
}

/** The width of the words if the plane kernels take them, else NaN, which equals no stride. */
function wordWidth(axes: readonly Axis[], fields: readonly Field[]): number {
  return fields.length === 1 && LANE % fields[0].bytes === 0 && !hasLookup(axes) ? fields[0].bytes : NaN;
}

function forEachByte(fields: readonly Field[], visit: (source: number, target: number) => void): void {
  for (const { source, target, bytes, swap } of fields)
    for (let i = 0; i < bytes; i++) visit(source + (i ^ (swap - 1)), target + i);
}

/**
 * How many groups of `group` cells can each be loaded or stored as a whole vector without leaving the row. The row has
 * `count` cells of `cellSpan` bytes, `stride` bytes apart.
 */
function groupsWithin(count: number, stride: number, cellSpan: number, group: number): number {
  const room = (count - 1) * Math.abs(stride) + cellSpan - VECTOR;
  return Math.min(Math.floor(room / (group * Math.abs(stride))) + 1, Math.floor(count / group));
}

/**
 * Plans `steps` steps of a kernel along the row, and then the tail. Undefined if the kernel would do under half of the
 * row. `loadAt` and `storeAt` are the byte offsets of its first vectors from the row's first cell.
 */
function swizzleRow(
  { along, fields, others }: CellRow,
  kernel: Swizzle["kernel"],
  maskBytes: Uint8Array,
  steps: number,
  group: number,
  planes: Axis,
  loadAt: number,
  storeAt: number,
): Step | undefined {
  const groupsPerStep = kernel === "shuffle" ? 1 : GROUPS;
  const done = steps * groupsPerStep * group;
  if (2 * done < along.count) return undefined;

  const rest = [...others];
  const outer = takeLoop(rest);
  const mask = new Int32Array(maskBytes.buffer);
  const constantMasks = Number(likesConstantMasks());
  // If the cells fill each vector exactly, no store spills, so vectors can be written in any order, or twice.
  const isExact = kernel === "shuffle" && group * along.target === VECTOR;

  function stepsFrom(first: number, count: number): PlacedStep {
    const vectors = axis(count, group * along.source, group * along.target);
    const [inner, across] = isExact && count < GROUPS && outer.count > count ? [outer, vectors] : [vectors, outer];
    // With a step under 8 bytes, stores mostly overlap. Those are quicker in order, and would spill further into the
    // next stream than the kernel repairs.
    const streams = Number(kernel === "shuffle" && inner === vectors && inner.target >= 8 && isLongRow(inner));
    const step = call(
      SWIZZLE,
      { kernel, inner, planes, outer: across, mask, constantMasks, streams },
      across.count * (2 + inner.count * groupsPerStep * VECTOR_COST),
      `${streams ? "streamed " : ""}${kernel}${planes.count > 1 ? ` of ${planes.count} planes` : ""}`,
      [inner, across],
    );
    return placedAt(repeatAll(rest, step), [loadAt + first * along.source, storeAt + first * along.target]);
  }

  const placed = [stepsFrom(0, steps)];
  const left = along.count - done;
  // The tail is one more vector, moved back to end with the row, if that stays inside the source's row too. It does not
  // where a cell repeats one source word, and so is shorter in the source. Otherwise a sweep does the tail.
  const [low, high] = fieldBounds(fields, "source");
  if (left > 1 && isExact && Math.abs(along.source) === along.target && high - low >= along.target)
    placed.push(stepsFrom(along.count - group, 1));
  else if (left > 0) {
    const across = kernel === "shuffle" ? others : [...others, planes];
    placed.push(
      placedAt(planSweeps({ axes: [...across, subAxis(along, done, left)], fields }, "simd"), offsetsAt(along, done)),
    );
  }
  return series(placed);
}
