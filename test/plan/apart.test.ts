// The two proofs that bytes lie apart, against lists of those bytes. A race would seldom show in a result.
import { expect, test } from "vitest";
import { loop, run } from "../../src/plan/form.js";
import { axis, field } from "../../src/plan/nest.js";
import { mayOverlap } from "../../src/plan/overlap.js";
import { shifted } from "../../src/plan/steps.js";
import { planSweeps } from "../../src/plan/sweeps.js";
import { writeApart } from "../../src/plan/writes.js";
import { Random } from "../fuzz/random.js";
import { outerSum, progression } from "../fuzz/reference/dtypes.js";
import { range } from "../helpers.js";

/** Short runs in two loops. Sides with one `period` often lie between each other. */
function randomSide(random: Random, period: number) {
  const [at, bytes] = [random.below(30), random.int(1, 4)];
  const loops = [period * random.pick([1, -1, 2]), random.signed(9)].map((stride) => [random.int(1, 3), stride]);
  return {
    at,
    addresses: outerSum(at, [...loops.map(([count, stride]) => progression(count, stride)), range(bytes)]),
    form: loops.reduceRight((child, [count, stride]) => loop(count, stride, child), run(bytes)),
    plan: shifted(
      planSweeps({ axes: loops.map(([count, stride]) => axis(count, 0, stride)), fields: [field(0, 0, bytes)] }, "js"),
      0,
      at,
    ),
  };
}

test.for([
  { name: "mayOverlap", areApart: (a, b) => !mayOverlap(a.form, a.at, b.form, b.at) },
  { name: "writeApart", areApart: (a, b) => writeApart(a.plan, b.plan) },
])("$name calls no two sides apart that share a byte", ({ areApart }) => {
  const random = new Random(1, false);
  const pairs = range(20_000).map(() => {
    const period = random.int(2, 16);
    return [randomSide(random, period), randomSide(random, period)];
  });
  const apart = pairs.filter(([a, b]) => areApart(a, b)).map((pair) => pair.map((side) => side.addresses));
  expect(apart.find(([a, b]) => a.some((address) => b.includes(address)))).toBeUndefined();
  expect(apart.length).toBeGreaterThan(5000);
});
