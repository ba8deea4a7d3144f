import { type Axis, SOURCE, axisOf, isListed } from "./axis.js";
import { type Cell, isWritten } from "./nest.js";

/**
 * The same loops with the fewest axes, and where they start in each operand. They follow the target's addresses
 * upwards, or the source's where the target is updated or has a lookup.
 */
export function simplified(given: readonly Axis[], cells: readonly Cell[]): { axes: Axis[]; offsets: number[] } {
  const written = cells.findIndex((each) => each.access === "write");
  const leading = written < 0 || given.some((each) => isListed(each, written)) ? SOURCE : written;
  const offsets = cells.map(() => 0);

  const sorted: Axis[] = [];
  for (let along of given) {
    const { count, strides, lookup } = along;
    // One index is enough if the axis has only one, or if all its indices overwrite the same place: the last wins.
    const single =
      count === 1 || cells.every((each, i) => each.access !== "update" && !(isWritten(each) && strides[i]));
    if (!lookup && (single || strides[leading] < 0)) {
      for (let i = 0; i < offsets.length; i++) offsets[i] += (count - 1) * strides[i];
      if (single) continue;
      along = axisOf(
        count,
        strides.map((stride) => 0 - stride),
      );
    }
    let place = sorted.length;
    for (; place > 0 && Math.abs(sorted[place - 1].strides[leading]) < Math.abs(strides[leading]); place--)
      sorted[place] = sorted[place - 1];
    sorted[place] = along;
  }

  const axes: Axis[] = [];
  for (const along of sorted) {
    const outer = axes.at(-1);
    if (outer && continues(outer, along)) axes[axes.length - 1] = axisOf(outer.count * along.count, along.strides);
    else axes.push(along);
  }
  return { axes, offsets };
}

/** Whether each step of `outer` goes on where `inner` ends, in every operand. */
function continues(outer: Axis, inner: Axis): boolean {
  return (
    !outer.lookup && !inner.lookup && outer.strides.every((stride, i) => stride === inner.count * inner.strides[i])
  );
}
