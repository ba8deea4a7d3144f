import { backend, contiguous, copy, darray, indexed, indexedBlock, layoutFromJSON, pack, region } from "restride";
import { resized, RestrideError, struct, subarray, unpack, vector } from "restride";
import type { ByteOrder, Bytes, DType, Integers, Layout, LayoutJSON, LayoutLike, Order } from "restride";
import type { PackOptions, Region, RegionLike } from "restride";
import { typeOf } from "./expect.js";

declare const bytes: Bytes, integers: Integers, order: Order, byteOrder: ByteOrder, type: LayoutLike;

const column = vector("float32", { count: 4, stride: 4 });
const record = struct(
  [
    { type: "uint8", name: "tag" },
    { type: column, count: 2, byteOffset: 8 },
  ] as const,
  {
    packed: true,
  },
);
typeOf(column).is<Layout>();
typeOf(record.field("tag")).is<Layout>();
typeOf(contiguous(type, { count: 2 })).is<Layout>();
typeOf(vector(type, { count: 2, blockLength: 3, byteStride: -64 })).is<Layout>();
typeOf(indexedBlock(type, { displacements: new BigInt64Array(2) })).is<Layout>();
typeOf(indexed(type, { blockLengths: [1, 2] as const, byteDisplacements: integers })).is<Layout>();
typeOf(subarray(type, { shape: [4, 4], size: integers, start: new Int32Array(2), order })).is<Layout>();
typeOf(darray(type, { shape: [8], grid: [2], rank: 0, distributions: ["cyclic"], blockSizes: [null] })).is<Layout>();
typeOf(resized(type, { extent: 4 })).is<Layout>();
typeOf(layoutFromJSON({ kind: "contiguous", type: "int8", count: 1 })).is<Layout>();
typeOf(column.toJSON()).is<LayoutJSON>();
typeOf(column.dtype).is<DType | undefined>();
typeOf(column.isContiguous).is<boolean>();
const { size, lb, ub, extent, trueLb, trueExtent, alignment, elementCount, segmentCount } = column;
typeOf([size, lb, ub, extent, trueLb, trueExtent, alignment, elementCount, segmentCount]).is<number[]>();
// @ts-expect-error: a vector needs a stride
vector("float32", { count: 4 });
// @ts-expect-error: no such dtype
contiguous("float", { count: 4 });
// @ts-expect-error: layouts are immutable
column.extent = 4;

const cells = region(bytes, column, { count: 2, byteOffset: 4 });
const options: PackOptions = { byteOrder };
const sources: RegionLike[] = [cells, new DataView(new ArrayBuffer(8)), new SharedArrayBuffer(8), new Float32Array(2)];
typeOf(cells).is<Region>();
typeOf(cells.byteLength).is<number>();
typeOf(pack(cells, options)).is<Uint8Array<ArrayBuffer>>();
typeOf(pack(cells, { into: bytes })).is<Uint8Array>();
unpack(bytes, cells, options);
for (const source of sources) copy(source, cells);
// @ts-expect-error: only the library makes regions
pack({ byteLength: 4 });
// @ts-expect-error: a plain array is no memory
pack([1, 2]);

typeOf(backend()).is<"simd" | "js">();
export const isDetached = (error: unknown) => error instanceof RestrideError && error.code === "DETACHED";
// @ts-expect-error: no such code
export const isMisspelt = (error: RestrideError) => error.code === "DETACH";
