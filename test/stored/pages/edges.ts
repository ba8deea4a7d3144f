import { urlStore } from "restride/stored";
import { crc, noise } from "../../conformance/bytes.js";
import { FILE_SEED } from "./http.js";

async function outcome(url: string, length: number) {
  const file = noise(length, FILE_SEED);
  const store = await urlStore(url);
  if (store.byteLength !== length) return `${store.byteLength} bytes`;
  const edges = [...new Set([0, 1, 2, length - 1, length])].filter((edge) => edge >= 0 && edge <= length);
  for (const start of edges)
    for (const end of edges.filter((edge) => edge >= start)) {
      const into = new Uint8Array(end - start);
      await store.read(start, into, {});
      if (crc(into) !== crc(file.subarray(start, end))) return `wrong bytes from ${start} to ${end}`;
    }
  return "right";
}

/** Reads every range between the first and last bytes of each file, given as its URL and length. Lists what went wrong. */
export default async function edges(files: [string, number][]) {
  const outcomes = await Promise.all(files.map(([url, length]) => outcome(url, length).catch(String)));
  return files.map((file, i) => [...file, outcomes[i]]).filter((_, i) => outcomes[i] !== "right");
}
