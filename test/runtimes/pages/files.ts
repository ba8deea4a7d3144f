import { Buffer } from "node:buffer";
import { open } from "node:fs/promises";
import { pack, view } from "restride";
import { readRegion, writeRegion } from "restride/node";
import { noise } from "../../conformance/bytes.js";

/** Sends long runs and short ones through a file. */
export default async function files(path: string) {
  const file = await open(path, "w+");
  const same = [];
  for (const [length, position] of [
    [3000, undefined],
    [5, 7],
  ]) {
    const [source, target] = [noise(1500 * 4000, 1), new Uint8Array(1500 * 4000)].map((data) =>
      view(data, { shape: [1500, 4000] }).slice(null, { stop: length }),
    );
    await writeRegion(file, source, { position });
    await readRegion(file, target, { position: position ?? 0 });
    same.push(Buffer.compare(pack(source), pack(target)) === 0);
  }
  const early = await readRegion(file, new Uint8Array(1)).catch(({ code }) => code);
  await file.close();
  return { same, early };
}
