// What the playground makes of a text, without a browser.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { CONSTANT } from "../../docs/playground/describe/description.js";
import { describe } from "../../docs/playground/describe/index.js";
import { TextError, parseJson } from "../../docs/playground/describe/syntax.js";
import { Lines } from "../../docs/playground/draw/lines.js";
import { picturesOf } from "../../docs/playground/draw/pictures.js";
import { tracingOf } from "../../docs/playground/draw/tracing.js";
import { EXAMPLES } from "../../docs/playground/examples.js";
import { codeOf } from "../../docs/playground/picture/code.js";
import { PALETTES } from "../../docs/playground/picture/paint.js";
import { range } from "../helpers.js";
import { PROJECT, withFolder } from "../runtimes/programs.js";
import { moduleOf } from "./blocks.js";

const asText = (json: unknown) => (typeof json === "string" ? json : JSON.stringify(json));
const traceOf = (json: unknown) => [...describe(asText(json)).trace()];
const MATRIX = { view: { shape: [2, 3] } };
const PAIR = { view: { shape: [2] } };
const NIBBLES = { shape: [2], bits: 4, bitOrder: "big" };

test.for([
  [{ ...MATRIX, flip: 0 }, [3, 4, 5, 0, 1, 2]],
  [{ ...MATRIX, flip: [0, 1] }, [5, 4, 3, 2, 1, 0]],
  [{ ...MATRIX, reshape: [3, 2], transpose: [] }, [0, 2, 4, 1, 3, 5]],
  [{ ...MATRIX, slice: 1, broadcastTo: [2, 3] }, [3, 4, 5, 3, 4, 5]],
  [{ view: { shape: [2, 3], order: "F", lowerBounds: [1, 1] }, section: [2, [1, 3, 2]] }, [1, 5]],
  [{ view: { dtype: "uint16", shape: [2, 2], byteStrides: [-16, 2] } }, [16, 17, 18, 19, 0, 1, 2, 3]],
  [{ view: { dtype: "uint16", shape: [2], strides: [-2], byteOffset: 5 } }, [5, 6, 1, 2]],
  [{ view: { dtype: "uint16", shape: [2], byteOrder: "big" } }, [1, 0, 3, 2]],
  [{ view: { dtype: "bool", shape: [3] }, flip: [] }, [2, 1, 0]],
  [{ view: { shape: [] } }, [0]],
  [{ view: { shape: [0, 3], strides: [-5, 1] } }, []],
  [{ kind: "indexedBlock", type: "uint8", displacements: [2 ** 24 + 258, 0, 65536] }, [2 ** 24 + 258, 0, 65536]],
  ['"int16"', [0, 1]],
  [{ concat: [PAIR, 0, { ...PAIR, flip: 0 }, 1] }, [0, 1, CONSTANT, 3, 2, CONSTANT]],
  [{ stack: [PAIR, PAIR], axis: 1, flip: 0 }, [1, 3, 0, 2]],
  [{ pad: { concat: [PAIR, 7] }, widths: [[2, 1]], mode: "wrap" }, [1, CONSTANT, 0, 1, CONSTANT, 0]],
  [{ concat: [{ view: { shape: [300] }, slice: { start: 299 } }, PAIR] }, [299, 300, 301]],
  [{ unpackBits: { ...NIBBLES, shape: [2, 2] } }, [0, 4, 8, 12]],
  [{ unpackBits: { ...NIBBLES, shape: [2, 2], bitOffset: 3, bitStrides: [1, 20] } }, [3, 23, 4, 24]],
  [{ unpackBits: { ...NIBBLES, shape: [2, 0] } }, []],
])("%j takes its items from %j", ([json, positions]) => {
  expect(traceOf(json)).toEqual(positions);
});

test.for([
  ["", "Line 1, column 1: this is not JSON. Expected a value, got the end of the text"],
  ["{\n\n", "Line 1, column 2: this is not JSON. Expected a key in double quotes, got the end of the text"],
  ['{\n  "view": { "shape": [2,] }\n}', /^Line 2, column 25: .* a value, got `]`$/],
  ['{\n"view": {}\n"flip": 0 }', /^Line 3, column 1: .* `,` or `}`, got `"flip"`$/],
  ["{\n\n view: {} }", /^Line 3, column 2: .* a key in double quotes, got `view`$/],
  ['{ "kind":\n"vector\n}', /^Line 2, column 1: .* a value, got `"vector`$/],
  ['{ "kind" 1 }', /^Line 1, column 10: .* `:`, got `1`$/],
  ["{}\n}", /^Line 2, column 1: .* the end of the text, got `}`$/],
  ["[1]", /must be an object with one of the keys kind, view.*, got \[1\]$/],
  [{ shape: [2] }, 'got {"shape":[2]}'],
  [{ view: 5 }, /^`view` must be an object of options.*, got 5$/],
  [{ view: {} }, /^`view.shape` must be a list of lengths.*, got nothing$/],
  [{ view: { shape: [-1, 2] } }, /^`view.shape` .* got \[-1,2\]$/],
  [{ view: { shape: [2], stride: [1] } }, /^At `view`: .*stride\b/],
  [{ view: { shape: [2], dtype: "int" } }, /`dtype` .* got "int"/],
  [{ view: { shape: [2, 2], byteStrides: [1] } }, /`byteStrides` .* 2 axes, got 1/],
  [{ view: { shape: [5], byteStrides: [-16], byteOffset: 8 } }, /^`view.byteOffset` .* at least 64, since .*, got 8$/],
  [{ view: { shape: [1e5, 1e5] } }, "With `view` the data takes 10000000000 bytes"],
  [{ kind: "vector", type: "uint8", count: 2, stride: 1e12 }, "the data takes 1000000000001 bytes"],
  [{ ...MATRIX, flip: 2 }, /^At `flip`: .* got 2/],
  [{ ...MATRIX, reshape: [4, 2] }, /^At `reshape`: .* got \[4, 2\]/],
  [{ ...MATRIX, constructor: [] }, "`constructor` is not known here"],
  ['{ "view": { "shape": [2] }, "flip": 0, "fl\\u0069p": 0 }', "Line 1, column 40: `flip` may be given once"],
  [{ concat: PAIR }, /^`concat` must be a list of parts, got /],
  [{ concat: [PAIR, { view: 5 }] }, /^`concat\[1\].view` must be .*, got 5$/],
  [{ concat: [PAIR, { kind: "vector" }] }, /^`concat\[1\]` must be an object with one of the keys view, /],
  [{ concat: [PAIR, 256] }, /^At `concat`: .*256/],
  [{ concat: [PAIR, MATRIX] }, /^At `concat`: /],
  [{ concat: Array(17).fill(PAIR) }, "`concat[16].view` is array 17"],
  [{ stack: [PAIR], reshape: [2] }, "the keys beside `stack` are axis, slice, transpose, flip"],
  [{ ...PAIR, pad: PAIR }, "`pad` is not known here"],
  [{ pad: PAIR }, /^At `pad`: .*widths/],
  [{ pad: PAIR, widths: 1, mode: "mirror" }, /^At `pad`: .*mode.*"mirror"/],
  [{ unpackBits: 4 }, /^`unpackBits` must be an object .*, got 4$/],
  [{ unpackBits: NIBBLES, flip: 0 }, "`flip` is not known here"],
  [{ unpackBits: { ...NIBBLES, scale: 2 } }, "`unpackBits.scale` is not known here"],
  [{ unpackBits: { ...NIBBLES, bits: 33 } }, /`bits` .*33/],
  [{ unpackBits: { ...NIBBLES, bitOrder: undefined } }, "`bitOrder`"],
  [{ unpackBits: { ...NIBBLES, bitOffset: -1 } }, /^`unpackBits.bitOffset` .*, got -1$/],
  [{ unpackBits: { ...NIBBLES, bitStrides: [-4] } }, /bitStrides.*-4/],
])("%j is refused", ([json, message]) => {
  expect(() => describe(asText(json))).toThrow(message);
});

test("mosaics nest only so deep", () => {
  const nested = (levels: number) => range(levels - 1).reduce((part) => ({ concat: [part] }), PAIR);
  expect(traceOf(nested(32))).toEqual([0, 1]);
  expect(() => traceOf(nested(33))).toThrow("lies 33 deep");
});

test("a key may come again in another object, or inside a string", () => {
  const fields = [
    { type: "uint8", name: '{"type":' },
    { type: "uint8", name: "type" },
  ];
  expect(traceOf({ kind: "struct", fields })).toEqual([0, 1]);
});

test("the text is refused exactly where JSON.parse refuses it", () => {
  const text = '{"a": [1, -2.5e+3, {"b\\n": null}, []], "c": {}, "d": true}';
  const outcomeOf = (parse: (text: string) => unknown, changed: string, Refusal) => {
    try {
      return parse(changed);
    } catch (error) {
      return error instanceof Refusal ? "refused" : error;
    }
  };
  for (const at of range(text.length + 1))
    for (const inserted of ["", ...'{}[],:"\\ \n\t\u00a00.-x😀'])
      for (const removed of [0, 1]) {
        const changed = text.slice(0, at) + inserted + text.slice(at + removed);
        expect(outcomeOf(parseJson, changed, TextError), changed).toEqual(outcomeOf(JSON.parse, changed, SyntaxError));
      }
  expect(() => parseJson("[".repeat(100_000))).toThrow("Line 1, column 100001");
});

test("three or more rows of gaps fold into one line, and every address has a line", () => {
  const type = { kind: "indexedBlock", type: "uint8", displacements: [-16, 47, 100] };
  const description = describe(asText({ kind: "resized", type, lb: -20, extent: 1e12 }));
  const lines = new Lines(picturesOf(description, tracingOf(description)).memory[0], 16);
  const expected = [-32, -16, 0, 16, 32, "48 folded", 96, "112 folded"];
  expect(lines.pageFrom(-20).map(({ start, isFold }) => (isFold ? `${start} folded` : start))).toEqual(expected);
  const starts = [-20, 47, 48, 95, 96, 1e12 - 21].map((address) => lines.at(address).start);
  expect(starts).toEqual([-32, 32, 48, 48, 96, 112]);
  const steps = [lines.step(47, 1), lines.step(99, -16), lines.step(99, 16), lines.step(-20, -1)];
  expect(steps).toEqual([96, 35, 99, -20]);
});

test("each square's twin shows the same data, and lies in no fold", () => {
  for (const { name, description } of PROGRAMS) {
    const { memory, result } = picturesOf(description, tracingOf(description));
    const pictures = [...memory, result];
    for (const picture of pictures)
      for (const { twin, starts } of picture.squares(range(Math.min(picture.high - picture.low, 256), picture.low))) {
        if (!twin) continue;
        const other = pictures.find((each) => each.name === twin.name);
        expect(
          starts.some((start) => other.squares([twin.place])[0].starts.includes(start)),
          name,
        ).toBe(true);
        for (const rowLength of other.rowLengths) expect(new Lines(other, rowLength).at(twin.place).isFold).toBe(false);
      }
  }
});

const PROGRAMS = Object.entries({
  ...EXAMPLES,
  "a big-endian view with a negative stride": {
    view: { dtype: "float32", shape: [3, 2], byteStrides: [-16, 4], byteOrder: "big" },
    reshape: [3, 1, 2],
  },
  "nested mosaics of bigints": {
    pad: { stack: [{ view: { dtype: "int64", shape: [2] }, flip: 0 }, -1] },
    widths: [[1, 0], null],
    value: -1,
    transpose: [],
  },
  "wide samples that overlap": {
    unpackBits: { shape: [3, 2], bits: 27, bitOrder: "little", bitOffset: 5, bitStrides: [9, 31] },
  },
  "little-endian samples far apart": { unpackBits: { shape: [3], bits: 2, bitOrder: "little", bitStrides: [101] } },
  "nested layouts": {
    kind: "resized",
    type: { kind: "struct", fields: [{ name: 'a"b', type: { kind: "contiguous", type: "int16", count: 2 } }] },
    lb: -4,
    extent: 32,
  },
}).map(([name, json]) => ({ name, description: describe(asText(json)) }));

/** Every byte of the constants in these programs. */
const CONSTANT_BYTE = 255;
const byteAt = (position: number) => (position * 167 + 13) % 251;

function sampleAt(start: number, { bits, bitOrder }): number {
  const digits = range(bits, start).map(
    (bit) => (byteAt(bit >> 3) >> (bitOrder === "big" ? 7 - (bit % 8) : bit % 8)) & 1,
  );
  return parseInt((bitOrder === "big" ? digits : digits.reverse()).join(""), 2);
}

test.for(PROGRAMS)("the code for $name makes the result that is drawn", async ({ name, description }) => {
  const { arrays, samples, code } = description;
  const withData = code.replace(/(\w) = new Uint8Array\((\d+)\)/g, (_, variable, length) => {
    const { start } = arrays.find((array) => array.name === variable);
    return `${variable} = Uint8Array.from([${range(Number(length), start).map(byteAt)}])`;
  });
  const { result } = await import(moduleOf(`playground ${name}`, `${withData}\nexport { result };`).href);
  const trace = [...description.trace()];
  if (samples) {
    const unsigned = [...result.toTypedArray()].map((value) => Number(BigInt.asUintN(samples.bits, BigInt(value))));
    expect(unsigned).toEqual(trace.map((start) => sampleAt(start, samples)));
  } else {
    const bytes = [...new Uint8Array(result.buffer, result.byteOffset, result.byteLength)];
    expect(bytes).toEqual(trace.map((position) => (position === CONSTANT ? CONSTANT_BYTE : byteAt(position))));
  }
});

test("the code passes strict TypeScript, and so does the picture panel's", () =>
  withFolder(async (folder) => {
    const selection = { slice: [":", "::2", 0], transpose: [1, 0] };
    const look = { stretch: [0, 1], palette: PALETTES.Heat, ignore: [NaN], size: [2, 3], filter: "area" as const };
    const modules = [
      ...PROGRAMS.map(({ description }) => description.code),
      ...[false, true].map((isRgb) => codeOf({ field: "x", selection, isRgb }, look)),
    ];
    const files = modules.map((_, i) => join(folder, `${i}.mts`));
    for (const [i, file] of files.entries()) writeFileSync(file, modules[i]);
    const program = ts.createProgram(files, {
      strict: true,
      skipLibCheck: true,
      types: [],
      module: ts.ModuleKind.NodeNext,
      paths: { restride: [join(PROJECT, "dist/index.d.ts")], "restride/*": [join(PROJECT, "dist/*.d.ts")] },
    });
    const problems = ts.getPreEmitDiagnostics(program);
    expect(problems.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n"))).toEqual([]);
  }));
