// The work that grows with a description's size. A worker does it, so that typing never waits for it.
import type { Description, SourceArray } from "../describe/description.js";

/** The length of every row of memory is a multiple of this, so gaps are noted for so many addresses at a time. */
export const GROUP_LENGTH = 4;

export interface Tracing {
  /** See `Description.trace`. */
  trace: Int32Array;
  /** For each array, a 1 for each group of places that holds more than gaps. The first group holds the array's start. */
  usedGroups: Uint8Array[];
}

export const groupOf = (place: number) => Math.floor(place / GROUP_LENGTH);

/**
 * The place where an address of memory is drawn, and also the reverse. Bits are drawn as in a binary number, the most
 * significant first, so those of a little-endian byte change places.
 */
export const placeOf = ({ samples }: Description, address: number) =>
  samples?.bitOrder === "little" ? address ^ 7 : address;

function usedGroupsOf(description: Description, trace: Int32Array, { start, end, origin }: SourceArray): Uint8Array {
  const width = description.samples?.bits ?? 1;
  const first = groupOf(start - origin);
  const used = new Uint8Array(groupOf(end - origin) - first + 1);
  for (let item = 0; item < trace.length; item++) {
    if (trace[item] < start || trace[item] >= end) continue;
    const address = trace[item] - origin;
    for (let i = 0; i < width; i++) used[groupOf(placeOf(description, address + i)) - first] = 1;
  }
  return used;
}

export function tracingOf(description: Description): Tracing {
  const trace = description.trace();
  return { trace, usedGroups: description.arrays.map((array) => usedGroupsOf(description, trace, array)) };
}
