import { convert, copy, prepare, prepareConvert, readDescriptor, view, viewOf, writeDescriptor } from "restride";
import type { ByteOrder, ConvertOptions, DescriptorOptions, DTypeOf, Range, Scalar, Transfer, View } from "restride";
import { typeOf } from "./expect.js";

declare const memory: WebAssembly.Memory, range: Range, inferred: DTypeOf<Int16Array>, scalar: Scalar<"uint64">;

const floats = view(new Float32Array(16), { shape: [4, 4], order: "F", lowerBounds: [1, 1], byteOrder: "big" });
const pixels = view(new Uint8ClampedArray(16), { shape: [4, 4], strides: [4, 1], byteOffset: 0 });
typeOf(floats).is<View<"float32">>();
typeOf(pixels).is<View<"uint8">>();
typeOf(view(new ArrayBuffer(8))).is<View<"uint8">>();
typeOf(view(new DataView(new ArrayBuffer(8)), { dtype: "float16", byteStrides: [2] })).is<View<"float16">>();
typeOf(viewOf({})).is<View>();
typeOf(viewOf({}, { dtype: "int32" })).is<View<"int32">>();
typeOf(inferred).is<"int16">();
typeOf(scalar).is<bigint>();
// @ts-expect-error: the dtype follows the array, not the annotation
export const wrong: View<"float64"> = view(new Float32Array(1));
// @ts-expect-error: the option is `strides`
view(new Float32Array(1), { stride: [1] });

typeOf(floats.slice(range, null).slice({ step: -1, stop: null }, 0)).is<View<"float32">>();
typeOf(floats.section([1, 4, 2], 1).transpose().flip(0).reshape([-1]).broadcastTo([2, 2])).is<View<"float32">>();
typeOf(floats.toTypedArray({ order: "F" })).is<Float32Array<ArrayBuffer>>();
typeOf(floats.get(0, 0)).is<number>();
typeOf(view(new BigInt64Array(1)).get(0)).is<bigint>();
typeOf(view(new Uint8Array(1), { dtype: "bool" }).get(0)).is<boolean>();
typeOf(view(new Float32Array(2), { dtype: "complex64" }).get(0)).is<[number, number]>();
typeOf(floats.dtype).is<"float32">();
typeOf(floats.byteOrder).is<ByteOrder>();
typeOf(floats.buffer).is<ArrayBufferLike>();
typeOf([floats.shape, floats.byteStrides, floats.lowerBounds]).is<(readonly number[])[]>();
typeOf([floats.byteOffset, floats.byteLength, floats.byteSpan]).is<number[]>();
typeOf(floats.isContiguous("F")).is<boolean>();
floats.set([0, 0], 1);
floats.flip.call(floats, 0);
floats.transpose.apply(floats, [1, 0]);
export const axes: [Parameters<View["flip"]>, Parameters<View["transpose"]>] = [[0], [1, 0]];
typeOf(floats.flip([0]).transpose([1, 0])).is<View<"float32">>();
// @ts-expect-error: a float32 is a number
floats.set([0, 0], 1n);

const normalise: ConvertOptions = { scale: 1 / 255, bias: new Float32Array(4), axis: -1 };
export const anyViews: View[] = [floats, pixels];
copy(floats, new Float32Array(16));
convert(pixels, floats, normalise);
typeOf(prepareConvert(pixels, floats, normalise)).is<Transfer>();
const transfer = prepare(floats, new Float32Array(16));
transfer.run();
transfer.run(undefined, new Float32Array(16));
typeOf(transfer.explain().path).is<"resident" | "staged" | "runs" | "js">();

const flang: DescriptorOptions = { abi: "flang", pointerBytes: 8 };
typeOf(readDescriptor(memory, 0, flang).view).is<View | null>();
typeOf(readDescriptor(new Uint8Array(64), 0, flang).deallocatable).is<boolean>();
typeOf(writeDescriptor(memory, 0, null, { abi: "intel", rank: 1, dtype: "int32", deallocatable: true })).is<number>();
