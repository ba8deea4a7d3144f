import { vector, view, type View } from "restride";
import { fileStore } from "restride/node";
import {
  blocks,
  chunkedView,
  gather,
  load,
  minMax,
  ranges,
  reduce,
  save,
  storedRegion,
  storedView,
  urlStore,
} from "restride/stored";
import type { ChunkedView, Store, StoredRegion, StoredView } from "restride/stored";
import { typeOf } from "./expect.js";

const own: Store = { byteLength: 64, limits: { gapBytes: 0 }, read: (_byteOffset, into) => void into.fill(1) };
typeOf(await fileStore({ fd: 3 })).is<Store>();
typeOf(await urlStore("a.raw", { byteLength: 64 })).is<Store>();

typeOf(storedView(own)).is<StoredView<"uint8">>();
const floats = storedView(own, { dtype: "float32", shape: [4, 4] });
typeOf(floats.slice(1, { step: 2 }).transpose().flip(0)).is<StoredView<"float32">>();
typeOf(await load(floats, { maxBytes: 16, onProgress: (done, total) => done / total })).is<View<"float32">>();
typeOf(await load(floats, { into: new Float32Array(16) })).is<Float32Array<ArrayBuffer>>();

const column = storedRegion(own, vector("float32", { count: 4, stride: 4 }));
typeOf(column).is<StoredRegion>();
typeOf(await load(column)).is<Uint8Array<ArrayBuffer>>();
typeOf(save(view(new Float32Array(4)), column)).is<Promise<void>>();
for (const { byteOffset, byteLength } of ranges(column, { gapBytes: 0 })) typeOf(byteOffset + byteLength).is<number>();
// @ts-expect-error A view over memory is not stored.
await load(view(new Float32Array(4)));

const tiles = chunkedView({ dtype: "int16", shape: [4, 4], chunkShape: [2, 2], read: async () => new Int16Array(4) });
typeOf(tiles.slice("1:").transpose().flip(0)).is<ChunkedView<"int16">>();
typeOf(await load(tiles)).is<View<"int16">>();
typeOf(await load(tiles, { dtype: "float32", convert: { scale: 2 } })).is<View<"float32">>();
typeOf(await load(floats, { into: new Uint8Array(16), convert: {} })).is<Uint8Array<ArrayBuffer>>();
typeOf(save(floats, tiles, { convert: { rounding: "floor" } })).is<Promise<void>>();
typeOf(await reduce(tiles, { op: "add", concurrency: 2 })).is<View<"int64">>();
typeOf((await minMax(floats)).max).is<View<"float32">>();
typeOf(await gather(tiles, [1])).is<View<"int16">>();
for await (const block of blocks(tiles)) typeOf(block.view).is<View<"int16">>();
// @ts-expect-error `convert` needs `dtype` or `into`.
await load(tiles, { convert: {} });
// @ts-expect-error The fill of int64 chunks is a bigint.
chunkedView({ dtype: "int64", shape: [4], chunkShape: [2], fillValue: 0, read: () => undefined });
