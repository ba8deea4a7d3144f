// Small periodic patterns as swizzles. These kernels load and store whole vectors, so each gets only as much of a
// row as keeps it inside that row's own bytes, and a sweep does the tail.
import { SWIZZLE_COST } from "./costs.js";
import { type Axis, type Field, type Nest, ONCE, axis, cellBounds, cellBytes, fillsTarget, unrolled } from "./nest.js";
import { STEP_COST, type Step, type Swizzle, part, repeatAll, series, shifted } from "./steps.js";
import { planSweeps, takeLoop } from "./sweeps.js";

const VECTOR = 16;
/** The plane kernels transpose four groups of pixels by 32-bit lanes. */
const LANE = 4;
const GROUPS = 4;

/** A row of cells that a kernel takes in groups of one vector. */
interface Row {
  readonly along: Axis;
  readonly fields: readonly Field[];
  readonly others: readonly Axis[];
}

export function planSwizzle(nest: Nest): Step | undefined {
  return planDeinterleave(nest) ?? planShuffle(nest) ?? planInterleave(nest);
}

/** Cells of up to one vector that follow each other in the target: flips, swaps, every nth, reordered channels. */
function planShuffle(nest: Nest): Step | undefined {
  const row = rowOfSmallCells(nest);
  if (!row) return undefined;
  const { along, fields } = row;
  const bytes = cellBytes(fields);
  const [low, high] = cellBounds(fields, "source");
  const group = Math.min(Math.floor(VECTOR / bytes), Math.floor((VECTOR - (high - low)) / Math.abs(along.source)) + 1);
  if (group === 1 && fields.length === 1 && VECTOR % bytes === 0) return undefined;

  const loadAt = along.source > 0 ? low : high - VECTOR;
  const [storeAt] = cellBounds(fields, "target");
  const mask = new Uint8Array(VECTOR);
  forEachByte(
    unrolled(axis(group, along.source, bytes), fields),
    (source, target) => (mask[target - storeAt] = source - loadAt),
  );
  const steps = Math.min(
    groupsWithin(along.count, along.source, high - low, group),
    groupsWithin(along.count, bytes, bytes, group),
  );
  return swizzleRow(row, "shuffle", mask, steps, group, ONCE, loadAt, storeAt);
}

/** Takes short inner axes into the cell, and a long swapped run out of it, until a row of small cells is left. */
function rowOfSmallCells(nest: Nest): Row | undefined {
  let { fields } = nest;
  const others = [...nest.axes];
  const [{ source, target, bytes, swap }] = fields;
  if (fields.length === 1 && swap > 1 && bytes >= 8 * VECTOR) {
    others.push(axis(bytes / swap, swap, swap));
    fields = [{ source, target, bytes: swap, swap }];
  }
  for (let along = others.pop(); along; along = others.pop()) {
    const [low, high] = cellBounds(fields, "source");
    if (high - low > VECTOR || along.target !== cellBytes(fields) || along.target > VECTOR || !fillsTarget(fields))
      return undefined;
    if (along.count * along.target > VECTOR)
      return along.source === 0 || along.lookup || others.some((each) => each.lookup)
        ? undefined
        : { along, fields, others };
    if (along.lookup?.side === "target") return undefined;
    fields = unrolled(along, fields);
  }
  return undefined;
}

/** Pixels of up to four channels, to one plane each. */
function planDeinterleave({ axes, fields }: Nest): Step | undefined {
  const along = axes.at(-1);
  const width = wordWidth(axes, fields);
  if (!along || along.target !== width || along.source === 0) return undefined;
  const group = LANE / width;
  const spanOf = (each: Axis): number => Math.abs((each.count - 1) * each.source) + width;
  const planes = axes.find(
    (each) => each !== along && each.count <= GROUPS && (group - 1) * Math.abs(along.source) + spanOf(each) <= VECTOR,
  );
  if (!planes) return undefined;
  // Reversed channels are the usual ones with the planes in reverse, and the usual masks have the quicker loops.
  if (planes.source < 0) {
    const forwards = axes.with(axes.indexOf(planes), axis(planes.count, -planes.source, -planes.target));
    const step = planDeinterleave({ axes: forwards, fields });
    return step && shifted(step, (planes.count - 1) * planes.source, (planes.count - 1) * planes.target);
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
function planInterleave({ axes, fields }: Nest): Step | undefined {
  const [along, planes] = axes.slice(-2);
  const width = wordWidth(axes, fields);
  if (
    !planes ||
    planes.count > GROUPS ||
    planes.target !== width ||
    along.source !== width ||
    along.target !== planes.count * width
  )
    return undefined;
  const group = LANE / width;
  const mask = new Uint8Array(VECTOR);
  const lanes = unrolled(axis(group, width, along.target), unrolled(axis(planes.count, LANE, width), fields));
  forEachByte(lanes, (source, target) => (mask[target] = source));
  const steps = Math.floor(groupsWithin(along.count, along.target, along.target, group) / GROUPS);
  return swizzleRow({ along, fields, others: axes.slice(0, -2) }, "interleave", mask, steps, group, planes, 0, 0);
}

/** The width of the nest's words if the plane kernels take them, else NaN, which equals no stride. */
function wordWidth(axes: readonly Axis[], fields: readonly Field[]): number {
  return fields.length === 1 && LANE % fields[0].bytes === 0 && !axes.some((each) => each.lookup)
    ? fields[0].bytes
    : NaN;
}

function forEachByte(fields: readonly Field[], visit: (source: number, target: number) => void): void {
  for (const { source, target, bytes, swap } of fields)
    for (let i = 0; i < bytes; i++) visit(source + (i ^ (swap - 1)), target + i);
}

/** How many groups of cells can each be touched by a whole vector without leaving the row. */
function groupsWithin(count: number, stride: number, cellSpan: number, group: number): number {
  const room = (count - 1) * Math.abs(stride) + cellSpan - VECTOR;
  return Math.min(Math.floor(room / (group * Math.abs(stride))) + 1, Math.floor(count / group));
}

function swizzleRow(
  { along, fields, others }: Row,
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
  const inner = axis(steps, group * along.source, group * along.target);
  const cost = STEP_COST + outer.count * (2 + steps * groupsPerStep * SWIZZLE_COST);
  const mask = Array.from(new Int32Array(maskBytes.buffer));
  const parts = [
    part(
      repeatAll(rest, { kind: "swizzle", cost, engine: "simd", kernel, inner, planes, outer, mask }),
      loadAt,
      storeAt,
    ),
  ];
  if (done < along.count) {
    const across = planes === ONCE ? others : [...others, planes];
    const tail = { axes: [...across, axis(along.count - done, along.source, along.target)], fields };
    parts.push(part(planSweeps(tail, "simd"), done * along.source, done * along.target));
  }
  return series(parts);
}
