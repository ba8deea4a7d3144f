import { pack, view } from "restride";
import { load, storedView, urlStore } from "restride/stored";
import { crc, noise } from "../../conformance/bytes.js";

export const FILE_BYTES = 120_000;
export const FILE_SEED = 1;

const crop = (whole) => whole.reshape([12, 10_000]).slice({ start: -2, step: -3 }, { start: 1000, stop: 9000 });

async function outcome(url: string, quirk: string) {
  const headers = quirk === "token" ? { Authorization: "Bearer key" } : undefined;
  const store = await urlStore(`${url}/${quirk}?token=secret`, { headers });
  if (store.byteLength !== FILE_BYTES) return `${store.byteLength} bytes`;
  const signal = quirk === "stalls" ? AbortSignal.timeout(300) : undefined;
  const loaded = await load(crop(storedView(store)), { gapBytes: 0, signal });
  return crc(pack(loaded)) === crc(pack(crop(view(noise(FILE_BYTES, FILE_SEED))))) ? "right" : "wrong bytes";
}

/** What comes of loading a crop from each quirk's URL. A rejection that nobody handles ends the program. */
export default async function http({ url, quirks }: { url: string; quirks: string[] }) {
  const describe = (error) => (error.name === "RestrideError" ? `${error.code} ${error.message}` : error.name);
  const outcomes = await Promise.all(quirks.map((quirk) => outcome(url, quirk).catch(describe)));
  return Object.fromEntries(quirks.map((quirk, i) => [quirk, outcomes[i]]));
}
