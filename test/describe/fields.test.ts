import { expect, test } from "vitest";
import { fields, layoutFromJSON, pack, region, resized, struct, vector } from "../../src/index.js";
import { noise } from "../conformance/bytes.js";
import { Random } from "../fuzz/random.js";
import { ALL_DTYPES } from "../fuzz/reference/dtypes.js";
import { expectRefusal, range } from "../helpers.js";

const f32 = (name: string, count?: number, align?: number) => ({ name, type: "float32", count, align });

test("align gives the offsets of the WGSL specification's example, and fields open the structs inside", () => {
  const A = struct([f32("u"), f32("v"), f32("w", 2, 8), f32("x")]);
  const members = [f32("a", 2, 8), f32("b", 3, 16), f32("c"), f32("d"), { name: "e", type: A }, f32("f", 3, 16)];
  const B = struct([...members, { name: "g", type: A, count: 3 }, { name: "h", type: "int32" }]);
  for (const record of [B, layoutFromJSON(JSON.parse(JSON.stringify(B)))]) {
    expect([A.alignment, A.extent, record.alignment, record.extent]).toEqual([8, 24, 16, 160]);
    expect([..."abcdefgh"].map((name) => record.field(name).trueLb)).toEqual([0, 16, 28, 32, 40, 64, 80, 152]);
    const views = fields(new ArrayBuffer(320), record);
    expect(Object.keys(views).join(" ")).toBe("a b c d e.u e.v e.w e.x f g.u g.v g.w g.x h");
    expect(views["g.w"]).toMatchObject({ shape: [2, 3, 2], byteStrides: [160, 24, 4], byteOffset: 88 });
  }
});

test("align holds in a packed struct, never lowers an alignment, and is a power of two", () => {
  const byte = { type: "uint8" };
  expect(struct([byte, f32("x", 1, 2), byte], { packed: true })).toMatchObject({ extent: 8, alignment: 2 });
  expect(struct([byte, f32("x", 1, 2), byte])).toMatchObject({ extent: 12, alignment: 4 });
  for (const align of [0, 3, -2, 0.5, 2 ** 52 - 1])
    expectRefusal(() => struct([f32("x", 1, align)]), "INVALID_ARGUMENT", "align");
});

test("a field's view has the bytes that its layout selects", () => {
  for (const seed of range(200)) {
    const random = new Random(seed, false);
    const member = (i: number) => ({
      name: `f${i}`,
      type: random.pick(ALL_DTYPES),
      count: random.maybe(0, 1, 3),
      align: random.maybe(2, 32),
    });
    const plain = struct([{ type: "uint8" }, ...random.list(random.int(1, 5), member)], { packed: random.chance(0.5) });
    const record = random.chance(0.3) ? resized(plain, { extent: plain.extent + 3 }) : plain;
    const [count, byteOffset] = [random.below(5), random.below(9)];
    const data = noise(byteOffset + count * record.extent, seed);
    for (const [name, view] of Object.entries(fields(data, record, { byteOffset })))
      expect(pack(view)).toEqual(pack(region(data, record.field(name), { count, byteOffset })));
  }
});

test("what fields refuses", () => {
  const [data, record] = [new Uint8Array(13), struct([f32("x"), { name: "__proto__", type: "uint8" }])];
  // The last record needs no padding.
  expect(Object.keys(fields(data, record, { count: 2 }))).toEqual(["x", "__proto__"]);
  expectRefusal(() => fields(data, record, { count: 2, byteOffset: 1 }), "OUT_OF_BOUNDS", '"__proto__"');
  expectRefusal(() => fields(data, "uint8"), "INVALID_ARGUMENT", "a struct");
  expectRefusal(() => fields(data, resized(record, { extent: 0 })), "INVALID_ARGUMENT", "`count`");
  const spaced = { type: vector("uint8", { count: 2, stride: 12 }) };
  expect(fields(data, struct([spaced]))).toEqual({});
  expectRefusal(() => fields(data, struct([{ ...spaced, name: "v" }])), "UNSUPPORTED", '"v"');
  expectRefusal(
    () => fields(data, struct([{ name: "a", type: record }, f32("a.x")]), { count: 1 }),
    "INVALID_ARGUMENT",
    '"a.x"',
  );
});
