import { afterAll, describe, expect, test } from "vitest";
import { CALLING_THREAD } from "../../src/exec/executor.js";
import { concat, packBits, pad, stack, unpackBits, view } from "../../src/index.js";
import { TARGET } from "../../src/nest/axis.js";
import { packBitsOn } from "../../src/ops/bits/bits.js";
import { sharesOf } from "../../src/plan/shares.js";
import { noise } from "../conformance/bytes.js";
import { onPath, splittingPool } from "../executors.js";
import { readSample } from "../fuzz/reference/bits.js";
import { outerSum, progression } from "../fuzz/reference/dtypes.js";
import { counting, detach, expectRefusal, range } from "../helpers.js";

const NIBBLES = { bits: 4, bitOrder: "big" };

describe("refusals", () => {
  const packed = new Uint8Array(4);

  test.for([
    [{ bits: 0 }, "INVALID_ARGUMENT", "`bits` must be an integer from 1 to 32, got 0"],
    [{ bits: 33 }, "INVALID_ARGUMENT", "got 33"],
    [{ bits: 3.5 }, "INVALID_ARGUMENT", "got 3.5"],
    [{ bitOrder: undefined }, "INVALID_ARGUMENT", "`bitOrder`"],
    [{ signed: 1 }, "INVALID_ARGUMENT", "`signed`"],
    [{ bitOffset: -1 }, "INVALID_ARGUMENT", "`bitOffset`"],
    [{ bitStrides: [-4] }, "INVALID_ARGUMENT", "`bitStrides[0]`"],
    [{ bitStrides: [4, 4] }, "INVALID_ARGUMENT", "each of 1 axes"],
    [{ byteOrder: "big" }, "INVALID_ARGUMENT", "unknown key"],
    [{ bits: 5 }, "SIZE_MISMATCH", "needs 5 bytes for these 5-bit samples, got 4"],
    [{ bitOffset: 1 }, "OUT_OF_BOUNDS", "reach byte 5"],
    [{ bitOffset: 2 ** 32 }, "OUT_OF_BOUNDS", "reach byte 536870916"],
    [{ bitStrides: [2 ** 52] }, "LIMIT", "in bits"],
  ])("of %j", ([change, code, message]) => {
    const [values, options] = [new Uint8Array(8).fill(1), { ...NIBBLES, ...change }];
    expectRefusal(() => unpackBits(packed, values, options), code, message);
    expectRefusal(() => packBits(values, { ...options, into: packed }), code, message);
    expect([packed.join(""), values.join("")]).toEqual(["0000", "11111111"]);
  });

  test("of arrays that do not suit", () => {
    const complex = view(new Float32Array(16), { dtype: "complex64" });
    expectRefusal(() => unpackBits(packed, new Uint8Array(6), NIBBLES), "SIZE_MISMATCH", "needs 3 bytes");
    expectRefusal(() => unpackBits(packed, complex, NIBBLES), "UNSUPPORTED");
    expectRefusal(
      () => unpackBits(packed, new Int8Array(8), { ...NIBBLES, table: packed }),
      "SIZE_MISMATCH",
      "16 entries",
    );
    expectRefusal(() => packBits(packed, { ...NIBBLES, table: new Uint8Array(256) }), "INVALID_ARGUMENT", "table");
    expectRefusal(() => packBits(complex, NIBBLES), "UNSUPPORTED");
    expectRefusal(() => unpackBits(packed, view(new Uint8Array(1)).broadcastTo([8]), NIBBLES), "INVALID_ARGUMENT");
    expectRefusal(() => unpackBits(packed, pad(view(new Uint8Array(6)), 1), NIBBLES), "INVALID_ARGUMENT");
    expectRefusal(() => packBits(packed, { ...NIBBLES, bitOffset: 2 ** 36 }), "LIMIT", "4 GiB");
  });

  test.for([0, 1])("of array %i, which a getter detaches", (which) => {
    for (const packs of [false, true]) {
      const [bytes, values] = [new Uint8Array(4), new Uint8Array(8)];
      const bitStrides = Object.defineProperty([0], 0, { get: () => (detach([bytes, values][which]), 4) });
      const options = { ...NIBBLES, bitStrides };
      expectRefusal(
        () => (packs ? packBits(values, { ...options, into: bytes }) : unpackBits(bytes, values, options)),
        "DETACHED",
      );
    }
  });
});

test("no samples need no bytes, wherever they would start", () => {
  const none = view(new Uint8Array(0), { shape: [3, 0] });
  unpackBits(new Uint8Array(0), none, { ...NIBBLES, bitOffset: 99 });
  expect(packBits(none, { ...NIBBLES, bitOffset: 99, bitStrides: [64, 4] })).toEqual(new Uint8Array(0));
});

test("any bool that is not 0 packs as 1", () => {
  const [mask, options] = [view(Uint8Array.of(0, 1, 2, 0, 128, 255), { dtype: "bool" }), { bits: 1, bitOrder: "big" }];
  expect([...packBits(mask, options), ...packBits(mask, { ...options, bits: 2 })]).toEqual([0b01101100, 0x14, 0x50]);
  unpackBits(Uint8Array.of(0b10010000), mask, options);
  expect([...mask.toTypedArray()]).toEqual([1, 0, 0, 1, 0, 0]);
});

test("a TIFF strip with padded rows is one call", () => {
  const [strip, pixels] = [Uint8Array.of(0x12, 0x3f, 0x45, 0x6f), view(new Uint8Array(6), { shape: [2, 3] })];
  unpackBits(strip, pixels, { ...NIBBLES, bitStrides: [16, 4] });
  expect([...pixels.toTypedArray()]).toEqual([1, 2, 3, 4, 5, 6]);
  expect([...packBits(pixels, { ...NIBBLES, bitStrides: [16, 4] })]).toEqual([0x12, 0x30, 0x45, 0x60]);
});

test.for(["staged", "js"])("samples lie past bit 2^32, on the path %s", (path) => {
  const { packBits, unpackBits } = onPath(path);
  // Pages that are not touched cost nothing.
  const into = new Uint8Array(2 ** 29 + 2 ** 17);
  const [values, back] = [counting(Uint16Array, 40_000).map((x) => x % 2048), new Uint16Array(40_000)];
  for (const [shape, bitOffset, bitStrides] of [
    [[40_000], 2 ** 32 - 1001, [11]],
    [[2, 20_000], 3, [2 ** 32 + 2 ** 19 + 1, 11]],
    [[20_000, 2], 5, [11, 2 ** 32 + 2 ** 19 + 2]],
  ]) {
    const options = { bits: 11, bitOrder: "big", bitOffset, bitStrides };
    packBits(view(values, { shape }), { ...options, into });
    unpackBits(into, view(back.fill(0), { shape }), options);
    const last = shape.reduce((at, length, axis) => at + (length - 1) * bitStrides[axis], bitOffset);
    expect([readSample(into, last, options), back.join()]).toEqual([values.at(-1), values.join()]);
  }
});

describe("mosaics", () => {
  const [left, right] = [1, 2].map((seed) => new Int16Array(noise(40_002, seed).buffer));
  const frames = stack([view(left), view(right)], { axis: 1 });
  const options = { bits: 21, bitOrder: "little", signed: true, bitOffset: 3, scale: [4, 0.5], axis: 1 };
  const packed = packBits(view(frames.toTypedArray(), { shape: frames.shape }), options);

  test("are packed as the array that they stand for", () => {
    expect(packBits(frames, options).join()).toBe(packed.join());
    expect([...packBits(pad(view(Uint8Array.of(1, 2, 3)), 1, { value: 15 }), NIBBLES)]).toEqual([0xf1, 0x23, 0xf0]);
  });

  test("are filled as that array would be", () => {
    const planes = range(2).map(() => view(new Float32Array(left.length)));
    const [mosaic, whole] = [stack(planes, { axis: 1 }), new Float32Array(2 * left.length)];
    for (const target of [mosaic, view(whole, { shape: frames.shape })]) unpackBits(packed, target, options);
    expect(mosaic.toTypedArray().join()).toBe(whole.join());
  });

  test("count as read before any part is written", () => {
    const bytes = Uint8Array.of(0x12, 0x34, 0, 0);
    const swapped = concat([view(bytes).slice({ start: 2 }), view(bytes).slice({ stop: 2 })]).flip();
    unpackBits(bytes.subarray(0, 2), swapped, NIBBLES);
    expect([...bytes]).toEqual([2, 1, 4, 3]);
    packBits(swapped.flip(), { ...NIBBLES, into: bytes });
    expect([...bytes]).toEqual([0x43, 0x21, 4, 3]);
  });
});

describe("a pool", async () => {
  const pool = await splittingPool(3);
  afterAll(() => pool.close());

  test.for([
    { bits: 1, shape: [1003], bitOffset: 0, bitStrides: [1] },
    { bits: 4, shape: [1003], bitOffset: 1, bitStrides: [4] },
    { bits: 3, shape: [301, 3], bitOffset: 5, bitStrides: [10, 3] },
    { bits: 5, shape: [301, 2], bitOffset: 2, bitStrides: [5, 1506] },
  ])("has no two shares write one byte of $bits-bit samples", ({ shape, ...placed }) => {
    let most = 0;
    function run({ nest, addresses }) {
      const shares = sharesOf(nest, undefined, 8, 1);
      const bytes = shares.flatMap(({ nest: { axes }, offsets }) => {
        const steps = axes.map(({ count, target }) => progression(count, target));
        const starts = outerSum(addresses[TARGET] + offsets[TARGET], steps);
        return [...new Set([...starts].flatMap((start) => [start >> 3, (start + placed.bits - 1) >> 3]))];
      });
      expect(new Set(bytes).size).toBe(bytes.length);
      most = Math.max(most, shares.length);
    }
    const executor = { ...CALLING_THREAD, run, shareCount: () => 8 };
    packBitsOn(executor, view(new Uint8Array(1)).broadcastTo(shape), { ...placed, bitOrder: "big" });
    expect(most).toBe(8);
  });

  test("packs beside a thread that owns the bytes between its samples", async () => {
    const count = 300_000;
    const [values, into] = [pool.arena.alloc("uint16", count).fill(0xabc), pool.arena.alloc("uint8", 3 * count)];
    let isPacking = true;
    const packing = pool.packBits(values, { bits: 12, bitOrder: "big", bitStrides: [24], into });
    void packing.finally(() => (isPacking = false));
    let rounds = 0;
    for (; isPacking; rounds++) {
      for (let at = 2; at < into.length; at += 3) into[at]++;
      await new Promise(setImmediate);
    }
    await packing;
    expect(into.every((byte, at) => byte === [0xab, 0xc0, rounds % 256][at % 3])).toBe(true);
  });
});
