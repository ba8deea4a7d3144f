// Index lists long enough for the kernels: labels of 8 and 16 bits, and masks.
import { expect, test } from "vitest";
import { Arena, concat, gather, scatter, view } from "../../src/index.js";
import { MOST_LISTED } from "../../src/memory/workspace.js";
import { createPool } from "../../src/parallel/create-pool.js";
import { noise } from "../conformance/bytes.js";
import { onPath } from "../executors.js";
import { sameBytes } from "../fuzz/compare.js";
import { expectRefusal, range } from "../helpers.js";

const PATHS = [undefined, "staged", "runs", "js"] as const;
const COUNTS = [...range(9, 1025), 2 * MOST_LISTED + 3];
const LABELS = [
  { Type: Uint8Array, entries: 256 },
  { Type: Uint8ClampedArray, entries: 21 },
  { Type: Uint16Array, entries: 700 },
  { Type: Uint16Array, entries: 65536 },
];

/** They start one label into their buffer. */
function labelsOf(Type, count: number, entries: number) {
  const labels = new Type(noise((count + 1) * Type.BYTES_PER_ELEMENT, count).buffer).map((label) => label % entries);
  return labels.subarray(1);
}

function lookedUp(palette: Uint8Array, width: number, labels: ArrayLike<number>): Uint8Array {
  return new Uint8Array(width * labels.length).map(
    (_, i) => palette[width * labels[Math.floor(i / width)] + (i % width)],
  );
}

test.for(LABELS)("labels in a $Type.name read a palette of $entries entries of any width", ({ Type, entries }) => {
  for (const width of [1, 2, 3, 4, 8, 12]) {
    const palette = noise(entries * width, width);
    for (const count of COUNTS) {
      const labels = labelsOf(Type, count, entries);
      const wanted = Uint8Array.from([...lookedUp(palette, width, labels), ...new Uint8Array(32).fill(7)]);
      for (const path of PATHS) {
        const target = new Uint8Array(wanted.length).fill(7);
        onPath(path).gather(view(palette, { shape: [entries, width] }), labels, { into: target.subarray(0, -32) });
        sameBytes(`${count} of ${width} bytes, ${path}`, target, wanted);
      }
    }
  }
});

test("labels read planes in an arena and the parts of a mosaic", () => {
  const labels = labelsOf(Uint8Array, 5003, 256);
  const arena = new Arena({ capacity: 1 << 16 });
  const [planes, target] = [arena.alloc("uint8", 3 * 256), arena.alloc("uint8", 3 * labels.length)];
  planes.set(noise(planes.length, 1));
  const wanted = range(3).flatMap((k) => [...lookedUp(planes.subarray(256 * k), 1, labels)]);
  gather(view(planes, { shape: [3, 256] }), labels, { axis: 1, into: target });
  expect([...target]).toEqual(wanted);
  const halves = concat([planes.subarray(0, 100), planes.subarray(100, 256)]);
  expect([...gather(halves, labels).toTypedArray()]).toEqual(wanted.slice(0, labels.length));
});

test("labels may be the target", () => {
  const [palette, labels] = [noise(256, 1), labelsOf(Uint8Array, 3 * MOST_LISTED, 256)];
  const wanted = lookedUp(palette, 1, labels).reverse();
  gather(palette, labels, { into: view(labels).flip() });
  sameBytes("the labels", labels, wanted);
});

test.for(PATHS)("labels name the rows of a scatter, on the path %s", (path) => {
  const labels = labelsOf(Uint16Array, 2 * MOST_LISTED + 3, 700);
  const values = Int32Array.from(labels.keys());
  const [sums, lasts, wantedSums, wantedLasts] = range(4).map(() => new Int32Array(700));
  labels.forEach((label, i) => ((wantedSums[label] += i), (wantedLasts[label] = i)));
  onPath(path).scatter(sums, labels, values, { op: "add" });
  onPath(path).scatter(lasts, labels, values);
  expect([sums, lasts]).toEqual([wantedSums, wantedLasts]);
});

test.for([Uint8Array, Uint16Array, Int32Array])("one index past the end is found anywhere in a long list", (Type) => {
  const [palette, count] = [noise(200, 1), MOST_LISTED + 63];
  const target = new Uint8Array(count);
  for (const place of [...range(33), ...range(65, count - 65)]) {
    const labels = new Type(count).fill(199).fill(200, place, place + 1);
    expectRefusal(() => gather(palette, labels, { into: target }), "OUT_OF_BOUNDS", `indices[${place}]`);
    expectRefusal(() => scatter(palette, labels, target), "OUT_OF_BOUNDS", `indices[${place}]`);
  }
  sameBytes("the target", target, new Uint8Array(count));
  sameBytes("the palette", palette, noise(200, 1));
});

test.for([0, 3, 128, 256])("a mask with %i true bytes in 256 selects them, whatever its tail", (share) => {
  // The longest comes first, so that the kernels are loaded, and the others find its bytes after their own.
  for (const count of [3 * MOST_LISTED + 1, MOST_LISTED, ...range(66, 256).reverse()]) {
    const mask = noise(count, count).map((byte, i) => (byte < share ? 1 + (i % 255) : 0));
    const positions = Int32Array.from(mask.keys());
    const selected = gather(positions, view(mask, { dtype: "bool" })).toTypedArray();
    expect([...selected]).toEqual([...positions].filter((i) => mask[i]));
  }
});

test("a pool gathers and scatters by labels in its own memory", async () => {
  const pool = await createPool({ threads: 2, capacity: 1 << 24 });
  try {
    const count = 1 << 20;
    const [labels, target, palette] = [count, count, 256].map((length) => pool.arena.alloc("uint8", length));
    labels.set(noise(count, 1));
    palette.set(noise(256, 2));
    await pool.gather(palette, labels, { into: target });
    sameBytes("the target", target, lookedUp(noise(256, 2), 1, labels));
    await pool.scatter(palette.fill(0), labels, target);
    sameBytes("the palette", palette, noise(256, 2));
  } finally {
    await pool.close();
  }
});
