import type { Labels } from "../../nest/frame.js";
import { scratchOf } from "../../memory/scratch.js";
import type { Workspace } from "../../memory/workspace.js";

/** As `loadList`, but labels keep their width. There are at most MOST_LISTED entries. */
export function loadAsIs(workspace: Workspace, list: Int32Array | Labels): number {
  if (list instanceof Int32Array) return workspace.loadList(list);
  const { bytes, origin } = scratchOf(workspace).backing;
  bytes.set(new Uint8Array(list.buffer, list.byteOffset, list.byteLength));
  return origin;
}
