import {
  Arena,
  concat,
  contiguous,
  countNonzeros,
  cursor,
  dynamicSlice,
  gather,
  histogram,
  indexedBlock,
  iovec,
  layoutFromJSON,
  mix,
  pack,
  pad,
  quantile,
  region,
  resize,
  struct,
  toDense,
  toSparse,
  vector,
  view,
} from "restride";

const byte = () => view(Uint8Array.of(1, 1));
const huge = (...shape: number[]) => byte().slice({ stop: 1 }).broadcastTo(shape);
const nested = (depth: number, wrap, inner = "int8") => Array.from({ length: depth }).reduce(wrap, inner);
/** A mosaic of 2^20 parts, each of two bytes. */
const doubled = () => nested(20, (half) => concat([half, half]), byte());
const joinTwice = (part) => concat([part, part]);

const LIMITS = {
  rank: () => huge(...Array(33).fill(1)),
  "a long shape": () => view(new Uint8Array(1), { shape: new Int32Array(1e8) }),
  depth: () => nested(65, (type) => contiguous(type, { count: 1 })),
  "depth of JSON": () => layoutFromJSON(nested(100_000, (type) => ({ kind: "contiguous", type, count: 1 }))),
  "JSON that holds itself": () => {
    const json = { kind: "contiguous", count: 1 };
    return layoutFromJSON(Object.assign(json, { type: json }));
  },
  nodes: () => nested(40, (type) => struct([{ type }, { type: "int16" }, { type }])),
  "nodes of JSON": () => layoutFromJSON(nested(40, (type) => ({ kind: "struct", fields: [{ type }, { type }] }))),
  size: () => contiguous("int32", { count: 2 ** 52 }),
  bound: () => vector("int8", { count: 3, stride: 2 ** 52 }),
  "a list with no items": () => indexedBlock("int8", { displacements: { length: 2 ** 40 } }),
  "a fresh pack": () => pack(huge(2 ** 32 + 1)),
  "a fresh array": () => huge(2 ** 20, 2 ** 20).toTypedArray(),
  "a fresh window": () => dynamicSlice(byte(), { start: 0, size: 2 ** 40, ring: true }),
  "a fresh gather": () => gather(huge(2, 2 ** 31), [0, 1, 0]),
  "a fresh resize": () => resize(byte(), [2 ** 33]),
  "a fresh mix": () => mix(huge(2 ** 33, 1), "uint8", { matrix: [1] }),
  "rows of a matrix": () => mix(byte(), "uint8", { matrix: Array(1e7).fill([1, 1]) }),
  "columns of a matrix": () => mix(huge(2 ** 40), "uint8", { matrix: { length: 2 ** 40 } }),
  "a fresh dense matrix": () => toDense({ format: "coo", shape: [1e6, 1e6], row: [], col: [], data: new Int8Array() }),
  "stored values": () => toSparse(huge(60_000, 60_000)),
  "stored values, with int64": () => toSparse(huge(60_000, 60_000), { indexType: "int64" }),
  "one row's count": () => countNonzeros(huge(1, 2 ** 31)),
  bins: () => histogram(byte(), { bins: 2 ** 24 + 1 }),
  quantiles: () => quantile(byte(), new Array(2 ** 30)),
  segments: () => cursor(region(new Uint8Array(1), vector("uint8", { count: 2 ** 40, stride: 0 }))).segments(),
  entries: () => nested(2, (inner) => iovec(Array(5000).fill(inner)), byte()),
  parts: () => pad(byte(), 2 ** 40, { mode: "wrap" }),
  "parts of a wrapped mosaic": () => pad(concat([1, 2, 3].map(() => huge(1))), 1_500_000, { mode: "wrap" }),
  "parts of a reflected mosaic": () => pad(concat([1, 2, 3].map(() => huge(1))), 1_500_000, { mode: "reflect" }),
  "parts of a border on a second axis": () => pad(concat([huge(1, 3), huge(2, 3)]), 1500, { mode: "symmetric" }),
  "parts of two slices": () => joinTwice(doubled().slice({ start: 3 })),
  "parts of two slices with a step": () => joinTwice(doubled().slice({ step: -3 })),
  "parts of two slices of a list": () => joinTwice(concat(Array(2 ** 20).fill(byte())).slice({ start: 3, step: 3 })),
  capacity: () => new Arena({ capacity: 2 ** 32 }),
};

export default function limits() {
  return Object.entries(LIMITS).map(([name, call]) => {
    const start = performance.now();
    try {
      call();
      return { name };
    } catch (error) {
      return { name, code: error.code ?? String(error), ms: Math.round(performance.now() - start) };
    }
  });
}
