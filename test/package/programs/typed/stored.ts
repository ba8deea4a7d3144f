import { vector, view, type View } from "restride";
import { fileStore } from "restride/node";
import { load, ranges, save, storedRegion, storedView, urlStore } from "restride/stored";
import type { Store, StoredRegion, StoredView } from "restride/stored";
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
