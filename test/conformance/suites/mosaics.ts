// Trees of concat, stack and pad, read and written in every way.
import { holds, same, throws } from "../assertions.js";
import { crc, noise } from "../bytes.js";
import { ITEM_SIZE, finiteArray, finiteBytes, follow, product, ramp } from "../inputs.js";

/** The case's mosaic, and for each of its views a function that reads the bytes, little-endian. */
function build({ api, given, place }) {
  const { dtype, seed } = given;
  const size = ITEM_SIZE[dtype];
  const leaves = [];
  function make(tree) {
    if (typeof tree === "number") return tree;
    if (tree.pad) return api.pad(make(tree.pad), tree.widths, { mode: tree.mode, value: tree.value });
    if (tree.stack) return api.stack(tree.stack.map(make), { axis: tree.axis });
    if (tree.concat) return api.concat(tree.concat.map(make), { axis: tree.axis });
    const ordered = (bytes) => (tree.byteOrder === "big" ? bytes.map((_, i) => bytes[i ^ (size - 1)]) : bytes);
    const memory = place(ordered(finiteBytes(dtype, product(tree.shape), seed + leaves.length)));
    leaves.push(() => ordered(memory));
    return api.view(memory, { dtype, ...tree });
  }
  return { mosaic: follow(make(given.tree), given.steps), leaves };
}

async function check(trial) {
  const { api, given, place } = trial;
  const { dtype, seed, expect } = given;
  const { mosaic, leaves } = build(trial);
  same("shape", mosaic.shape, expect.shape);
  same("toTypedArray", crc(mosaic.toTypedArray()), expect.packed);
  same("pack", crc(await api.pack(mosaic, { byteOrder: "little" })), expect.packed);

  const [cursor, pieces] = [api.cursor(mosaic, { byteOrder: "little" }), place(noise(mosaic.byteLength, 1))];
  const cut = Math.floor(pieces.length / 3);
  cursor.seek(cut);
  cursor.read(pieces.subarray(cut));
  cursor.seek(0);
  cursor.read(pieces.subarray(0, cut));
  same("cursor", crc(pieces), expect.packed);

  const turned = finiteArray(trial, dtype, expect.shape, 2, "F");
  await api.copy(mosaic, turned);
  same("copy", crc(turned.toTypedArray({ order: "F" })), expect.packedF);
  const halved = finiteArray(trial, "float32", expect.shape, 3);
  await api.convert(mosaic, halved, { scale: 0.5 });
  same("convert", crc(halved.toTypedArray()), expect.halved);

  // One with a constant or a border is no target.
  if (expect.written === undefined) return;
  await api.copy(finiteArray(trial, dtype, expect.shape, seed - 1), mosaic);
  same("copy into", crc(await api.pack(api.iovec(leaves.map((read) => read())))), expect.written);
}

const rules = {
  "parts must fit"({ view, concat, pad, copy }) {
    const part = view(new Uint8Array(4), { shape: [2, 2] });
    throws("dtypes", "TYPE_MISMATCH", () => concat([part, view(new Int8Array(4), { shape: [2, 2] })]));
    throws("shapes", "SIZE_MISMATCH", () => concat([part, view(new Uint8Array(3), { shape: [1, 3] })]));
    throws("a scalar that does not fit", "INVALID_ARGUMENT", () => concat([part, 256]));
    throws("a flat list of widths", "INVALID_ARGUMENT", () => pad(part, [1, 2]));
    throws("a padded target", "INVALID_ARGUMENT", () => copy(new Uint8Array(16), pad(part, 1)));
  },
  "a mosaic reads its parts first, and when it is used"({ view, concat, copy }) {
    const data = new Uint8Array(5);
    const rolled = concat([view(data).slice({ start: 3 }), view(data).slice({ stop: 3 })]);
    data.set([1, 2, 3, 4, 5]);
    copy(rolled, data);
    holds(data, [4, 5, 1, 2, 3]);
  },
  "fill leaves gaps"({ view, fill }) {
    const data = new Int16Array(5);
    fill(view(data).slice({ step: 2 }), -7);
    holds(data, [-7, 0, -7, 0, -7]);
  },
  "a prepared mosaic takes a list of stand-ins"({ view, stack, prepare }) {
    const frames = new Uint8Array(4);
    const transfer = prepare(stack([view(new Uint8Array(2)), view(new Uint8Array(2))], { axis: 1 }), frames);
    transfer.run([Uint8Array.of(1, 2), Uint8Array.of(3, 4)]);
    holds(frames, [1, 3, 2, 4]);
  },
  "fields are views"({ struct, fields }) {
    const members = [
      { name: "id", type: "uint8" },
      { name: "xy", type: "int16", count: 2 },
    ];
    const record = struct(members, { packed: true });
    const { id, xy } = fields(ramp(Uint8Array, 11), record, { byteOffset: 1, byteOrder: "big" });
    same("shapes", [id.shape, xy.shape], [[2], [2, 2]]);
    holds([...id.toTypedArray(), ...xy.toTypedArray()], [1, 6, 0x203, 0x405, 0x708, 0x90a]);
    throws("half a record", "SIZE_MISMATCH", () => fields(new Uint8Array(11), record));
  },
  "align gives WGSL's offsets, and is stored"({ struct, layoutFromJSON }) {
    const vec3 = (name: string) => ({ name, type: "float32", count: 3, align: 16 });
    const record = layoutFromJSON(JSON.parse(JSON.stringify(struct([{ type: "float32" }, vec3("a"), vec3("b")]))));
    holds([record.field("a").trueLb, record.field("b").trueLb, record.extent, record.alignment], [16, 32, 48, 16]);
  },
  "convertAll checks and reads before it writes"({ view, convertAll }) {
    const [a, b] = [Uint8Array.of(1, 2), Uint8Array.of(3, 4)];
    throws("the second move", "SIZE_MISMATCH", () =>
      convertAll([
        [9, view(a)],
        [view(b), view(new Uint8Array(3))],
      ]),
    );
    convertAll([
      [view(a), view(b)],
      [view(b), view(a), { scale: 2 }],
    ]);
    holds([...a, ...b], [6, 8, 1, 2]);
  },
};

export const mosaics = { file: "mosaics", check, rules };
