// A layout's JSON as MPI's type map: every element, listed.
import { TYPES, denseStrides, outerSum, product, progression } from "./dtypes.js";

export interface Typemap {
  /** Of each element, in packing order. */
  displacements: number[];
  dtypes: string[];
  lb: number;
  ub: number;
  trueLb: number;
  trueUb: number;
  alignment: number;
  /** It holds a resized, a subarray or a darray. */
  explicit: boolean;
}

const known = new WeakMap<object, Typemap>();

export function typemapOf(json): Typemap {
  if (typeof json === "string") {
    const { bytes, word } = TYPES[json];
    const bounds = { lb: 0, ub: bytes, trueLb: 0, trueUb: bytes };
    return { displacements: [0], dtypes: [json], ...bounds, alignment: word, explicit: false };
  }
  if (!known.has(json)) known.set(json, json.kind === "struct" ? ofStruct(json) : ofOneType(json));
  return known.get(json);
}

export const extentOf = ({ lb, ub }: Typemap) => ub - lb;
export const sizeOf = ({ dtypes }: Typemap) => dtypes.reduce((sum, dtype) => sum + TYPES[dtype].bytes, 0);

/** Adds copies of type maps one by one. */
class Builder {
  readonly map = { displacements: [], dtypes: [], lb: 0, ub: 0, trueLb: 0, trueUb: 0, alignment: 1, explicit: false };
  #first = true;

  add(type: Typemap, at: number) {
    const { map } = this;
    for (let i = 0; i < type.dtypes.length; i++) {
      map.displacements.push(at + type.displacements[i]);
      map.dtypes.push(type.dtypes[i]);
    }
    map.lb = Math.min(this.#first ? Infinity : map.lb, at + type.lb);
    map.ub = Math.max(this.#first ? -Infinity : map.ub, at + type.ub);
    map.trueLb = Math.min(this.#first ? Infinity : map.trueLb, at + type.trueLb);
    map.trueUb = Math.max(this.#first ? -Infinity : map.trueUb, at + type.trueUb);
    this.#first = false;
  }
}

function ofOneType(json): Typemap {
  const type = typemapOf(json.type);
  const builder = new Builder();
  for (const at of placesOfCopies(json, extentOf(type))) builder.add(type, at);
  const map = { ...builder.map, alignment: type.alignment, explicit: type.explicit };
  if (json.kind === "resized") return { ...map, lb: json.lb ?? 0, ub: (json.lb ?? 0) + json.extent, explicit: true };
  return json.shape ? { ...map, lb: 0, ub: product(json.shape) * extentOf(type), explicit: true } : map;
}

function placesOfCopies(json, extent: number): Iterable<number> {
  const { kind, count, blockLength = 1 } = json;
  if (kind === "resized") return [0];
  if (kind === "contiguous") return progression(count, extent);
  if (kind === "subarray" || kind === "darray") {
    const strides = denseStrides(json.shape, extent, json.order);
    const axes = strides.map((stride, axis) => ownIndices(json, axis).map((index) => index * stride));
    return outerSum(0, json.order === "F" ? axes.reverse() : axes);
  }
  const starts =
    kind === "vector"
      ? progression(count, json.byteStride ?? json.stride * extent)
      : (json.byteDisplacements ?? json.displacements.map((displacement) => displacement * extent));
  const places: number[] = [];
  for (let block = 0; block < starts.length; block++)
    for (let i = 0; i < (json.blockLengths?.[block] ?? blockLength); i++) places.push(starts[block] + i * extent);
  return places;
}

function ownIndices({ kind, shape, size, start, grid, rank, distributions, blockSizes }, axis: number) {
  if (kind === "subarray") return progression(size[axis], 1, start[axis]);
  const [length, processes] = [shape[axis], grid[axis]];
  const coordinate = Math.floor(rank / product(grid.slice(axis + 1))) % processes;
  const block = blockSizes?.[axis] ?? (distributions[axis] === "cyclic" ? 1 : Math.ceil(length / processes));
  return progression(length).filter((index) => Math.floor(index / block) % processes === coordinate);
}

function ofStruct({ fields, packed }): Typemap {
  const builder = new Builder();
  const { map } = builder;
  const roundedUp = (bytes: number, alignment: number) => Math.ceil(bytes / alignment) * alignment;
  let end = 0;
  for (const { type: json, count = 1, byteOffset } of fields) {
    const type = typemapOf(json);
    const alignment = packed ? 1 : type.alignment;
    const at = byteOffset ?? roundedUp(end, alignment);
    for (let i = 0; i < count; i++) builder.add(type, at + i * extentOf(type));
    end = count ? at + type.ub + Math.max(0, (count - 1) * extentOf(type)) : at;
    if (count) map.alignment = Math.max(map.alignment, alignment);
    if (count) map.explicit ||= type.explicit;
  }
  if (!map.explicit) map.ub = map.lb + roundedUp(extentOf(map), map.alignment);
  return map;
}

/** What the layout's properties must be. An empty layout's dtype is left out. */
export function propertiesOf(map: Typemap) {
  const { displacements, dtypes, lb, ub, trueLb, trueUb, alignment } = map;
  const [size, extent] = [sizeOf(map), extentOf(map)];
  const apart = (at: number, i: number) => i === 0 || at !== displacements[i - 1] + TYPES[dtypes[i - 1]].bytes;
  const segmentCount = displacements.filter(apart).length;
  return {
    ...{ size, lb, ub, extent, trueLb, trueExtent: trueUb - trueLb, alignment, segmentCount },
    ...(size > 0 && { dtype: dtypes.every((dtype) => dtype === dtypes[0]) ? dtypes[0] : undefined }),
    elementCount: dtypes.length,
    isContiguous: size === 0 || (segmentCount === 1 && size === extent),
  };
}
