// Each compiler's array descriptor: a header of its own, then three words for each dimension.
import { DTYPES, type DType } from "../../core/dtypes.js";
import { fail } from "../../core/errors.js";
import { type Geometry, isDense } from "../../form/strides.js";
import { FLANG_TYPES, GFORTRAN_TYPES, type TypeCodes } from "./type-codes.js";
import type { Words } from "./words.js";

export interface Header {
  /** The first element's address; null if the array is not allocated. */
  readonly base: number | null;
  readonly elementBytes: number;
  /** As in `TypeCodes.dtypesOf`. */
  readonly dtypes: readonly DType[];
  readonly rank: number;
  readonly deallocatable: boolean;
  /** Whether an extent of -1 on the last axis means that the size is assumed. */
  readonly mayBeAssumedSize: boolean;
}

/** An array to describe. `at` is its address, if it is allocated. */
export interface Described extends Geometry {
  readonly allocated: boolean;
  readonly dtype: DType;
  readonly lowerBounds: readonly number[];
  readonly deallocatable: boolean;
}

export interface Abi {
  readonly defaultPointerBytes: 4 | 8;
  readonly maxRank: number;
  /** Whether an empty axis may have a negative extent: gfortran writes upper - lower + 1. */
  readonly hasNegativeExtents: boolean;
  /** Each field's place among the three words of a dimension. */
  readonly dimension: { readonly extent: number; readonly stride: number; readonly lowerBound: number };
  headerWords(pointerBytes: number): number;
  readHeader(words: Words): Header;
  /** The words start out as zeros. */
  writeHeader(words: Words, array: Described): void;
}

const BASE = 0;
const ELEMENT_BYTES = 1;
const OFFSET = 2;
const FLAGS = 3;
const RANK = 4;
const ALLOCATED = 1;
const NOT_DEALLOCATABLE = 2;
const CONTIGUOUS = 4;

const intel: Abi = {
  defaultPointerBytes: 8,
  maxRank: 31,
  hasNegativeExtents: false,
  dimension: { extent: 0, stride: 1, lowerBound: 2 },
  headerWords: () => 6,

  readHeader(words) {
    const flags = words.bytes.getUint8(FLAGS * words.size);
    return {
      base: flags & ALLOCATED ? words.unsigned(BASE) : null,
      elementBytes: words.unsigned(ELEMENT_BYTES),
      dtypes: [],
      rank: words.signed(RANK),
      deallocatable: !(flags & NOT_DEALLOCATABLE),
      mayBeAssumedSize: true,
    };
  },

  writeHeader(words, array) {
    const { at, allocated, dtype, strides, lowerBounds, deallocatable } = array;
    const { bytes } = DTYPES[dtype];
    const offset = strides.reduce((sum, stride, axis) => sum - BigInt(stride) * BigInt(lowerBounds[axis]), 0n);
    const state = allocated ? ALLOCATED | (isDense(array, bytes, "F") ? CONTIGUOUS : 0) : 0;
    words.set(BASE, at);
    words.set(ELEMENT_BYTES, bytes);
    words.set(OFFSET, offset);
    words.set(FLAGS, state | (deallocatable ? 0 : NOT_DEALLOCATABLE));
    words.set(RANK, strides.length);
  },
};

/** How one compiler fills in Fortran 2018's `CFI_cdesc_t`. Places count bytes from the version field. */
interface Dialect {
  readonly name: string;
  /** The version numbers that are accepted. `writeDescriptor` writes the first. */
  readonly versions: readonly number[];
  readonly types: TypeCodes;
  readonly typeAt: number;
  readonly typeBytes: 1 | 2;
  readonly attributeAt: number;
  /** In the order of their codes. */
  readonly attributes: readonly ("pointer" | "allocatable" | "other")[];
}

const VERSION_WORD = 2;
const RANK_AT = 4;
const BYTES_FROM_VERSION = 8;

function cfi({ name, versions, types, typeAt, typeBytes, attributeAt, attributes }: Dialect): Abi {
  return {
    defaultPointerBytes: 4,
    maxRank: 15,
    hasNegativeExtents: true,
    dimension: { lowerBound: 0, extent: 1, stride: 2 },
    headerWords: (pointerBytes) => VERSION_WORD + BYTES_FROM_VERSION / pointerBytes,

    readHeader(words) {
      const { bytes } = words;
      const start = VERSION_WORD * words.size;
      const version = bytes.getInt32(start, true);
      if (!versions.includes(version)) words.corrupt("version", `${name}'s ${versions.join(" or ")}`, version);
      const attribute = bytes.getUint8(start + attributeAt);
      if (attribute >= attributes.length) words.corrupt("attribute", "0, 1 or 2", attribute);
      const code = typeBytes === 1 ? bytes.getInt8(start + typeAt) : bytes.getInt16(start + typeAt, true);
      return {
        base: words.unsigned(BASE) || null,
        elementBytes: words.unsigned(ELEMENT_BYTES),
        dtypes: types.dtypesOf(code) ?? words.corrupt("type", `one of ${name}'s codes`, code),
        rank: bytes.getUint8(start + RANK_AT),
        deallocatable: attributes[attribute] === "allocatable",
        mayBeAssumedSize: attributes[attribute] === "other",
      };
    },

    writeHeader(words, { at, allocated, dtype, lowerBounds, deallocatable }) {
      const { bytes, caller } = words;
      const start = VERSION_WORD * words.size;
      if (allocated && at === 0)
        fail("INVALID_ARGUMENT", caller, `\`array\` must not start at address 0, which ${name} takes as not allocated`);
      const code = types.codeOf(dtype) ?? fail("UNSUPPORTED", caller, `${name} has no type for the dtype ${dtype}`);
      // The standard lets only pointers and allocatables be absent, or have lower bounds other than 0.
      const borrowed = allocated && lowerBounds.every((bound) => bound === 0) ? "other" : "pointer";
      words.set(BASE, at);
      words.set(ELEMENT_BYTES, DTYPES[dtype].bytes);
      bytes.setInt32(start, versions[0], true);
      bytes.setUint8(start + RANK_AT, lowerBounds.length);
      bytes.setUint8(start + attributeAt, attributes.indexOf(deallocatable ? "allocatable" : borrowed));
      if (typeBytes === 1) bytes.setInt8(start + typeAt, code);
      else bytes.setInt16(start + typeAt, code, true);
    },
  };
}

export const ABIS = {
  intel,
  gfortran: cfi({
    name: "gfortran",
    versions: [1],
    types: GFORTRAN_TYPES,
    typeAt: 6,
    typeBytes: 2,
    attributeAt: 5,
    attributes: ["pointer", "allocatable", "other"],
  }),
  flang: cfi({
    name: "flang",
    versions: [20240719, 20180515],
    types: FLANG_TYPES,
    typeAt: 5,
    typeBytes: 1,
    attributeAt: 6,
    attributes: ["other", "pointer", "allocatable"],
  }),
};
