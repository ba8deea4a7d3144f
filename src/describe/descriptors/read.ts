import { checkOptions } from "../../core/checks.js";
import { DTYPES, type DTypeInfo } from "../../core/dtypes.js";
import { fail } from "../../core/errors.js";
import type { Bytes } from "../../core/types.js";
import { makeView } from "../make-view.js";
import { handleOf } from "../view-handle.js";
import type { View } from "../view-type.js";
import type { Header } from "./abis.js";
import { DESCRIPTOR_OPTIONS, type DescriptorOptions, Site } from "./site.js";
import { Words } from "./words.js";

const ASSUMED_SIZE = -1;

/**
 * A view of the array that the Fortran descriptor at `address` describes, or null if it is not allocated. No data moves.
 * Elements of no known dtype (strings, derived types, and Intel's unless `dtype` is given) read as uint8, with an extra
 * first axis of their byte length. A corrupt descriptor is INVALID_ARGUMENT, or OUT_OF_BOUNDS if it points outside
 * `memory`; an assumed-size array is UNSUPPORTED; a `dtype` that is not the array's is TYPE_MISMATCH.
 *
 * @example
 * const memory = new ArrayBuffer(256);
 * writeDescriptor(memory, 0, view(new Float32Array(memory, 128, 6), { shape: [2, 3] }), { abi: "flang" });
 * console.log(readDescriptor(memory, 0, { abi: "flang" }).view?.shape); // [ 2, 3 ]
 */
export function readDescriptor(
  memory: Bytes | WebAssembly.Memory,
  address: number,
  options: DescriptorOptions,
): { view: View | null; deallocatable: boolean } {
  const caller = "readDescriptor";
  const site = new Site(caller, memory, address, checkOptions(caller, options, DESCRIPTOR_OPTIONS));
  const { abi, pointerBytes } = site;
  const { buffer, origin, length, bytes } = site.memory;
  site.checkRoom(0);
  const words = new Words(caller, new DataView(buffer, origin + address, length - address), pointerBytes);
  const header = abi.readHeader(words);
  const { base, rank, deallocatable } = header;
  if (rank < 0 || rank > abi.maxRank) words.corrupt("rank", `from 0 to ${abi.maxRank}`, rank);
  // The array is not allocated, and compilers leave the rest of such a descriptor unset.
  if (base === null) return { view: null, deallocatable };

  site.checkRoom(rank);
  const [lengths, strides, lowerBounds] = [abi.dimension.extent, abi.dimension.stride, abi.dimension.lowerBound].map(
    (place) => Array.from({ length: rank }, (_, axis) => words.signed(site.wordOf(axis) + place)),
  );
  if (header.mayBeAssumedSize && lengths.at(-1) === ASSUMED_SIZE)
    fail("UNSUPPORTED", caller, `the array must have a known size, got the assumed extent -1 on axis ${rank - 1}`);
  for (const [axis, extent] of lengths.entries()) {
    if (extent < 0 && !abi.hasNegativeExtents) words.corrupt(`extent on axis ${axis}`, "at least 0", extent);
    lengths[axis] = Math.max(extent, 0);
  }

  const element = elementOf(words, header, site.element);
  if (!element) {
    lengths.unshift(header.elementBytes);
    strides.unshift(1);
    lowerBounds.unshift(0);
  }
  const { name: dtype, bytes: elementBytes } = element ?? DTYPES.uint8;
  site.checkInside("the array", { at: base, lengths, strides }, elementBytes);
  const view = makeView(caller, bytes, { dtype, shape: lengths, byteStrides: strides, byteOffset: base, lowerBounds });
  return { view: handleOf(view), deallocatable };
}

/** Undefined if neither the descriptor nor the caller knows the dtype. */
function elementOf(words: Words, { dtypes, elementBytes }: Header, given?: DTypeInfo): DTypeInfo | undefined {
  const own = dtypes.map((dtype) => DTYPES[dtype]).find(({ bytes }) => bytes === elementBytes);
  if (!own && dtypes.length > 0)
    words.corrupt("element size", `that of its type, ${dtypes.join(" or ")}`, elementBytes);
  if (given && (own ? given !== own : given.bytes !== elementBytes))
    fail(
      "TYPE_MISMATCH",
      words.caller,
      `\`dtype\` must match the array's ${own?.name ?? `${elementBytes}-byte`} elements, got ${given.name}`,
    );
  return given ?? own;
}
