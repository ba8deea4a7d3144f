import { open } from "node:fs/promises";
import { darray } from "restride";
import { fileStore } from "restride/node";
import { load, save, storedRegion } from "restride/stored";

/** Saves one process's `values` as its share of an array, and loads that share again. */
export default async function share({ path, options, values }) {
  const file = await open(path, "r+");
  const own = storedRegion(await fileStore(file), darray("int32", options), { byteOffset: 16 });
  await save(Int32Array.from(values), own);
  const loaded = await load(own, { into: new Int32Array(values.length) });
  await file.close();
  return [...loaded];
}
