// `resize` and `mix` where the fuzzer seldom goes: long sums, many tiles, many axes, and what a job costs.
import { afterAll, describe, expect, test, vi } from "vitest";
import { CALLING_THREAD, type Task } from "../../src/exec/executor.js";
import { finish } from "../../src/exec/jobs.js";
import { Arena, concat, convert, copy, mix, pad, resize, stack, view } from "../../src/index.js";
import { WeightTable } from "../../src/kernels/weights/table.js";
import { MOST_SENT_BYTES } from "../../src/ops/posted-views.js";
import { resizePhases } from "../../src/ops/weighted/resize.js";
import { startThread } from "../../src/parallel/threads.js";
import { crc, noise } from "../conformance/bytes.js";
import { onPath, splittingPool } from "../executors.js";
import { product } from "../fuzz/reference/dtypes.js";
import { filterTaps, matrixTaps, weightedSums } from "../fuzz/reference/weighted.js";
import { detach, expectRefusal, range } from "../helpers.js";

vi.mock("../../src/parallel/threads.js", { spy: true });

const SUMMING = ["linear", "cubic", "lanczos", "area"];
const FILTERS = ["nearest", ...SUMMING];
/** Those that the kernels read as they are. */
const DTYPES = ["uint8", "int16", "uint16", "float32", "float64"];

const values = (array) => [...array.toTypedArray()];
const checksum = (array) => crc(array.toTypedArray());

/** Seeded values from 0 to 255. */
const samples = (dtype: string, shape: number[]) => convert(view(noise(product(shape), 7), { shape }), dtype);

/** Checks `run`, which is given the library and the dtype of the result, in SIMD and in JavaScript. */
function expectSums(source, axes, run) {
  const dtype = source.dtype === "float64" ? "float64" : "float32";
  const wanted = weightedSums([...source.shape], Float64Array.from(source.toTypedArray()), axes, dtype);
  for (const path of [undefined, "js"]) {
    const got = run(onPath(path), dtype).toTypedArray();
    expect(got.length).toBe(wanted.values.length);
    const wrong = got.findIndex((x, i) => !(Math.abs(x - wanted.values[i]) <= wanted.errors[i]));
    expect(got[wrong], `element ${wrong} from ${source.dtype} [${source.shape}], ${path}`).toBe(wanted.values[wrong]);
  }
}

function expectResized(source, shape: number[], options = {}) {
  const axes = range(shape.length)
    .filter((axis) => shape[axis] !== source.shape[axis])
    .map((axis) => ({ axis, taps: filterTaps(source.shape[axis], shape[axis], options) }));
  expectSums(source, axes, (library, dtype) => library.resize(source, shape, { ...options, dtype }));
}

function expectMixed(source, matrix: number[][], axis: number) {
  expectSums(source, [{ axis, taps: matrixTaps(matrix) }], (library, dtype) =>
    library.mix(source, dtype, { matrix, axis }),
  );
}

/** The tasks that a resize runs, the elements that those move in all, and the times that it needs a table of weights. */
function workOf(source, shape: number[], options = {}) {
  const work = { tasks: 0, elements: 0, tables: 0 };
  function run(task: Task) {
    work.elements += product(task.nest.axes.map(({ count }) => count));
    // A job whose time has run away would otherwise never end.
    if (++work.tasks > 50_000 || work.elements > 1e9) throw new Error(`too much work: ${JSON.stringify(work)}`);
    CALLING_THREAD.run(task);
  }
  // With a path forced, no move is too small for a task.
  const executor = Object.create(CALLING_THREAD, { run: { value: run }, forced: { value: "staged" } });
  const write = vi.spyOn(WeightTable.prototype, "write");
  try {
    const result = finish(resizePhases(executor, source, shape, options));
    return { ...work, tables: write.mock.calls.length, result };
  } finally {
    write.mockRestore();
  }
}

describe("values", { timeout: 60_000 }, () => {
  test.for(SUMMING)("an output of %s may have more inputs than a table holds", (filter) => {
    expectResized(samples("uint8", [30_011]), [3], { filter });
    expectResized(samples("float32", [9001, 3]), [2, 3], { filter });
    expectResized(samples("float64", [5, 8193]), [2, 1], { filter });
    expectResized(samples("int16", [4097, 17]), [1, 20], { filter });
  });

  test("a long sum loses no more digits than a short one", () => {
    const flat = new Uint16Array(30_000_001).fill(60_001);
    expect(values(resize(flat, [1], { filter: "area" }))).toEqual([60_001]);
  });

  test.for(FILTERS)("the tiles of %s meet without seams", (filter) => {
    expectResized(samples("float64", [401, 353, 3]), [187, 290, 3], { filter });
    expectResized(samples("uint8", [61, 47]), [640, 517], { filter });
    // Along one long axis the weights repeat, and tiles share them.
    expectResized(samples("int16", [147 * 400]), [160 * 400], { filter });
    // Here they never repeat.
    expectResized(samples("uint8", [100_003]), [90_001], { filter });
  });

  test("the rows of a wide tile may come in chunks", () => {
    expectResized(samples("float64", [1500, 300]), [9, 300], { filter: "lanczos" });
  });

  test.for(["nearest", "linear", "cubic"])("%s picks the right rows of thin axes", (filter) => {
    const options = { filter, antialias: false };
    const source = samples("float32", [90, 70, 300]);
    for (const shape of [
      [7, 70, 300],
      [7, 5, 300],
      [7, 5, 3],
      [44, 66, 1],
    ])
      expectResized(source, shape, options);
    expectResized(concat([source.slice({ start: 41 }), source.slice({ stop: 41 }).flip(1)]), [7, 5, 3], options);

    const subtract = samples("uint8", [90, 1, 300]).flip();
    const difference = convert(source, "float32", { subtract });
    for (const shape of [
      [7, 70, 300],
      [7, 5, 3],
    ])
      expect(values(resize(source, shape, { ...options, subtract, dtype: "float32" }))).toEqual(
        values(resize(difference, shape, options)).map((x) => expect.closeTo(x, 3)),
      );
  });

  test.for(DTYPES)("pixels of %s have 1 to 5 channels, or some of those, in either order", (dtype) => {
    for (const all of range(5, 1))
      for (const channels of [":", "::-1", ":-1", "1:", "-2::-1", ":0:-1"]) {
        // Each selection has the buffer's first or last byte, so a whole pixel may lie outside it.
        const pixels = samples(dtype, [9, 14, all]).slice("...", channels);
        const { byteOffset, byteStrides, byteSpan, shape } = pixels;
        if (shape[2] === 0) continue;
        const low = byteOffset + Math.min(byteStrides[2], 0) * (shape[2] - 1);
        const cut = pixels.buffer.slice(low, low + byteSpan);
        for (const source of [pixels, view(cut, { dtype, shape, byteStrides, byteOffset: byteOffset - low })]) {
          expectResized(source, [4, 5, shape[2]], { filter: "cubic" });
          expectResized(source.flip(1), [11, 19, shape[2]]);
          expectResized(source, [5, 3, shape[2]], { filter: "nearest" });
        }
      }
  });

  test("the channels that are not wanted spoil nothing, and are not written", () => {
    const [source, target] = [samples("float32", [20, 20, 4]), samples("float32", [7, 7, 4])];
    const alpha = values(target.slice("...", 3));
    copy(view(Float32Array.of(NaN)).broadcastTo([20, 20]), source.slice("...", 3));
    resize(source.slice("...", "2::-1"), target.slice("...", ":3"), { subtract: [1, 2, 3], axis: 2 });
    const wanted = resize(
      convert(source.slice("...", "2::-1"), "float32", { subtract: [1, 2, 3], axis: 2 }),
      [7, 7, 3],
    );
    expect(values(target.slice("...", ":3"))).toEqual(values(wanted).map((x) => expect.closeTo(x, 3)));
    expect(values(target.slice("...", 3))).toEqual(alpha);
  });

  test.for(DTYPES)("rows of %s have every tail", (dtype) => {
    for (const inner of range(35, 1)) {
      expectResized(samples(dtype, [1 + (inner % 5), 11, inner]), [1 + (inner % 5), 6, inner], {
        antialias: inner % 2 === 0,
      });
      expectResized(samples(dtype, [3, 37]), [3, inner], { antialias: inner % 3 === 0 });
    }
  });

  test.for(FILTERS)("%s takes planes, volumes and many axes", (filter) => {
    expectResized(samples("uint8", [3, 50, 70]), [3, 21, 99], { filter });
    expectResized(samples("int16", [40, 30, 50]).transpose(1, 2, 0), [45, 23, 17], { filter });
    expectResized(samples("float32", [7, 3, 8, 5, 6, 9]), [4, 7, 9, 2, 11, 8], { filter });
    expectResized(
      samples("float64", Array(14).fill(2)),
      range(14).map((axis) => (axis % 3 ? 3 : 1)),
      { filter },
    );
  });

  test("one axis may grow far while another shrinks far", () => {
    expectResized(samples("uint8", [3, 5000]), [2000, 40]);
    expectResized(samples("float32", [5000, 1]), [2, 40_000]);
  });

  test.for(SUMMING)("a NaN or an infinity spoils only what %s reaches from it", (filter) => {
    for (const [n, m] of [
      [40, 13],
      [13, 40],
      [40, 20],
      [12, 36],
    ])
      for (const inner of [1, 3, 20])
        for (const [dtype, bad] of [
          ["float32", NaN],
          ["float64", Infinity],
        ]) {
          const source = samples(dtype, [n, inner]);
          source.set([7, 0], bad);
          for (const path of [undefined, "js"]) {
            const got = onPath(path).resize(source, [m, inner], { filter }).toArray();
            filterTaps(n, m, { filter }).forEach(({ first, weights }, j) => {
              const weight = weights[7 - first];
              if (weight === undefined || Math.abs(weight) > 1e-9)
                expect(Number.isFinite(got[j][0])).toBe(weight === undefined);
              expect(got[j].slice(1).every(Number.isFinite)).toBe(true);
            });
          }
        }
  });

  test("nearest keeps every bit, also where no length changes", () => {
    for (const [dtype, bytes] of Object.entries({ bool: 1, float8_e5m2: 1, float16: 2, float32: 4, complex128: 16 }))
      for (const times of [1, 3]) {
        const source = view(
          noise(300 * bytes, 1).map((x) => x | 0x7c),
          { dtype, shape: [300] },
        );
        const result = resize(source, [300 * times], { filter: "nearest" });
        expect(checksum(result), dtype).toBe(checksum(source.reshape([300, 1]).broadcastTo([300, times])));
      }
  });

  test("a mosaic may have many parts, and constants", () => {
    const rows = range(300).map((i) => (i % 7 === 3 ? i % 200 : samples("uint8", [300, 40]).slice(i)));
    const source = pad(
      stack(rows),
      [
        [5, 9],
        [3, 0],
      ],
      { value: 17 },
    );
    for (const options of [{}, { filter: "nearest" }, { antialias: false }]) expectResized(source, [29, 50], options);
    expectMixed(stack([samples("int16", [50, 9]), 255, samples("int16", [9, 50]).transpose()]), [[1, 0.5, -2]], 0);

    const columns = range(100).map(() => new Float32Array(29));
    resize(source, stack(columns, { axis: 1 }));
    expect(values(stack(columns, { axis: 1 }))).toEqual(values(resize(source, [29, 100], { dtype: "float32" })));
  });

  test("an empty target needs no work, and a sum of nothing is 0", () => {
    expect(resize(samples("uint8", [3, 0]), [2 ** 50, 0]).shape).toEqual([2 ** 50, 0]);
    expect(resize(samples("uint8", [3, 4]), [0, 9]).shape).toEqual([0, 9]);
    expect(mix(samples("uint8", [0, 2]), "int8", { matrix: [[1, 2]] }).shape).toEqual([0, 1]);
    expect(values(mix(samples("float32", [2, 0]), "int8", { matrix: [[], []], bias: [4, 5] }))).toEqual([4, 5, 4, 5]);
    expect(values(mix(samples("uint8", [2, 0]), "int8", { matrix: [] }))).toEqual([0, 0]);
  });

  test.for(DTYPES)("a matrix of 64 × 64 mixes %s along any axis", (dtype) => {
    const matrix = range(64).map((j) => Array.from(noise(64, j), (x) => (x % 4 ? x / 64 - 2 : 0)));
    expectMixed(samples(dtype, [64]), matrix, 0);
    expectMixed(samples(dtype, [3, 64, 5]), matrix, 1);
    expectMixed(samples(dtype, [1100, 64]), matrix, 1);
  });

  test("a weight of 0 leaves its input out", () => {
    const matrix = [
      [0, 2, -0, 0],
      [0, 0, 0, 0],
      [0, 1, 0, 1],
    ];
    for (const path of [undefined, "js"])
      for (const Floats of [Float32Array, Float64Array])
        for (const count of [1, 3, 40]) {
          const source = view(Floats.of(NaN, 3, Infinity, 4)).broadcastTo([count, 4]);
          expect(onPath(path).mix(source, source.dtype, { matrix }).toArray()).toEqual(Array(count).fill([6, 0, 7]));
        }
  });

  test("the two sides may overlap, however many tiles there are", () => {
    const matrix = [
      [0, 0.5, 0.5],
      [1, 0, 0],
      [0.2, 0.3, 0.5],
    ];
    // The first is copied to scratch, and the second is too large for that.
    for (const rows of [400, 1500]) {
      const image = samples("float32", [rows, 400, 3]);
      for (const target of [image, image.flip(0), image.flip(2)]) {
        const wanted = checksum(mix(image, "float32", { matrix }));
        mix(image, target, { matrix });
        expect(checksum(target)).toBe(wanted);
      }
      const half = image.slice({ stop: rows / 2 }, "1:");
      const wanted = checksum(resize(half, [...image.shape], { dtype: "float32", bias: image.slice(0) }));
      resize(half, image, { bias: image.slice(0) });
      expect(checksum(image)).toBe(wanted);
    }
  });
});

describe("work", { timeout: 60_000 }, () => {
  const bytes = noise(8_000_000, 1);
  const shaped = (...shape: number[]) => view(bytes.subarray(0, product(shape)), { shape });

  test.for(["nearest", "linear", "lanczos"])(
    "%s without antialiasing reads only the rows that carry weight",
    (filter) => {
      const taps = { nearest: 1, linear: 2, lanczos: 6 }[filter];
      const options = { filter, antialias: false };
      expect(workOf(shaped(4000, 2000), [10, 2000], options).elements).toBeLessThanOrEqual((taps + 2) * 20_000);
      expect(workOf(shaped(2000, 4000), [10, 10], options).elements).toBeLessThanOrEqual((taps + 2) ** 2 * 100);

      const sparse = pad(shaped(2, 2), 2 ** 24, { mode: "edge" });
      const { elements, result } = workOf(sparse, [2, 2], options);
      expect(values(result)).toEqual([...bytes.subarray(0, 4)]);
      expect(elements).toBeLessThanOrEqual((taps + 2) ** 2 * 4);
    },
  );

  test.for(FILTERS)("%s reads a broadcast axis once", (filter) => {
    const { elements, result } = workOf(shaped(3).broadcastTo([2 ** 40, 3]), [5, 3], {
      filter,
      subtract: 0,
      dtype: "uint8",
    });
    expect(result.toArray()).toEqual(Array(5).fill([...bytes.subarray(0, 3)]));
    expect(elements).toBeLessThan(50);
  });

  test("an axis may be as long as any", () => {
    const longest = pad(Uint8Array.of(7), [[0, 2 ** 53 - 2]], { value: 7 });
    for (const filter of ["nearest", "linear", "cubic", "lanczos"])
      for (const m of [7, 50, 333])
        expect(values(resize(longest, [m], { filter, antialias: false }))).toEqual(Array(m).fill(7));
  });

  test("a job is not cut into tiles of a few elements", () => {
    const nearest = { filter: "nearest" };
    expect(workOf(shaped(40_000, 200), [20_000, 1], nearest).tasks).toBeLessThan(200);
    expect(workOf(shaped(8e6), [40_000], { ...nearest, subtract: shaped(8e6), dtype: "int16" }).tasks).toBeLessThan(
      200,
    );
    expect(workOf(pad(shaped(1, 1), 2 ** 25, { mode: "edge" }), [20_000, 2], nearest).tasks).toBeLessThan(200);
  });

  test("the tiles along an axis that grows do not each sum the same inputs", () => {
    for (const [from, to] of [
      [
        [3, 100_000],
        [3000, 100],
      ],
      [
        [100_000, 3],
        [100, 3000],
      ],
      [
        [1_000_000, 1],
        [1, 1_000_000],
      ],
      [
        [2, 1_000_000],
        [1_000_000, 2],
      ],
      [
        [3, 1000, 2048],
        [300, 8, 2048],
      ],
    ])
      for (const filter of ["linear", "area"])
        expect(workOf(shaped(...from), to, { filter }).elements, `${filter} from ${from}`).toBeLessThan(
          4 * (product(from) + product(to)),
        );
  });

  test("rows share the weights of a long sum", () => {
    // One row needs a table for each of its 20 chunks.
    expect(workOf(shaped(100, 80_000), [100, 1], { filter: "lanczos" }).tables).toBeLessThan(20 * 10);
  });

  test("a large job allocates no array that follows its size", () => {
    const [image, target] = [shaped(1000, 2000, 4), view(new Uint8Array(6e6), { shape: [1500, 1000, 4] })];
    const identity = range(4).map((j) => range(4).map((k) => Number(j === k)));
    resize(shaped(300, 300), [200, 200]);
    for (const job of [
      () => resize(image, target, { filter: "lanczos" }),
      () => resize(image, target, { filter: "nearest" }),
      () => resize(shaped(8e6), target.reshape([-1]).slice({ stop: 5_000_011 })),
      () => mix(target, target, { matrix: identity }),
    ]) {
      let longest = 0;
      for (const name of ["ArrayBuffer", "Uint8Array", "Int32Array", "Float32Array", "Float64Array"]) {
        function construct(Type, args) {
          if (typeof args[0] === "number") longest = Math.max(longest, args[0] * (Type.BYTES_PER_ELEMENT ?? 1));
          return new Type(...args);
        }
        vi.stubGlobal(name, new Proxy(globalThis[name], { construct }));
      }
      const before = process.memoryUsage().arrayBuffers;
      job();
      const grown = process.memoryUsage().arrayBuffers - before;
      vi.unstubAllGlobals();
      expect(longest).toBeLessThan(2 ** 20);
      expect(grown).toBeLessThan(4 * 2 ** 20);
    }
  });
});

describe("a pool", { timeout: 60_000 }, async () => {
  const pool = await splittingPool(2);
  const posts = vi.spyOn(vi.mocked(startThread).mock.results.at(-1).value, "post");
  afterAll(() => pool.close());
  const blank = (dtype: string, shape: number[]) => view(pool.arena.alloc(dtype, product(shape)), { shape });

  /** The shares that the worker was sent. */
  async function sharesOf(call: () => Promise<unknown>) {
    posts.mockClear();
    await call();
    return posts.mock.calls.flatMap(([message]) => (message.job === "sums" ? message.inputs : []));
  }

  test("splits both, and gives what one thread gives", async () => {
    const source = blank("uint8", [301, 203, 4]);
    copy(samples("uint8", [301, 203, 4]), source);
    const steps = { subtract: [1, 2, 3], scale: samples("float32", [3]), axis: 2 };
    for (const from of [
      source.slice("...", ":3"),
      concat([source.slice("9:", null, "1:"), samples("uint8", [9, 203, 3])]),
    ]) {
      for (const filter of FILTERS) {
        const target = blank("float32", [3, 97, 250]).transpose(1, 2, 0);
        expect((await sharesOf(() => pool.resize(from, target, { ...steps, filter }))).length).toBeGreaterThan(1);
        expect(checksum(target), filter).toBe(
          checksum(resize(from, [97, 250, 3], { ...steps, filter, dtype: "float32" })),
        );
      }
      const [grey, options] = [blank("uint8", [301, 203]), { matrix: [0.299, 0.587, 0.114] }];
      expect((await sharesOf(() => pool.mix(from, grey, options))).length).toBeGreaterThan(1);
      expect(checksum(grey)).toBe(checksum(mix(from, "uint8", options)));
    }
  });

  test("splits a mix in place, and reads first where a resize overlaps", async () => {
    const image = blank("int16", [200, 300, 2]);
    copy(samples("int16", [200, 300, 2]), image);
    const options = {
      matrix: [
        [1, 1],
        [1, -1],
      ],
    };
    let wanted = checksum(mix(image, "int16", options));
    expect((await sharesOf(() => pool.mix(image, image, options))).length).toBeGreaterThan(1);
    expect(checksum(image)).toBe(wanted);
    wanted = checksum(resize(image.slice(":50"), [200, 300, 2]));
    await pool.resize(image.slice(":50"), image);
    expect(checksum(image)).toBe(wanted);
  });

  test("sends its workers no more than a small copy, however many plain arrays there are", async () => {
    const parts = range(5).map((k) => view(new Uint8Array(MOST_SENT_BYTES / 2).fill(k)));
    const target = blank("uint8", [10]);
    expect(await sharesOf(() => pool.resize(concat(parts), target, { filter: "nearest" }))).toEqual([]);
    expect(values(target)).toEqual([0, 0, 1, 1, 2, 2, 3, 3, 4, 4]);
  });
});

describe("bad input", () => {
  const source = samples("uint8", [4, 3]);
  const target = samples("int16", [2, 3]);
  const [complex, flags] = ["complex64", "bool"].map((dtype) =>
    view(new Uint8Array(48), { dtype, shape: [2, 3], byteOffset: 0 }),
  );
  const rows = {
    matrix: [
      [1, 0, 0, 0],
      [0, 0, 0, 1],
    ],
    axis: 0,
  };
  function lost(change: (array: Uint8Array) => object) {
    const array = new Uint8Array(12);
    return [view(array, { shape: [4, 3] }), target, change(array)];
  }
  const losing = (options: object) => (array) =>
    Object.defineProperty({ ...options }, "bias", { get: () => (detach(array), 1) });

  test.for([
    ["SIZE_MISMATCH", "`target` must have an axis for each", () => resize(source, target.reshape([6]))],
    ["SIZE_MISMATCH", "`target` must be empty on axis 0", () => resize(source.slice(":0"), target)],
    ["INVALID_ARGUMENT", "shape[1]", () => resize(source, [2, 1.5])],
    ["INVALID_ARGUMENT", "shape[0]", () => resize(source, [-1, 3])],
    ["INVALID_ARGUMENT", "`filter`", () => resize(source, target, { filter: "bilinear" })],
    ["INVALID_ARGUMENT", "`antialias`", () => resize(source, target, { antialias: 0 })],
    ["INVALID_ARGUMENT", "`dtype` must be absent", () => resize(source, target, { dtype: "int16" })],
    ["INVALID_ARGUMENT", "since there is a `divide`", () => resize(source, [2, 3], { divide: 255 })],
    ["INVALID_ARGUMENT", "ignore", () => resize(source, target, { ignore: 0, fill: 0 })],
    ["INVALID_ARGUMENT", "`divide`", () => resize(source, target, { divide: 0 })],
    ["INVALID_ARGUMENT", "`subtract`", () => resize(source, target, { subtract: NaN })],
    ["SIZE_MISMATCH", "the 4 indices", () => resize(source, target, { subtract: [1, 2], axis: 0 })],
    ["SIZE_MISMATCH", "the 2 indices", () => resize(source, target, { bias: [1, 2, 3, 4], axis: 0 })],
    ["INVALID_ARGUMENT", "target", () => resize(source, target.slice(":1").broadcastTo([2, 3]))],
    ["UNSUPPORTED", "`source`", () => resize(flags, target)],
    ["UNSUPPORTED", "`target`", () => resize(source, complex)],
    ["UNSUPPORTED", "`source`", () => resize(complex, target, { filter: "nearest" })],
    ["DETACHED", "source", () => resize(...lost(losing({})))],
    ["INVALID_ARGUMENT", "`matrix`", () => mix(source, target, { axis: 0 })],
    ["SIZE_MISMATCH", "`matrix[1]`", () => mix(source, target, { ...rows, matrix: [[1, 0, 0, 0], [1]] })],
    [
      "INVALID_ARGUMENT",
      "`matrix[1][3]`",
      () =>
        mix(source, target, {
          ...rows,
          matrix: [
            [1, 0, 0, 0],
            [0, 0, 0, NaN],
          ],
        }),
    ],
    ["INVALID_ARGUMENT", "`matrix[1]`", () => mix(source, target, { ...rows, matrix: [[1, 0, 0, 0], 1] })],
    ["LIMIT", "got 65", () => mix(source, target, { matrix: Array(65).fill([1, 1, 1]) })],
    ["SIZE_MISMATCH", "`target`", () => mix(source, target, { matrix: [1, 1, 1] })],
    ["INVALID_ARGUMENT", "`axis`", () => mix(source, target, { ...rows, axis: 2 })],
    [
      "INVALID_ARGUMENT",
      "a flat `matrix`",
      () => mix(source, target.slice(0), { matrix: [1, 1, 1, 1], axis: 0, bias: [1, 2, 3] }),
    ],
    ["UNSUPPORTED", "`target`", () => mix(source, flags, rows)],
    ["DETACHED", "source", () => mix(...lost(losing(rows)))],
  ])("is %s, names %s, and writes nothing", ([code, words, call]) => {
    expectRefusal(call, code, words);
    expect(values(target)).toEqual(values(samples("int16", [2, 3])));
  });

  test("an array that a getter frees is not read", () => {
    const arena = new Arena({ capacity: 1024 });
    const subtract = arena.alloc("uint8", 3);
    const scale = Object.defineProperty([1, 1, 1], 0, { get: () => (arena.free(subtract), 1) });
    expectRefusal(() => resize(source, target, { subtract: view(subtract), scale, axis: 1 }), "DETACHED");
  });
});
