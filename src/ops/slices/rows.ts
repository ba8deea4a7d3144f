// Moves the rows of a checked index list: one nest, whose indexed axis has a lookup.
import type { StridedView } from "../../describe/view.js";
import { TYPE_CODES, planAccumulate } from "../../plan/accumulate.js";
import { type Form, type Offsets, loop, run } from "../../plan/form.js";
import { type Lookup, type Side, axis as nestAxis, field } from "../../plan/nest.js";
import { planNest } from "../../plan/paths.js";
import { planMove } from "../../plan/planner.js";
import { WORK_SLOT } from "../../plan/scratch.js";
import { type Step, repeat } from "../../plan/steps.js";
import { dispatch, offering } from "../../run/dispatch.js";
import { workspaceFor } from "../../run/workspace.js";
import type { Rows } from "./indices.js";
import { copyPart, mayShareBytes, standIn, swapBetween } from "./parts.js";

/** In place of the number of a combination. */
export const REPLACE = -1;
/** So few rows are moved sooner, one by one, than a nest is planned. */
const FEW_ROWS = 32;
/** Nanoseconds to plan a nest. */
const PLANNING_COST = 5000;

export function readRows(caller: string, base: StridedView, axis: number, rows: Rows, into: StridedView): void {
  if (rows.entries.length === 0 || into.byteLength === 0) return;
  const overlaps = mayShareBytes(base, into);
  if (!overlaps && !rows.places) moveRows(base, into, axis, lookupOf("source", rows));
  else
    inBatches(caller, base, axis, rows, into, overlaps, (spare, entries, places) => {
      moveRows(base, spare, axis, lookupOf("source", rows, entries));
      if (places) moveRows(spare, into, axis, ascending("target", places));
      else copyPart(spare, into);
    });
}

export function writeRows(
  caller: string,
  base: StridedView,
  axis: number,
  rows: Rows,
  values: StridedView,
  op: number,
): void {
  if (rows.entries.length === 0 || values.byteLength === 0) return;
  const overlaps = mayShareBytes(base, values);
  if (!overlaps && !rows.places) moveRows(values, base, axis, lookupOf("target", rows), op);
  else
    inBatches(caller, base, axis, rows, values, overlaps, (spare, entries, places) => {
      if (places) moveRows(values, spare, axis, ascending("source", places));
      else copyPart(values, spare);
      moveRows(spare, base, axis, lookupOf("target", rows, entries), op);
    });
}

function lookupOf(side: Side, rows: Rows, entries = rows.entries): Lookup {
  return { side, entries, least: rows.least, most: rows.most };
}

function ascending(side: Side, entries: Offsets): Lookup {
  return { side, entries, least: entries[0], most: entries[entries.length - 1] };
}

/**
 * Rows pass through a stand-in if the part overlaps the base, and then all at once. They also do if some are skipped,
 * since that takes a lookup on each side and a nest has only one.
 */
function inBatches(
  caller: string,
  base: StridedView,
  axis: number,
  { entries, places }: Rows,
  part: StridedView,
  allAtOnce: boolean,
  pass: (spare: StridedView, entries: Offsets, places: Offsets | undefined) => void,
): void {
  const rowBytes = part.byteLength / part.lengths[axis];
  const batch = Math.min(entries.length, allAtOnce ? Infinity : Math.ceil(WORK_SLOT.bytes / 4 / rowBytes));
  const spare = standIn(caller, part, base, part.lengths.with(axis, batch));
  offering(undefined, () => {
    for (let first = 0; first < entries.length; first += batch)
      pass(spare, entries.subarray(first, first + batch), places?.subarray(first, first + batch));
  });
}

/** The views do not overlap. On the side without the lookup, the rows are the first ones. */
function moveRows(source: StridedView, target: StridedView, axis: number, lookup: Lookup, op = REPLACE): void {
  const { element, lengths } = source;
  const count = lookup.entries.length;
  const workspace = workspaceFor(source.backing, target.backing, (source.byteLength / lengths[axis]) * count);
  const placement = workspace.placement(source.backing, target.backing);
  const swap = swapBetween(source, target);
  // An axis of one row may have a stride of 0, which would tell the planner that only the last write counts.
  const along = nestAxis(count, source.strides[axis], target.strides[axis] || element.bytes, lookup);

  let plan: Step | undefined;
  if (op === REPLACE && count <= FEW_ROWS && lengths.length > 0) {
    const row = planMove(rowOf(source, axis, swap), rowOf(target, axis, 1), placement);
    if (row && count * row.cost < PLANNING_COST) plan = repeat(along, row);
  }
  if (!plan) {
    const axes = lengths.map((length, i) =>
      i === axis ? along : nestAxis(length, source.strides[i], target.strides[i]),
    );
    plan =
      op === REPLACE
        ? planNest({ axes, fields: [field(0, 0, element.bytes, swap)] }, placement, 8 * PLANNING_COST)
        : planAccumulate(
            { axes, fields: [field(0, 0, element.bytes)] },
            {
              op,
              type: TYPE_CODES[element.name] ?? 0,
              element,
              sourceBigEndian: source.bigEndian,
              targetBigEndian: target.bigEndian,
            },
            placement,
          );
  }
  dispatch(plan, workspace, source.backing, source.at, target.backing, target.at);
}

function rowOf({ element, lengths, strides }: StridedView, axis: number, swap: number): Form {
  let form: Form = run(element.bytes, swap);
  for (let i = lengths.length - 1; i >= 0; i--) if (i !== axis) form = loop(lengths[i], strides[i], form);
  return form;
}
