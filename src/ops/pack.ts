import { checkChoice, checkOptions } from "../core/checks.js";
import { freshArray } from "../core/dtypes.js";
import { fail } from "../core/errors.js";
import { BYTE_ORDERS, type ByteOrder, type Bytes } from "../core/types.js";
import { type AnyRegion, type RegionLike, checkRegion, piecesOf } from "../describe/region.js";
import { type AnyShaped, isShaped } from "../describe/shaped.js";
import { denseLike } from "../describe/view.js";
import { CALLING_THREAD, type Executor } from "../exec/executor.js";
import { Backing, backingOf } from "../memory/backing.js";
import { copyMove } from "../move/move.js";
import { PackedRange, moveRegions } from "../move/regions.js";
import { runMove } from "./run-move.js";

/**
 * The byte order of the packed bytes; "big" is MPI's external32. It defaults to "little", but a region that holds a
 * big-endian view needs it said (INVALID_ARGUMENT), since either could be meant.
 */
export interface PackOptions {
  byteOrder?: ByteOrder;
}

export function checkPackedOrder(caller: string, region: AnyRegion, byteOrder: unknown): ByteOrder {
  if (byteOrder === undefined && region.bigEndian)
    fail(
      "INVALID_ARGUMENT",
      caller,
      '`byteOrder` must be given for a region with a big-endian view ("big" keeps its bytes, "little" swaps them), got undefined',
    );
  return checkChoice(caller, "byteOrder", byteOrder, BYTE_ORDERS, "little");
}

function movePacked(
  executor: Executor,
  caller: string,
  region: AnyRegion,
  order: ByteOrder,
  packed: Backing,
  packing: boolean,
): void {
  if (isShaped(region)) {
    const flat = denseLike({ element: region.element, bigEndian: order === "big", lengths: region.lengths }, packed, 0);
    return runMove(executor, caller, packing ? copyMove<AnyShaped>(region, flat) : copyMove<AnyShaped>(flat, region));
  }
  const spread = new PackedRange(piecesOf(region, order));
  const flat = PackedRange.ofRun(packed, 0, region.byteLength);
  if (packing) moveRegions(executor, caller, spread, flat);
  else moveRegions(executor, caller, flat, spread);
}

const PACK_OPTIONS = ["byteOrder", "into"] as const;
const UNPACK_OPTIONS = ["byteOrder"] as const;

/**
 * Copies the source's bytes, in order and without its gaps, into a new array or the start of `into`; the result is the
 * bytes written. SIZE_MISMATCH if `into` is too short, and LIMIT for a new array of over 4 GiB.
 *
 * @example
 * const bytes = pack(view(Uint16Array.of(1, 2)), { byteOrder: "big" });
 * console.log(bytes.join()); // 0,1,0,2
 */
export function pack(source: RegionLike, options?: PackOptions): Uint8Array<ArrayBuffer>;
export function pack(source: RegionLike, options: PackOptions & { into?: Bytes }): Uint8Array;
export function pack(source: RegionLike, options?: PackOptions & { into?: Bytes }): Uint8Array {
  return packOn(CALLING_THREAD, source, options);
}

export function packOn(executor: Executor, source: RegionLike, options?: PackOptions & { into?: Bytes }): Uint8Array {
  const caller = "pack";
  const { byteOrder, into } = checkOptions(caller, options, PACK_OPTIONS);
  const from = checkRegion(caller, "source", source);
  const order = checkPackedOrder(caller, from, byteOrder);
  const size = from.byteLength;
  const packed = into === undefined ? Backing.over(freshArray(caller, "uint8", size)) : backingOf(caller, "into", into);
  if (packed.length < size) fail("SIZE_MISMATCH", caller, `\`into\` needs ${size} bytes, got ${packed.length}`);
  from.checkAttached(caller, "source");
  movePacked(executor, caller, from, order, packed, true);
  return into === undefined ? packed.bytes : new Uint8Array(packed.buffer, packed.origin, size);
}

/**
 * Copies packed bytes to their places in the target; its gaps are not written. Where it names a byte twice, either
 * value may land. SIZE_MISMATCH unless the lengths are equal.
 *
 * @example
 * const data = new Uint8Array(4);
 * unpack(Uint8Array.of(7, 8), view(data).slice("::2"));
 * console.log(data.join()); // 7,0,8,0
 */
export function unpack(packed: Bytes, target: RegionLike, options?: PackOptions): void {
  unpackOn(CALLING_THREAD, packed, target, options);
}

export function unpackOn(executor: Executor, packed: Bytes, target: RegionLike, options?: PackOptions): void {
  const caller = "unpack";
  const { byteOrder } = checkOptions(caller, options, UNPACK_OPTIONS);
  const from = backingOf(caller, "packed", packed);
  const to = checkRegion(caller, "target", target);
  const order = checkPackedOrder(caller, to, byteOrder);
  to.checkAttached(caller, "target");
  to.checkWritable(caller, "target");
  if (from.length !== to.byteLength)
    fail("SIZE_MISMATCH", caller, `\`packed\` must have the target's ${to.byteLength} bytes, got ${from.length}`);
  movePacked(executor, caller, to, order, from, false);
}
