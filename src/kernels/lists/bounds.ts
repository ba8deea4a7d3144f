import { Backing } from "../../memory/backing.js";
import { workspaceFor } from "../../memory/home.js";
import { scratchOf } from "../../memory/scratch.js";
import { MOST_LISTED } from "../../memory/workspace.js";
import type { Labels } from "../../nest/frame.js";
import { loadAsIs } from "./load.js";
import { LISTS_WASM } from "./wasm.generated.js";

/**
 * In entries. If this is lower, short lists pay more for the copy into the kernel's memory than SIMD saves; if higher,
 * long lists stay in the slower loop. `npm run bench -- slices` measures it.
 */
export const SHORTEST_SIMD_LIST = 256;

/** The least and the greatest entry of a list. */
export function boundsOf(list: Int32Array | Labels): [least: number, most: number] {
  const workspace = list.length < SHORTEST_SIMD_LIST ? undefined : workspaceFor([Backing.over(list)], list.byteLength);
  if (!workspace?.canRun(LISTS_WASM)) return list instanceof Int32Array ? boundsByLoop(list) : labelBoundsByLoop(list);
  return scratchOf(workspace).borrow(32, ({ int32, origin }, at) => {
    let least = Infinity;
    let most = -Infinity;
    for (let first = 0; first < list.length; first += MOST_LISTED) {
      const batch = list.subarray(first, first + MOST_LISTED);
      workspace
        .kernels(LISTS_WASM)
        .bounds(loadAsIs(workspace, batch), batch.length, batch.BYTES_PER_ELEMENT, origin + at);
      least = Math.min(least, int32[at / 4]);
      most = Math.max(most, int32[at / 4 + 1]);
    }
    return [least, most];
  });
}

function boundsByLoop(list: Int32Array): [least: number, most: number] {
  let least = 0x7fffffff;
  let most = -0x80000000;
  for (let i = 0; i < list.length; i++) {
    const entry = list[i];
    if (entry < least) least = entry;
    if (entry > most) most = entry;
  }
  return [least, most];
}

/** A loop of its own, so that the one above sees one kind of array. */
function labelBoundsByLoop(labels: Labels): [least: number, most: number] {
  let least = 0xffff;
  let most = 0;
  for (let i = 0; i < labels.length; i++) {
    const label = labels[i];
    if (label < least) least = label;
    if (label > most) most = label;
  }
  return [least, most];
}
