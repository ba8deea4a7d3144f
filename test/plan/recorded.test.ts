// The plans of the tasks that typical calls on mosaics, packed samples and reductions run.
// After a change that is meant: `npx vitest run recorded.test -u`, and read the difference.
import { expect, test } from "vitest";
import { Arena, concat, pad, stack, view } from "../../src/index.js";
import { describeStep } from "../../src/plan/explain.js";
import { plansOf } from "../executors.js";
import { TYPES, product } from "../fuzz/reference/dtypes.js";
import { range } from "../helpers.js";

const IMAGE = [480, 640];
const SAMPLES = 120_000;
const planes = (array, count: number, dtype: string, ...shape: number[]) =>
  range(count).map(() => array(dtype, ...shape));

/** Each case makes one call. `array` makes a row-major view, and `bytes` a Uint8Array. */
const CASES = {
  mosaics: {
    "planes to pixels": ({ copy, array }) =>
      copy(stack(planes(array, 3, "uint8", ...IMAGE), { axis: 2 }), array("uint8", ...IMAGE, 3)),
    "frames to channels": ({ copy, array }) =>
      copy(array("float32", SAMPLES, 6), stack(planes(array, 6, "float32", SAMPLES), { axis: 1 })),
    "channels to 16-bit frames": ({ convert, array }) =>
      convert(stack(planes(array, 2, "float32", SAMPLES), { axis: 1 }), array("int16", SAMPLES, 2), { scale: 32768 }),
    "RGB and alpha to RGBA": ({ copy, array }) =>
      copy(
        concat([array("uint8", ...IMAGE, 3), array("uint8", ...IMAGE, 1)], { axis: 2 }),
        array("uint8", ...IMAGE, 4),
      ),
    "a batch of images": ({ copy, array }) =>
      copy(stack(planes(array, 4, "uint8", ...IMAGE)), array("uint8", 4, ...IMAGE)),
    "transposed halves": ({ copy, array }) =>
      copy(concat(planes(array, 2, "float32", 250, 500)).transpose(), array("float32", 500, 500)),
    "a padded image": ({ copy, array }) =>
      copy(pad(array("uint8", ...IMAGE, 3), [[2, 2], [2, 2], null]), array("uint8", 484, 644, 3)),
    "a reflected border": ({ copy, array }) =>
      copy(pad(array("float32", ...IMAGE), 3, { mode: "reflect" }), array("float32", 486, 646)),
    "rows to columns": ({ copy, array }) =>
      copy(stack(planes(array, 600, "int16", 200)), stack(planes(array, 200, "int16", 600), { axis: 1 })),
    "filled planes": ({ fill, array }) => fill(stack(planes(array, 3, "float32", SAMPLES), { axis: 1 }), 1),
    "columns to records": ({ convertAll, array }) => {
      const records = array("float32", SAMPLES, 3);
      convertAll(["uint8", "int16", "float64"].map((dtype, i) => [array(dtype, SAMPLES), records.slice(null, i)]));
    },
  },
  bits: {
    "a bitmap to bytes": ({ unpackBits, array, bytes }) =>
      unpackBits(bytes(SAMPLES / 8), array("uint8", SAMPLES), { bits: 1, bitOrder: "big" }),
    "nibbles to scaled floats": ({ unpackBits, array, bytes }) =>
      unpackBits(bytes(SAMPLES / 2), array("float32", SAMPLES), { bits: 4, bitOrder: "little", scale: 0.5 }),
    "12-bit samples to a transposed image": ({ unpackBits, array, bytes }) =>
      unpackBits(bytes(1.5 * product(IMAGE)), array("uint16", ...IMAGE).transpose(), { bits: 12, bitOrder: "big" }),
    "signed 24-bit samples to floats": ({ unpackBits, array, bytes }) =>
      unpackBits(bytes(3 * SAMPLES), array("float32", SAMPLES), {
        bits: 24,
        bitOrder: "little",
        signed: true,
        scale: 2 ** -23,
      }),
    "bytes to a bitmap": ({ packBits, array, bytes }) =>
      packBits(array("uint8", SAMPLES), { bits: 1, bitOrder: "big", into: bytes(SAMPLES / 8) }),
    "floats to 10-bit samples": ({ packBits, array, bytes }) =>
      packBits(array("float32", SAMPLES), { bits: 10, bitOrder: "little", scale: 1023, into: bytes(1.25 * SAMPLES) }),
  },
  reductions: {
    "a sum of floats": ({ reduce, array }) => reduce(array("float32", SAMPLES), { op: "add" }),
    "a sum of int64": ({ reduce, array }) => reduce(array("int64", SAMPLES), { op: "add" }),
    "sums of rows": ({ reduce, array }) => reduce(array("float32", ...IMAGE), { op: "add", axis: 1 }),
    "sums of columns": ({ reduce, array }) => reduce(array("uint8", ...IMAGE), { op: "add", axis: 0 }),
    "a maximum for each channel": ({ reduce, array }) =>
      reduce(array("uint8", ...IMAGE, 3), { op: "max", axis: [0, 1] }),
    "a maximum for each pixel": ({ reduce, array }) => reduce(array("uint8", ...IMAGE, 3), { op: "max", axis: 2 }),
    "bounds without NaN": ({ minMax, array }) => minMax(array("float32", SAMPLES), { skipNaN: true }),
    "bounds without a missing value": ({ minMax, array }) => minMax(array("int16", SAMPLES), { ignore: -9999 }),
    "bounds of one column": ({ minMax, array }) => minMax(array("float64", ...IMAGE).slice(null, 7)),
    "a sum over a batch": ({ reduce, array }) =>
      reduce(stack(planes(array, 3, "uint16", ...IMAGE)), { op: "add", axis: 0 }),
    "an image added to another": ({ accumulate, array }) =>
      accumulate(array("float32", ...IMAGE), array("float32", ...IMAGE), { op: "add" }),
  },
};

/** Tasks in a row that have one plan are shown once, with their count. */
function described(plans): string {
  const texts = plans.map((plan) => describeStep(plan, "  ").join("\n"));
  const starts = range(texts.length).filter((i) => texts[i] !== texts[i - 1]);
  return starts.map((start, i) => `tasks: ${(starts[i + 1] ?? texts.length) - start}\n${texts[start]}\n`).join("");
}

test.for(Object.keys(CASES))("plans for %s are as in the snapshot", async (topic) => {
  using arena = new Arena({ capacity: 2 ** 27 });
  const places = { plain: (length) => new Uint8Array(length), arena: (length) => arena.alloc("uint8", length) };
  const sections = Object.entries(CASES[topic]).flatMap(([name, call]) =>
    Object.entries(places).map(([place, bytes]) => {
      const array = (dtype: string, ...shape: number[]) =>
        view(bytes(product(shape) * TYPES[dtype].bytes), { dtype, shape });
      return `# ${name}, ${place}\n${described(plansOf((library) => call({ ...library, array, bytes })))}`;
    }),
  );
  await expect(sections.join("\n")).toMatchFileSnapshot(`${topic}.snap`);
});
