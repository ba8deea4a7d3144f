import { open } from "node:fs/promises";
import { pack, view } from "restride";
import { fileStore } from "restride/node";
import { load, save, storedView } from "restride/stored";
import { crc, noise } from "../../conformance/bytes.js";

/** Saves a transposed matrix, in calls that block and in calls on the thread pool, and loads it again. */
export default async function bothWays(path: string) {
  const file = await open(path, "w+");
  await file.truncate(8e6);
  const same = [];
  for (const [seed, given] of [file, file.fd].entries())
    for (const maxBytes of [50_000, 1_500_000]) {
      const source = view(noise(8e6, seed + maxBytes), { dtype: "uint16", shape: [2000, 2000] });
      const stored = storedView(await fileStore(given), { dtype: "uint16", shape: [2000, 2000] });
      await save(source.transpose(), stored, { maxBytes });
      same.push(crc(pack(await load(stored, { maxBytes }))) === crc(pack(source.transpose())));
    }
  const columns = storedView(await fileStore(file), { shape: [100, 80_000] }).slice(null, { start: 5, stop: 25 });
  await save(noise(2000, 1), columns);
  same.push(crc(pack(await load(columns))) === crc(noise(2000, 1)));
  await file.close();
  return same;
}
