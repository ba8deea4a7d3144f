import { open } from "node:fs/promises";
import process from "node:process";
import { view } from "restride";
import { fileStore } from "restride/node";
import { load, save, storedView } from "restride/stored";

/** Marks a few places of a sparse volume of 64 GiB, and finds them in selections that span all of it. */
export default async function sparseFile({ path, scanned }: { path: string; scanned: number }) {
  const file = await open(path, "w+");
  await file.truncate(2 ** 36);
  const volume = storedView(await fileStore(file), { dtype: "int32", shape: [4096, 2048, 2048] });
  await save(view(Int32Array.of(1, 2, 3, 4)), volume.slice({ start: 1023, step: 1024 }, 5, 7));
  const before = process.resourceUsage().maxRSS;
  const marks = async (selection) => {
    const values = (await load(selection)).toTypedArray();
    return Array.from(values.filter(Boolean), (value) => [values.indexOf(value), value].join(":")).join(" ");
  };
  const found = {
    line: await marks(volume.slice({ step: -1 }, 5, 7)),
    strip: await marks(volume.slice(null, 5, { stop: 16 }).transpose()),
    // Every byte of the last planes is read.
    scan: await marks(volume.slice({ start: -scanned }, null, { start: 7, step: 1024 })),
  };
  await file.close();
  return { found, grownMiB: (process.resourceUsage().maxRSS - before) / 1024 };
}
