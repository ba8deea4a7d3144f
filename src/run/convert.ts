// Runs a pass of a conversion on the "simd" engine. `from` and `to` are pointers into the workspace's memory.
import { NUMBER_TYPES } from "../plan/convert/conversion.js";
import type { Convert } from "../plan/steps.js";
import type { Workspace } from "./workspace.js";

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
