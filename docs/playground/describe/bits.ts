// Samples that are not whole bytes: the options of `unpackBits`, and the shape of its target.
import { type BitOptions, unpackBits, view } from "restride";
import { Code, Program } from "./code.js";
import { type Description, factsOf, product } from "./description.js";
import { type JsonObject, at, invalid, isObject } from "./json.js";
import { Memory } from "./memory.js";
import { checkShape } from "./views.js";

const PATH = "unpackBits";
/** The function's other options change values, which are not drawn. */
const KEYS = ["shape", "bits", "bitOrder", "signed", "bitOffset", "bitStrides"];

export function describeBits({ unpackBits: json, ...others }: JsonObject): Description {
  const { shape, options } = checkSamples(json, others);
  const { bits, bitOrder, signed, bitOffset = 0 } = options;
  const bitStrides = options.bitStrides ?? shape.map((_, axis) => bits * product(shape.slice(axis + 1)));
  const count = product(shape);
  const lastStart = shape.reduce((start, length, axis) => start + (length - 1) * bitStrides[axis], bitOffset);
  const byteLength = Math.ceil((count ? lastStart + bits : bitOffset) / 8);
  const array = new Memory().add(PATH, 0, byteLength);

  const program = new Program();
  const packed = program.declareArray(array);
  const target = new Code(`new ${signed ? "Int" : "Uint"}${bits <= 8 ? 8 : bits <= 16 ? 16 : 32}Array(${count})`);
  const result = program.declare("result", program.call("view", [target], { shape }));
  program.add(program.call("unpackBits", [packed, result], options));

  return {
    arrays: [{ ...array, end: 8 * byteLength, high: 8 * byteLength }],
    shape,
    samples: { bits, bitOrder },
    trace: () => startsOf(shape, bitStrides, bitOffset),
    facts: factsOf(
      { shape, bitStrides, bitOffset, byteLength },
      {
        shape: "length of each axis",
        bitStrides: "step on each axis",
        bitOffset: "first sample",
        byteLength: "packed bytes",
      },
    ),
    code: program.toString(),
  };
}

/** `others` are the keys beside the function's own. */
function checkSamples(
  json: unknown,
  others: JsonObject,
): { shape: number[]; options: BitOptions & { bitStrides?: number[] } } {
  const [other] = Object.keys(others);
  if (other !== undefined) throw new Error(`\`${other}\` is not known here; \`${PATH}\` takes no keys beside it`);
  if (!isObject(json))
    invalid(PATH, 'an object of options, such as { "shape": [8], "bits": 4, "bitOrder": "big" }', json);
  const unknown = Object.keys(json).find((key) => !KEYS.includes(key));
  if (unknown !== undefined)
    throw new Error(`\`${PATH}.${unknown}\` is not known here; the keys are ${KEYS.join(", ")}`);

  const { shape: lengths, ...given } = json;
  const shape = checkShape(`${PATH}.shape`, lengths);
  const options = given as unknown as BitOptions & { bitStrides?: number[] };
  const { bitOffset = 0 } = options;
  if (!Number.isSafeInteger(bitOffset) || bitOffset < 0)
    invalid(`${PATH}.bitOffset`, "an integer of at least 0", bitOffset);
  // The library checks the other options, on one sample.
  at(PATH, () => {
    const sample = view(new Uint32Array(1), { shape: shape.map(() => 1) });
    unpackBits(new Uint8Array(4), sample, { ...options, bitOffset: 0 });
  });
  return { shape, options };
}

/** The first bit of each sample, in row-major order. */
function startsOf(shape: number[], bitStrides: number[], bitOffset: number): Int32Array {
  const starts = new Int32Array(product(shape)).fill(bitOffset);
  if (starts.length === 0) return starts;
  for (const [axis, stride] of bitStrides.entries()) {
    const inner = product(shape.slice(axis + 1));
    for (let i = 0; i < starts.length; i++) starts[i] += (Math.floor(i / inner) % shape[axis]) * stride;
  }
  return starts;
}
