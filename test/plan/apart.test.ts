// The two proofs that bytes lie apart, against lists of those bytes. A race would seldom show in a result.
import { expect, test } from "vitest";
import { loop, run } from "../../src/form/form.js";
import { latticesMayOverlap, mayOverlap } from "../../src/form/overlap.js";
import { copyNest } from "../../src/kernels/copy/family.js";
import { field } from "../../src/kernels/copy/fields.js";
import { TARGET, axis } from "../../src/nest/axis.js";
import { sharesOf } from "../../src/plan/shares.js";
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
    lattice: { at, bytes, lengths: loops.map(([count]) => count), strides: loops.map(([, stride]) => stride) },
    form: loops.reduceRight((child, [count, stride]) => loop(count, stride, child), run(bytes)),
  };
}

const OVERLAP_TESTS = {
  mayOverlap: (a, b) => mayOverlap(a.form, a.at, b.form, b.at),
  latticesMayOverlap: (a, b) => latticesMayOverlap(a.lattice, b.lattice),
};

test.for(Object.keys(OVERLAP_TESTS))("%s calls no two sides apart that share a byte", (name) => {
  const random = new Random(1, false);
  const pairs = range(20_000).map(() => {
    const period = random.int(2, 16);
    return [randomSide(random, period), randomSide(random, period)];
  });
  const apart = pairs.filter(([a, b]) => !OVERLAP_TESTS[name](a, b)).map((pair) => pair.map((side) => side.addresses));
  expect(apart.find(([a, b]) => a.some((address) => b.includes(address)))).toBeUndefined();
  expect(apart.length).toBeGreaterThan(5000);
});

/** The target's bytes that a share of a copy writes. */
function writtenBy({ nest: { axes, op }, offsets }, list: Int32Array) {
  const steps = axes.map(({ count, target, lookup }) =>
    range(count).map((i) => (lookup ? list[lookup.first + i] : i) * target),
  );
  return new Set(outerSum(offsets[TARGET], [...steps, range(op.cells[TARGET].bytes)]));
}

test("no two shares write one byte, and together they write all that the nest does", () => {
  const random = new Random(1, false);
  let split = 0;
  for (let round = 0; round < 20_000; round++) {
    const list = Int32Array.from(range(random.int(2, 5)), () => random.below(6));
    const lookup = { operand: TARGET, entries: undefined, first: 0, least: 0, most: 5, alignment: 1 };
    const axes = range(random.int(1, 2)).map(() => axis(random.int(2, 5), random.signed(9), random.signed(30)));
    if (random.chance(0.5)) axes.push(axis(list.length, 1, random.signed(30), lookup));
    const nest = copyNest(axes, [field(0, 0, random.int(1, 4))]);
    const written = sharesOf(nest, list, random.int(2, 4), 1).flatMap((share) => [...writtenBy(share, list)]);
    const wanted = writtenBy({ nest, offsets: [0, 0] }, list);
    if (written.length !== wanted.size || !written.every((each) => wanted.has(each))) expect.fail(`round ${round}`);
    if (sharesOf(nest, list, 2, 1).length > 1) split++;
  }
  expect(split).toBeGreaterThan(5000);
});
