// Runs the kernel steps of the "simd" engine. `from` and `to` are pointers into the workspace's memory.
import type { Accumulate, Fill, Ragged, Sweep, Swizzle, Transpose } from "../plan/steps.js";
import { hasFarRows, isLongBulk, isLongRow } from "./long-rows.js";
import { Trials } from "./trials.js";
import { likesConstantMasks } from "./wasm.js";
import type { Workspace } from "./workspace.js";

/** In the order of `Table` in assembly/item-loops.ts. */
const TABLE_SIDES = [undefined, "source", "target"];

const [shortItems, bulkItems, transposes, shuffles] = Array.from({ length: 4 }, () => new Trials());

export function sweep(step: Sweep, workspace: Workspace, from: number, to: number): void {
  if (step.swap === 1 && step.bytes <= 32 && isLongRow(step.inner))
    shortItems.run(callSweep, step, workspace, from, to);
  else if (step.swap === 1 && isLongBulk(step)) bulkItems.run(callSweep, step, workspace, from, to);
  else callSweep(step, workspace, from, to, 0);
}

function callSweep(step: Sweep, workspace: Workspace, from: number, to: number, streams: number): void {
  const { bytes, swap, inner, outer } = step;
  const { count, source, target, lookup } = inner;
  const table = lookup ? workspace.loadList(lookup.entries) : 0;
  const side = lookup ? TABLE_SIDES.indexOf(lookup.side) : 0;
  workspace.kernels.sweep(
    from,
    to,
    bytes,
    swap,
    count,
    source,
    target,
    outer.count,
    outer.source,
    outer.target,
    table,
    side,
    streams,
  );
}

export function fill({ bytes, swap, count, outer }: Fill, { kernels }: Workspace, from: number, to: number): void {
  kernels.fill(from, to, bytes, swap, count * bytes, outer.count, outer.source, outer.target);
}

export function transpose(step: Transpose, workspace: Workspace, from: number, to: number): void {
  if (hasFarRows(step)) transposes.run(callTranspose, step, workspace, from, to);
  else callTranspose(step, workspace, from, to, 0);
}

function callTranspose(
  { width, swap, rows, columns, outer }: Transpose,
  { kernels }: Workspace,
  from: number,
  to: number,
  fetches: number,
): void {
  kernels.transpose(
    from,
    to,
    width,
    swap,
    rows.count,
    columns.count,
    rows.source,
    columns.target,
    outer.count,
    outer.source,
    outer.target,
    fetches,
  );
}

export function swizzle(step: Swizzle, workspace: Workspace, from: number, to: number): void {
  // Stores that mostly overlap are quicker one after another, and would overrun more than the kernel's streams mend.
  const mayStream = step.kernel === "shuffle" && step.inner.target >= 8 && isLongRow(step.inner);
  if (mayStream) shuffles.run(callSwizzle, step, workspace, from, to);
  else callSwizzle(step, workspace, from, to, 0);
}

function callSwizzle(
  { kernel, inner, planes, outer, mask }: Swizzle,
  { kernels }: Workspace,
  from: number,
  to: number,
  streams: number,
): void {
  const { count: rows, source: sp, target: tp } = outer;
  const { count: steps, source, target } = inner;
  const { 0: m0, 1: m1, 2: m2, 3: m3 } = mask;
  const constants = Number(likesConstantMasks());
  if (kernel === "shuffle")
    kernels.shuffle(from, to, steps, source, target, rows, sp, tp, m0, m1, m2, m3, constants, streams);
  else if (kernel === "deinterleave")
    kernels.deinterleave(from, to, steps, source, planes.count, planes.target, rows, sp, tp, m0, m1, m2, m3, constants);
  else
    kernels.interleave(from, to, steps, target, planes.count, planes.source, rows, sp, tp, m0, m1, m2, m3, constants);
}

export function ragged(
  { packing, swap, offsets, starts }: Ragged,
  workspace: Workspace,
  from: number,
  to: number,
): void {
  workspace.kernels.ragged(
    from,
    to,
    swap,
    offsets.length,
    workspace.loadList(offsets),
    workspace.loadList(starts, offsets.length),
    Number(packing),
  );
}

export function accumulate(
  { op, type, bytes, inner, outer }: Accumulate,
  workspace: Workspace,
  from: number,
  to: number,
): void {
  const table = workspace.loadList(inner.lookup.entries);
  workspace.kernels.accumulate(
    from,
    to,
    bytes,
    op,
    type,
    inner.count,
    inner.source,
    inner.target,
    outer.count,
    outer.source,
    outer.target,
    table,
  );
}
