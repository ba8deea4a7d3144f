// Arrays between 2 and 4 GiB, where a signed 32-bit offset goes wrong.
import { open } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Arena, indexed, region, toSparse, view } from "../../src/index.js";
import { readRegion, writeRegion } from "../../src/node.js";
import { onPath } from "../executors.js";
import { range } from "../helpers.js";
import { withFolder } from "../runtimes/programs.js";

const [ROWS, COLUMNS] = [40_000, 20_001];
const LENGTH = ROWS * COLUMNS;

function firstWrong(array: ArrayLike<number>, wanted: (index: number) => number) {
  for (let i = 0; i < array.length; i++) if (array[i] !== wanted(i)) return i;
  return -1;
}

describe.for(["plain", "arena", "plain, in JavaScript"])("3.2 GB, %s", (where) => {
  test("moves, conversions, lists and sparse matrices reach all of it", () => {
    using arena = new Arena({ capacity: 2 ** 32 - 2 ** 26 });
    const alloc = (length: number) => (where === "arena" ? arena.alloc("int32", length) : new Int32Array(length));
    const library = onPath(where.endsWith("JavaScript") ? "js" : undefined);
    const { convert, copy, countNonzeros, cursor, gather, pack, scatter, toDense, toSparse, unpack } = library;
    const [data, part] = [alloc(LENGTH), alloc(ROWS * 100)];
    const matrix = view(data, { shape: [ROWS, COLUMNS] });

    const corners = {
      format: "coo",
      shape: [ROWS, COLUMNS],
      row: [0, ROWS - 1],
      col: [1, COLUMNS - 1],
      data: Int32Array.of(5, 6),
    };
    toDense(corners, { into: matrix });
    expect(toSparse(matrix, { format: "coo" })).toMatchObject({
      row: Int32Array.from(corners.row),
      col: Int32Array.from(corners.col),
      data: corners.data,
    });
    expect(countNonzeros(matrix, { per: "column" }).counts.lastIndexOf(1)).toBe(COLUMNS - 1);

    for (let i = 0; i < LENGTH; i++) data[i] = i;
    const band = matrix.slice(null, { start: -100 });
    const inBand = (row: number, column: number) => row * COLUMNS + COLUMNS - 100 + column;
    copy(band.transpose(), part);
    expect(firstWrong(part, (i) => inBand(i % ROWS, Math.floor(i / ROWS)))).toBe(-1);
    convert(band.flip(0), view(part, { shape: [ROWS, 100] }), { bias: -1 });
    expect(firstWrong(part, (i) => inBand(ROWS - 1 - Math.floor(i / 100), i % 100) - 1)).toBe(-1);

    const far = range(1000).map((i) => (i * 799_999 * 7) % LENGTH);
    const picked = gather(view(data), far, { into: view(part.subarray(0, 1000)) });
    expect([...picked.toTypedArray()]).toEqual(far);
    scatter(view(data), far, picked, { op: "add" });
    expect(far.map((at) => data[at] / 2)).toEqual(far);
    scatter(view(data), far, picked);

    const blocks = region(data, indexed("int32", { blockLengths: far.map((_, i) => 1 + (i % 9)), displacements: far }));
    const packed = pack(blocks, { into: part, byteOrder: "big" });
    expect(new DataView(packed.buffer, packed.byteOffset).getInt32(packed.length - 4)).toBe(far[999]);
    unpack(packed, blocks, { byteOrder: "big" });
    const position = cursor(matrix.flip(0));
    position.seek(4 * 7);
    position.read(part);
    expect(part[0]).toBe(LENGTH - COLUMNS + 7);

    const whole = new Int32Array(LENGTH);
    copy(matrix.flip(1), whole);
    expect(firstWrong(whole, (i) => i + COLUMNS - 1 - 2 * (i % COLUMNS))).toBe(-1);
  });
});

test("one run of more than 2 GiB goes through a file", () =>
  withFolder(async (folder) => {
    const data = new Uint8Array(2 ** 31 + 12_345);
    const marks = [0, 2 ** 30, 2 ** 31 - 1, 2 ** 31, data.length - 1];
    marks.forEach((at, i) => (data[at] = i + 1));
    const file = await open(join(folder, "huge"), "w+");
    expect(await writeRegion(file, data)).toBe(data.length);
    expect(await readRegion(file, data.fill(9), { position: 0 })).toBe(data.length);
    await file.close();
    expect([...marks.map((at) => data[at]), data.indexOf(9)]).toEqual([1, 2, 3, 4, 5, -1]);
  }));

test("a selection may list more columns than a Map holds", () => {
  const columns = new Int32Array(2 ** 24 + 1);
  for (let i = 0; i < columns.length; i++) columns[i] = 100 * i;
  const indices = Int32Array.of(7, 300, 100 * 2 ** 24);
  const matrix = { format: "csr", shape: [1, 2 ** 31 - 1], indptr: [0, 3], indices, data: Int8Array.of(1, 2, 3) };
  const selected = toSparse(matrix, { columns });
  expect([...selected.indices, ...selected.data]).toEqual([3, 2 ** 24, 2, 3]);
});
