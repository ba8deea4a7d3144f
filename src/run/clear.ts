import type { Backing } from "./backing.js";

const ZERO = [0];

/** Zeroes a run of at least 16 bytes. On shared memory a typed array's own `fill` goes byte by byte. */
export function clear(target: Backing, at: number, bytes: number): void {
  const { workspace } = target;
  if (workspace) workspace.kernels.fill(workspace.loadList(ZERO), target.origin + at, 1, 1, bytes, 1, 0, 0);
  else target.bytes.fill(0, at, at + bytes);
}
