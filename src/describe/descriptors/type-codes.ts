// What the type field of a `CFI_cdesc_t` means to each compiler.
import type { DType } from "../../core/dtypes.js";

export interface TypeCodes {
  /** The dtypes that a code can stand for, of which the element size picks one. None for strings and the like; undefined if it is no code. */
  dtypesOf(code: number): readonly DType[] | undefined;
  codeOf(dtype: DType): number | undefined;
}

/** Both compilers' code for a type that C cannot name. */
const OTHER = -1;

/** A dtype is written as the first code that stands for it alone. */
function typeCodes(known: readonly (readonly [number, ...DType[]])[], isOpaque: (code: number) => boolean): TypeCodes {
  return {
    dtypesOf(code) {
      const [, ...dtypes] = known.find(([each]) => each === code) ?? [code];
      return dtypes.length > 0 || code === OTHER || isOpaque(code) ? dtypes : undefined;
    },
    codeOf: (dtype) => known.find((entry) => entry.length === 2 && entry[1] === dtype)?.[0],
  };
}

const INTEGER = 1;
const LOGICAL = 2;
const REAL = 3;
const COMPLEX = 4;
const LAST_CLASS = 8;
/** gfortran's code for a class of type and a Fortran kind, which is the number of bytes in one component. */
const ofKind = (typeClass: number, kind: number): number => typeClass + 256 * kind;

export const GFORTRAN_TYPES = typeCodes(
  [
    [ofKind(INTEGER, 1), "int8"],
    [ofKind(INTEGER, 2), "int16"],
    [ofKind(INTEGER, 4), "int32"],
    [ofKind(INTEGER, 8), "int64"],
    [ofKind(LOGICAL, 1), "bool"],
    [ofKind(LOGICAL, 2), "int16"],
    [ofKind(LOGICAL, 4), "int32"],
    [ofKind(LOGICAL, 8), "int64"],
    [ofKind(REAL, 4), "float32"],
    [ofKind(REAL, 8), "float64"],
    [ofKind(COMPLEX, 4), "complex64"],
    [ofKind(COMPLEX, 8), "complex128"],
  ],
  (code) => code % 256 >= INTEGER && code % 256 <= LAST_CLASS,
);

const LAST_FLANG_CODE = 49;

export const FLANG_TYPES = typeCodes(
  [
    [7, "int8"],
    [8, "int16"],
    [9, "int32"],
    [10, "int64"],
    [25, "float16"],
    [26, "bfloat16"],
    [27, "float32"],
    [28, "float64"],
    [34, "complex64"],
    [35, "complex128"],
    [39, "bool"],
    [45, "uint8"],
    [46, "uint16"],
    [47, "uint32"],
    [48, "uint64"],
    // signed char, short, int, long, long long and size_t
    [1, "int8"],
    [2, "int16"],
    [3, "int32"],
    [4, "int32", "int64"],
    [5, "int64"],
    [6, "uint32", "uint64"],
    // int_least8_t to int_least64_t; the compiler uses the last three for logicals
    [12, "int8"],
    [13, "int16"],
    [14, "int32"],
    [15, "int64"],
    // int_fast8_t to int_fast64_t, intmax_t, intptr_t and ptrdiff_t
    ...[17, 18, 19, 20, 22, 23, 24].map((code) => [code, "int8", "int16", "int32", "int64"] as const),
  ],
  (code) => code >= 1 && code <= LAST_FLANG_CODE,
);
