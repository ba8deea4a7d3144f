// The file that the benchmarks of stores read.
import { open } from "node:fs/promises";
import { join } from "node:path";
import { withFolder } from "../../../test/runtimes/programs.js";

/** Float32 elements on the two inner axes. */
export const SIDE = 1024;
export const ROW_BYTES = 4 * SIDE;
export const PLANE_BYTES = SIDE * ROW_BYTES;

/** Writes a volume whose words all differ, and removes it after `use`. */
export function withVolume<T>(planes: number, use: (path: string) => Promise<T>): Promise<T> {
  return withFolder(async (folder) => {
    const path = join(folder, "volume.raw");
    const file = await open(path, "w");
    const plane = new Int32Array(SIDE * SIDE);
    for (let z = 0; z < planes; z++) {
      for (let i = 0; i < plane.length; i++) plane[i] = z * plane.length + i;
      await file.writeFile(new Uint8Array(plane.buffer));
    }
    await file.sync();
    await file.close();
    return use(path);
  });
}
