// The layout cases again, in uneven pieces taken last to first, and as zero-copy segments.
import { holds, same } from "../assertions.js";
import { crc, noise } from "../bytes.js";
import { layoutRegion } from "../inputs.js";

/** Seven [start, end] pairs that cover `total` bytes, the last one first. */
function unevenPieces(total: number, seed: number) {
  const cuts = [0, ...Array.from(noise(6, seed), (x) => Math.floor((x * total) / 256)), total].sort((a, b) => a - b);
  return cuts
    .slice(1)
    .map((end, i) => [cuts[i], end])
    .reverse();
}

function checkSegments(cursor, memory: Uint8Array, total: number, expect) {
  cursor.seek(0);
  const segments = cursor.segments();
  same("segments", segments.length, expect.segments);
  same("segments that are copies", segments.filter((segment) => segment.buffer !== memory.buffer).length, 0);

  cursor.seek(0);
  const joined = new Uint8Array(total);
  const [maxBytes, maxCount] = [1 + (total >> 2), 50];
  for (let at = 0; at < total;) {
    const start = at;
    const batch = cursor.segments({ maxBytes, maxCount });
    for (const segment of batch) {
      joined.set(segment, at);
      at += segment.length;
    }
    same("a batch breaks no limit", at - start <= maxBytes && batch.length <= maxCount, true);
    same("a batch fills a limit", at - start === maxBytes || batch.length === maxCount || at === total, true);
  }
  same("segments joined", crc(joined), expect.packed);
}

function check(trial) {
  const { api, given, place } = trial;
  const { expect } = given;
  const { memory, region } = layoutRegion(trial);
  const total = region.byteLength;
  const pieces = unevenPieces(total, given.seed);

  function inPieces(cursor, verb: "read" | "write", packed: Uint8Array) {
    for (const [start, end] of pieces) {
      cursor.seek(start);
      same(verb, cursor[verb](packed.subarray(start, end)), end - start);
      same("offset", cursor.offset, end);
    }
    return packed;
  }

  const plain = api.cursor(api.iovec([new Uint8Array(0), region]));
  const swapping = api.cursor(region, { byteOrder: "big" });
  same("pieces read", crc(inPieces(plain, "read", place(noise(total, 7)))), expect.packed);
  const big = inPieces(swapping, "read", place(noise(total, 8)));
  same("pieces read big-endian", crc(big), expect.packedBig);
  checkSegments(plain, memory, total, expect);

  if (expect.unpacked === undefined) return;
  inPieces(plain, "write", place(noise(total, given.seed + 1)));
  same("pieces written", crc(memory), expect.unpacked);
  inPieces(swapping, "write", big);
  same("pieces written big-endian", crc(memory), crc(noise(given.bufferLength, given.seed)));
}

const rules = {
  "entries are not joined, and empty ones use no slot"({ iovec, cursor }) {
    const data = new Uint8Array(10);
    const at = cursor(iovec([data.subarray(0, 4), data.subarray(4, 4), data.subarray(4, 10), data.subarray(10, 10)]));
    const lengths = at.segments({ maxBytes: 7, maxCount: 2 }).map((run) => run.length);
    holds(lengths, [4, 3]);
    holds([at.read(new Uint8Array(9)), at.offset, at.remaining], [3, 10, 0]);
  },
};

export const cursors = { file: "layouts", check, rules };
