// The arrays that `toSparse` returns: the caller's `into`, or fresh ones.
import { type Options, checkChoice, checkOptions } from "../../core/checks.js";
import { DTYPES, type DType, type DTypeInfo, arrayOver, freshArray, holdsDType } from "../../core/dtypes.js";
import { fail, show } from "../../core/errors.js";
import { Backing, backingOf } from "../../memory/backing.js";
import type { Entries } from "./scanner.js";
import { FORMATS, type SparseFormat, type SparseMatrix } from "./types.js";

const caller = "toSparse";
const INDEX_TYPES = ["int32", "int64"] as const;
/** An earlier result can be `into`. */
const INTO_KEYS = ["data", "indptr", "indices", "row", "col", "format", "shape", "dtype", "indexBase"] as const;
const MOST_INT32 = 2 ** 31 - 1;
/** A shorter stretch is written sooner than `fill` is called. */
const LONG_LINE = 32;

/** `major` has the pointers, or for "coo" the rows. */
interface SparseArrays extends Entries {
  readonly major: Backing;
}

export class Result {
  readonly format: SparseFormat;
  readonly base: 0 | 1;
  /** The axis that the entries are sorted by. */
  readonly axis: number;
  /** It has its arrays once they are allocated. */
  readonly matrix: SparseMatrix;
  readonly #names: Record<keyof SparseArrays, (typeof INTO_KEYS)[number]>;
  readonly #types: Record<keyof SparseArrays, DTypeInfo>;
  readonly #into: SparseArrays | undefined;

  constructor(
    {
      format,
      indexBase,
      indexType,
      indptrType,
      into,
    }: Options<"format" | "indexBase" | "indexType" | "indptrType" | "into">,
    element: DTypeInfo,
    [rows, columns]: readonly number[],
  ) {
    this.format = checkChoice(caller, "format", format, FORMATS, "csr");
    this.base = checkChoice(caller, "indexBase", indexBase, [0, 1], 0) && 1;
    this.axis = this.format === "csc" ? 1 : 0;
    const shape = [rows, columns] as const;
    this.matrix = { format: this.format, shape, dtype: element.name, indexBase: this.base } as SparseMatrix;
    const isCoo = this.format === "coo";
    const index = checkChoice(caller, "indexType", indexType, INDEX_TYPES, "int32");
    const pointer = checkChoice(caller, "indptrType", indptrType, INDEX_TYPES, index);
    const longest = isCoo ? Math.max(rows, columns) : shape[1 - this.axis];
    if (index === "int32" && longest - 1 + this.base > MOST_INT32)
      fail("LIMIT", caller, `\`indexType\` must be "int64" for the shape ${show(shape)}, got "int32"`);
    this.#names = { data: "data", indices: isCoo ? "col" : "indices", major: isCoo ? "row" : "indptr" };
    this.#types = { data: element, indices: DTYPES[index], major: DTYPES[isCoo ? index : pointer] };

    const given = checkOptions(caller, into, INTO_KEYS, "into");
    if (into !== undefined)
      this.#into = this.#each((name, type) => {
        const backing = backingOf(caller, `into.${name}`, given[name]);
        if (!holdsDType(backing.dtype, type))
          fail(
            "TYPE_MISMATCH",
            caller,
            `\`into.${name}\` must be an array for ${type.name}, got one of ${backing.dtype.name}`,
          );
        return backing;
      });
  }

  checkAttached(): void {
    for (const backing of Object.values({ ...this.#into })) backing.checkAttached(caller, "into");
  }

  /** Space for entries that are not counted yet: `into`, or else a temporary one for `capacity` of them. */
  room(capacity: number): Entries & { capacity: number } {
    const types = this.#types;
    const { data, indices } = this.#into ?? {
      data: fresh(types.data, capacity),
      indices: fresh(types.indices, capacity),
    };
    return {
      data,
      indices,
      capacity: Math.min(Math.floor(data.length / types.data.bytes), indices.length / types.indices.bytes),
    };
  }

  /** Line i is to have the entries from `pointers[i]` to `pointers[i + 1]`. Writes the pointers or the rows. */
  allocate(pointers: Float64Array): Entries {
    const [total, into] = [pointers[pointers.length - 1], this.#into];
    const isCoo = this.format === "coo";
    if (this.#types.major === DTYPES.int32 && total + (isCoo ? 0 : this.base) > MOST_INT32)
      fail(
        "LIMIT",
        caller,
        `\`${isCoo ? "indexType" : "indptrType"}\` must be "int64" for ${total} stored values, got "int32"`,
      );
    const parts = this.#each((name, type, part) => {
      const length = part === "major" && !isCoo ? pointers.length : total;
      const backing = into?.[part] ?? fresh(type, length);
      if (backing.length < length * type.bytes)
        fail(
          "SIZE_MISMATCH",
          caller,
          `\`into.${name}\` needs ${length} entries, got ${Math.floor(backing.length / type.bytes)}`,
        );
      (this.matrix as Record<string, unknown>)[name] = arrayOver(type.name, backing.buffer, backing.origin, length);
      return backing;
    });

    const [
      {
        int32: words,
        dtype: { bytes },
      },
      { base },
    ] = [parts.major, this];
    if (!isCoo) for (let i = 0; i < pointers.length; i++) storeIndex(words, bytes, i, pointers[i] + base);
    else
      for (let row = 0, k = 0; row + 1 < pointers.length; row++) {
        const end = pointers[row + 1];
        if (end - k >= LONG_LINE && bytes === 4) words.fill(row + base, k, (k = end));
        for (; k < end; k++) storeIndex(words, bytes, k, row + base);
      }
    return parts;
  }

  #each(make: (name: (typeof INTO_KEYS)[number], type: DTypeInfo, part: keyof SparseArrays) => Backing): SparseArrays {
    const [major, indices, data] = (["major", "indices", "data"] as const).map((part) =>
      make(this.#names[part], this.#types[part], part),
    );
    return { major, indices, data };
  }
}

function fresh(type: DTypeInfo, length: number): Backing {
  const { buffer, byteLength } = freshArray<DType>(caller, type.name, length);
  return new Backing(buffer, 0, byteLength, type);
}

/** The list's entries have 4 or 8 `bytes`, and the value is not negative. */
export function storeIndex(words: Int32Array, bytes: number, position: number, value: number): void {
  if (bytes === 4) words[position] = value;
  else {
    words[2 * position] = value;
    words[2 * position + 1] = value / 2 ** 32;
  }
}
