import { Buffer } from "node:buffer";
import { openAsBlob } from "node:fs";
import { open, readFile, truncate, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { copy, view } from "restride";
import { fileStore } from "restride/node";
import { blobStore, load, save, storedView } from "restride/stored";
import { expect, test, vi } from "vitest";
import { noise } from "../conformance/bytes.js";
import { counting, range } from "../helpers.js";
import { runInProcess } from "../runtimes/process.js";
import { withFolder } from "../runtimes/programs.js";

const page = (name: string) => new URL(`pages/${name}.ts`, import.meta.url);
const withPath = <T>(use: (path: string) => Promise<T>) => withFolder((folder) => use(join(folder, "data")));

function withFile(bytes: number, flags: string, use) {
  return withPath(async (path) => {
    await writeFile(path, "");
    await truncate(path, bytes);
    const file = await open(path, flags);
    await use(file, path).finally(() => file.close());
  });
}

test.for(["node", "deno"])("%s saves and loads in short calls and in long ones", (runtime) =>
  withPath(async (input) => {
    const flags = runtime === "deno" ? [`--allow-read=${input}`, `--allow-write=${input}`] : [];
    expect(await runInProcess(runtime, page("both-ways"), { input, flags })).toEqual(Array(5).fill(true));
  }),
);

test("four processes each save their darray share of one file", () =>
  withPath(async (path) => {
    const [rows, columns] = [101, 203];
    const before = Buffer.alloc(16 + 4 * rows * columns + 16, 0xee);
    await writeFile(path, before);
    const options = { shape: [rows, columns], grid: [2, 2], distributions: ["block", "cyclic"], blockSizes: [null, 3] };
    const ownerOf = (i: number) => 2 * Number(i >= 51 * columns) + (Math.floor((i % columns) / 3) % 2);
    const shares = range(4).map((rank) => range(rows * columns).filter((i) => ownerOf(i) === rank));
    const loaded = await Promise.all(
      shares.map((values, rank) =>
        runInProcess("node", page("share"), { input: { path, options: { ...options, rank }, values } }),
      ),
    );
    expect(loaded).toEqual(shares);
    before.set(new Uint8Array(counting(Int32Array, rows * columns).buffer), 16);
    expect((await readFile(path)).equals(before)).toBe(true);
  }));

test("a sparse file of 64 GiB, under a heap of 32 MiB", () =>
  withPath(async (path) => {
    const options = { input: { path, scanned: 16 }, flags: ["--max-old-space-size=32"] };
    const { found, grownMiB } = await runInProcess("node", page("sparse-file"), options);
    expect(found).toEqual({
      line: "0:4 1024:3 2048:2 3072:1",
      strip: "29695:1 30719:2 31743:3 32767:4",
      scan: "61450:4",
    });
    expect(grownMiB).toBeLessThan(64);
  }));

test.for([1000, 2 ** 21])("a file of %d bytes that shrinks is IO, and one that is closed is refused", (bytes) =>
  withFile(bytes, "r+", async (file) => {
    const whole = storedView(await fileStore(file));
    await file.truncate(bytes - 1);
    const message = `fileStore.read: \`file\` must keep the length that it had, but it has no byte ${bytes - 1}`;
    await expect(load(whole, { maxBytes: bytes })).rejects.toMatchObject({ code: "IO", message });
    await file.close();
    await expect(load(whole, { maxBytes: bytes })).rejects.toMatchObject({ code: "INVALID_ARGUMENT" });
  }),
);

test("strided rows, which a file takes several at a time", () =>
  withFile(3 * 40 * 10, "r+", async (file, path) => {
    const store = await fileStore(file);
    const crop = (whole) =>
      whole.reshape([3, 40, 10]).slice({ step: -1 }, { start: 37, stop: 2, step: -1 }, { stop: 4 });
    const [values, wanted] = [noise(3 * 35 * 4, 1), new Uint8Array(store.byteLength)];
    copy(values, crop(view(wanted)));
    await save(values, crop(storedView(store)));
    expect(new Uint8Array(await readFile(path))).toEqual(wanted);

    const onProgress = vi.fn();
    expect((await load(crop(storedView(store)), { gapBytes: 0, onProgress })).toTypedArray()).toEqual(values);
    expect(onProgress).toHaveBeenLastCalledWith(420, 420);
    const read = vi.fn((...given) => store.read(...given));
    await load(crop(storedView({ ...store, read })), { gapBytes: 0 });
    expect(read).toHaveBeenCalledTimes(3 * 35);
  }));

test("two stores over one file count as one, so that a save cannot overwrite what it has yet to read", () =>
  withFile(4, "r+", async (file, path) => {
    const again = await open(path);
    const [source, target] = [await fileStore(again), await fileStore(file)].map((store) => storedView(store));
    await expect(save(source.flip(), target)).rejects.toThrow("apart from `source`");
    await save(source.slice(":2"), target.slice("2:")).finally(() => again.close());
  }));

test("the system's errors are passed on", () =>
  withFile(4, "r", async (file) => {
    await expect(save(new Uint8Array(4), storedView(await fileStore(file)))).rejects.toMatchObject({ code: "EBADF" });
  }));

test("only an open regular file is a store", () =>
  withFolder(async (path) => {
    const folder = await open(path);
    await expect(fileStore(folder).finally(() => folder.close())).rejects.toThrow("`file` must be a regular file");
    await expect(fileStore(path)).rejects.toThrow("fileStore: `file` must be an open file or its descriptor");
  }));

test("a timer can abort a load of many short reads", () =>
  withFile(2 ** 24, "r", async (file) => {
    const spread = storedView(await fileStore(file)).slice({ step: 2 });
    await expect(load(spread, { gapBytes: 0, signal: AbortSignal.timeout(5) })).rejects.toMatchObject({
      name: "TimeoutError",
    });
  }));

test("a file that changes under its Blob is IO", () =>
  withFile(100, "r+", async (file, path) => {
    const whole = storedView(blobStore(await openAsBlob(path)));
    await file.truncate(50);
    await expect(load(whole)).rejects.toMatchObject({
      code: "IO",
      message: expect.stringContaining("NotReadableError"),
    });
  }));
