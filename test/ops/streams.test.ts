import { once } from "node:events";
import { connect, createServer } from "node:net";
import { Duplex } from "node:stream";
import { expect, test } from "vitest";
import { cursor, iovec, pack, packStream, unpackStream, view } from "../../src/index.js";
import { sameBytes } from "../fuzz/compare.js";
import { counting, detach, expectRefusal, range } from "../helpers.js";

test("a strided region goes through a loopback socket into another", async () => {
  const source = view(counting(Float32Array, 600_000), { shape: [1000, 600] }).slice(null, { step: 2 });
  const target = view(new Float32Array(300_000), { shape: [300, 1000] }).transpose();
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const client = connect(server.address().port, "127.0.0.1");
  const [socket] = await once(server, "connection");
  const options = { byteOrder: "big" };
  await Promise.all([
    packStream(source, { ...options, chunkBytes: 50_001 }).pipeTo(Duplex.toWeb(client).writable),
    Duplex.toWeb(socket).readable.pipeTo(unpackStream(target, options)),
  ]);
  server.close();
  sameBytes("the target", pack(target), pack(source));
});

test("a chunk is packed only when it is asked for", async () => {
  const data = new Uint8Array(4);
  const reader = packStream(data, { chunkBytes: 3 }).getReader();
  expect([...(await reader.read()).value]).toEqual([0, 0, 0]);
  await new Promise((resolve) => setTimeout(resolve));
  data[3] = 7;
  expect([[...(await reader.read()).value], (await reader.read()).done]).toEqual([[7], true]);
});

test("segments of short entries whose buffer was detached meanwhile are refused", () => {
  const words = new Int32Array(8);
  const position = cursor(iovec([words.subarray(0, 2), words.subarray(4, 7)]));
  detach(words);
  expectRefusal(() => position.segments(), "DETACHED");
});

test("too many bytes, too few, and a detached source error the stream", async () => {
  const pipe = (length: number) => packStream(new Uint8Array(length)).pipeTo(unpackStream(new Uint8Array(4)));
  await expect(pipe(5)).rejects.toMatchObject({
    code: "SIZE_MISMATCH",
    message: expect.stringContaining("at least 5"),
  });
  await expect(pipe(0)).rejects.toMatchObject({ code: "SIZE_MISMATCH" });
  const data = new Uint8Array(4);
  const stream = packStream(data);
  detach(data);
  await expect(stream.getReader().read()).rejects.toMatchObject({ code: "DETACHED" });
  expectRefusal(() => unpackStream(view(new Uint8Array(1)).broadcastTo([2])), "INVALID_ARGUMENT", "broadcast");
});

test("a cursor seeks far into a huge region", () => {
  const position = cursor(view(Uint16Array.of(0x0102, 0x0304)).broadcastTo([2 ** 45, 2]), { byteOrder: "big" });
  const piece = new Uint8Array(8);
  position.seek(2 ** 47 - 5);
  expect([position.read(piece), ...piece]).toEqual([5, 4, 1, 2, 3, 4, 0, 0, 0]);
});

test("an iovec of a million entries", () => {
  const buffers = range(2).map((value) => new Uint8Array(500_000).fill(value));
  const list = iovec(range(1_000_000).map((i) => buffers[i & 1].subarray(i >> 1, (i >> 1) + 1)));
  sameBytes("the packed bytes", pack(list), new Uint16Array(500_000).fill(0x0100));
});
