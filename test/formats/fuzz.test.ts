// Any bytes give a view inside the data, or a RestrideError.
import { RestrideError } from "restride";
import { readNpy, readSafetensors } from "restride/formats";
import { expect, test, vi } from "vitest";
import { Random } from "../fuzz/random.js";
import { range } from "../helpers.js";
import { fixture, jsonFixture, npyDict, npyFile, safetensorsFile } from "./helpers.js";

const SEEDS = 20_000;

const NUMBERS = [..."01234678", "-1", "3L", "1.5", "1e999", "4294967296", "9007199254740993", "9".repeat(400)];
const WORDS = [
  ..."()[]{},:'\"\\ \n\0é",
  ...NUMBERS,
  ...["True", "None", "null", "u'", "\\x", "\\U00", "()", "''", "'|V0'", "'|O'", "'>c8'", "'<U99'", '"F4"', '"I64"'],
];

/** A few edits, each to a number, to a whole token or to a stretch of the text. */
function mutated(random: Random, text: string) {
  for (let edits = random.size(3); edits > 0; edits--) {
    const kind = random.below(3);
    const tokens = [...text.matchAll([/\d+/g, /'[^']*'|"[^"]*"|\w+|\S/g, /[^]/g][kind])];
    if (tokens.length === 0) break;
    const { index, 0: token } = random.pick(tokens);
    const stretch = text.slice(index, index + random.size(30));
    const [removed, added] =
      kind === 2 ? [stretch, stretch.repeat(random.pick([0, 2]))] : [token, random.pick(kind ? WORDS : NUMBERS)];
    text = text.slice(0, index) + added + text.slice(index + removed.length);
  }
  return text;
}

/** The file with a few of its first bytes changed, and perhaps cut short. */
function spoiled(random: Random, file: Buffer) {
  const bytes = Buffer.from(file.subarray(0, random.maybe(random.below(file.length))));
  for (let edits = random.int(1, 3); edits > 0; edits--) bytes[random.size(200) - 1] = random.below(256);
  return bytes;
}

/** Returns whether `read` gave views. Each must lie in `file`, between its header and its end. */
function givesViews(seed: number, file: Buffer, read: () => object[]) {
  let views;
  try {
    views = read();
  } catch (error) {
    if (error instanceof RestrideError && error.message.length < 3000) return false;
    throw new Error(`seed ${seed}`, { cause: error });
  }
  const isNpy = file[0] === 0x93;
  const headerEnd = !isNpy
    ? 8 + file.readUInt32LE(0)
    : file[6] > 1
      ? 12 + file.readUInt32LE(8)
      : 10 + file.readUInt16LE(8);
  for (const { buffer, byteOffset, byteSpan, byteStrides } of views) {
    const start = byteOffset - file.byteOffset;
    const isInside = buffer === file.buffer && start >= headerEnd && start + byteSpan <= file.length;
    if (!isInside || byteStrides.some((stride) => !(stride >= 0))) throw new Error(`seed ${seed} lies outside`);
  }
  return true;
}

/** Both outcomes must be common, or the cases test little. */
function expectBothOutcomes(outcomes: boolean[]) {
  const share = outcomes.filter(Boolean).length / outcomes.length;
  expect(share).toBeGreaterThan(0.02);
  expect(share).toBeLessThan(0.9);
}

test("spoiled .npy files", () => {
  const samples = Object.entries(jsonFixture("answers.json"))
    .filter(([name]) => name.endsWith(".npy"))
    .map(([name, { fields = [] }]) => {
      const file = fixture(name);
      const text = file.subarray(file.indexOf("{"), file.indexOf("}") + 1).toString(file[6] === 3 ? "utf8" : "latin1");
      return { file, text, fields: fields.map(([field]) => field) };
    });
  expectBothOutcomes(
    range(SEEDS).map((seed) => {
      const random = new Random(seed, false);
      const { file, text, fields } = random.pick(samples);
      const bytes = random.chance(0.2) ? spoiled(random, file) : npyFile(mutated(random, text), random.below(1000));
      const options = { field: random.pick(fields), dtype: random.chance(0.1) ? "int64" : undefined };
      return givesViews(seed, bytes, () => [readNpy(bytes, options)]);
    }),
  );
});

test("spoiled safetensors files", () => {
  const text = JSON.stringify({
    __metadata__: { format: "1" },
    a: { dtype: "I16", shape: [1, 2], data_offsets: [0, 4] },
    b: { dtype: "F32", shape: [0, 7], data_offsets: [4, 4] },
    c: { dtype: "U8", shape: [3], data_offsets: [4, 7] },
  });
  expectBothOutcomes(
    range(SEEDS / 4).map((seed) => {
      const random = new Random(seed, false);
      const isSpoiled = random.chance(0.2);
      const bytes = isSpoiled ? spoiled(random, safetensorsFile(text, 7)) : safetensorsFile(mutated(random, text), 7);
      return givesViews(seed, bytes, () => {
        const { names, tensor } = readSafetensors(bytes);
        return names.map(tensor);
      });
    }),
  );
});

const LONG_HEADERS = {
  spaces: (n: number) => " ".repeat(n),
  digits: (n: number) => npyDict("'u1'", `(${"1".repeat(n)},)`),
  "an open string": (n: number) => `'${'a"\\\\'.repeat(n / 4)}`,
  "long names": (n: number) => npyDict(`[${range(n / 2000).map((i) => `('${"a".repeat(1980)}${1e6 + i}', 'u1')`)}]`),
  brackets: (n: number) => `[${`${"(".repeat(49)}0${")".repeat(49)},`.repeat(n / 100)}]`,
  fields: (n: number) => npyDict(`[${range(n / 20).map((i) => `('${1e6 + i}.x', 'u1')`)}]`),
};

test.for(Object.keys(LONG_HEADERS))("the work on a header of %s is linear in its length", (name) => {
  const matchesFor = (length: number) => {
    const file = npyFile(LONG_HEADERS[name](length));
    const exec = vi.spyOn(RegExp.prototype, "exec");
    const gave = givesViews(length, file, () => [readNpy(file)]);
    const matches = exec.mock.calls.length;
    exec.mockRestore();
    expect(gave).toBe(false);
    return matches;
  };
  expect(matchesFor(8000)).toBeLessThanOrEqual(4.1 * matchesFor(2000));
  // The count does not show the work inside one match. Were that quadratic, this would not end.
  const file = npyFile(LONG_HEADERS[name](1_000_000));
  expect(() => readNpy(file)).toThrow(RestrideError);
});
