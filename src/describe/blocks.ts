// Layouts made of blocks of one type: evenly spaced, or at listed places. None of them moves data.
import { checkEither, checkInteger, checkIntegers, checkOptions } from "../core/checks.js";
import { fail } from "../core/errors.js";
import type { Integers } from "../core/types.js";
import { type Layout, type LayoutLike, type LayoutNode, type Resized, checkLayout, derived } from "./layout.js";
import { listed, repeated, withBounds } from "./typemap.js";

type Displaced = { displacements: Integers } | { byteDisplacements: Integers };

/**
 * `count` copies of `type`, an extent apart. No data moves. LIMIT if a size or bound passes 2^53 - 1.
 *
 * @example
 * const triple = contiguous("float32", { count: 3 });
 * console.log(triple.size); // 12
 */
export function contiguous(type: LayoutLike, options: { count: number }): Layout {
  const caller = "contiguous";
  const old = checkLayout(caller, "type", type);
  const count = checkInteger(caller, "count", checkOptions(caller, options, ["count"]).count, 0);
  return derived(caller, old, { count }, repeated(caller, old.map, count, old.extent));
}

/**
 * `count` blocks of `blockLength` (default 1) copies of `type`, `stride` extents or `byteStride` bytes apart. The
 * stride may be negative or 0. No data moves. LIMIT if a size or bound passes 2^53 - 1.
 *
 * @example
 * const column = vector("uint8", { count: 2, stride: 3 });
 * console.log(pack(region(Uint8Array.of(1, 2, 3, 4, 5, 6), column)).join()); // 1,4
 */
export function vector(
  type: LayoutLike,
  options: { count: number; blockLength?: number } & ({ stride: number } | { byteStride: number }),
): Layout {
  const caller = "vector";
  const old = checkLayout(caller, "type", type);
  const { count, blockLength, stride, byteStride } = checkOptions(caller, options, [
    "count",
    "blockLength",
    "stride",
    "byteStride",
  ]);
  const given = { count: checkInteger(caller, "count", count, 0), blockLength: checkBlockLength(caller, blockLength) };
  const inBytes = checkEither(caller, ["stride", "byteStride"], stride, byteStride);
  const name = inBytes ? "byteStride" : "stride";
  const step = checkInteger(caller, name, inBytes ? byteStride : stride);
  const block = repeated(caller, old.map, given.blockLength ?? 1, old.extent);
  return derived(
    caller,
    old,
    { ...given, [name]: step },
    repeated(caller, block, given.count, inBytes ? step : step * old.extent),
  );
}

/**
 * Blocks of `blockLength` (default 1) copies of `type`, at `displacements` extents or at `byteDisplacements`, which may
 * be negative, unsorted or repeated. The list is copied; no data moves. LIMIT if a size or bound passes 2^53 - 1.
 *
 * @example
 * const pairs = indexedBlock("uint8", { blockLength: 2, displacements: [3, 0] });
 * console.log(pack(region(Uint8Array.of(1, 2, 3, 4, 5), pairs)).join()); // 4,5,1,2
 */
export function indexedBlock(type: LayoutLike, options: { blockLength?: number } & Displaced): Layout {
  const caller = "indexedBlock";
  const old = checkLayout(caller, "type", type);
  const given = checkOptions(caller, options, ["blockLength", "displacements", "byteDisplacements"]);
  const blockLength = checkBlockLength(caller, given.blockLength);
  const { name, list, unit } = checkDisplacements(caller, old, given);
  return derived(caller, old, { blockLength, [name]: list }, listed(caller, old.map, list, unit, blockLength ?? 1));
}

/**
 * As `indexedBlock`, with a length for each block. SIZE_MISMATCH if the two lists differ in length.
 *
 * @example
 * const triangle = indexed("uint8", { blockLengths: [2, 1], displacements: [0, 3] });
 * console.log(pack(region(Uint8Array.of(1, 2, 3, 4), triangle)).join()); // 1,2,4
 */
export function indexed(type: LayoutLike, options: { blockLengths: Integers } & Displaced): Layout {
  const caller = "indexed";
  const old = checkLayout(caller, "type", type);
  const given = checkOptions(caller, options, ["blockLengths", "displacements", "byteDisplacements"]);
  const blockLengths = checkIntegers(caller, "blockLengths", given.blockLengths, 0);
  const { name, list, unit } = checkDisplacements(caller, old, given);
  if (blockLengths.length !== list.length)
    fail(
      "SIZE_MISMATCH",
      caller,
      `\`blockLengths\` must have one entry for each of the ${list.length} \`${name}\`, got ${blockLengths.length}`,
    );
  const lengths = blockLengths.every((length) => length === blockLengths[0]) ? (blockLengths.at(0) ?? 0) : blockLengths;
  return derived(caller, old, { blockLengths, [name]: list }, listed(caller, old.map, list, unit, lengths));
}

/**
 * The elements of `type` with another `lb` (default 0) and `extent`, in bytes; the extent may be negative or 0.
 * No data moves. LIMIT if a bound passes 2^53 - 1.
 *
 * @example
 * const everyOther = resized("uint8", { extent: 2 });
 * console.log(pack(region(Uint8Array.of(1, 2, 3, 4), everyOther, { count: 2 })).join()); // 1,3
 */
export function resized<L extends LayoutLike>(type: L, options: { lb?: number; extent: number }): Resized<L>;
export function resized(type: LayoutLike, options: { lb?: number; extent: number }): Layout {
  const caller = "resized";
  const old = checkLayout(caller, "type", type);
  const { lb: givenLb, extent: givenExtent } = checkOptions(caller, options, ["lb", "extent"]);
  const lb = givenLb === undefined ? undefined : checkInteger(caller, "lb", givenLb);
  const extent = checkInteger(caller, "extent", givenExtent);
  const map = withBounds(caller, old.map, lb ?? 0, (lb ?? 0) + extent);
  return derived(caller, old, { lb, extent }, map, { explicitBounds: true, record: old.traits.record });
}

function checkBlockLength(caller: string, value: unknown): number | undefined {
  return value === undefined ? undefined : checkInteger(caller, "blockLength", value, 0);
}

/** The option's name, its list, and the bytes that one of its units has. */
function checkDisplacements(
  caller: string,
  type: LayoutNode,
  { displacements, byteDisplacements }: { displacements?: unknown; byteDisplacements?: unknown },
): { name: string; list: Float64Array; unit: number } {
  const inBytes = checkEither(caller, ["displacements", "byteDisplacements"], displacements, byteDisplacements);
  const name = inBytes ? "byteDisplacements" : "displacements";
  return {
    name,
    list: checkIntegers(caller, name, inBytes ? byteDisplacements : displacements),
    unit: inBytes ? 1 : type.extent,
  };
}
