// The arrays that `toSparse` returns: the caller's `into`, or fresh ones.
import { type Options, checkChoice, checkOptions } from "../../core/checks.js";
import { DTYPES, type DTypeInfo, arrayOver, freshArray } from "../../core/dtypes.js";
import { fail, show } from "../../core/errors.js";
import {
  type Entries,
  IntegerList,
  freshBacking,
  writePointers,
  writeRowIndices,
} from "../../kernels/sparse/entries.js";
import { Backing, backingOf } from "../../memory/backing.js";
import type { Located } from "../../move/overlap.js";
import { wholePiece } from "../../move/piece.js";
import { areApart } from "../../move/read-first.js";
import { FORMATS, type SparseFormat, type SparseMatrix } from "./types.js";

const caller = "toSparse";
const INDEX_TYPES = ["int32", "int64"] as const;
/** An earlier result can be `into`. */
const INTO_KEYS = ["data", "indptr", "indices", "row", "col", "format", "shape", "dtype", "indexBase"] as const;
const MOST_INT32 = 2 ** 31 - 1;

/** `major` has the pointers, or for "coo" the rows. */
interface SparseArrays extends Entries {
  readonly major: Backing;
}

const FIELDS = ["major", "indices", "data"] as const;

export class Result {
  readonly format: SparseFormat;
  readonly base: 0 | 1;
  /** The axis that the entries are sorted by. */
  readonly axis: number;
  /** It has its arrays once they are allocated. */
  readonly matrix: SparseMatrix;
  readonly #names: Record<keyof SparseArrays, (typeof INTO_KEYS)[number]>;
  readonly #types: Record<keyof SparseArrays, DTypeInfo>;
  /** Where the result is made, unless that is in fresh arrays. */
  #into: SparseArrays | undefined;
  /** An `into` that the source lies in. The result is then made in fresh arrays, and copied here at the end. */
  #deferred: SparseArrays | undefined;
  /** The arrays that `matrix` has so far. */
  readonly #made: Partial<Record<keyof SparseArrays, Backing>> = {};
  #major: Backing | undefined;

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
    const check = (field: keyof SparseArrays): Backing => {
      const name = `into.${this.#names[field]}`;
      const type = this.#types[field];
      const backing = backingOf(caller, name, given[this.#names[field]]);
      if (!backing.holds(type))
        fail(
          "TYPE_MISMATCH",
          caller,
          `\`${name}\` must be an array for ${type.name}, got one of ${backing.dtype.name}`,
        );
      return backing;
    };
    if (into === undefined) return;
    const arrays = (this.#into = { major: check("major"), indices: check("indices"), data: check("data") });
    for (const [i, a] of FIELDS.entries())
      for (const b of FIELDS.slice(i + 1))
        if (arrays[a].buffer === arrays[b].buffer && arrays[a].meets(arrays[b]))
          fail(
            "INVALID_ARGUMENT",
            caller,
            `\`into.${this.#names[a]}\` and \`into.${this.#names[b]}\` must lie apart, got arrays that overlap`,
          );
  }

  /** Call it before anything is written, so that the arrays of the source count as read first. */
  keepApartFrom(sources: readonly Located[]): void {
    const into = this.#into;
    if (
      !into ||
      areApart(
        sources,
        FIELDS.map((field) => wholePiece(into[field])),
      )
    )
      return;
    this.#deferred = into;
    this.#into = undefined;
  }

  checkAttached(): void {
    for (const backing of Object.values({ ...this.#into, ...this.#deferred })) backing.checkAttached(caller, "into");
  }

  /** Space for entries that are not counted yet: `into`, or else a temporary one for `capacity` of them. */
  room(capacity: number): Entries & { capacity: number } {
    const types = this.#types;
    const { data, indices } = this.#into ?? {
      data: freshBacking(caller, types.data, capacity),
      indices: freshBacking(caller, types.indices, capacity),
    };
    return {
      data,
      indices,
      capacity: Math.min(Math.floor(data.length / types.data.bytes), indices.length / types.indices.bytes),
    };
  }

  /**
   * A zeroed count for each line. Unless `length` is given, they may lie in the result's pointer array, where `finish`
   * turns them into pointers in place.
   */
  counts(length?: number): Uint32Array {
    const lines = this.matrix.shape[this.axis];
    if (length !== undefined || this.format === "coo" || this.#types.major.bytes === 8)
      return freshArray(caller, "uint32", length ?? lines);
    const { buffer, origin } = (this.#major = this.#array("major", lines + 1));
    return new Uint32Array(buffer, origin + 4, lines).fill(0);
  }

  allocate(total: number): Entries {
    const isCoo = this.format === "coo";
    this.checkAttached();
    if (this.#types.major === DTYPES.int32 && total + (isCoo ? 0 : this.base) > MOST_INT32)
      fail(
        "LIMIT",
        caller,
        `\`${isCoo ? "indexType" : "indptrType"}\` must be "int64" for ${total} stored values, got "int32"`,
      );
    this.#major ??= this.#array("major", isCoo ? total : this.matrix.shape[this.axis] + 1);
    return { indices: this.#array("indices", total), data: this.#array("data", total) };
  }

  /**
   * Turns the counts into pointers, or for "coo" into row indices. Count i is that of row `rows[i]`, or without `rows`
   * of row i.
   */
  finish(counts: Uint32Array, rows?: Float64Array): void {
    this.checkAttached();
    (this.format === "coo" ? writeRowIndices : writePointers)(
      new IntegerList(this.#major as Backing),
      counts,
      this.base,
      rows,
    );
    if (this.#deferred) this.#deliver(this.#deferred);
  }

  /** Copies the finished arrays to `into`, once it is known that all of them fit. */
  #deliver(into: SparseArrays): void {
    const made = { ...this.#made } as SparseArrays;
    this.#into = into;
    const places = FIELDS.map((field) => this.#array(field, made[field].length / this.#types[field].bytes));
    FIELDS.forEach((field, i) => places[i].bytes.set(made[field].bytes));
  }

  /** Gives the matrix one of its arrays. */
  #array(field: keyof SparseArrays, length: number): Backing {
    const name = this.#names[field];
    const type = this.#types[field];
    const { buffer, origin, length: bytes } = this.#into?.[field] ?? freshBacking(caller, type, length);
    if (bytes < length * type.bytes)
      fail("SIZE_MISMATCH", caller, `\`into.${name}\` needs ${length} entries, got ${Math.floor(bytes / type.bytes)}`);
    (this.matrix as Record<string, unknown>)[name] = arrayOver(type.name, buffer, origin, length);
    return (this.#made[field] = new Backing(buffer, origin, length * type.bytes, type));
  }
}
