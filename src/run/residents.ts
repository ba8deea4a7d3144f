// Which workspace, if any, a buffer belongs to. It keeps neither of them alive.
import type { Workspace } from "./workspace.js";

const byBuffer = new WeakMap<ArrayBufferLike, Workspace>();
/** Workspaces in other modules' memories, which get a new buffer each time they grow. */
const growing = new Set<WeakRef<Workspace>>();

export const residents = {
  /** Counts changes, so that an answer of `find` can be kept until the next. */
  epoch: 0,

  add(workspace: Workspace, canGrow: boolean): void {
    byBuffer.set(workspace.buffer, workspace);
    if (canGrow) growing.add(new WeakRef(workspace));
    residents.epoch++;
  },

  remove(workspace: Workspace): void {
    workspace.retired = true;
    residents.epoch++;
  },

  find(buffer: ArrayBufferLike): Workspace | undefined {
    const known = byBuffer.get(buffer);
    if (known && !known.retired) return known;
    for (const reference of growing) {
      const workspace = reference.deref();
      if (!workspace || workspace.retired) growing.delete(reference);
      else if (workspace.buffer === buffer) {
        byBuffer.set(buffer, workspace);
        return workspace;
      }
    }
    return undefined;
  },
};
