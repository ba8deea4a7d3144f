// Turns a mask into a list of indices.
import { freshArray } from "../../core/dtypes.js";
import type { Offsets } from "../../form/form.js";
import { Backing } from "../../memory/backing.js";
import { workspaceFor } from "../../memory/home.js";
import { scratchOf } from "../../memory/scratch.js";
import { MOST_LISTED, type Workspace } from "../../memory/workspace.js";
import { SHORTEST_SIMD_LIST } from "./bounds.js";
import { loadAsIs } from "./load.js";
import { LISTS_WASM } from "./wasm.generated.js";

/** The positions in a longer mask do not all fit an int32. */
const LONGEST_NARROW_MASK = 2 ** 31;

/**
 * The positions of the bytes that are not 0, in order. One pass counts them and another lists them. Another thread may
 * change the mask in between, so the count is only an upper limit.
 */
export function trueIndices(caller: string, mask: Uint8Array): Offsets {
  const suitsKernels = mask.length >= SHORTEST_SIMD_LIST && mask.length <= LONGEST_NARROW_MASK;
  const workspace = suitsKernels ? workspaceFor([Backing.over(mask)], mask.length) : undefined;
  return workspace?.canRun(LISTS_WASM) ? indicesInSimd(caller, mask, workspace) : trueIndicesByLoop(caller, mask);
}

function indicesInSimd(caller: string, mask: Uint8Array, workspace: Workspace): Int32Array {
  const { countTrue, truePositions } = workspace.kernels(LISTS_WASM);
  let most = 0;
  for (let first = 0; first < mask.length; first += MOST_LISTED) {
    const batch = mask.subarray(first, first + MOST_LISTED);
    most += countTrue(loadAsIs(workspace, batch), batch.length);
  }
  const indices = freshArray(caller, "int32", most);
  return scratchOf(workspace).borrow(4 * MOST_LISTED, ({ int32, origin }, at) => {
    let count = 0;
    for (let first = 0; first < mask.length; first += MOST_LISTED) {
      const batch = mask.subarray(first, first + MOST_LISTED);
      const found = truePositions(loadAsIs(workspace, batch), batch.length, first, origin + at);
      const kept = Math.min(found, most - count);
      indices.set(int32.subarray(at / 4, at / 4 + kept), count);
      count += kept;
    }
    return indices.subarray(0, count);
  });
}

/** The twin. A caller that goes on to walk the list in JavaScript uses it, and is bundled without the kernels. */
export function trueIndicesByLoop(caller: string, mask: Uint8Array): Offsets {
  let most = 0;
  for (let i = 0; i < mask.length; i++) most += (mask[i] + 255) >> 8;
  const indices = freshArray(caller, mask.length > LONGEST_NARROW_MASK ? "float64" : "int32", most);
  // Every position is written, and only a true one is kept, since no processor foresees a mask's branches.
  let count = 0;
  for (let i = 0; i < mask.length && count < most; i++) {
    indices[count] = i;
    count += (mask[i] + 255) >> 8;
  }
  return indices.subarray(0, count);
}
