// A job as plain data, from which each other library builds its own best call.
import type { ByteOrder, Layout } from "restride";
import type { Tolerance } from "./compare.js";
import type { Numbers } from "./workload.js";

/** The part of a row-major array of `shape` that begins at `start` and has `size`. */
export interface Box {
  array: Numbers;
  shape: number[];
  start: number[];
  size: number[];
}

/** `to = from.transpose(axes) * scale`. */
export interface BoxCopy {
  kind: "box";
  from: Box;
  to: Box;
  axes: number[];
  scale?: number;
}

/** Between the rows of `table` that `indices` names and `packed`. A row has `width` elements. */
export interface RowCopy {
  kind: "gather" | "scatter" | "add";
  table: Numbers;
  width: number;
  indices: Int32Array;
  packed: Numbers;
}

export interface SparseCopy {
  kind: "toSparse" | "toDense";
  format: "csr" | "csc";
  shape: [number, number];
  dense: Float32Array;
  indptr: Int32Array;
  indices: Int32Array;
  data: Float32Array;
}

/** Arrays of `rows` rows each, side by side. */
export interface Join {
  kind: "join";
  list: Numbers[];
  rows: number;
  target: Numbers;
}

/** A square with a border in NumPy's mode "reflect". */
export interface Reflection {
  kind: "reflect";
  source: Float32Array;
  side: number;
  border: number;
  target: Float32Array;
}

/** Each op reduces the rows to one. `target` gets the results one after another. */
export interface Reduction {
  kind: "reduce";
  ops: ("add" | "min" | "max")[];
  source: Numbers;
  columns: number;
  target: Numbers;
}

/**
 * Opaque pixels of 3 or 4 channels, from one [height, width] to another. A target of bytes gets pixels, and one of floats gets
 * red, green and blue as planes, over 255.
 */
export interface Resize {
  kind: "resize";
  source: Uint8Array;
  from: [number, number];
  to: [number, number];
  channels: number;
  filter: "linear" | "lanczos";
  antialias: boolean;
  target: Uint8Array | Float32Array;
}

/** A summary of `source`, which goes to `target`. A histogram has a bin for each element of that. */
export type Statistic = { source: Numbers; target: Numbers } & (
  | { kind: "histogram"; range: [number, number] }
  | { kind: "quantile"; q: number[] }
  | { kind: "argmax"; shape: number[]; axis: number }
  | { kind: "mean"; shape: number[]; axis: number; ignore: number }
);

export type Part =
  | BoxCopy
  | RowCopy
  | SparseCopy
  | Join
  | Reflection
  | Reduction
  | Statistic
  | Resize
  | { kind: "unpackBits" | "packBits"; source: Uint8Array; bitOrder: ByteOrder }
  | { kind: "swap16"; source: Int16Array; target: Int16Array }
  | { kind: "concatenate"; list: Uint8Array[]; target: Uint8Array };

export interface Task {
  /** Done one after another. */
  parts: Part[];
  /** Whether restride plans ahead of the timed call. Then the others make their views ahead of it too. */
  isPrepared?: boolean;
  /** For the other libraries, in place of the job's own. */
  tolerance?: Tolerance;
  /** All of the parts as one MPI datatype, where the workload has one. */
  mpi?: { direction: "pack" | "unpack"; layout: Layout; data: Numbers; packed: Numbers };
}

export const product = (lengths: number[]) => lengths.reduce((a, b) => a * b, 1);

export function box(array: Numbers, shape: number[], size = shape, start = shape.map(() => 0)): Box {
  return { array, shape, start, size };
}

export function boxCopy(from: Box, to: Box, axes = from.shape.map((_, axis) => axis)): BoxCopy {
  return { kind: "box", from, to, axes };
}

/** Copies a box, its axes in the order given, into all of `target`. */
export function packBox(from: Box, target: Numbers, axes?: number[]): BoxCopy {
  return boxCopy(from, box(target, axes?.map((axis) => from.size[axis]) ?? from.size), axes);
}

/** The part that moves the same elements back. */
export function reversed(part: BoxCopy | RowCopy): BoxCopy | RowCopy {
  if (part.kind !== "box") return { ...part, kind: part.kind === "gather" ? "scatter" : "gather" };
  return boxCopy(
    part.to,
    part.from,
    part.axes.map((_, axis) => part.axes.indexOf(axis)),
  );
}
