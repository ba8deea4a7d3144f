// Measures memory, in bytes, in a process that has `--expose-gc`.
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import {
  Arena,
  convert,
  copy,
  cursor,
  dynamicSlice,
  gather,
  indexedBlock,
  iovec,
  pack,
  packStream,
  quantile,
  region,
  toDense,
  toSparse,
  unpackStream,
  vector,
  view,
} from "restride";
import { Random } from "../../fuzz/random.js";

async function used() {
  // Weak references hold until the turn ends, and buffers are freed after the collection.
  for (let round = 0; round < 3; round++) await sleep(20).then(() => globalThis.gc());
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

const random = new Random(1, false);
const arena = new Arena({ capacity: 2 ** 20 });

/** Eight calls, on shapes that seldom come again. */
function mixedCalls() {
  const shape = [random.int(1, 40), random.int(1, 40)];
  const [length, pitch] = [shape[0] * shape[1], shape[1] + random.below(50)];
  arena.scope(() => {
    const data = random.chance(0.5) ? arena.alloc("float32", shape[0] * pitch) : new Float32Array(shape[0] * pitch);
    const [matrix, other] = [
      view(data, { shape, strides: [pitch, 1] }),
      view(arena.alloc("float32", length), { shape, order: "F" }),
    ];
    copy(matrix, other);
    convert(other, matrix, { scale: random.below(1000) });
    pack(iovec([region(data, vector("float32", { count: shape[0], stride: pitch })), other]));
    cursor(matrix).read(new Uint8Array(random.below(99)));
    gather(matrix, [0, random.below(shape[0])]);
    dynamicSlice(matrix, { start: random.below(99), size: random.below(9), outOfRange: "wrap" });
    toDense(toSparse(matrix));
  });
}

const MEASURES = {
  /** What a million calls add, once the caches are full. */
  async growth() {
    for (let i = 0; i < 10_000; i++) mixedCalls();
    const before = await used();
    for (let i = 0; i < 125_000; i++) mixedCalls();
    return (await used()) - before;
  },

  /** What stays after work on 64 MiB that is then dropped. */
  async kept() {
    mixedCalls();
    const before = await used();
    (() => {
      const data = new Float32Array(2 ** 24);
      const matrix = view(data, { shape: [4096, 4096] });
      const displacements = Int32Array.from({ length: 2 ** 21 }, () => random.below(data.length));
      pack(region(data, indexedBlock("float32", { displacements })));
      gather(view(data), displacements);
      copy(matrix.transpose(), matrix);
      convert(matrix.flip(0), matrix, { scale: 2 });
      toDense(toSparse(matrix), { into: matrix });
    })();
    return (await used()) - before;
  },

  /** What stays after copies between long lists, each of which is dropped after it has been a source and a target. */
  async chainedLayouts(count: number) {
    const [from, to] = [new Int32Array(count), new Int32Array(count)];
    const anyLayout = () => indexedBlock("int32", { displacements: from.map(() => random.below(count)) });
    let last = anyLayout();
    copy(region(from, anyLayout()), region(to, last));
    const before = await used();
    for (let i = 0; i < 60; i++) {
      const next = anyLayout();
      copy(region(from, next), region(to, last));
      last = next;
    }
    const bytes = (await used()) - before;
    return last.size === 4 * count ? bytes : NaN;
  },

  /** What stays after 300 conversions, each with a list and a shape of its own. */
  async scaleLists(count: number) {
    convert(new Uint8Array(count), "float32");
    const before = await used();
    for (let length = count; length < count + 300; length++)
      convert(new Uint8Array(length), "float32", { scale: new Array(length).fill(length), axis: 0 });
    return (await used()) - before;
  },

  /** What the process grows by at most, over gathers whose lists get longer with no pause between them. */
  growingLists(count: number) {
    const indices = Array.from({ length: count }, (_, i) => i);
    const [base, into] = [view(new Float32Array(count)), view(new Float32Array(count))];
    const before = process.resourceUsage().maxRSS;
    for (const list = []; list.length < count;) {
      list.push(indices[list.length]);
      gather(base, list, { into: into.slice({ stop: list.length }) });
    }
    return 1024 * (process.resourceUsage().maxRSS - before);
  },

  /** What a layout of `count` random indices holds. */
  async layout(count: number) {
    const displacements = Int32Array.from({ length: count }, () => random.below(2 ** 24));
    const before = await used();
    const layout = indexedBlock("float32", { blockLength: 3, displacements });
    const bytes = (await used()) - before;
    return layout.size === 12 * displacements.length ? bytes : NaN;
  },

  /** What the process grows by at most, for the percentiles of `count` different floats, and then of equal ones. */
  quantiles(count: number) {
    const data = new Float32Array(count);
    for (let i = 0; i < count; i++) data[i] = ((i * 7919) % count) / count;
    const q = Array.from({ length: 101 }, (_, i) => i / 100);
    const before = process.resourceUsage().maxRSS;
    const isRight = quantile(data, q).every((value, i) => Math.abs(value - q[i]) < 1e-7);
    const areEqual = quantile(data.fill(7), q).every((value) => value === 7);
    return isRight && areEqual ? 1024 * (process.resourceUsage().maxRSS - before) : NaN;
  },

  /** What the process grows by at most, while a strided 256 MiB goes through streams. */
  async stream() {
    const [source, target] = [0, 1].map((value) =>
      view(new Float32Array(2 ** 27).fill(value + 1), { shape: [2 ** 26, 2] }).slice(null, 0),
    );
    const before = process.resourceUsage().maxRSS;
    await packStream(source).pipeTo(unpackStream(target));
    return target.get(2 ** 26 - 1) === 1 ? 1024 * (process.resourceUsage().maxRSS - before) : NaN;
  },
};

export default ({ name, count }) => MEASURES[name](count);
