// Chooses the workspace for a job: an arena's, or else the library's own, which is made when it first repays itself.
import type { Backing } from "./backing.js";
import { SCRATCH_BYTES } from "./scratch.js";
import { fixedMemory, hasSimd } from "./wasm.js";
import { Workspace, residents } from "./workspace.js";

/**
 * Until a program has moved this many bytes, it uses JavaScript, which is done before the kernels would be compiled.
 * Higher keeps more work on slow loops; lower makes small programs wait for wasm. Measure with `npm run bench --
 * --first`.
 */
const LEAST_SIMD_BYTES = 32 * 1024;

let home: Workspace | undefined;
let plain: Workspace | undefined;
let bytesMoved = 0;

/**
 * The workspace for work on `bytes` bytes of these arrays. If they lie in different arenas, that of the target
 * (`backings[1]`) wins.
 */
export function workspaceFor(backings: readonly Backing[], bytes: number): Workspace {
  let resident = backings[1]?.workspace;
  for (let i = 0; i < backings.length; i++) resident ??= backings[i].workspace;
  return resident ?? home ?? ((bytesMoved += bytes) < LEAST_SIMD_BYTES ? plainWorkspace() : (home = createHome()));
}

/** For the JavaScript kernels alone. */
function plainWorkspace(): Workspace {
  let buffer: ArrayBuffer | undefined;
  return (plain ??= new Workspace({
    get buffer(): ArrayBuffer {
      return (buffer ??= new ArrayBuffer(SCRATCH_BYTES));
    },
  }));
}

function createHome(): Workspace {
  if (!hasSimd(false)) return plainWorkspace();
  try {
    const memory = fixedMemory(SCRATCH_BYTES, false);
    const workspace = new Workspace(memory, memory);
    residents.add(workspace);
    return workspace;
  } catch {
    // The host is out of wasm memories.
    return plainWorkspace();
  }
}
