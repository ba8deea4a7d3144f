// The recipes of docs/chunks.md, with the real libraries, on files that chunks/write.py wrote.
import { copyFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import FileSystemStore from "@zarrita/storage/fs";
import { unzipSync } from "fflate";
import { fromFile } from "geotiff";
import h5wasm from "h5wasm/node";
import { convert, copy, fill, gather, reduce, toDense, view, viewOf } from "restride";
import { openSafetensors } from "restride/formats";
import * as stored from "restride/stored";
import { afterAll, describe, expect, test } from "vitest";
import * as zarr from "zarrita";
import { range } from "../helpers.js";
import { COMMANDS, execute } from "../runtimes/process.js";
import { PROJECT, makeFolder, removeFolder } from "../runtimes/programs.js";
import { withQuirkyServer } from "../stored/server.js";
import { blocksOf, moduleOf } from "./blocks.js";

const fixture = (name: string) => fileURLToPath(new URL(`chunks/${name}`, import.meta.url));
const recipes = blocksOf("docs/chunks.md").filter(({ code }) => /^export /m.test(code));
const modules = recipes.map(({ heading, code }) => moduleOf(heading, code).href);
const { fromZarr, fromGeoTIFF, fromHDF5, csrRows } = Object.assign(
  {},
  ...(await Promise.all(modules.map((url) => import(url)))),
);

const folder = await makeFolder();
afterAll(() => removeFolder(folder));

const SHAPE = [5, 9, 11];

/** The values that write.py gives an array. With `lastPlane`, that plane has this value. */
function valuesOf(dtype: string, shape = SHAPE, lastPlane?: number) {
  const values = view(
    Float64Array.from(range(shape.reduce((a, b) => a * b)), (i) => (7 * i) % 251),
    { shape },
  );
  if (lastPlane !== undefined) fill(values.slice(-1), lastPlane);
  return convert(values, dtype);
}

const contents = (array) => [array.dtype, array.shape, array.toTypedArray()];

async function expectReads(source, wanted) {
  const slanted = (array) => array.slice("::-1", "1::3", "::2").transpose(2, 0, 1);
  expect(contents(await stored.load(source))).toEqual(contents(wanted));
  expect(contents(await stored.load(slanted(source)))).toEqual(contents(slanted(wanted)));
  expect(contents(await stored.reduce(source, { op: "max", axis: 0 }))).toEqual(
    contents(reduce(wanted, { op: "max", axis: 0 })),
  );
}

/** Saves over chunks in part and whole, and returns what the array should then hold. */
async function saveOver(target, before) {
  const part = (array) => array.slice("1:", "::-1", "3:");
  const values = convert(part(before), before.dtype, { scale: -1, bias: 250 });
  await stored.save(values, part(target));
  copy(values, part(before));
  return before;
}

describe("zarrita", async () => {
  const files = Object.entries(unzipSync(await readFile(fixture("zarr.zip")))).filter(([path]) => !path.endsWith("/"));
  for (const [path, bytes] of files) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), bytes);
  }
  const open = (name: string) => zarr.open(new FileSystemStore(join(folder, name)), { kind: "array" });

  test.for([
    ["v2-blosc", "float32"],
    ["v2-big-endian-column-major", "int16"],
    ["v3-zstd", "uint16"],
    ["v3-blosc", "int64"],
    ["v3-transposed", "float64"],
    ["v3-bool", "bool"],
  ])("reads and writes %s", async ([name, dtype]) => {
    const array = fromZarr(await open(name));
    await expectReads(array, valuesOf(dtype, SHAPE, 1));
    const wanted = await saveOver(array, valuesOf(dtype, SHAPE, 1));
    expect(contents(viewOf(await zarr.get(await open(name))))).toEqual(contents(wanted));
  });

  test.for([
    ["v3-sharded", "int32", "sharded"],
    ["v3-gzip", "uint32", "gzip"],
    ["v2-zlib", "uint8", "zlib"],
  ])("reads %s, and passes on that it cannot write that", async ([name, dtype, cause]) => {
    const array = fromZarr(await open(name));
    await expect(stored.save(valuesOf(dtype), array)).rejects.toThrow(cause);
    await expectReads(array, valuesOf(dtype, SHAPE, 1));
  });

  test("text is refused by its dtype", async () => {
    const text = await open("v2-text");
    expect(() => fromZarr(text)).toThrow('got "v2:U1"');
  });

  test("processes that each save whole chunks fill one array", async () => {
    const path = join(folder, "together");
    await zarr.create(new FileSystemStore(path), { shape: SHAPE, chunkShape: [2, 4, 8], dtype: "float32" });
    const worker = moduleOf(
      "a worker's share of a zarr array",
      `import FileSystemStore from "@zarrita/storage/fs";
      import { save } from "restride/stored";
      import * as zarr from "zarrita";
      import { fromZarr } from ${JSON.stringify(modules[0])};
      const [path, share, values] = process.argv.slice(2);
      await save(Float32Array.from(values.split(",")), fromZarr(await zarr.open(new FileSystemStore(path))).slice(share));`,
    );
    const wanted = valuesOf("float32");
    const work = (share: string) =>
      execute(PROJECT, [
        ...COMMANDS.node(),
        fileURLToPath(worker),
        path,
        share,
        wanted.slice(share).toTypedArray().join(),
      ]);
    await Promise.all([":2", "2:4", "4:"].map(work));
    expect(contents(viewOf(await zarr.get(await open("together"))))).toEqual(contents(wanted));
  });
});

test.for([
  ["tiles.tif", "uint8", 3],
  ["planes.tif", "uint16", 3],
  ["strips.tif", "float32", 1],
])("geotiff.js reads %s", async ([name, dtype, bands]) => {
  const tiff = await fromFile(fixture(name));
  await expectReads(fromGeoTIFF(await tiff.getImage()), valuesOf(dtype, [37, 41, 3]).slice("...", `:${bands}`));
  await tiff.close();
});

test("a file that geotiff.js would misread is refused", async () => {
  const tiff = await fromFile(fixture("big-endian-predictor.tif"));
  const image = await tiff.getImage();
  expect(await image.readRasters({ interleave: true }).then((values) => [...values])).not.toEqual([
    ...valuesOf("uint16", [4, 41, 3]).toTypedArray(),
  ]);
  expect(() => fromGeoTIFF(image)).toThrow("big-endian file with a predictor");
  await tiff.close();
});

describe("h5wasm", async () => {
  await h5wasm.ready;
  const path = join(folder, "arrays.h5");
  await copyFile(fixture("arrays.h5"), path);
  const file = new h5wasm.File(path, "a");
  afterAll(() => void file.close());

  test.for([
    ["gzip", "float32"],
    ["big-endian", "int16"],
    ["int64", "int64"],
    ["contiguous", "uint8"],
    ["unwritten", "int32", 1],
  ])("reads and writes %s", async ([name, dtype, lastPlane]) => {
    const array = fromHDF5(file.get(name));
    await expectReads(array, valuesOf(dtype, SHAPE, lastPlane));
    const wanted = await saveOver(array, valuesOf(dtype, SHAPE, lastPlane));
    expect(file.get(name).value).toEqual(wanted.toTypedArray());
  });

  test("reads empty datasets", async () => {
    expect((await stored.load(fromHDF5(file.get("no-rows")))).shape).toEqual([0, 4]);
    expect((await stored.load(fromHDF5(file.get("no-columns")))).shape).toEqual([4, 0]);
  });

  test("a filter that it lacks is refused by name", () =>
    expect(() => fromHDF5(file.get("lzf"))).toThrow("/lzf needs a plugin for the filter lzf"));

  test("text is refused by name", () =>
    expect(() => fromHDF5(file.get("text"))).toThrow("/text must be an array of numbers"));
});

test("rows of SciPy's CSR matrix come over HTTP", async () => {
  const isKept = (value: number, i: number) => value % 5 === 0 && Math.floor(i / 11) !== 7;
  const values = valuesOf("float32")
    .toTypedArray()
    .map((value, i) => (isKept(value, i) ? value : 0));
  const dense = view(values, { shape: [45, 11] });
  async function check(url: string) {
    const file = await openSafetensors(await stored.urlStore(`${url}/csr/plain`));
    const matrix = { shape: dense.shape, ...Object.fromEntries(file.names.map((name) => [name, file.tensor(name)])) };
    for (const rows of [[44, 7, 0, 44, 20], [7], []])
      expect(contents(toDense(await csrRows(matrix, rows)))).toEqual(contents(gather(dense, rows)));
    await expect(csrRows(matrix, [45])).rejects.toMatchObject({ code: "OUT_OF_BOUNDS" });
  }
  await withQuirkyServer(check, await readFile(fixture("csr.safetensors")));
});
