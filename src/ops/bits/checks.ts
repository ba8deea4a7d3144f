// The arguments of `unpackBits` and `packBits`.
import { type Options, checkChoice, checkFlag, checkInteger, checkPerAxis, checkSafe } from "../../core/checks.js";
import { DTYPES, type DTypeInfo } from "../../core/dtypes.js";
import { fail, invalid } from "../../core/errors.js";
import { BYTE_ORDERS, type ByteOrder, type Integers } from "../../core/types.js";
import type { AnyShaped } from "../../describe/shaped.js";
import { addressRange, denseStrides } from "../../form/strides.js";
import { type Samples, wordBytes } from "../../kernels/bits/samples.js";
import type { Backing } from "../../memory/backing.js";
import { CONVERT_OPTIONS, type ConvertOptions } from "../convert/options.js";

/**
 * The sample at index i starts at bit `bitOffset + sum(i * bitStrides)` of the packed bytes; by default they follow
 * each other in row-major order. A sample converts as an integer of `bits` bits would: up to 24 fit float32.
 */
export interface BitOptions extends ConvertOptions {
  /** 1 to 32. */
  bits: number;
  /**
   * With "little" a byte's first bit is its least significant, and so is a sample's; with "big", the most significant.
   * Required, since formats are split evenly and a wrong guess looks like data.
   */
  bitOrder: ByteOrder;
  /** Whether samples are in two's complement. */
  signed?: boolean;
  bitOffset?: number;
  /** One per axis, none negative. */
  bitStrides?: Integers;
}

const PACKING_OPTIONS = ["bits", "bitOrder", "signed", "bitOffset", "bitStrides"] as const;
export const UNPACK_BITS_OPTIONS = [...PACKING_OPTIONS, ...CONVERT_OPTIONS] as const;
export const PACK_BITS_OPTIONS = [...UNPACK_BITS_OPTIONS.filter((key) => key !== "table"), "into"] as const;

/** Where samples lie in their bytes. `at` and `strides` count bits. */
export interface Packing extends Omit<Samples, "signedWords"> {
  /** The dtype of the whole words that the samples are widened to. */
  readonly element: DTypeInfo;
  readonly at: number;
  readonly strides: readonly number[];
  /** The bytes up to and including the last that holds a bit of a sample. */
  readonly byteLength: number;
  /** Whether the user gave an offset or strides. */
  readonly isPlaced: boolean;
}

export function checkPacking(
  caller: string,
  options: Options<(typeof PACKING_OPTIONS)[number]>,
  { lengths, element: other }: AnyShaped,
): Packing {
  const { bits: width, bitOrder, signed: sign, bitOffset, bitStrides } = options;
  const bits = width as number;
  if (!Number.isInteger(bits) || bits < 1 || bits > 32) invalid(caller, "bits", "an integer from 1 to 32", bits);
  const big = checkChoice(caller, "bitOrder", bitOrder, BYTE_ORDERS) === "big";
  const signed = checkFlag(caller, "signed", sign);
  const at = bitOffset === undefined ? 0 : checkInteger(caller, "bitOffset", bitOffset, 0);
  const strides =
    bitStrides === undefined
      ? denseStrides(lengths, bits, "C")
      : checkPerAxis(caller, "bitStrides", bitStrides, 0, lengths.length);
  const end = lengths.includes(0) ? 0 : addressRange({ at, lengths, strides }, bits)[1];
  const byteLength = Math.ceil(checkSafe(caller, "the last sample's end in bits", end) / 8);
  const { int8, int16, int32, uint8, uint16, uint32 } = DTYPES;
  const size = wordBytes({ bits });
  // Unsigned samples that are narrower than their word fit a signed word too. Choose that if it is the other side's
  // dtype, which saves a conversion, or if it is int32, which converts faster than uint32. A table needs unsigned
  // words.
  const prefersSigned = size === 4 ? other !== uint32 : other.kind === "signed" && other.bytes === size;
  const isSigned = signed || (prefersSigned && bits < 8 * size && !("table" in options));
  const element = (isSigned ? [int8, int16, int32] : [uint8, uint16, uint32])[size >> 1];
  const isPlaced = bitOffset !== undefined || bitStrides !== undefined;
  return { bits, signed, big, element, at, strides, byteLength, isPlaced };
}

/**
 * Checks that `packed` is long enough. It may be longer only if the samples were placed or if it `mayBeLonger`:
 * otherwise extra bytes suggest a wrong width or shape.
 */
export function checkHolds(
  caller: string,
  name: string,
  packed: Backing,
  packing: Packing,
  mayBeLonger: boolean,
): void {
  const { byteLength, isPlaced, bits } = packing;
  if (packed.length === byteLength || (packed.length > byteLength && (isPlaced || mayBeLonger))) return;
  if (isPlaced)
    fail(
      "OUT_OF_BOUNDS",
      caller,
      `\`bitOffset\` and \`bitStrides\` reach byte ${byteLength}, but \`${name}\` has ${packed.length}`,
    );
  fail(
    "SIZE_MISMATCH",
    caller,
    `\`${name}\` needs ${byteLength} bytes for these ${bits}-bit samples, got ${packed.length}`,
  );
}
