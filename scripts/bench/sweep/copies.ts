// Random copies: permutations, and runs with gaps on either side.
import { prepare, view } from "../../../src/index.js";
import { product } from "../task.js";
import { type Maker, denseStrides, values } from "./case.js";
import { nestedLoop } from "./loops.js";
import type { Random } from "../random.js";

const ELEMENTS = [
  [1, "uint8"],
  [2, "int16"],
  [4, "int32"],
  [8, "float64"],
  [16, "complex128"],
] as const;

/** One `set` for each of millions of shorter runs would take the sweep's whole time, and never wins. */
const LEAST_RUN_BYTES = 32;
/** Runs far apart are fewer, so that they span no more than this, or twice their own bytes. */
const MOST_SPAN_BYTES = 2 ** 26;

interface Move {
  name: string;
  shape: number[];
  /** Of the source and the target, in elements. */
  strides: number[][];
}
type Mover = (random: Random, elements: number, width: number, rounded: (length: number) => number) => Move;

const runs: Mover = (random, elements, width, rounded) => {
  const run = rounded(random.between(1, Math.min(4096 / width, elements / 2)));
  const pitch = Math.max(run + 1, rounded(run * random.between(1.05, 16)));
  const mostSpan = Math.max(MOST_SPAN_BYTES / width, 2 * elements);
  const count = Math.max(2, Math.round(Math.min(elements / run, mostSpan / pitch)));
  const isPacking = random.chance(0.5);
  return {
    name: `${isPacking ? "pack" : "unpack"} ${count} runs of ${run * width} B, ${pitch * width} B apart`,
    shape: [count, run],
    strides: (isPacking ? [pitch, run] : [run, pitch]).map((stride) => [stride, 1]),
  };
};

const permutation: Mover = (random, elements, width, rounded) => {
  const shares = Array.from({ length: 2 + random.below(5) }, () => 0.1 + random.next());
  const total = shares.reduce((a, b) => a + b);
  const stored = shares.map((share) => Math.max(2, rounded(elements ** (share / total))));
  while (product(stored) > 2 * elements) stored[stored.indexOf(Math.max(...stored))] >>= 1;
  const order = random.permutation(stored.length);
  const shape = order.map((axis) => stored[axis]);
  return {
    name: `permute ${stored.join("x")} by ${order.join("")}, width ${width}`,
    shape,
    strides: [order.map((axis) => denseStrides(stored)[axis]), denseStrides(shape)],
  };
};

export const randomCopy: Maker = (random, bytes, alloc) => {
  const [width, dtype] = random.pick(ELEMENTS);
  const rounded = random.chance(0.4) ? (length: number) => 2 ** Math.round(Math.log2(length)) : Math.round;
  const { name, shape, strides } = (random.seed % 2 ? permutation : runs)(random, bytes / width, width, rounded);
  const [word, words] = dtype === "complex128" ? (["float64", 2] as const) : [dtype, 1];
  const [source, target] = strides.map((each) => {
    const span = each.reduce((sum, stride, axis) => sum + stride * (shape[axis] - 1), 1);
    const array = values(alloc, word, words * span);
    return { array, view: view(array, { dtype, shape, strides: each }), strides: [...each.map((x) => x * words), 1] };
  });
  const runBytes = strides[0].at(-1) === 1 ? width * shape[shape.length - 1] : width;
  return {
    name,
    bytes: product(shape) * width,
    library: ({ copy }) => copy(source.view, target.view),
    loop: nestedLoop([...shape, words], { x: source, y: { ...target, access: "write" } }, "y = x;"),
    outputs: [target.array],
    paths: runBytes >= LEAST_RUN_BYTES ? ["staged", "js", "runs"] : ["staged", "js"],
    explain: () => prepare(source.view, target.view).explain().text,
  };
};
