export type { ArrayOf, DType, DTypeOf } from "./core/dtypes.js";
export { RestrideError } from "./core/errors.js";
export type { ByteOrder, Bytes, Integers, Order } from "./core/types.js";

export { contiguous, indexed, indexedBlock, resized, vector } from "./describe/blocks.js";
export { readDescriptor } from "./describe/descriptors/read.js";
export type { DescriptorOptions } from "./describe/descriptors/site.js";
export { writeDescriptor } from "./describe/descriptors/write.js";
export { iovec } from "./describe/iovec.js";
export { layoutFromJSON } from "./describe/layout-json.js";
export type { Layout, LayoutJSON, LayoutLike } from "./describe/layout.js";
export { view } from "./describe/make-view.js";
export { concat, pad, stack } from "./describe/mosaic/concat.js";
export type { Mosaic, Shaped } from "./describe/mosaic/mosaic-type.js";
export { type Region, type RegionLike, region } from "./describe/region.js";
export type { Scalar } from "./describe/scalars.js";
export type { Range } from "./describe/selections.js";
export { struct } from "./describe/struct.js";
export { darray, subarray } from "./describe/subarrays.js";
export { viewOf } from "./describe/view-of.js";
export type { View } from "./describe/view-type.js";

export type { ConvertOptions } from "./ops/convert-checks.js";
export { convert, prepareConvert } from "./ops/convert.js";
export { copy } from "./ops/copy.js";
export { type Cursor, cursor } from "./ops/cursor.js";
export { type PackOptions, pack, unpack } from "./ops/pack.js";
export { prepare } from "./ops/prepare.js";
export { gather, scatter } from "./ops/slices/gather.js";
export type { OutOfRange } from "./ops/slices/out-of-range.js";
export { type SliceOptions, dynamicSlice, dynamicUpdateSlice } from "./ops/slices/windows.js";
export { toDense } from "./ops/sparse/to-dense.js";
export { countNonzeros, toSparse } from "./ops/sparse/to-sparse.js";
export type { IndexType, SparseFormat, SparseInput, SparseMatrix, SparseOptions } from "./ops/sparse/types.js";
export { packStream, unpackStream } from "./ops/streams.js";
export type { Transfer } from "./ops/transfer.js";

export { Arena } from "./memory/arena.js";
export { backend } from "./memory/wasm.js";
