// Turns a mask into a list of indices.
import { freshArray } from "../../core/dtypes.js";
import type { Offsets } from "../../form/form.js";

/** The positions of the bytes that are not 0, in order. Each byte is read once for the result, so another thread may change it. */
export function trueIndices(caller: string, mask: Uint8Array): Offsets {
  let most = 0;
  for (let i = 0; i < mask.length; i++) most += (mask[i] + 255) >> 8;
  const indices = freshArray(caller, mask.length > 2 ** 31 ? "float64" : "int32", most);
  // Every position is written, and only a true one is kept, since no processor foresees a mask's branches.
  let count = 0;
  for (let i = 0; i < mask.length && count < most; i++) {
    indices[count] = i;
    count += (mask[i] + 255) >> 8;
  }
  return indices.subarray(0, count);
}
