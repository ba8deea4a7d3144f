import { load, storedView, urlStore } from "restride/stored";
import { noise } from "../../conformance/bytes.js";
import { FILE_BYTES, FILE_SEED } from "./http.js";

/** A URL of an iframe where there is a page to hold one. */
function urlOf(href: string): URL {
  const frame = globalThis.document?.body.appendChild(document.createElement("iframe"));
  return new ((frame?.contentWindow ?? globalThis) as typeof globalThis).URL(href);
}

/** Loads a column, with a request for each row, from each URL in turn. Tells whether its bytes were right. */
export default async function column({ urls, rows, headers }: { urls: string[]; rows: number; headers?: HeadersInit }) {
  const rowBytes = FILE_BYTES / rows;
  const wanted = noise(FILE_BYTES, FILE_SEED).filter((_, i) => i % rowBytes === 5);
  const outcomes = [];
  for (const url of urls) {
    const table = storedView(await urlStore(urlOf(url), { headers }), { shape: [rows, rowBytes] });
    const loaded = await load(table.slice(null, 5), { gapBytes: 0 });
    outcomes.push(loaded.toTypedArray().join() === wanted.join());
  }
  return outcomes;
}
