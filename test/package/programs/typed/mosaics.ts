import { type Mosaic, type Shaped, type View, concat, minMax, pad, stack, view } from "restride";
import type { Pool } from "restride/parallel";
import { typeOf } from "./expect.js";

declare const floats: Float32Array, either: Shaped<"int8"> | Float32Array, pool: Pool;

const joined = concat([view(floats), 1]);
typeOf(joined).is<Mosaic<"float32">>();
typeOf(concat([floats, floats])).is<Mosaic<"float32">>();
typeOf(stack([floats, joined, 0], { axis: 1 })).is<Mosaic<"float32">>();
typeOf(pad(floats, 1, { value: 2 })).is<Mosaic<"float32">>();
// @ts-expect-error: an int64 is a bigint
pad(new BigInt64Array(1), 1, { value: "2" });
// @ts-expect-error: the parts have one dtype
concat([floats, view(new Int8Array(1))]);

joined.flip.call(joined, 0);
joined.transpose.apply(joined, [0]);
typeOf(joined.flip([0]).transpose([0])).is<Mosaic<"float32">>();

typeOf(minMax(floats).min).is<View<"float32">>();
typeOf(minMax(either).min).is<View<"int8" | "float32">>();
typeOf((await pool.minMax(either)).max).is<View<"int8" | "float32">>();
