import { concat, dynamicSlice, dynamicUpdateSlice, gather, scatter, view } from "restride";
import type { Mosaic, OutOfRange, SliceOptions, View } from "restride";
import { typeOf } from "./expect.js";

declare const outOfRange: OutOfRange;
const [floats, integers] = [view(new Float32Array(4)), view(new Int32Array(4))];
const window: SliceOptions = { start: [1], axis: 0, ring: true, outOfRange };

typeOf(dynamicSlice(floats, { ...window, size: 2, into: floats })).is<View<"float32">>();
typeOf(gather(integers, [1n, 0n])).is<View<"int32">>();
typeOf(gather(floats, new Uint16Array(2), { axis: -1, outOfRange, into: floats })).is<View<"float32">>();
typeOf(gather(new Float32Array(4), [0], { into: floats })).is<View<"float32">>();
typeOf(gather(floats, [0], { into: concat([floats]) })).is<Mosaic<"float32">>();
dynamicUpdateSlice(floats, floats, window);
scatter(floats, [0], floats, { op: "add" });
// @ts-expect-error: the dtypes differ
dynamicUpdateSlice(floats, integers, window);
// @ts-expect-error: the dtypes differ
gather(floats, [0], { into: integers });
// @ts-expect-error: no such operation
scatter(floats, [0], floats, { op: "multiply" });
