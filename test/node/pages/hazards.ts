// Uses of files in which bytes could be lost or misplaced. Each takes a path of its own, and throws if it goes wrong.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { constants, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { iovec, pack, view } from "restride";
import { fileStore, readRegion, writeRegion } from "restride/node";
import { load, save, storedView } from "restride/stored";
import { noise } from "../../conformance/bytes.js";

const MIB = 2 ** 20;
const same = (actual, expected) => assert.ok(Buffer.compare(actual, expected) === 0, "the bytes differ");
/** Every other byte, so that a transfer takes several system calls. */
const strided = (data) => view(data).slice({ step: 2 });

async function withFile(path: string, flags: string | number, contents: Uint8Array, use) {
  writeFileSync(path, contents);
  const file = await open(path, flags);
  await use(file).finally(() => file.close());
}

const FILE_CASES = {
  async "a write at a position to a file that appends is refused"(path) {
    const [before, refusal] = [noise(2 * MIB, 1), { code: "INVALID_ARGUMENT", message: /open to append/ }];
    for (const flags of ["a", "a+"])
      await withFile(path, flags, before, async (file) => {
        for (const given of [file, file.fd]) {
          for (const position of [0, 7, before.length - 1, before.length, before.length + 1, before.length + 3])
            await assert.rejects(writeRegion(given, noise(9, 2), { position }), refusal);
          const whole = storedView(await fileStore(given), { shape: [2048, 1024] });
          for (const target of [whole, whole.slice(3), whole.slice(null, { stop: 4 })])
            await assert.rejects(save(noise(target.byteLength, 3), target), refusal);
          if (flags === "a+") same(pack(await load(whole)), before);
        }
        same(readFileSync(path), before);
      });
  },

  async "a refusal takes nothing from the appends around it"(path) {
    const source = strided(noise(6 * MIB, 1));
    await withFile(path, "a", new Uint8Array(0), async (file) => {
      await Promise.all([
        writeRegion(file, source),
        assert.rejects(writeRegion(file, noise(9, 2), { position: 0 }), { code: "INVALID_ARGUMENT" }),
        writeRegion(file, source),
      ]);
    });
    same(readFileSync(path), pack(iovec([source, source])));
  },

  async "writes at positions may lengthen a file, all at once"(path) {
    const wanted = noise(600, 1);
    for (const length of [1, 2, 3])
      await withFile(path, "w", new Uint8Array(0), async (file) => {
        const calls = [];
        for (let position = 0; position < wanted.length; position += length)
          calls.push(writeRegion(file, wanted.subarray(position, position + length), { position }));
        await Promise.all(calls);
        same(readFileSync(path), wanted);
      });
  },

  async "a save to a file that has shrunk is refused"(path) {
    const before = noise(2 * MIB, 1);
    for (const flags of [constants.O_RDWR, constants.O_WRONLY])
      for (const left of [0, 5000, before.length - 1])
        await withFile(path, flags, before, async (file) => {
          const whole = storedView(await fileStore(file), { shape: [2048, 1024] });
          await save(before.subarray(0, 1024), whole.slice(0));
          truncateSync(path, left);
          for (const target of [whole, whole.slice(0), whole.slice(2047), whole.slice(null, { stop: 4 })])
            await assert.rejects(save(noise(target.byteLength, 2), target), { code: "IO" });
          same(readFileSync(path), before.subarray(0, left));
        });
  },

  async "a save stops when its file shrinks"(path) {
    await withFile(path, "r+", noise(1000, 1), async (file) => {
      const options = { maxBytes: 100, onProgress: () => truncateSync(path, 10) };
      await assert.rejects(save(noise(1000, 2), storedView(await fileStore(file)), options), { code: "IO" });
      assert.equal(readFileSync(path).length, 10);
    });
  },

  async "a store has the length that its file had at the call"(path) {
    await withFile(path, "r+", noise(1000, 1), async (file) => {
      const store = fileStore(file);
      truncateSync(path, 10);
      assert.equal((await store).byteLength, 1000);
    });
  },

  async "32 MiB are saved and loaded in calls side by side"(path) {
    const source = noise(32 * MIB, 1);
    await withFile(path, "r+", new Uint8Array(source.length), async (file) => {
      const whole = storedView(await fileStore(file));
      await save(source, whole, { maxBytes: 5 * MIB });
      same(readFileSync(path), source);
      same(pack(await load(whole, { maxBytes: 5 * MIB })), source);
    });
  },

  async "calls with no position stay whole and in order"(path) {
    const lengths = [5 * MIB, 6, 3 * MIB, 0, 4 * MIB];
    const sources = lengths.map((length, i) => strided(noise(length, i + 1)));
    const targets = lengths.map((length) => strided(new Uint8Array(length)));
    const wanted = pack(iovec(sources));
    for (const flags of ["w", "a"])
      await withFile(path, flags, new Uint8Array(0), async (file) => {
        await Promise.all(sources.map((source, i) => writeRegion(i % 2 ? file.fd : file, source)));
        same(readFileSync(path), wanted);
      });
    await withFile(path, "r", wanted, async (file) => {
      await Promise.all(targets.map((target, i) => readRegion(i % 2 ? file : file.fd, target)));
      same(pack(iovec(targets)), wanted);
    });
  },

  async "reads and writes share the file's position, which a call at a position leaves alone"(path) {
    const [wanted, source, patch] = [noise(8 * MIB, 1), strided(noise(4 * MIB, 2)), noise(9, 3)];
    const [first, third] = [strided(new Uint8Array(6 * MIB)), new Uint8Array(MIB)];
    await withFile(path, "r+", wanted, async (file) => {
      await writeRegion(file, patch, { position: 7 * MIB });
      await readRegion(file, third, { position: 5 });
      await Promise.all([readRegion(file, first), writeRegion(file, source), readRegion(file, third)]);
      await assert.rejects(readRegion(file, new Uint8Array(3 * MIB)), { code: "SIZE_MISMATCH" });
    });
    wanted.set(pack(source), 3 * MIB);
    wanted.set(patch, 7 * MIB);
    same(readFileSync(path), wanted);
    same(pack(first), wanted.subarray(0, 3 * MIB));
    same(third, wanted.subarray(5 * MIB, 6 * MIB));
  },
};

/** Their path is a named pipe. */
const PIPE_CASES = {
  async "a pipe that gives its bytes in pieces, and then ends"(path) {
    const [reader, opener] = await Promise.all([open(path, "r"), open(path, "w")]);
    // The pipe fills up. A blocking write would then hold Deno's event loop, and with it the reader.
    const writer = await open(path, constants.O_WRONLY | constants.O_NONBLOCK);
    await opener.close();
    const source = noise(MIB, 1);
    const targets = [300_000, 7, 3000, MIB - 303_007].map((length) => new Uint8Array(length));
    async function writeInPieces() {
      await writeRegion(writer, source.subarray(0, 1000));
      await sleep(20);
      await Promise.all([writeRegion(writer, source.subarray(1000)), writeRegion(writer.fd, noise(5, 2))]);
      await writer.close();
    }
    await Promise.all([
      readRegion(reader, iovec(targets)),
      assert.rejects(readRegion(reader.fd, new Uint8Array(6)), { code: "SIZE_MISMATCH", message: /got 5/ }),
      writeInPieces(),
    ]);
    await reader.close();
    same(Buffer.concat(targets), source);
  },

  async "a read that waits on a pipe does not hold up a write to the same descriptor"(path) {
    for (const flags of [0, constants.O_NONBLOCK]) {
      const pipe = await open(path, constants.O_RDWR | flags);
      const [source, target] = [noise(1000, 1), new Uint8Array(1000)];
      await Promise.all([readRegion(pipe, target), sleep(20).then(() => writeRegion(pipe, source))]);
      await pipe.close();
      same(target, source);
    }
  },
};

/** Runs every case, and gives how many held and what went wrong in the others. */
export default async function hazards({ path, pipe }: { path: string; pipe?: string }) {
  const outcome = { held: 0, failed: [] };
  for (const [cases, given] of [
    [FILE_CASES, path],
    [pipe ? PIPE_CASES : {}, pipe],
  ])
    for (const [name, run] of Object.entries(cases))
      await run(given).then(
        () => outcome.held++,
        (error) => outcome.failed.push(`${name}: ${error.stack}`),
      );
  return outcome;
}
