import { countNonzeros, toDense, toSparse, view } from "restride";
import type { IndexType, SparseFormat, SparseInput, SparseMatrix, SparseOptions, View } from "restride";
import { typeOf } from "./expect.js";

declare const options: SparseOptions<SparseFormat, IndexType, IndexType>, input: SparseInput<Uint16Array, "float16">;
const dense = view(new Float64Array(4), { shape: [2, 2] });

const { total, counts } = countNonzeros(dense, { per: "column", tolerance: 0.5 });
typeOf(total).is<number>();
typeOf(counts).is<Int32Array<ArrayBuffer>>();

const csr = toSparse(dense);
typeOf(csr).is<SparseMatrix<"float64", "csr">>();
typeOf(csr.data).is<Float64Array<ArrayBuffer>>();
typeOf(csr.indptr).is<Int32Array<ArrayBuffer>>();
const wide = toSparse(dense, { format: "csc", counts, indptrType: "int64", indexBase: 1 });
typeOf(wide.indptr).is<BigInt64Array<ArrayBuffer>>();
typeOf(wide.indices).is<Int32Array<ArrayBuffer>>();
const coo = toSparse(csr, { format: "coo", indexType: "int64" });
typeOf(coo.row).is<BigInt64Array<ArrayBuffer>>();
typeOf(coo.dtype).is<"float64">();
typeOf(toSparse(dense, options).format).is<SparseFormat>();
// @ts-expect-error: COO has no pointers
typeOf(coo.indptr);

typeOf(toDense(coo, { rows: { step: -1 }, columns: [1], order: "F", into: dense })).is<View<"float64">>();
typeOf(toDense(input)).is<View<"float16">>();
const byHand = toDense({ format: "csr", shape: [1, 1], indptr: [0, 1], indices: [0], data: new Int8Array(1) });
typeOf(byHand).is<View<"int8">>();
