import { checkFlag, checkInteger, checkOptions } from "../../core/checks.js";
import { fail, invalid } from "../../core/errors.js";
import { Handle } from "../../core/handle.js";
import type { Bytes } from "../../core/types.js";
import { ViewHandle } from "../view-handle.js";
import type { View } from "../view-type.js";
import { type StridedView, lowerBoundsOf } from "../view.js";
import type { Described } from "./abis.js";
import { DESCRIPTOR_OPTIONS, type DescriptorOptions, Site } from "./site.js";
import { Words } from "./words.js";

const caller = "writeDescriptor";

/**
 * Writes a Fortran descriptor of `array` at `address`, and returns its length in bytes. The array's data does not move,
 * and must lie in `memory` (OUT_OF_BOUNDS). Null writes an unallocated array, and needs `rank` and `dtype`. UNSUPPORTED
 * for a big-endian view or a dtype that the compiler lacks; LIMIT for a rank or a value that the descriptor cannot hold.
 *
 * @example
 * const memory = new ArrayBuffer(256);
 * const array = view(new Float64Array(memory, 128, 4), { lowerBounds: [1] });
 * writeDescriptor(memory, 0, array, { abi: "flang" });
 * console.log(readDescriptor(memory, 0, { abi: "flang" }).view?.lowerBounds); // [ 1 ]
 */
export function writeDescriptor(
  memory: Bytes | WebAssembly.Memory,
  address: number,
  array: View | null,
  options: DescriptorOptions & { deallocatable?: boolean; rank?: number },
): number {
  const given = checkOptions(caller, options, [...DESCRIPTOR_OPTIONS, "deallocatable", "rank"]);
  const { deallocatable, rank } = given;
  const site = new Site(caller, memory, address, given);
  const described: Described = {
    ...(array === null ? unallocated(site, rank) : allocated(site, checkView(caller, array), rank)),
    deallocatable: checkFlag(caller, "deallocatable", deallocatable),
  };
  const { at, lengths, strides, lowerBounds } = described;
  const { abi, pointerBytes } = site;

  // Built aside, so that an error leaves the memory as it was.
  const descriptor = new Uint8Array(site.checkRoom(lengths.length));
  const words = new Words(caller, new DataView(descriptor.buffer), pointerBytes);
  if (pointerBytes === 4 && at >= 2 ** 32) tooWide("address", at);
  abi.writeHeader(words, described);
  for (const [field, values] of [
    ["extent", lengths],
    ["stride", strides],
    ["lowerBound", lowerBounds],
  ] as const)
    for (const [axis, value] of values.entries()) {
      if (pointerBytes === 4 && (value | 0) !== value) tooWide(`${field} on axis ${axis}`, value);
      words.set(site.wordOf(axis) + abi.dimension[field], value);
    }
  site.memory.bytes.set(descriptor, address);
  return descriptor.length;
}

function unallocated(site: Site, rank: unknown): Omit<Described, "deallocatable"> {
  const { name: dtype } = site.element ?? invalid(caller, "dtype", "given for an unallocated array", undefined);
  const zeros = new Array<number>(checkRank(site, checkInteger(caller, "rank", rank, 0))).fill(0);
  return { allocated: false, at: 0, dtype, lengths: zeros, strides: zeros, lowerBounds: zeros };
}

function allocated(site: Site, array: StridedView, rank: unknown): Omit<Described, "deallocatable"> {
  const { memory, element = array.element } = site;
  const { dtype, lengths, strides } = array;
  const lowerBounds = lowerBoundsOf(array);
  array.checkAttached(caller, "array");
  if (element !== array.element)
    fail("TYPE_MISMATCH", caller, `\`dtype\` must be the array's ${dtype}, got ${element.name}`);
  if (rank !== undefined && rank !== lengths.length) invalid(caller, "rank", `the array's ${lengths.length}`, rank);
  checkRank(site, lengths.length);
  if (array.bigEndian && element.wordBytes > 1)
    fail("UNSUPPORTED", caller, "`array` must be little-endian, got a big-endian view");
  if (array.buffer !== memory.buffer)
    fail("OUT_OF_BOUNDS", caller, "`array` must lie in `memory`, got a view of another buffer");
  const at = array.byteOffset - memory.origin;
  site.checkInside("`array`", { at, lengths, strides }, element.bytes);
  return { allocated: true, at, dtype, lengths, strides, lowerBounds };
}

function checkRank({ abi }: Site, rank: number): number {
  return rank <= abi.maxRank
    ? rank
    : fail("LIMIT", caller, `this \`abi\` takes up to ${abi.maxRank} axes, got ${rank}`);
}

function tooWide(field: string, value: number): never {
  fail("LIMIT", caller, `the array's ${field} must fit a \`pointerBytes\` of 4, got ${value}`);
}

/** A descriptor holds one address and a stride for each axis, which a mosaic does not have. */
function checkView(caller: string, array: unknown): StridedView {
  return array instanceof ViewHandle
    ? Handle.open(array as ViewHandle)
    : invalid(caller, "array", "a view (see `view` and `viewOf`)", array);
}
