import { expect, test, vi } from "vitest";
import { dynamicSlice, dynamicUpdateSlice, gather, scatter, view } from "../../src/index.js";
import { planNest } from "../../src/plan/planner.js";
import { counting, expectRefusal, range } from "../helpers.js";

vi.mock("../../src/plan/planner.js", { spy: true });

test("a new start on the same shapes plans nothing again, and a ring plans each place to wrap at once", () => {
  const [base, part] = [
    view(counting(Float32Array, 12 * 100 * 8), { shape: [12, 100, 8] }),
    view(new Float32Array(12 * 30 * 8), { shape: [12, 30, 8] }),
  ];
  function move(start: number) {
    dynamicSlice(base, { axis: 1, start, size: 30, ring: true, into: part });
    expect(part.get(1, 29, 7)).toBe(base.get(1, (start + 29) % 100, 7));
    dynamicUpdateSlice(base, part, { axis: 1, start, ring: true });
  }
  function plansFor(starts: number[]) {
    vi.mocked(planNest).mockClear();
    starts.forEach(move);
    return vi.mocked(planNest).mock.calls.length;
  }
  // Enough work to load the kernels, after which plans stay as they are.
  view(new Uint8Array(1 << 16))
    .flip()
    .toTypedArray();
  expect(plansFor([0])).toBeGreaterThan(0);
  expect(plansFor(range(71))).toBe(0);
  plansFor([85]);
  expect(plansFor([85, 3, 85])).toBe(0);
});

test.for([Array, Int32Array, BigInt64Array, Float64Array])(
  "a bad index in a list names its place, and nothing is written",
  (List) => {
    const data = new Float32Array(10);
    const indices = List.from(
      range(5000).map((i) => (i === 4321 ? 10 : i % 10)),
      List === BigInt64Array ? BigInt : Number,
    );
    const message = /`indices\[4321\]` must lie from 0 to 9 on axis 0, got 10/;
    expectRefusal(() => scatter(view(data), indices, view(new Float32Array(5000).fill(1))), "OUT_OF_BOUNDS", message);
    expectRefusal(() => gather(view(data), indices), "OUT_OF_BOUNDS", message);
    expect([...data]).toEqual(Array(10).fill(0));
  },
);

test("sums are made in the order of the list", () => {
  const total = Float32Array.of(0);
  scatter(view(total), [0, 0, 0], view(Float32Array.of(1e8, 1, -1e8)), { op: "add" });
  scatter(view(total), [0, 0, 0], view(Float32Array.of(1e8, -1e8, 1)), { op: "add" });
  expect(total[0]).toBe(1);
});

test("a gather may reorder its own base", () => {
  const cache = view(counting(Int32Array, 6), { shape: [3, 2] });
  expect([...gather(cache, [2, 0, 0], { into: cache }).toTypedArray()]).toEqual([4, 5, 0, 1, 0, 1]);
});

test("a long list of uint32 is used as it is, and an entry past 2^31 is still out of range", () => {
  const indices = Uint32Array.from({ length: 3000 }, (_, i) => (i * 7) % 10);
  const totals = new Float64Array(10);
  const values = new Float64Array(3000).fill(0.5);
  scatter(totals, indices, values, { op: "add" });
  expect([...totals]).toEqual(Array(10).fill(150));

  indices[2999] = 2 ** 32 - 1;
  expect(() => scatter(totals, indices, values, { op: "add" })).toThrow(/indices\[2999\].*4294967295/);
  expect([...totals]).toEqual(Array(10).fill(150));
});
