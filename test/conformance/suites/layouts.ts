import { holds, same, throws } from "../assertions.js";
import { crc, noise } from "../bytes.js";
import { layoutRegion, ramp } from "../inputs.js";

function checkProperties({ api, given }) {
  const { expect } = given;
  const layout = api.layoutFromJSON(given.layout);
  const again = api.layoutFromJSON(JSON.parse(JSON.stringify(layout)));
  for (const name of ["size", "lb", "extent", "trueLb", "trueExtent"]) {
    same(name, layout[name], expect[name]);
    same(`${name} after toJSON`, again[name], expect[name]);
  }
  if (given.count === 1) same("segmentCount", layout.segmentCount, expect.segments);
}

async function check(trial) {
  const { api, given, place } = trial;
  const { expect } = given;
  checkProperties(trial);

  const { memory, region } = layoutRegion(trial);
  const packedNoise = (seed: number) => noise(region.byteLength, seed);
  same("pack", crc(await api.pack(region)), expect.packed);
  same("pack into", crc(await api.pack(region, { into: place(packedNoise(7)) })), expect.packed);
  const swapped = await api.pack(region, { byteOrder: "big", into: place(packedNoise(8)) });
  same("pack big-endian", crc(swapped), expect.packedBig);

  // A layout that names a byte twice has no one right result as a target.
  if (expect.unpacked === undefined) return;
  await api.unpack(place(packedNoise(given.seed + 1)), region);
  same("unpack", crc(memory), expect.unpacked);
  const target = layoutRegion(trial);
  await api.copy(region, target.region);
  same("copy", crc(target.memory), expect.unpacked);
  const big = place(await api.pack(region, { byteOrder: "big" }));
  await api.unpack(packedNoise(9), region);
  await api.unpack(big, region, { byteOrder: "big" });
  same("unpack big-endian", crc(memory), expect.unpacked);
}

const rules = {
  "struct fields are placed as in C, or packed"({ struct, region, pack }) {
    const fields = [{ type: "uint8" }, { name: "x", type: "int16" }, { type: "uint8" }];
    holds(pack(region(ramp(Uint8Array, 12), struct(fields).field("x"), { count: 2 })), [2, 3, 8, 9]);
    holds(pack(region(ramp(Uint8Array, 8), struct(fields, { packed: true }).field("x"), { count: 2 })), [1, 2, 5, 6]);
  },
  "a typed array's own offset counts"({ pack }) {
    holds(new Int32Array(pack(ramp(Int32Array, 4).subarray(2)).buffer), [2, 3]);
  },
  "a longer `into` keeps its tail"({ pack }) {
    const into = ramp(Uint8Array, 4);
    holds(pack(Uint8Array.of(9, 9), { into }), [9, 9]);
    holds(into, [9, 9, 2, 3]);
  },
  "unpack reads its source first"({ vector, region, unpack }) {
    const data = ramp(Uint8Array, 8);
    unpack(data.subarray(0, 4), region(data, vector("uint8", { count: 4, stride: 2 })));
    holds(data, [0, 1, 1, 3, 2, 5, 3, 7]);
  },
  "a region stays inside its data"({ region }) {
    throws("region", "OUT_OF_BOUNDS", () => region(new Uint8Array(16).subarray(0, 4), "float64"));
  },
};

export const layouts = { file: "layouts", check, rules };
