// Random samples of 1 to 24 bits, unpacked and packed.
import { product } from "../task.js";
import type { ElementType } from "../workload.js";
import { type Maker, denseStrides, randomShape, randomSide, values, widthOf } from "./case.js";
import { randomFactors } from "./conversions.js";
import { nestedLoop } from "./loops.js";

const BITS = [1, 1, 2, 3, 4, 4, 5, 6, 10, 12, 12, 14, 20, 24];
const ORDERS = ["little", "big"] as const;

function integerFor(bits: number, signed: boolean): ElementType {
  return bits > 16 ? "int32" : `${signed ? "" : "u"}int${bits > 8 ? 16 : 8}`;
}

/** The code for the sample that starts at the bit `at` of `packeds`. It reads only as many bytes as one can span. */
function sampleCode(bits: number, isBig: boolean, signed: boolean): string {
  const latestStart = 8 - Math.min(8, bits & -bits);
  const count = Math.ceil((latestStart + bits) / 8);
  const bytes = Array.from(
    { length: count },
    (_, k) => `packeds[(at >> 3) + ${k}] << ${8 * (isBig ? count - 1 - k : k)}`,
  );
  const start = latestStart ? "(at & 7)" : "0";
  const shifted = `((${bytes.join(" | ")}) >> ${isBig ? `(${8 * count - bits} - ${start})` : start})`;
  return signed ? `${shifted} << ${32 - bits} >> ${32 - bits}` : `${shifted} & ${2 ** bits - 1}`;
}

const unpacking: Maker = (random, bytes, alloc) => {
  const [bits, bitOrder] = [random.pick(BITS), random.pick(ORDERS)];
  const signed = bits > 1 && random.chance(0.3);
  const dtype = random.chance(0.5) ? "float32" : integerFor(bits, signed);
  const shape = randomShape(random, bytes / widthOf(dtype));
  const target = randomSide(random, alloc, dtype, shape);
  const rowBits = bits * shape[shape.length - 1];
  const isPadded = shape.length > 1 && rowBits % 8 > 0 && random.chance(0.3);
  const rowStride = isPadded ? 8 * Math.ceil(rowBits / 8) : rowBits;
  const strides = [...denseStrides(shape.slice(0, -1)).map((rows) => rows * rowStride), bits];
  const length = Math.ceil((product(shape.slice(0, -1)) * rowStride) / 8);
  // The loop may read a byte past the last sample.
  const room = values(alloc, "uint8", length + 1);
  const packed = room.subarray(0, length);
  const factors = dtype === "float32" ? randomFactors(random, shape, 2 ** bits, 1) : undefined;
  const options = { bits, bitOrder, signed, bitStrides: isPadded ? strides : undefined, ...factors?.options };
  const samples = `${signed ? "signed " : ""}${bits} bits, ${bitOrder}${isPadded ? ", in padded rows" : ""}`;
  return {
    name: `unpack [${shape.join(", ")}] of ${samples} to ${target.name}${factors?.name ?? ""}`,
    bytes: product(shape) * widthOf(dtype),
    library: ({ unpackBits }) => unpackBits(packed, target.view, options),
    loop: nestedLoop(
      shape,
      {
        ...factors?.operands,
        packed: { array: room, strides: [] },
        at: { strides },
        y: { ...target, access: "write" },
      },
      `const x = ${sampleCode(bits, bitOrder === "big", signed)}; y = ${factors?.code ?? "x"};`,
    ),
    outputs: [target.array],
    tolerance: factors && {},
  };
};

const packing: Maker = (random, bytes, alloc) => {
  const [bits, bitOrder] = [random.pick(BITS), random.pick(ORDERS)];
  const dtype = integerFor(bits, false);
  const shape = randomShape(random, bytes / widthOf(dtype));
  const source = randomSide(random, alloc, dtype, shape);
  for (let i = 0; i < source.array.length; i++) source.array[i] &= 2 ** bits - 1;
  const into = alloc("uint8", Math.ceil((product(shape) * bits) / 8));
  const [take, give, last] =
    bitOrder === "big"
      ? [`held = held << ${bits} | x`, "held >> (count - 8)", "held << (8 - count) | intos[at] & 255 >> count"]
      : ["held |= x << count", "held, held >>= 8", "held | intos[at] & 255 << count"];
  return {
    name: `pack [${shape.join(", ")}] of ${source.name} to ${bits} bits, ${bitOrder}`,
    bytes: product(shape) * widthOf(dtype),
    library: ({ packBits }) => packBits(source.view, { bits, bitOrder, into }),
    loop: nestedLoop(
      shape,
      { x: source, into: { array: into, strides: [] } },
      `${take}; for (count += ${bits}; count >= 8; count -= 8) intos[at++] = ${give};`,
      { before: "let held = 0, count = 0, at = 0;", after: `if (count) intos[at] = ${last};` },
    ),
    outputs: [into],
  };
};

export const randomBits: Maker = (random, bytes, alloc) =>
  (random.chance(0.65) ? unpacking : packing)(random, bytes, alloc);
