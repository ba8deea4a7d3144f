// Reading NumPy's .npy files: a signature, a version, the header's length, the header, and the elements.
import { type Options, checkOptions, unmappedOptions } from "../core/checks.js";
import { DTYPES, type DType, type DTypeInfo, checkIsWanted, checkWanted } from "../core/dtypes.js";
import { fail, invalid, show } from "../core/errors.js";
import type { Bytes, OptionsOrMapped } from "../core/types.js";
import type { View } from "../describe/view-type.js";
import { denseStrides, elementCount } from "../form/strides.js";
import type { StoredView } from "../stored/descriptions.js";
import type { Store } from "../stored/store.js";
import {
  type ArrayPlace,
  type Header,
  type HeaderPlace,
  type Source,
  badHeader,
  checkReaches,
  headerInMemory,
  headerInStore,
  viewInMemory,
  viewInStore,
} from "./files.js";
import { type Elements, fieldPaths, findField, withOwnAxes } from "./npy-fields.js";
import { type Scalar, isPickled, lengthsOfShape, typeOfDescr } from "./npy-types.js";
import { parseLiteral, showLiteral } from "./python-literal.js";
import { NPY_SIGNATURE, firstCharacters, refuseKind } from "./signatures.js";

/**
 * The array of a .npy file, as a view that lies in `data`. No data moves. Of records, `field` picks one ("outer.inner"
 * if nested), whose own axes come last. Dates and durations need `dtype: "int64"`; any other `dtype` must be the
 * array's (TYPE_MISMATCH). Text, objects and long doubles are UNSUPPORTED. A file that is not a .npy file, is cut
 * short or contradicts itself is INVALID_ARGUMENT.
 *
 * @example
 * const file = writeNpy(view(Float32Array.of(1, 2, 3, 4, 5, 6), { shape: [2, 3] }));
 * const matrix = readNpy(file, { dtype: "float32" });
 * console.log(matrix.shape.join(), matrix.get(1, 0)); // 2,3 4
 */
export function readNpy<D extends DType = DType>(
  data: Bytes,
  ...options: OptionsOrMapped<{ dtype?: D; field?: string }>
): View<NoInfer<D>> {
  const caller = "readNpy";
  const request = checkRequest(caller, checkOptions(caller, unmappedOptions(options), ["dtype", "field"]));
  const header = headerInMemory(caller, data, findHeader);
  return viewInMemory(header.source, data, placeOf(header, request));
}

/**
 * As `readNpy`, for a file in a store. It reads only the header, so the file may be of any size.
 *
 * @example
 * const file = new Blob([writeNpy(view(Int16Array.of(1, 2, 3, 4, 5, 6), { shape: [2, 3] }))]);
 * const matrix = await openNpy(blobStore(file));
 * console.log((await load(matrix.slice(null, 2))).toTypedArray().join()); // 3,6
 */
export async function openNpy<D extends DType = DType>(
  store: Store,
  options?: { dtype?: D; field?: string; signal?: AbortSignal },
): Promise<StoredView<NoInfer<D>>> {
  const caller = "openNpy";
  const given = checkOptions(caller, options, ["dtype", "field", "signal"]);
  const request = checkRequest(caller, given);
  const header = await headerInStore(caller, store, given.signal, findHeader);
  return viewInStore(header.source, store, placeOf(header, request));
}

interface Request {
  readonly wanted: DTypeInfo | undefined;
  readonly field: string | undefined;
}

function checkRequest(caller: string, { dtype, field }: Options<"dtype" | "field">): Request {
  if (field !== undefined && typeof field !== "string") invalid(caller, "field", "a string", field);
  return { wanted: checkWanted(caller, dtype), field };
}

/** Version 1 gives the header's length in two bytes, and the others in four. Version 3 changed only the encoding. */
function findHeader(source: Source, first: Uint8Array): HeaderPlace {
  if (!NPY_SIGNATURE.startsWith(firstCharacters(first, NPY_SIGNATURE.length))) refuseKind(source, ".npy", first);
  const [major, minor] = first.subarray(6, 8);
  const start = major > 1 ? 12 : 10;
  checkReaches(source, "the start of a .npy file", start);
  if (major < 1 || major > 3 || minor !== 0)
    badHeader(source, `its version must be 1.0, 2.0 or 3.0, got ${major}.${minor}`);
  const words = new DataView(first.buffer, first.byteOffset, start);
  const length = major === 1 ? words.getUint16(8, true) : words.getUint32(8, true);
  return { start, end: start + length, encoding: major === 3 ? "utf-8" : "latin1" };
}

function placeOf(header: Header, { wanted, field }: Request): ArrayPlace {
  const { caller, name } = header.source;
  const array = arrayOf(header);
  const { type, at, lengths, strides } = withOwnAxes(field === undefined ? array : checkField(caller, array, field));
  if (type.kind === "records")
    fail("UNSUPPORTED", caller, `\`${name}\` holds records; give a \`field\` from ${show(fieldPaths(type, field))}`);
  return {
    dtype: elementOf(header.source, type, wanted).name,
    shape: lengths,
    byteStrides: strides,
    // With no records, a field would start past the end of the file.
    byteOffset: lengths.includes(0) ? header.end : at,
    byteOrder: type.descr.startsWith(">") ? "big" : "little",
  };
}

/** The whole array, which lies in the file. More may follow it, since NumPy can save several arrays to one open file. */
function arrayOf({ source, text, end }: Header): Elements {
  const dict = parseLiteral(source, text);
  const keys = ["descr", "fortran_order", "shape"];
  if (!(dict instanceof Map && dict.size === keys.length && keys.every((key) => dict.has(key)))) {
    const got = dict instanceof Map ? `the keys ${show([...dict.keys()])}` : showLiteral(dict);
    badHeader(source, `it must be a dict with the keys ${show(keys)}, got ${got}`);
  }
  const [descr, isFortran, shape] = keys.map((key) => dict.get(key));
  if (typeof isFortran !== "boolean")
    badHeader(source, `fortran_order must be True or False, got ${showLiteral(isFortran)}`);
  const lengths = lengthsOfShape(source, shape);
  const type = typeOfDescr(source, descr);
  if (isPickled(type))
    fail(
      "UNSUPPORTED",
      source.caller,
      `\`${source.name}\` holds Python objects ("|O"), which only Python can unpickle`,
    );
  checkReaches(source, `its array of the shape ${show(lengths)}`, end + elementCount([...lengths, type.bytes]));
  return { type, at: end, lengths, strides: denseStrides(lengths, type.bytes, isFortran ? "F" : "C") };
}

function checkField(caller: string, array: Elements, field: string): Elements {
  const { type } = withOwnAxes(array);
  if (type.kind === "scalar")
    invalid(caller, "field", `absent, since the type ${show(type.descr)} has no fields`, field);
  return findField(array, field) ?? invalid(caller, "field", `one of ${show(fieldPaths(type))}`, field);
}

function elementOf({ caller, name }: Source, { contents, descr }: Scalar, wanted: DTypeInfo | undefined): DTypeInfo {
  if (typeof contents === "object") {
    checkIsWanted(caller, contents, wanted);
    return contents;
  }
  const isTime = contents === "dates" || contents === "durations";
  if (isTime && wanted === DTYPES.int64) return wanted;
  const advice = isTime ? '; give `dtype: "int64"` to read them as counts of their unit' : "";
  fail("UNSUPPORTED", caller, `\`${name}\` holds ${contents} (${show(descr)}), for which there is no dtype${advice}`);
}
