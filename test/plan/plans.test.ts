// The plans for typical moves. After a change that is meant: `npx vitest run plans.test -u`, and read the difference.
import { expect, test } from "vitest";
import {
  Arena,
  indexed,
  indexedBlock,
  prepare,
  prepareConvert,
  region,
  struct,
  vector,
  view,
} from "../../src/index.js";
import { TYPES, product } from "../fuzz/reference/dtypes.js";
import { range } from "../helpers.js";

const RGB = { stop: 3 };
const HD = [1080, 1920];
const scattered = (count: number, spacing: number) => range(count).map((i) => ((i * 7919) % count) * spacing);

/** `array` makes a row-major view. A copy is its source alone, which is packed, or else both sides. */
const COPIES = {
  "one long run": (array) => [array("uint8", 1e6)],
  "4 × 4 transpose": (array) => [array("float32", 4, 4).transpose()],
  "1000 × 1000 transpose": (array) => [array("float32", 1000, 1000).transpose()],
  "transpose at a pitch of whole pages": (array) => [array("float32", 2048, 2048).transpose()],
  "transpose of bytes": (array) => [array("uint8", 3000, 2000).transpose()],
  "pixels to planes": (array) => [
    array("uint8", ...HD, 4)
      .slice(null, null, RGB)
      .transpose(2, 0, 1),
  ],
  "planes to pixels": (array) => [array("uint8", 3, ...HD).transpose(1, 2, 0)],
  "RGB to BGR": (array) => [array("uint8", ...HD, 3).flip(2)],
  "RGB into RGBA": (array) => [array("uint8", ...HD, 3), array("uint8", ...HD, 4).slice(null, null, RGB)],
  "rotated RGB": (array) => [
    array("uint8", ...HD, 3)
      .flip(0)
      .transpose(1, 0, 2),
  ],
  "crop of an image": (array) => [array("uint8", ...HD, 4).slice({ stop: 224 }, { stop: 224 })],
  "cube of a volume": (array) => [array("float32", 100, 100, 100).slice({ stop: 20 }, { stop: 20 }, { stop: 20 })],
  "every second element": (array) => [array("float32", 1e6).slice({ step: 2 })],
  "one column": (array) => [array("float32", 1000, 1000).slice(null, 7)],
  "reversed elements": (array) => [array("int16", 1e6).flip(0)],
  "a broadcast element": (array) => [array("float32", 1).broadcastTo([1e6])],
  "many short axes": (array) => [array("float32", ...Array(12).fill(2)).transpose()],
  "swapped bytes": (array) => [bigEndian(array("int16", 1e6)), array("int16", 1e6)],
  "a field of vertices": (array) => [
    over(array("float32", 8e5), vector("float32", { count: 1e5, blockLength: 3, stride: 8 })),
  ],
  "listed triples": (array) => [
    over(array("float32", 5e5), indexedBlock("float32", { blockLength: 3, displacements: scattered(5e4, 10) })),
  ],
  "runs of many lengths": (array) => [
    over(
      array("uint8", 5e5),
      indexed("uint8", { blockLengths: range(5000).map((i) => 1 + (i % 61)), displacements: scattered(5000, 100) }),
    ),
  ],
  "padded records": (array) => [
    over(array("uint8", 24e4), struct([{ type: "int8" }, { type: "float64" }, { type: "int16" }]), 1e4),
  ],
};

/** Each is the source, the target's dtype and the options. */
const CONVERSIONS = {
  "bytes to floats": (array) => [array("uint8", 1e6), "float32"],
  "scaled int16": (array) => [array("int16", 1e6), "float32", { scale: 0.5, bias: 1 }],
  "big-endian int16 to floats": (array) => [bigEndian(array("int16", 1e6)), "float32"],
  "floats to half floats": (array) => [array("float32", 1e6), "float16"],
  "doubles to bytes": (array) => [array("float64", 1e6), "uint8", { scale: 255 }],
  "int64 to int32": (array) => [array("int64", 1e6), "int32"],
  "pixels to normalised planes": (array) => [
    array("uint8", 640, 640, 4).slice(null, null, RGB).transpose(2, 0, 1),
    "float32",
    { scale: [1, 2, 3], bias: [3, 2, 1], axis: 0 },
  ],
  "normalised pixels": (array) => [array("uint8", 640, 640, 3), "float32", { scale: [1, 2, 3], axis: 2 }],
  "float planes to pixels": (array) => [array("float32", 3, 640, 640).transpose(1, 2, 0), "uint8", { scale: 255 }],
  "a few elements": (array) => [array("uint8", 8), "float32", { scale: 2 }],
};

const bytesOf = ({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength);
const over = (made, layout, count?: number) => region(bytesOf(made), layout, { count });
const bigEndian = (made) => view(bytesOf(made), { dtype: made.dtype, byteOrder: "big" });

test.for(["plain", "arena"])("plans for %s arrays are as in the snapshot", async (place) => {
  const arena = new Arena({ capacity: 2 ** 30 });
  const bytes = (length: number) => (place === "arena" ? arena.alloc("uint8", length) : new Uint8Array(length));
  const array = (dtype: string, ...shape: number[]) =>
    view(bytes(product(shape) * TYPES[dtype].bytes), { dtype, shape });
  const transfers = [
    ...Object.entries(COPIES).map(([name, make]) => {
      const [source, target = bytes(source.byteLength)] = make(array);
      return [name, prepare(source, target)];
    }),
    ...Object.entries(CONVERSIONS).map(([name, make]) => {
      const [source, dtype, options] = make(array);
      return [name, prepareConvert(source, array(dtype, ...source.shape), options)];
    }),
  ];
  const text = transfers.map(([name, transfer]) => `# ${name}\n${transfer.explain().text}\n`).join("\n");
  await expect(text).toMatchFileSnapshot(`${place}.snap`);
});
