import { contiguous, fields, layoutFromJSON, reduce, resized, struct, view, viewOf } from "restride";
import type { DType, Layout, LayoutJSON, Mosaic, Struct, View } from "restride";
import type { Pool } from "restride/parallel";
import { typeOf } from "./expect.js";

declare const bytes: ArrayBuffer, floats: Float32Array, halves: Uint16Array, some: ArrayBufferView, text: string;

const image = { data: new Uint8ClampedArray(4), width: 1, height: 1 };
typeOf(viewOf(image)).is<View<"uint8">>();
typeOf(viewOf(view(floats))).is<View<"float32">>();
typeOf(viewOf({ data: floats, shape: [1], stride: [1] })).is<View<"float32">>();
typeOf(viewOf({ data: some, shape: [1], stride: [1] })).is<View>();
typeOf(viewOf({ data: halves, dims: [1], type: "float16" })).is<View<"float16">>();
typeOf(viewOf({ data: halves, dims: [1], type: text })).is<View>();
typeOf(viewOf({ data: floats, shape: [1], strides: [1], dtype: "complex64" })).is<View<"complex64">>();
typeOf(viewOf({ data: floats, shape: [1], strides: [1], format: text, itemsize: 8 })).is<View>();
typeOf(viewOf({ array: floats, itemSize: 3, count: 1 })).is<View<"float32">>();
typeOf(viewOf({ array: halves, itemSize: 3, count: 1 })).is<View<"uint16" | "float16">>();
typeOf(viewOf(JSON.parse(text))).is<View>();
// @ts-expect-error: the dtype follows the array, not the annotation
export const wrong: View<"float32"> = viewOf(image);

typeOf([image].map(viewOf)).is<View<"uint8">[]>();
typeOf([floats].map(view)).is<View<"float32">[]>();
typeOf(([] as LayoutJSON[]).map(layoutFromJSON)).is<Layout[]>();
// @ts-expect-error: a number alone is no options
view(floats, 4);

const point = struct([{ name: "x", type: "float32" }, { type: "uint8" }, { name: "id", type: "int64", count: 2 }]);
const pair = struct([
  { name: "from", type: resized(point, { extent: 32 }) },
  { name: "on", type: "bool" },
]);
typeOf(point).is<Struct<{ x: "float32"; id: "int64" }>>();
typeOf(fields(bytes, point)).is<{ x: View<"float32">; id: View<"int64"> }>();
typeOf(fields(bytes, resized(point, { extent: 32 })).x).is<View<"float32">>();
typeOf(fields(bytes, pair)).is<{ "from.x": View<"float32">; "from.id": View<"int64">; on: View<"bool"> }>();
typeOf(fields(bytes, struct([{ name: "a", type: pair }]))["a.from.x"]).is<View<"float32">>();
// @ts-expect-error: no such field
typeOf(fields(bytes, point).typo);
// @ts-expect-error: the option is `count`
struct([
  { name: "x", type: "float32" },
  { type: "int8", cuont: 2 },
]);

declare const layout: Layout, dtype: DType, listed: { name?: string; type: DType }[];
typeOf(fields(bytes, layout)).is<Record<string, View>>();
typeOf(fields(bytes, resized(layout, { extent: 8 }))).is<Record<string, View>>();
typeOf(fields(bytes, struct(listed))).is<Record<string, View>>();
typeOf(fields(bytes, struct([{ name: text, type: "int8" }]))).is<Record<string, View>>();
typeOf(fields(bytes, struct([{ name: "x", type: dtype }])).x).is<View>();
typeOf(fields(bytes, struct([{ name: "x", type: layout }]))["x.y"]).is<View | undefined>();
export const byName: Record<string, View> = fields(bytes, pair);
export let growing = point;
growing = contiguous(growing, { count: 2 });

declare const pool: Pool, shorts: Mosaic<"int16">, flags: View<"bool">, anything: View;
declare const op: "add" | "max", perhaps: { into?: Float64Array };
typeOf(reduce(floats, { op: "add" })).is<View<"float64">>();
typeOf(reduce(halves, { op: "add" }).get()).is<bigint>();
typeOf(reduce(halves, { op: "add" })).is<View<"uint64">>();
typeOf(reduce(flags, { op: "add" })).is<View<"int64">>();
typeOf(reduce(shorts, { op: "min", axis: 0 })).is<View<"int16">>();
typeOf(reduce(shorts, { op })).is<View<"int16" | "int64">>();
typeOf(reduce(anything, { op: "add" })).is<View<"int64" | "uint64" | "float64">>();
typeOf(reduce(some, { op: "max" })).is<View>();
typeOf(reduce(shorts, { op: "add", into: floats })).is<View<"float32">>();
typeOf(reduce(shorts, { op: "add", into: flags })).is<View<"bool">>();
typeOf(reduce(shorts, { op: "add", ...perhaps })).is<View>();
typeOf(await pool.reduce(shorts, { op: "add" })).is<View<"int64">>();
typeOf(await pool.reduce(shorts, { op: "max", into: floats })).is<View<"float32">>();
