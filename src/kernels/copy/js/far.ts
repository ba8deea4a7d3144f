// The JavaScript loops take int32 addresses. This runs them on arrays of 2 GiB and more.
import type { Backing } from "../../../memory/backing.js";
import { type Axis, SOURCE, TARGET, isListed, reachOf } from "../../../nest/axis.js";
import { type Frame, entriesOf } from "../../../nest/frame.js";
import type { Kernel } from "../../../nest/steps.js";
import { INT32_BYTES, moveRun } from "../runs.js";

/**
 * Runs the kernel again on views of just the bytes that the call reaches, if those span under 2 GiB on each side.
 * Otherwise it moves the items, of `bytes` each, one by one. `axes` are the call's loops, the outermost first.
 */
export function runFar<Params extends { readonly swap: number }>(
  kernel: Kernel<Params>,
  params: Params,
  axes: readonly Axis[],
  bytes: number,
  source: Backing,
  from: number,
  target: Backing,
  to: number,
  frame: Frame,
): void {
  const spanOf = (side: number): number[] =>
    axes
      .map((along) => reachOf(along, side))
      .reduce(([low, span], [least, most]) => [low + least, span + most - least], [0, bytes]);
  const [sourceLow, sourceSpan] = spanOf(SOURCE);
  const [targetLow, targetSpan] = spanOf(TARGET);
  if (Math.max(sourceSpan, targetSpan) <= INT32_BYTES)
    return kernel.run(
      params,
      source.slice(from + sourceLow, sourceSpan),
      -sourceLow,
      target.slice(to + targetLow, targetSpan),
      -targetLow,
      frame,
    );

  // This slow loop loses little, since items so far apart wait for memory anyway.
  function visit(index: number, start: number, place: number): void {
    if (index === axes.length) return moveRun(source, start, target, place, bytes, params.swap);
    const along = axes[index];
    const entries = along.lookup && entriesOf(along, frame);
    const offset = (side: number, i: number): number =>
      (entries && isListed(along, side) ? entries[i] : i) * along.strides[side];
    for (let i = 0; i < along.count; i++) visit(index + 1, start + offset(SOURCE, i), place + offset(TARGET, i));
  }
  visit(0, from, to);
}
