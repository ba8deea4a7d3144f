import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { open, readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, expect, test, vi } from "vitest";
import { iovec, pack, view } from "../../src/index.js";
import { readRegion, writeRegion } from "../../src/node.js";
import { noise } from "../conformance/bytes.js";
import { sameBytes } from "../fuzz/compare.js";
import { detach, range } from "../helpers.js";
import { runInProcess } from "../runtimes/process.js";
import { makeFolder, removeFolder } from "../runtimes/programs.js";

vi.mock("node:fs", { spy: true });

const folder = await makeFolder();
afterAll(() => removeFolder(folder));
let files = 0;
const newPath = () => join(folder, `${files++}`);

/** Each takes a maker of arrays. */
const REGIONS = {
  "short runs, over several buffers' worth": (bytes) =>
    view(bytes(6e6), { dtype: "float32", shape: [500_000, 3] }).slice(null, { stop: 2 }),
  "more than 1,024 long runs": (bytes) => view(bytes(1500 * 4000), { shape: [1500, 4000] }).slice(null, { stop: 3000 }),
  "1,025 entries of one byte": (bytes) => iovec(range(1025).map(() => bytes(1))),
  "long and short entries in turn": (bytes) => iovec(range(1500).map((i) => bytes(i % 2 ? 2500 : 7))),
  nothing: () => iovec([]),
};
let seed = 0;
const [filled, zeroed] = [(length: number) => noise(length, ++seed), (length: number) => new Uint8Array(length)];

test.for(Object.keys(REGIONS))("%s go through a file and back", async (name) => {
  for (const byteOrder of ["little", "big"]) {
    const [source, target, path] = [REGIONS[name](filled), REGIONS[name](zeroed), newPath()];
    const file = await open(path, "w+");
    await file.write("head");
    expect(await writeRegion(file, source, { byteOrder })).toBe(source.byteLength);
    expect(await readRegion(file.fd, target, { byteOrder, position: 4 })).toBe(source.byteLength);
    await file.close();
    sameBytes("the file", (await readFile(path)).subarray(4), pack(source, { byteOrder }));
    sameBytes("the target", pack(target), pack(source));
  }
});

test("long runs go to the system as they lie, and short ones joined", async () => {
  const [long, file] = [filled(5000), await open(newPath(), "w")];
  vi.mocked(fs.writev).mockClear();
  await writeRegion(file.fd, iovec([filled(3), filled(4), long, view(filled(100)).slice({ step: 2 })]));
  await file.close();
  const calls = vi
    .mocked(fs.writev)
    .mock.calls.map(([, arrays]) => arrays.map(({ length, buffer }) => [length, buffer === long.buffer]));
  expect(calls).toEqual([
    [
      [7, false],
      [5000, true],
      [50, false],
    ],
  ]);
});

test.skipIf(process.platform === "win32").for([0, fs.constants.O_NONBLOCK])(
  "a pipe with a slow reader, opened with flags %i",
  async (flags) => {
    const path = newPath();
    execFileSync("mkfifo", [path]);
    const [reader, writer] = await Promise.all([
      open(path, fs.constants.O_RDONLY | flags),
      sleep(20).then(() => open(path, fs.constants.O_WRONLY | flags)),
    ]);
    const source = REGIONS["long and short entries in turn"](filled);
    const rows = view(new Uint8Array(2 * source.byteLength), { shape: [10, source.byteLength / 10, 2] }).slice(
      null,
      null,
      0,
    );
    async function readSlowly() {
      for (const row of range(10)) await sleep(10).then(() => readRegion(reader, rows.slice(row)));
    }
    await Promise.all([writeRegion(writer, source).finally(() => writer.close()), readSlowly()]);
    await expect(readRegion(reader, new Uint8Array(1))).rejects.toMatchObject({ code: "SIZE_MISMATCH" });
    await reader.close();
    sameBytes("what came through", pack(rows), pack(source));
  },
);

test("a transfer resumes wherever the system stopped", async () => {
  const { writev } = await vi.importActual("node:fs");
  vi.mocked(fs.writev).mockImplementation((fd, [first, second], ...rest) =>
    writev(fd, second ? [first, second.subarray(0, 1999)] : [first], ...rest),
  );
  const [source, path] = [iovec(range(9).map((i) => filled(i % 3 ? 3000 : 5))), newPath()];
  const file = await open(path, "w");
  await writeRegion(file.fd, source, { position: 2 }).finally(() => vi.mocked(fs.writev).mockReset());
  await file.close();
  sameBytes("the file", (await readFile(path)).subarray(2), pack(source));
});

test("an early end is SIZE_MISMATCH, and the system's errors come unchanged", async () => {
  const path = newPath();
  fs.writeFileSync(path, "abc");
  const file = await open(path, "r");
  await expect(readRegion(file, new Uint8Array(4))).rejects.toMatchObject({
    code: "SIZE_MISMATCH",
    message: expect.stringContaining("4 bytes, got 3"),
  });
  await expect(writeRegion(file, new Uint8Array(4))).rejects.toMatchObject({ code: "EBADF", syscall: "write" });
  await expect(writeRegion(path, new Uint8Array(4))).rejects.toMatchObject({ code: "INVALID_ARGUMENT" });
  await file.close();
});

test.for([writeRegion, readRegion])(
  "a handle that is closed ends a transfer, which touches no other file",
  async (move) => {
    const [path, otherPath] = [newPath(), newPath()];
    const region = view(new Uint8Array(2 ** 24), { shape: [2 ** 23, 2] }).slice(null, 0);
    fs.writeFileSync(path, new Uint8Array(2 ** 23));
    fs.writeFileSync(otherPath, new Uint8Array(2 ** 23).fill(7));
    const file = await open(path, "r+");
    const [{ fd }, outcome] = [file, move(file, region).catch((error) => error.code)];
    await file.close();
    const other = fs.openSync(otherPath, "r+");
    expect([other, await outcome]).toEqual([fd, "EBADF"]);
    fs.closeSync(other);
    expect([fs.readFileSync(otherPath).includes(0), pack(region).includes(7)]).toEqual([false, false]);
  },
);

test("any other object that loses its descriptor ends a transfer", async () => {
  const file = { fd: fs.openSync(newPath(), "w") };
  const { fd } = file;
  const written = writeRegion(file, view(new Uint8Array(2 ** 23)).slice({ step: 2 }));
  file.fd = -1;
  await expect(written).rejects.toMatchObject({ code: "INVALID_ARGUMENT" });
  fs.closeSync(fd);
});

test.skipIf(process.platform === "win32").for(["transferred", "shrunk"])(
  "a target that is %s while it waits on a pipe is DETACHED",
  async (how) => {
    const path = newPath();
    execFileSync("mkfifo", [path]);
    const [reader, writer] = await Promise.all([open(path, "r"), open(path, "w")]);
    const target = new Uint8Array(new ArrayBuffer(8192, how === "shrunk" ? { maxByteLength: 8192 } : {}));
    const outcome = readRegion(reader, target).catch((error) => error.code);
    await sleep(20);
    if (how === "shrunk") target.buffer.resize(4096);
    else detach(target);
    await writer.write(new Uint8Array(8192));
    expect(await outcome).toBe("DETACHED");
    await Promise.all([reader.close(), writer.close()]);
  },
);

test("arguments are read when the call is made, also if it has to wait", async () => {
  const paths = [newPath(), newPath()];
  const descriptors = paths.map((path) => fs.openSync(path, "w+"));
  const [file, options] = [{ fd: descriptors[0] }, { byteOrder: "big", position: undefined }];
  const entries = [Uint16Array.of(0x0102)];
  const calls = range(2).map(() => writeRegion(file, iovec(entries), options));
  entries[0] = Uint16Array.of(0x0304);
  Object.assign(options, { byteOrder: "little", position: 4 });
  calls.push(writeRegion(file, iovec(entries), options));
  [file.fd, options.position] = [descriptors[1], 1];
  calls.push(writeRegion(file, iovec(entries), options));
  options.position = 9;
  await Promise.all(calls);
  expect(paths.map((path) => [...fs.readFileSync(path)])).toEqual([
    [1, 2, 1, 2, 4, 3],
    [0, 4, 3],
  ]);

  const targets = range(2).map(() => new Uint16Array(1));
  Object.assign(options, { byteOrder: "big", position: undefined });
  file.fd = fs.openSync(paths[0], "r");
  descriptors.push(file.fd);
  const reads = targets.map((target) => readRegion(file, target, options));
  [file.fd, options.byteOrder] = [descriptors[1], "little"];
  await Promise.all(reads);
  expect(targets.map(([value]) => value)).toEqual([0x0102, 0x0102]);
  descriptors.forEach((fd) => fs.closeSync(fd));
});

test("a call that fails in the queue writes nothing, and holds up no other", async () => {
  const [path, lost] = [newPath(), filled(10)];
  const file = await open(path, "w");
  const calls = [Uint8Array.of(1), lost, Uint8Array.of(2)].map((source) => writeRegion(file, source));
  detach(lost);
  expect(await Promise.all(calls.map((call) => call.catch(({ code }) => code)))).toEqual([1, "DETACHED", 1]);
  await file.close();
  expect([...fs.readFileSync(path)]).toEqual([1, 2]);
});

test.skipIf(process.platform !== "linux")("Linux refuses a file that appends without a write to it", async () => {
  const file = await open(newPath(), "a");
  vi.mocked(fs.writeSync).mockClear();
  await expect(writeRegion(file, filled(4), { position: 2 })).rejects.toThrow(
    "writeRegion: `file` must not be open to append for a write at position 2",
  );
  expect(fs.writeSync).not.toHaveBeenCalled();
  await file.close();
});

test("files work in Deno", async () => {
  const flags = [`--allow-read=${folder}`, `--allow-write=${folder}`];
  const program = new URL("../runtimes/pages/files.ts", import.meta.url);
  expect(await runInProcess("deno", program, { input: newPath(), flags })).toEqual({
    same: [true, true],
    early: "SIZE_MISMATCH",
  });
});
