import { LIST_SLOT } from "../plan/scratch.js";
import { Backing } from "./backing.js";
import { workspaceFor } from "./workspace.js";

/** A shorter list does not repay the way into the kernel's memory. */
const SHORTEST_SIMD_LIST = 256;
const NOWHERE = /* @__PURE__ */ Backing.over(new Uint8Array());

/** The least and the greatest entry of a list. */
export function boundsOf(list: Int32Array): [least: number, most: number] {
  let least = 0x7fffffff;
  let most = -0x80000000;
  const workspace = list.length < SHORTEST_SIMD_LIST ? undefined : workspaceFor(NOWHERE, NOWHERE, list.byteLength);
  if (workspace?.simd) {
    const { words, origin } = workspace.scratch;
    for (let first = 0; first < list.length; first += LIST_SLOT.bytes / 4) {
      const part = list.subarray(first, first + LIST_SLOT.bytes / 4);
      const pointer = workspace.loadList(part);
      workspace.kernels.bounds(pointer, part.length);
      least = Math.min(least, words.getInt32(pointer - origin, true));
      most = Math.max(most, words.getInt32(pointer - origin + 4, true));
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
