import { open } from "node:fs/promises";
import { fileStore, readRegion, writeRegion } from "restride/node";

/** Gives the error of each function that takes a file. */
export default async function refusals(path: string) {
  const file = await open(path, "r+");
  const calls = [fileStore(file), readRegion(file, new Uint8Array(1)), writeRegion(file.fd, new Uint8Array(1))];
  const errors = await Promise.all(calls.map((call) => call.catch(({ code, message }) => `${code} ${message}`)));
  await file.close();
  return errors;
}
