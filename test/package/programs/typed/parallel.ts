import { view, type SparseMatrix, type View } from "restride";
import { createPool, type Pool } from "restride/parallel";
import { typeOf } from "./expect.js";

await using pool = await createPool({ threads: 2, capacity: 1 << 20 });
typeOf(pool).is<Pool>();
typeOf(pool.threads).is<number>();
const data = pool.arena.alloc("float32", 4);
typeOf(data).is<Float32Array<ArrayBufferLike>>();

const floats = view(data, { shape: [2, 2] });
typeOf(pool.copy(floats, data)).is<Promise<void>>();
typeOf(await pool.pack(floats)).is<Uint8Array<ArrayBuffer>>();
await pool.unpack(data, floats);
await pool.convert(floats, floats, { scale: 2 });
typeOf(await pool.dynamicSlice(floats, { start: 0, size: 1 })).is<View<"float32">>();
await pool.dynamicUpdateSlice(floats, floats, { start: 0 });
typeOf(await pool.gather(floats, [0])).is<View<"float32">>();
await pool.scatter(floats, [0, 1], floats, { op: "max" });
typeOf((await pool.countNonzeros(floats)).total).is<number>();
const coo = await pool.toSparse(floats, { format: "coo" });
typeOf(coo).is<SparseMatrix<"float32", "coo">>();
typeOf(await pool.toDense(coo)).is<View<"float32">>();
await pool.close();
