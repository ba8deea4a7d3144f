// Runs the kernel steps of the "simd" engine. `from` and `to` are pointers into the workspace's memory.
import type { Accumulate, Fill, Ragged, Sweep, Swizzle, Transpose } from "../plan/steps.js";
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
  const { count: rows, source: sourcePitch, target: targetPitch } = outer;
  if (kernel === "shuffle")
    kernels.shuffle(
      from,
      to,
      inner.count,
      inner.source,
      inner.target,
      rows,
      sourcePitch,
      targetPitch,
      mask[0],
      mask[1],
      mask[2],
      mask[3],
    );
  else if (kernel === "deinterleave")
    kernels.deinterleave(
      from,
      to,
      inner.count,
      inner.source,
      planes.count,
      planes.target,
      rows,
      sourcePitch,
      targetPitch,
      mask[0],
      mask[1],
      mask[2],
      mask[3],
    );
  else
    kernels.interleave(
      from,
      to,
      inner.count,
      inner.target,
      planes.count,
      planes.source,
      rows,
      sourcePitch,
      targetPitch,
      mask[0],
      mask[1],
      mask[2],
      mask[3],
    );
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
