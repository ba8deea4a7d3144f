// Random moves for the sweep: permutations, and runs with gaps on either side.
import type { DType } from "../../src/index.js";

export interface Case {
  readonly name: string;
  readonly dtype: DType;
  readonly width: number;
  readonly shape: readonly number[];
  /** In elements. */
  readonly sourceStrides: readonly number[];
  readonly targetStrides: readonly number[];
}

const DTYPE_OF_WIDTH = new Map<number, DType>([
  [1, "uint8"],
  [2, "int16"],
  [4, "int32"],
  [8, "float64"],
  [16, "complex128"],
]);

export function product(list: readonly number[]): number {
  return list.reduce((a, b) => a * b, 1);
}

function denseStrides(shape: readonly number[]): number[] {
  return shape.map((_, axis) => product(shape.slice(axis + 1)));
}

/** Sizes are spread evenly over the powers of two from 1 KiB to `mostBytes`. */
export function randomCase(seed: number, mostBytes: number): Case {
  let state = Math.imul(seed, 0x9e3779b9);
  function random(): number {
    let x = (state = (state + 0x6d2b79f5) | 0);
    x = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
    x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
    return ((x ^ (x >>> 16)) >>> 0) / 2 ** 32;
  }
  const between = (least: number, most: number): number => least * (most / least) ** random();
  const [width, dtype] = [...DTYPE_OF_WIDTH][Math.floor(random() * DTYPE_OF_WIDTH.size)];
  const elements = between(1024, mostBytes) / width;
  const rounded = random() < 0.4 ? (length: number): number => 2 ** Math.round(Math.log2(length)) : Math.round;

  if (seed % 2 === 0) {
    const run = rounded(between(1, Math.min(4096 / width, elements / 2)));
    const pitch = Math.max(run + 1, rounded(run * between(1.05, 16)));
    const shape = [Math.max(2, Math.round(Math.min(elements / run, (2 * mostBytes) / width / pitch))), run];
    const packing = random() < 0.5;
    const name = `${packing ? "pack" : "unpack"} ${shape[0]} runs of ${run * width} B, ${pitch * width} B apart`;
    return {
      name,
      dtype,
      width,
      shape,
      sourceStrides: [packing ? pitch : run, 1],
      targetStrides: [packing ? run : pitch, 1],
    };
  }

  const shares = Array.from({ length: 2 + Math.floor(random() * 5) }, () => 0.1 + random());
  const total = shares.reduce((a, b) => a + b);
  const stored = shares.map((share) => Math.max(2, rounded(elements ** (share / total))));
  while (product(stored) * width > mostBytes) stored[stored.indexOf(Math.max(...stored))] >>= 1;
  const order = stored
    .map((_, axis) => [axis, random()])
    .sort((a, b) => a[1] - b[1])
    .map(([axis]) => axis);
  if (order.every((axis, i) => axis === i)) order.reverse();
  const shape = order.map((axis) => stored[axis]);
  const name = `permute ${stored.join("x")} by ${order.join("")}, width ${width}`;
  return {
    name,
    dtype,
    width,
    shape,
    sourceStrides: order.map((axis) => denseStrides(stored)[axis]),
    targetStrides: denseStrides(shape),
  };
}

/** The loop that one would write first: nested, in the order of the indices, an element at a time. */
export function naiveLoop(
  { width, shape, sourceStrides, targetStrides }: Case,
  source: Uint8Array,
  target: Uint8Array,
): () => void {
  const words = width === 16 ? 2 : 1;
  const Words = width === 1 ? Uint8Array : width === 2 ? Int16Array : width === 4 ? Int32Array : Float64Array;
  const loops = shape.map(
    (length, k) =>
      `for (let i${k} = 0, s${k + 1} = s${k}, t${k + 1} = t${k}; i${k} < ${length}; ` +
      `i${k}++, s${k + 1} += ${sourceStrides[k] * words}, t${k + 1} += ${targetStrides[k] * words})`,
  );
  const moves = Array.from(
    { length: words },
    (_, k) => `target[t${shape.length} + ${k}] = source[s${shape.length} + ${k}];`,
  );
  // Each case gets code of its own, as it would in a user's program.
  const loop = new Function("source", "target", `const s0 = 0, t0 = 0; ${loops.join(" ")} { ${moves.join(" ")} }`) as (
    a: unknown,
    b: unknown,
  ) => void;
  const [from, to] = [source, target].map(
    ({ buffer, byteOffset, length }) => new Words(buffer as ArrayBuffer, byteOffset, length / Words.BYTES_PER_ELEMENT),
  );
  return () => loop(from, to);
}
