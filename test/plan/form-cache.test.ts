// Lists of one length and one span have one hash, so only a comparison of their forms tells their plans apart.
import { expect, test } from "vitest";
import { indexedBlock, pack, region, unpack } from "../../src/index.js";
import { range } from "../helpers.js";

const LISTS = [
  [0, 7, 2, 11, 5, 3, 19],
  [0, 2, 7, 11, 3, 5, 19],
  [0, 9, 1, 14, 6, 4, 19],
];
const TWICE = [...LISTS, ...LISTS];

test("sources whose lists have one length and span each get their own plan", () => {
  const data = Uint8Array.from(range(20));
  for (const displacements of TWICE) {
    expect([...pack(region(data, indexedBlock("uint8", { displacements })))]).toEqual(displacements);
  }
});

test("targets whose lists have one length and span each get their own plan", () => {
  for (const displacements of TWICE) {
    const data = new Uint8Array(20);
    unpack(Uint8Array.of(1, 2, 3, 4, 5, 6, 7), region(data, indexedBlock("uint8", { displacements })));
    expect([...data]).toEqual(range(20).map((at) => displacements.indexOf(at) + 1));
  }
});
