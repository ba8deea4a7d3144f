// Runs the kernel steps of the "simd" engine. `from` and `to` are pointers into the workspace's memory.
import type { Accumulate, Fill, Ragged, Sweep, Swizzle, Transpose } from "../plan/steps.js";
import { likesConstantMasks } from "./wasm.js";
import type { Workspace } from "./workspace.js";

/** In the order of `Table` in assembly/sweep.ts. */
const TABLE_SIDES = [undefined, "source", "target"];

export function sweep({ bytes, swap, inner, outer }: Sweep, workspace: Workspace, from: number, to: number): void {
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
  );
}

export function fill({ bytes, swap, count, outer }: Fill, { kernels }: Workspace, from: number, to: number): void {
  kernels.fill(from, to, bytes, swap, count * bytes, outer.count, outer.source, outer.target);
}

export function transpose(
  { width, swap, rows, columns, outer }: Transpose,
  { kernels }: Workspace,
  from: number,
  to: number,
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
  );
}

export function swizzle(
  { kernel, inner, planes, outer, mask }: Swizzle,
  { kernels }: Workspace,
  from: number,
  to: number,
): void {
  const { count: rows, source: sp, target: tp } = outer;
  const { count: steps, source, target } = inner;
  const { 0: m0, 1: m1, 2: m2, 3: m3 } = mask;
  const constants = Number(likesConstantMasks());
  if (kernel === "shuffle") kernels.shuffle(from, to, steps, source, target, rows, sp, tp, m0, m1, m2, m3, constants);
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
