// Layouts, as JSON.
import { call } from "../calls.js";
import type { Random } from "../random.js";
import { progression } from "../reference/dtypes.js";
import { extentOf, typemapOf } from "../reference/layouts.js";
import { anyDType, anyDivisor, anyFactors, anyIntegers, anyParts, anyShape } from "./shapes.js";

/** Where blocks of these lengths start: in order or shuffled, evenly spaced or not, and at times on top of each other. */
function anyStarts(random: Random, lengths: number[], mostGap: number) {
  const bulk = lengths.length > 8 ? random.fork() : random;
  const gaps = random.list(random.pick([1, 2, 3, 17]), () => random.int(0, mostGap));
  const [shuffled, periodic, repeated] = [random.chance(0.4), random.chance(0.4), random.chance(0.07)];
  const order = shuffled ? bulk.shuffled(progression(lengths.length)) : progression(lengths.length);
  const starts = lengths.map(() => 0);
  let next = random.signed(5);
  for (const [i, block] of order.entries()) {
    starts[block] = repeated ? bulk.signed(lengths.length) : next;
    next += lengths[block] + (periodic ? gaps[i % gaps.length] : bulk.pick(gaps));
  }
  // One block out of step must not be taken for part of a pattern.
  if (periodic && lengths.length > 0 && random.chance(0.3)) starts[random.below(lengths.length)] = next + 1;
  return starts;
}

function displaced(random: Random, type, lengths: number[]) {
  if (random.chance(0.6)) return { displacements: anyStarts(random, lengths, 3) };
  const extent = Math.abs(extentOf(typemapOf(type)));
  const byteLengths = lengths.map((length) => length * extent);
  return { byteDisplacements: anyStarts(random, byteLengths, 9) };
}

/** Each makes a layout of exactly `copies` copies of `type`. */
const COPIERS = [
  (_random: Random, type, copies: number) => ({ kind: "contiguous", type, count: copies }),

  function vector(random: Random, type, copies: number) {
    const blockLength = anyDivisor(random, copies);
    const extent = extentOf(typemapOf(type));
    const sign = random.pick([1, 1, 1, -1]);
    const stride = random.chance(0.1)
      ? random.signed(2)
      : sign * (blockLength + random.pick([1, 0, 2, 3, blockLength]));
    const step = random.chance(0.3) ? { byteStride: stride * extent + sign * random.below(9) } : { stride };
    return { kind: "vector", type, count: copies / blockLength, blockLength, ...step };
  },

  function indexedBlock(random: Random, type, copies: number) {
    const blockLength = random.chance(0.5) ? anyDivisor(random, copies) : undefined;
    const lengths = progression(copies / (blockLength ?? 1), 0, blockLength ?? 1);
    return { kind: "indexedBlock", type, blockLength, ...displaced(random, type, lengths) };
  },

  function indexed(random: Random, type, copies: number) {
    const blockLengths = anyParts(random, copies, random.size(copies + 1));
    return { kind: "indexed", type, blockLengths, ...displaced(random, type, blockLengths) };
  },

  function subarray(random: Random, type, copies: number) {
    const size = anyFactors(random, copies, random.int(1, 3));
    const start = size.map(() => random.pick([0, 0, 1, 2]));
    const shape = size.map((length, axis) => start[axis] + length + random.pick([0, 0, 1, 3]));
    return { kind: "subarray", type, shape, size, start, order: random.maybe("C", "F") };
  },
];

function anyResized(random: Random, type) {
  const { trueLb, trueUb } = typemapOf(type);
  const roomy = random.pick([1, 1, -1]) * (trueUb - trueLb + random.below(9));
  const extent = random.chance(0.2) ? random.signed(16) : roomy || 0;
  return { kind: "resized", type, lb: random.chance(0.5) ? random.signed(9) : undefined, extent };
}

function structOf(random: Random, fields: { type; count?: number }[]) {
  const packed = random.maybe(true, false);
  if (random.chance(0.5)) return { kind: "struct", fields, packed };
  const lengths = fields.map(({ type, count = 1 }) => count * Math.abs(extentOf(typemapOf(type))));
  const starts = anyStarts(random, lengths, 9);
  return { kind: "struct", fields: fields.map((field, i) => ({ ...field, byteOffset: starts[i] })), packed };
}

/** A layout of exactly `count` elements of one dtype. */
export function layoutOf(random: Random, dtype: string, count: number, depth = random.int(1, 3)) {
  if (depth <= 0) return count === 1 ? dtype : { kind: "contiguous", type: dtype, count };
  const style = random.below(8);
  if (style === 7) return anyResized(random, layoutOf(random, dtype, count, depth - 1));
  if (style === 6) {
    const parts = anyParts(random, count, random.size(Math.min(count + 1, depth > 1 ? 6 : 80)));
    const fields = parts.map((part) => {
      const copies = anyDivisor(random, part);
      return { type: layoutOf(random, dtype, part / copies, depth - 1), count: copies };
    });
    return structOf(random, fields);
  }
  const inner = depth > 1 ? anyDivisor(random, count) : 1;
  return random.pick(COPIERS)(random, layoutOf(random, dtype, inner, depth - 1), count / inner);
}

function anyDarray(random: Random, type, budget: number) {
  const shape = anyShape(random, 2 * budget, random.int(1, 3));
  const distributions = shape.map(() => random.pick(["block", "cyclic", "none"]));
  const grid = distributions.map((each) => (each === "none" ? 1 : random.int(1, 3)));
  const least = (axis: number) => (distributions[axis] === "block" ? Math.ceil(shape[axis] / grid[axis]) || 1 : 1);
  const blockSizes = random.chance(0.6)
    ? shape.map((_, axis) => (random.chance(0.7) ? least(axis) + random.below(4) : null))
    : undefined;
  const rank = random.below(grid.reduce((all, each) => all * each));
  return { kind: "darray", type, shape, grid, rank, distributions, blockSizes, order: random.maybe("C", "F") };
}

/** A layout of any kinds and dtypes, with about `budget` elements at most. Parts of it may be empty. */
export function anyLayout(random: Random, budget: number, depth = random.int(1, 4)) {
  if (depth === 0) return anyDType(random);
  const style = random.below(7);
  if (style === 6) return anyResized(random, anyLayout(random, budget, depth - 1));
  if (style >= 4) {
    const count = random.chance(0.03) ? 0 : random.size(Math.min(budget + 1, depth > 1 ? 6 : 80));
    const fields = random.list(count, () => {
      const copies = random.maybe(1, 2, 3, 0);
      const inner = Math.ceil(budget / count / (copies || 1));
      return { type: anyLayout(random, inner, random.below(depth)), count: copies };
    });
    return structOf(random, fields);
  }
  const type = anyLayout(random, random.size(budget), depth - 1);
  const room = Math.ceil(budget / (typemapOf(type).dtypes.length || budget));
  if (style === 3) return anyDarray(random, type, room);
  return random.pick(COPIERS)(random, type, random.chance(0.04) ? 0 : random.int(Math.ceil(room / 4), room));
}

/** The calls of the constructors that build a layout. */
export function constructed(random: Random, json) {
  if (typeof json === "string") return json;
  const { kind, type, fields, ...options } = json;
  for (const key of ["displacements", "byteDisplacements", "blockLengths", "size"])
    if (options[key]) options[key] = anyIntegers(random, options[key]);
  const made = fields?.map((field) => ({ ...field, type: constructed(random, field.type) }));
  return call(kind, made ?? constructed(random, type), options);
}
