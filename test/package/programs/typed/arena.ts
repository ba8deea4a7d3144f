import { Arena, type ArrayOf } from "restride";
import { typeOf } from "./expect.js";

declare const memory: WebAssembly.Memory;

using arena = new Arena({ capacity: 1 << 20 });
typeOf(arena.alloc("float32", 4)).is<Float32Array<ArrayBuffer>>();
typeOf(arena.alloc("bfloat16", 4)).is<Uint16Array<ArrayBuffer>>();
typeOf(arena.alloc("complex128", 4)).is<ArrayOf<"float64">>();
typeOf(arena.scope(() => arena.capacity - arena.used)).is<number>();
arena.free(arena.alloc("int64", 1));
new Arena().dispose();

const attached = Arena.attach(memory, { malloc: (bytes) => bytes, free() {} });
typeOf(attached.alloc("int8", 1)).is<Int8Array<ArrayBufferLike>>();
