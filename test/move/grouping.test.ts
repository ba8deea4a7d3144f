// Planning a group takes long, so the parts of a mosaic move one by one until they have moved enough to repay it.
import { expect, onTestFinished, test, vi } from "vitest";
import { CALLING_THREAD } from "../../src/exec/executor.js";
import { pad, stack, view } from "../../src/index.js";
import { onPath } from "../executors.js";
import { counting, range } from "../helpers.js";

/** For each of `calls` copies, how many of its tasks were groups. It checks each result. */
function groupCounts(source, calls: number) {
  const run = vi.spyOn(CALLING_THREAD, "run");
  onTestFinished(() => run.mockRestore());
  const results = new Set<string>();
  const counts = range(calls).map(() => {
    run.mockClear();
    results.add(Buffer.from(source.toTypedArray().buffer).toString("base64"));
    return run.mock.calls.filter(([{ nest }]) => nest.op.family.name === "records").length;
  });
  const wanted = Buffer.alloc(source.byteLength);
  onPath("js").copy(source, wanted);
  expect([...results].map((each) => each === wanted.toString("base64"))).toEqual([true]);
  return counts;
}

test("the many parts of a transposed border are grouped only when the call keeps coming up", () => {
  const array = view(counting(Int32Array, 24 * 36 * 8), { shape: [24, 36, 1, 8] });
  const widths = [[14, 2], null, [4, 0], [14, 14]] as const;
  const counts = groupCounts(pad(array, widths, { mode: "reflect" }).transpose(3, 1, 0, 2), 30);
  expect(counts[0]).toBe(0);
  expect(counts.at(-1)).toBeGreaterThan(0);
});

test("large planes are grouped at once", () => {
  const planes = range(3).map(() => counting(Uint8Array, 2 ** 18));
  expect(groupCounts(stack(planes, { axis: 1 }), 1)).toEqual([1]);
});
