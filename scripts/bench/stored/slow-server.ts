// Serves ranges of zeros on the loopback address, as over a link with latency and a limited rate.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout } from "node:timers/promises";

const LATENCY_MS = 30;
const FILE_BYTES = 2 ** 30;
const CHUNK_BYTES = 65_536;

/** All replies share the link's `megabits` a second. */
export async function withSlowServer<T>(megabits: number, use: (url: string) => Promise<T>): Promise<T> {
  const chunk = new Uint8Array(CHUNK_BYTES);
  let freeAt = 0;
  const server = createServer(async ({ headers }, response) => {
    const [first, last] = (headers.range?.match(/\d+/g) ?? []).map(Number);
    await setTimeout(LATENCY_MS);
    response.writeHead(206, {
      "Access-Control-Allow-Origin": "*",
      "Access-Control-Expose-Headers": "*",
      "Content-Range": `bytes ${first}-${last}/${FILE_BYTES}`,
      "Content-Length": last + 1 - first,
    });
    for (let left = last + 1 - first; left > 0; left -= CHUNK_BYTES) {
      const part = chunk.subarray(0, left);
      // A timer fires up to 2 ms late, and the link is not idle for that long.
      freeAt = Math.max(freeAt, performance.now() - 2) + (8 * part.length) / (1000 * megabits);
      if (freeAt > performance.now()) await setTimeout(freeAt - performance.now());
      response.write(part);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    return await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  } finally {
    server.close().closeAllConnections();
  }
}
