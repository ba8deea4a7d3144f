import { expect, test } from "vitest";
import { Handle } from "../../src/core/handle.js";
import { view } from "../../src/index.js";
import { stridedTask } from "../../src/move/tasks.js";

/** A nest that records what it was made from. */
const recording = (axes, types, settings) => ({ axes, op: { types, settings } });
const recordingToo = (axes, types, settings) => recording(axes, types, settings);

const operand = (options = {}) =>
  view(new Uint8Array(256), { dtype: "int16", shape: [2, 3], strides: [3, 1], ...options });
const SETTINGS = {
  flag: false,
  count: 1,
  name: "a",
  absent: undefined,
  list: [1, 2],
  inner: { flag: false, count: 1 },
};

function nestOf({ maker = recording, settings = SETTINGS, lengths = [2, 3], operands = [operand(), operand()] } = {}) {
  return stridedTask(maker, settings, lengths, operands.map(Handle.open)).nest;
}

test("equal work has one nest, wherever its arrays lie", () => {
  const elsewhere = [operand({ byteOffset: 8 }), operand({ byteOffset: 2 })];
  expect(nestOf({ settings: structuredClone(SETTINGS), operands: elsewhere })).toBe(nestOf());
});

test("a change in anything that the maker of a nest can see gives another nest", () => {
  const settings = [
    { flag: true },
    { count: 2 },
    { count: 1.5 },
    { name: "b" },
    { absent: 0 },
    { list: [2, 1] },
    { list: [1, 2, 0] },
    { inner: { flag: true, count: 1 } },
    { inner: { flag: false, size: 1 } },
    { inner: { flag: false }, added: 1 },
  ].map((change) => ({ settings: { ...SETTINGS, ...change } }));
  const operands = [{ dtype: "uint16" }, { byteOrder: "big" }, { strides: [4, 1] }].flatMap((change) => [
    { operands: [operand(change), operand()] },
    { operands: [operand(), operand(change)] },
  ]);
  const others = [{ maker: recordingToo }, { lengths: [2, 2] }, { operands: [operand(), operand(), operand()] }];
  for (const change of [...settings, ...operands, ...others]) {
    const usual = nestOf();
    expect(nestOf(change), JSON.stringify(change.settings ?? Object.keys(change))).not.toBe(usual);
  }
});
