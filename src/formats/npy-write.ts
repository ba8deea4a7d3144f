// Writing .npy files, byte for byte as NumPy does.
import { type Options, checkChoice, checkNoMore, checkOptions, checkPerAxis, checkSafe } from "../core/checks.js";
import { type DType, type DTypeInfo, checkDType, freshArray } from "../core/dtypes.js";
import { fail } from "../core/errors.js";
import { Handle } from "../core/handle.js";
import { type Integers, ORDERS, type Order } from "../core/types.js";
import { checkArray } from "../describe/check-array.js";
import { elementCount } from "../form/strides.js";
import type { AnyArray } from "../mosaic/mosaic-type.js";
import { writeElements } from "./files.js";
import { TYPE_CODES } from "./npy-types.js";
import { NPY_SIGNATURE } from "./signatures.js";

/** The signature, the version and the header's length. Version 1 is enough for any shape of up to 32 axes. */
const PREFIX_BYTES = 10;
/** The elements start at a multiple of this. */
const ALIGNMENT = 64;
/** NumPy leaves room for this many digits in the length of the outermost axis, so that a file can grow in place. */
const GROWTH_DIGITS = 21;

/**
 * A new .npy file that holds a copy of the array, row-major and little-endian. The dtypes that NumPy lacks, bfloat16
 * and the 8-bit floats, are UNSUPPORTED.
 *
 * @example
 * const file = writeNpy(view(Int16Array.of(1, 2, 3, 4), { shape: [2, 2] }).transpose());
 * console.log(file.length, readNpy(file).toTypedArray().join()); // 136 1,3,2,4
 */
export function writeNpy(source: AnyArray): Uint8Array<ArrayBuffer>;
export function writeNpy(source: AnyArray, ...more: unknown[]): Uint8Array<ArrayBuffer> {
  const caller = "writeNpy";
  checkNoMore(caller, "source", more);
  const array = checkArray(caller, "source", source);
  const header = headerOf(caller, array.element, array.lengths, "C");
  array.checkAttached(caller, "source");
  const file = freshArray(caller, "uint8", header.length + array.byteLength);
  file.set(header);
  writeElements(caller, array, file, header.length);
  return file;
}

/**
 * What goes before the elements of a .npy file, for a file that `save` then fills. They are little-endian, and in the
 * `order` given, by default "C". A view, a mosaic or a stored view can serve as `array`, and gives its dtype and shape.
 *
 * @example
 * const header = npyHeader({ dtype: "float32", shape: [2, 2] });
 * const file = new Blob([header, Float32Array.of(1, 2), Float32Array.of(3, 4)]);
 * console.log(readNpy(await file.arrayBuffer()).get(1, 0)); // 3
 */
export function npyHeader(array: { dtype: DType; shape: Integers; order?: Order }): Uint8Array<ArrayBuffer> {
  const caller = "npyHeader";
  const keys = ["dtype", "shape", "order"] as const;
  const given: Options<(typeof keys)[number]> =
    array instanceof Handle ? array : checkOptions(caller, array, keys, "array");
  const element = checkDType(caller, "dtype", given.dtype);
  const lengths = checkPerAxis(caller, "shape", given.shape, 0);
  checkSafe(caller, "the size", elementCount(lengths) * element.bytes);
  return headerOf(caller, element, lengths, checkChoice(caller, "order", given.order, ORDERS, "C"));
}

function headerOf(
  caller: string,
  element: DTypeInfo,
  lengths: readonly number[],
  order: Order,
): Uint8Array<ArrayBuffer> {
  const code =
    TYPE_CODES[element.name] ??
    fail("UNSUPPORTED", caller, `NumPy has no dtype ${element.name}; convert it to float32, or use writeSafetensors`);
  const descr = (element.bytes === 1 ? "|" : "<") + code;
  const shape = lengths.length === 1 ? `${lengths[0]},` : lengths.join(", ");
  const dict = `{'descr': '${descr}', 'fortran_order': ${order === "F" ? "True" : "False"}, 'shape': (${shape}), }`;

  const outermost = lengths.at(order === "F" ? -1 : 0);
  const room = outermost === undefined ? 0 : GROWTH_DIGITS - String(outermost).length;
  // At least one space and the newline follow that room.
  const length = Math.ceil((PREFIX_BYTES + dict.length + room + 2) / ALIGNMENT) * ALIGNMENT - PREFIX_BYTES;
  const prefix = NPY_SIGNATURE + String.fromCharCode(1, 0, length & 0xff, length >> 8);
  return Uint8Array.from(`${prefix}${dict.padEnd(length - 1)}\n`, (character) => character.charCodeAt(0));
}
