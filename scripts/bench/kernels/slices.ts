import { view } from "restride";
import { gatherWords } from "./loops/applications.js";
import * as loop from "./loops/slices.js";
import { Random } from "../random.js";
import { box, boxCopy } from "../task.js";
import { type Builder, input, words, workload } from "../workload.js";

const ringWindow: Builder<[number, number, number, number]> = (alloc, { dynamicSlice }, heads, n, width, size) => {
  const [ring, window] = [input(alloc, "float32", heads * n * width), alloc("float32", heads * size * width)];
  const beforeEnd = size >> 2;
  const start = n - beforeEnd;
  const piece = (from: number, to: number, length: number) =>
    boxCopy(
      box(ring, [heads, n * width], [heads, length * width], [0, from * width]),
      box(window, [heads, size * width], [heads, length * width], [0, to * width]),
    );
  return {
    library: () =>
      dynamicSlice(view(ring, { shape: [heads, n, width] }), {
        axis: 1,
        start,
        size,
        outOfRange: "wrap",
        into: view(window, { shape: [heads, size, width] }),
      }),
    loop: () => loop.ringWindow(ring, window, heads, n, width, start, size),
    outputs: [window],
    task: { parts: [piece(start, 0, beforeEnd), piece(0, beforeEnd, size - beforeEnd)] },
  };
};

const embeddingRows: Builder<[number, number, number]> = (alloc, { gather }, count, among, width) => {
  const [table, packed] = [input(alloc, "float32", among * width), alloc("float32", count * width)];
  const indices = new Random(4).indices(count, among);
  return {
    library: () =>
      gather(view(table, { shape: [among, width] }), indices, { into: view(packed, { shape: [count, width] }) }),
    loop: () => loop.gatherRows(table, packed, indices, width),
    outputs: [packed],
    task: { parts: [{ kind: "gather", table, width, indices, packed }] },
  };
};

/** Rows of one or four words. */
const shortRows: Builder<[number, number, number]> = (alloc, { gather }, count, among, width) => {
  const [table, packed] = [input(alloc, "float32", among * width), alloc("float32", count * width)];
  const indices = new Random(5).indices(count, among);
  const tuned = width === 1 ? gatherWords : loop.gatherQuads;
  return {
    library: () =>
      gather(view(table, { shape: [among, width] }), indices, { into: view(packed, { shape: [count, width] }) }),
    loop: () => tuned(words(table), words(packed), indices),
    outputs: [packed],
    task: { parts: [{ kind: "gather", table, width, indices, packed }] },
  };
};

const scatterAdd: Builder<[number, number, number]> = (alloc, { scatter }, count, among, width) => {
  const [table, values] = [alloc("float32", among * width), input(alloc, "float32", count * width)];
  const indices = new Random(6).indices(count, among);
  return {
    library: () =>
      scatter(view(table, { shape: [among, width] }), indices, view(values, { shape: [count, width] }), { op: "add" }),
    loop: () => loop.addRows(table, values, indices, width),
    outputs: [table],
    task: { parts: [{ kind: "add", table, width, indices, packed: values }] },
  };
};

const TWICE_IN_AN_ARENA = { arena: 2, plain: 1 };

export const slices = [
  workload("ring window", ringWindow, [32, 4096, 64, 1024], { arena: 0.9, plain: 0.9 }),
  workload("embedding rows", embeddingRows, [20000, 50000, 64], { arena: 2, plain: 0.9 }),
  workload("short rows", shortRows, [500000, 50000, 4], TWICE_IN_AN_ARENA),
  workload("single elements", shortRows, [1000000, 100000, 1], TWICE_IN_AN_ARENA),
  workload("scatter-add", scatterAdd, [50000, 10000, 64], TWICE_IN_AN_ARENA),
];
