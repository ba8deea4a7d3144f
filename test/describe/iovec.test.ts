import { expect, test } from "vitest";
import { iovec, pack } from "../../src/index.js";
import { detach, expectRefusal, range } from "../helpers.js";

test("a list that grows by nesting is opened once, however deep", () => {
  const entries = range(100_000).map((i) => Uint8Array.of(i));
  const list = entries.reduce((before, entry) => iovec([before, entry]), iovec([]));
  expect(pack(list)).toEqual(Uint8Array.from(range(100_000)));
});

test("an entry that is lost before a nested list is first used is DETACHED", () => {
  const buffer = new ArrayBuffer(400);
  const list = iovec([iovec(range(100).map((i) => new Uint8Array(buffer, 4 * i, 2))), new Uint8Array(1)]);
  detach(new Uint8Array(buffer));
  expectRefusal(() => pack(list), "DETACHED", "`source`");
});
