import { checkOptions } from "../../core/checks.js";
import { freshArray } from "../../core/dtypes.js";
import type { Bytes, PlainArray } from "../../core/types.js";
import { checkArray } from "../../describe/check-array.js";
import { CALLING_THREAD, type Executor } from "../../exec/executor.js";
import { Backing, backingOf } from "../../memory/backing.js";
import type { Shaped } from "../../mosaic/mosaic-type.js";
import { checkReal } from "../convert/factors.js";
import { checkRecipe } from "../convert/recipe.js";
import { type BitOptions, PACK_BITS_OPTIONS, UNPACK_BITS_OPTIONS, checkHolds, checkPacking } from "./checks.js";
import { runBits } from "./task.js";

/**
 * Reads samples of 1 to 32 bits into `target`, whose shape they have, and converts them as `convert` does. The two may
 * overlap. With no `bitOffset` and no `bitStrides`, `packed` has just the bytes needed (SIZE_MISMATCH); else it must
 * reach the last sample (OUT_OF_BOUNDS).
 *
 * @example
 * const samples = new Uint8Array(2);
 * unpackBits(Uint8Array.of(0x12), samples, { bits: 4, bitOrder: "big" });
 * console.log(samples.join()); // 1,2
 */
export function unpackBits(packed: Bytes, target: Shaped | PlainArray, options: BitOptions): void {
  unpackBitsOn(CALLING_THREAD, packed, target, options);
}

export function unpackBitsOn(executor: Executor, from: unknown, to: unknown, options: unknown): void {
  const caller = "unpackBits";
  const packed = backingOf(caller, "packed", from);
  const target = checkArray(caller, "target", to);
  checkReal(caller, "target", target);
  target.checkWritable(caller, "target");
  const given = checkOptions(caller, options, UNPACK_BITS_OPTIONS);
  const packing = checkPacking(caller, given, target);
  const recipe = checkRecipe(caller, given, target.lengths, packing, target, "", true);
  packed.checkAttached(caller, "packed");
  target.checkAttached(caller, "target");
  checkHolds(caller, "packed", packed, packing, false);
  runBits(executor, caller, { packed, packing, values: target, recipe, encodes: false, isFresh: false });
}

/**
 * Converts `source` as `convert` does, to samples of 1 to 32 bits, which saturate. The options are not inverted, and
 * there is no `table`. Bits that no sample names are zero in a fresh result and kept in `into`, where a byte with no
 * named bit is never written. `into` may be longer; the result ends with the last named byte. Where samples overlap,
 * either may land.
 *
 * @example
 * const packed = packBits(Uint8Array.of(1, 2), { bits: 4, bitOrder: "big" });
 * console.log(packed[0].toString(16)); // 12
 */
export function packBits(source: Shaped | PlainArray, options: Omit<BitOptions, "table">): Uint8Array<ArrayBuffer>;
export function packBits(
  source: Shaped | PlainArray,
  options: Omit<BitOptions, "table"> & { into?: Bytes },
): Uint8Array;
export function packBits(source: Shaped | PlainArray, options: BitOptions): Uint8Array {
  return packBitsOn(CALLING_THREAD, source, options);
}

export function packBitsOn(executor: Executor, from: unknown, options: unknown): Uint8Array {
  const caller = "packBits";
  const source = checkArray(caller, "source", from);
  checkReal(caller, "source", source);
  const given = checkOptions(caller, options, PACK_BITS_OPTIONS);
  const { into } = given;
  const room = into === undefined ? undefined : backingOf(caller, "into", into);
  const packing = checkPacking(caller, given, source);
  const recipe = checkRecipe(caller, given, source.lengths, source, packing, "", true);
  source.checkAttached(caller, "source");
  room?.checkAttached(caller, "into");
  const { byteLength } = packing;
  const packed = room ?? Backing.over(freshArray(caller, "uint8", byteLength));
  checkHolds(caller, "into", packed, packing, true);
  runBits(executor, caller, { packed, packing, values: source, recipe, encodes: true, isFresh: !room });
  return room ? new Uint8Array(room.buffer, room.origin, byteLength) : packed.bytes;
}
