// Runs a pass of a conversion on the "simd" and "runs" engines.
import { arrayOver } from "../core/dtypes.js";
import { NUMBER_TYPES, type RealDType } from "../plan/convert/conversion.js";
import type { Convert } from "../plan/steps.js";
import type { Backing } from "./backing.js";
import type { Workspace } from "./workspace.js";

export function convertRuns(step: Convert, source: Backing, from: number, target: Backing, to: number): void {
  const { inner, rows, outer } = step;
  const rowOf = (type: string, { buffer, origin }: Backing, at: number): Float64Array =>
    arrayOver(type as RealDType, buffer, origin + at, inner.count) as Float64Array;
  for (let plane = 0; plane < outer.count; plane++, from += outer.source, to += outer.target)
    for (let row = 0; row < rows.count; row++)
      rowOf(step.to, target, to + row * rows.target).set(rowOf(step.from, source, from + row * rows.source));
}

/** `from` and `to` are pointers into the workspace's memory. */
export function convertPass(step: Convert, workspace: Workspace, from: number, to: number): void {
  const { inner, rows, outer, table } = step;
  workspace.kernels.convert(
    from,
    to,
    NUMBER_TYPES.indexOf(step.from),
    NUMBER_TYPES.indexOf(step.to),
    inner.count,
    rows.count,
    rows.source,
    rows.target,
    outer.count,
    outer.source,
    outer.target,
    step.scale,
    step.bias,
    table ? workspace.loadList(new Int32Array(table.buffer, table.byteOffset, table.byteLength / 4)) : 0,
    step.period,
    step.single ? 4 : 8,
    Number(step.scaling === "elements"),
  );
}
