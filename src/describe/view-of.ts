// Other libraries' arrays, known by their fields.
import { checkInteger, checkOptions, checkPerAxis, unmappedOptions } from "../core/checks.js";
import {
  DTYPES,
  type DType,
  type DTypeInfo,
  type KnownDTypeOf,
  checkDType,
  checkWanted,
  checkIsWanted,
  ownDType,
} from "../core/dtypes.js";
import { fail, invalid, show } from "../core/errors.js";
import { Handle } from "../core/handle.js";
import type { OptionsOrMapped } from "../core/types.js";
import { elementCount } from "../form/strides.js";
import { isBytes } from "../memory/backing.js";
import { makeView } from "./make-view.js";
import { ViewHandle, handleOf } from "./view-handle.js";
import type { View } from "./view-type.js";
import type { StridedView } from "./view.js";

type Fields = Readonly<Record<string, unknown>>;

/** Strides and the offset count elements. Without strides it is row-major. */
interface Foreign {
  readonly data: unknown;
  readonly shape: unknown;
  readonly strides?: unknown;
  readonly offset?: unknown;
  /** The library's name for the element type. */
  readonly type?: unknown;
}

/**
 * The dtype that `viewOf` finds, as far as the array's type tells. A library's own name for it comes before the kind of
 * its `data`, since a Uint8Array may hold bool. Python's `format` is text that no type tells.
 */
type ForeignDType<A> = A extends unknown
  ? "format" | "itemsize" extends keyof A
    ? DType
    : "dtype" extends keyof A
      ? NamedDType<A["dtype"]>
      : A extends { dims: unknown }
        ? "type" extends keyof A
          ? NamedDType<A["type"]>
          : DataDType<A>
        : A extends { itemSize: unknown; array: infer Values }
          ? AttributeDType<KnownDTypeOf<Values>>
          : DataDType<A>
  : never;
type NamedDType<Name> = Name extends DType ? Name : DType;
type DataDType<A> = A extends { data: infer Data } ? KnownDTypeOf<Data> : DType;
/** three.js keeps half floats in a Uint16Array, and its types do not tell them from integers. */
type AttributeDType<D> = D extends "uint16" ? D | "float16" : D;

const caller = "viewOf";
const KNOWN =
  "what `toPlain` gives, an array of zarrita, ndarray, @stdlib/ndarray or numpy-ts, a Pyodide buffer, an onnxruntime or transformers.js " +
  "tensor, an ImageData or RawImage, or a three.js attribute or texture image";

/**
 * A view of another library's array; no data moves. It knows zarrita, ndarray, @stdlib/ndarray, numpy-ts, Pyodide's
 * `getBuffer()`, onnxruntime and transformers.js tensors, `ImageData`, `RawImage`, and three.js's texture images and attributes, whose stored
 * values it shows whether or not they are `normalized`. The view keeps `array` alive, and is read-only if that is.
 * Any other object is INVALID_ARGUMENT, and elements that have no dtype here are UNSUPPORTED. A `dtype` given must be
 * the array's, else TYPE_MISMATCH.
 *
 * @example
 * const image = { width: 2, height: 1, data: new Uint8ClampedArray(8) };
 * console.log(viewOf(image).shape); // [ 1, 2, 4 ]
 */
export function viewOf<const A extends object, D extends DType = ForeignDType<A>>(
  array: A,
  ...options: OptionsOrMapped<{ dtype?: D }>
): View<NoInfer<D>> {
  const { dtype } = checkOptions(caller, unmappedOptions(options), ["dtype"]);
  const wanted = checkWanted(caller, dtype);
  if (!isObject(array)) invalid(caller, "array", KNOWN, array);
  const made =
    array instanceof ViewHandle
      ? Handle.open(array as ViewHandle)
      : "byteStrides" in array
        ? restoredView(array)
        : foreignView(array);
  checkIsWanted(caller, made.element, wanted);
  return handleOf(made as StridedView<D>);
}

/** From what `toPlain` gave, or from a view of another copy of this package, which has the same fields. */
function restoredView(array: Fields): StridedView {
  const { buffer, dtype, shape, byteStrides, byteOffset, byteOrder, lowerBounds } = array;
  if (!isBytes(buffer) || ArrayBuffer.isView(buffer))
    invalid(caller, "array.buffer", "a buffer, as `toPlain` gives", buffer);
  checkDType(caller, "array.dtype", dtype);
  return makeView(caller, buffer, { dtype, shape, byteStrides, byteOffset, byteOrder, lowerBounds }, false, array);
}

function isObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null;
}

function fieldsOf(array: Fields): Foreign {
  const { data, shape } = array;
  if ("itemSize" in array && "count" in array && isObject(array.array) && data === undefined)
    return {
      data: array.array,
      shape: [array.count, array.itemSize],
      // Where the runtime has no Float16Array, newer releases keep half floats in a Float32Array.
      type: array.isFloat16BufferAttribute && array.array.BYTES_PER_ELEMENT === 2 ? "float16" : undefined,
    };
  if (isObject(data)) {
    if ("dims" in array) return { data, shape: array.dims, type: array.type };
    if ("itemSize" in array && "stride" in data)
      return { data: data.array, shape: [data.count, array.itemSize], strides: [data.stride, 1], offset: array.offset };
    if (shape !== undefined && ("strides" in array || "stride" in array)) {
      const offset = array.offset ?? (isObject(array.storage) ? array.storage.offset : undefined);
      return { data, shape, strides: array.strides ?? array.stride, offset, type: array.dtype };
    }
    if ("width" in array && "height" in array) return { data, shape: imageShape(array, data) };
  }
  return invalid(caller, "array", KNOWN, array);
}

const MOST_IMPLIED_CHANNELS = 4;

/**
 * The shape of an image, which its data must fill. three.js's textures do not say how many channels they have, so that
 * follows from the data. Those of a volume or an array of layers have just the fields data, width, height and depth.
 */
function imageShape(image: Fields, { length }: Fields): number[] {
  const { depth, channels } = image;
  const isVolume = depth !== undefined && Object.keys(image).length === 4;
  const axes = isVolume ? ["depth", "height", "width"] : ["height", "width"];
  const shape = axes.map((axis) => checkInteger(caller, `array.${axis}`, image[axis], 0));
  const pixels = elementCount(shape);
  const found = pixels === 0 ? MOST_IMPLIED_CHANNELS : Number(length) / pixels;
  const count = channels === undefined ? found : checkInteger(caller, "array.channels", channels, 0);
  const isPlausible =
    channels !== undefined || (Number.isInteger(count) && count >= 1 && count <= MOST_IMPLIED_CHANNELS);
  // An array that has lost its buffer gets its own error later.
  if (length !== 0 && (!isPlausible || count * pixels !== length))
    fail(
      "SIZE_MISMATCH",
      caller,
      `\`array.data\` must have ${channels === undefined ? "1 to 4" : count} values for each pixel of ${show(shape)}, got ${show(length)} in all`,
    );
  // Decoders of PNG files use `depth` for the bits of a sample.
  if (!isVolume && channels === undefined && typeof depth === "number" && depth > 1 && count % depth === 0)
    invalid(caller, "array.depth", "absent, since it could count layers or bits; describe the data with `view`", depth);
  return [...shape, isPlausible ? count : MOST_IMPLIED_CHANNELS];
}

function foreignView(array: Fields): StridedView {
  const { data, shape, strides, offset, type } = fieldsOf(array);
  const { format } = array;
  const isPython = typeof format === "string" && "itemsize" in array;
  const bytes = bytesOf(data);
  const element = isPython ? pythonType(format, array.itemsize) : elementOf(data as Fields, type);
  // Pyodide counts elements of its `data`, which may be bytes.
  const unit = isPython ? ownDType(bytes).bytes : element.bytes;
  const lengths = checkPerAxis(caller, "array.shape", shape, 0);
  const byteStrides =
    strides === undefined || lengths.length === 0
      ? undefined
      : checkPerAxis(caller, "array.strides", strides, -Infinity, lengths.length).map((stride) => stride * unit);
  const options = {
    dtype: element.name,
    shape: lengths,
    byteStrides,
    byteOffset: offset === undefined || lengths.includes(0) ? 0 : checkInteger(caller, "array.offset", offset) * unit,
    byteOrder: isPython && /^[>!]/.test(format) ? "big" : "little",
  };
  const readOnly = isPython ? array.readonly : isObject(array.flags) && array.flags.READONLY;
  return makeView(caller, bytes, options, Boolean(readOnly), array);
}

/** Libraries wrap a buffer in a class of their own where JavaScript has no typed array. */
function bytesOf(data: unknown): ArrayBufferView {
  if (ArrayBuffer.isView(data)) return data;
  const { buffer, byteOffset, byteLength } = isObject(data) ? data : ({} as Fields);
  try {
    return new DataView(buffer as ArrayBuffer, byteOffset as number, byteLength as number);
  } catch {
    return fail("UNSUPPORTED", caller, `\`array.data\` must be a typed array, got ${show(data)}`);
  }
}

function elementOf(data: Fields, type: unknown): DTypeInfo {
  // @stdlib's dtypes are objects that print as their names.
  const name = isObject(type) ? String(type as unknown) : type;
  const named = typeof name === "string" && Object.hasOwn(DTYPES, name) ? DTYPES[name as DType] : undefined;
  if (ArrayBuffer.isView(data)) {
    const own = ownDType(data);
    // The library's type name is used if its words have the array's width, as "float16" has over a Uint16Array. An
    // unknown name leaves the array's own dtype, except for 4-bit integers, two of which share a byte.
    if (named && named.wordBytes === own.bytes) return named;
    if (!named && !/int4$/.test(String(name))) return own;
  } else if (named) return named;
  // zarrita's BoolArray has no name, and unlike its arrays of strings no `chars`.
  else if (name === undefined && !("chars" in data) && data.length === data.byteLength) return DTYPES.bool;
  return fail("UNSUPPORTED", caller, `\`array\` must hold one of the dtypes, got ${show(name ?? data)}`);
}

const PYTHON_TYPES: Readonly<Record<string, string>> = {
  bhilqn: "int",
  BHILQNPcs: "uint",
  efd: "float",
};

/** A format of Python's `struct` module. Sizes vary with the platform, so they come from `itemsize`. */
function pythonType(format: string, itemsize: unknown): DTypeInfo {
  const code = format.replace(/^[@=<>!]/, "");
  const family = /^Z[fd]$/.test(code)
    ? "complex"
    : Object.entries(PYTHON_TYPES).find(([codes]) => code.length === 1 && codes.includes(code))?.[1];
  const name = code === "?" ? "bool" : `${family}${8 * Number(itemsize)}`;
  if (!Object.hasOwn(DTYPES, name))
    fail("UNSUPPORTED", caller, `\`array.format\` must be that of one number, got ${show(format)}`);
  return DTYPES[name as DType];
}
