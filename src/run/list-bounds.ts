import { LIST_SLOT } from "../plan/scratch.js";
import { Backing } from "./backing.js";
import { workspaceFor } from "./workspace.js";

/** A shorter list does not repay the way into the kernel's memory. */
const SHORTEST_SIMD_LIST = 256;

/** The least and the greatest entry of a list. */
export function boundsOf(list: Int32Array): [least: number, most: number] {
  let least = 0x7fffffff;
  let most = -0x80000000;
  const backing = list.length < SHORTEST_SIMD_LIST ? undefined : Backing.over(list);
  const workspace = backing && workspaceFor(backing, backing, list.byteLength);
  if (workspace?.simd) {
    const { int32, origin } = workspace.scratch;
    for (let first = 0; first < list.length; first += LIST_SLOT.bytes / 4) {
      const part = list.subarray(first, first + LIST_SLOT.bytes / 4);
      const pointer = backing?.workspace ? part.byteOffset : workspace.loadList(part);
      workspace.kernels.bounds(pointer, part.length, origin + LIST_SLOT.at);
      least = Math.min(least, int32[LIST_SLOT.at / 4]);
      most = Math.max(most, int32[LIST_SLOT.at / 4 + 1]);
    }
  } else {
    for (let i = 0; i < list.length; i++) {
      const entry = list[i];
      if (entry < least) least = entry;
      if (entry > most) most = entry;
    }
  }
  return [least, most];
}
