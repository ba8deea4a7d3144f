// Checked by Deno, with "./restride/" replaced by a URL: every entry has its types, and they all mean one `View`.
import { readNpy, writeNpy } from "./restride/formats.js";
import * as restride from "./restride/index.js";
import { fileStore } from "./restride/node.js";
import { createPool } from "./restride/parallel.js";
import { load, storedView } from "./restride/stored.js";

export async function useEveryEntry(descriptor: number) {
  const stored = storedView(await fileStore(descriptor), { dtype: "int16", shape: [2, 2] });
  const loaded: restride.View<"int16"> = await load(stored);
  const pool = await createPool();
  await pool.copy(readNpy(writeNpy(loaded)), restride.view(new Int16Array(4), { shape: [2, 2] }));

  // @ts-expect-error A store is no number.
  await fileStore(descriptor).then((store: number) => store);
  // @ts-expect-error The dtype is known.
  const floats: restride.View<"float32"> = await load(stored);
  // @ts-expect-error This is a number.
  const threads: string = pool.threads;
  return [floats, threads];
}
