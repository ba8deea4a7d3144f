import { piecesOf } from "../../describe/region.js";
import type { AnyShaped } from "../../describe/shaped.js";
import { StridedView } from "../../describe/view.js";
import { mayShareBytes } from "../copy-view.js";

/** Whether two views or mosaics may share a byte. */
export function shapedOverlap(a: AnyShaped, b: AnyShaped): boolean {
  if (a instanceof StridedView && b instanceof StridedView) return mayShareBytes(a, b);
  return piecesOf(a, "little").overlapsAny(piecesOf(b, "little"));
}
