// NumPy's element types, as the `descr` of a .npy header gives them.
import { MAX_RANK } from "../core/checks.js";
import { DTYPES, type DType, type DTypeInfo } from "../core/dtypes.js";
import { fail, show } from "../core/errors.js";
import { elementCount } from "../form/strides.js";
import { type Source, badHeader, isCount } from "./files.js";
import { type Literal, Tuple, showLiteral } from "./python-literal.js";

/** NumPy's kind and size in bytes of each dtype that it has. */
export const TYPE_CODES: Readonly<Partial<Record<DType, string>>> = {
  bool: "b1",
  int8: "i1",
  uint8: "u1",
  int16: "i2",
  uint16: "u2",
  int32: "i4",
  uint32: "u4",
  int64: "i8",
  uint64: "u8",
  float16: "f2",
  float32: "f4",
  float64: "f8",
  complex64: "c8",
  complex128: "c16",
};

/** NumPy also reads C's letters, which some other programs write. Those for `long` have no fixed size, and are left out. */
// prettier-ignore
const LETTER_CODES: Readonly<Record<string, string>> = {
  "?": "b1", b: "i1", B: "u1", h: "i2", H: "u2", i: "i4", I: "u4", q: "i8", Q: "u8", e: "f2", f: "f4", d: "f8", F: "c8", D: "c16",
};

/** What the elements hold, by the codes that have no dtype here. */
const OTHER_CONTENTS = [
  [/^M8(\[\w+\])?$/, "dates"],
  [/^m8(\[\w+\])?$/, "durations"],
  [/^[SUa]\d+$/, "text"],
  [/^V\d+$/, "raw bytes"],
  [/^O\d*$/, "Python objects"],
  [/^(f12|f16|c24|c32)$/, "long doubles"],
] as const;

export interface Scalar {
  readonly kind: "scalar";
  readonly bytes: number;
  /** As the header has it, such as "<f4". */
  readonly descr: string;
  readonly contents: DTypeInfo | (typeof OTHER_CONTENTS)[number][1];
}

/** A field that has axes of its own, in row-major order. */
export interface Subarray {
  readonly kind: "subarray";
  readonly bytes: number;
  readonly lengths: readonly number[];
  readonly item: NpyType;
}

export interface Field {
  readonly byteOffset: number;
  readonly type: NpyType;
}

export interface Records {
  readonly kind: "records";
  readonly bytes: number;
  readonly fields: ReadonlyMap<string, Field>;
}

export type NpyType = Scalar | Subarray | Records;

/** A `descr` is a string for a scalar, a list of fields for records, and a pair of a `descr` and a shape for a subarray. */
export function typeOfDescr(source: Source, descr: Literal | undefined): NpyType {
  if (typeof descr === "string") return scalarOf(source, descr);
  if (Array.isArray(descr)) return recordsOf(source, descr);
  if (descr instanceof Tuple && descr.items.length === 2) return subarrayOf(source, descr.items[0], descr.items[1]);
  return badHeader(source, `a type must be a string or a list of fields, got ${showLiteral(descr)}`);
}

export function lengthsOfShape(source: Source, shape: Literal | undefined): readonly number[] {
  if (!(shape instanceof Tuple && shape.items.every(isCount)))
    badHeader(source, `a shape must be a tuple of lengths, got ${showLiteral(shape)}`);
  if (shape.items.length > MAX_RANK)
    fail("LIMIT", source.caller, `an array may have at most ${MAX_RANK} axes, got ${shape.items.length}`);
  return shape.items;
}

/** If any field holds Python objects, NumPy pickles the whole array, and no field lies where the header says. */
export function isPickled(type: NpyType): boolean {
  if (type.kind === "scalar") return type.contents === "Python objects";
  if (type.kind === "subarray") return isPickled(type.item);
  return [...type.fields.values()].some((field) => isPickled(field.type));
}

function scalarOf(source: Source, descr: string): Scalar {
  const code = descr.replace(/^[<>|=]/, "").replace(/^.$/, (letter) => LETTER_CODES[letter] ?? letter);
  for (const dtype in TYPE_CODES) {
    const element = DTYPES[dtype as DType];
    if (TYPE_CODES[element.name] === code || dtype === descr)
      return { kind: "scalar", bytes: element.bytes, descr, contents: element };
  }
  const other = OTHER_CONTENTS.find(([pattern]) => pattern.test(code));
  if (!other) badHeader(source, `a type must be one that NumPy writes, such as "<f4", got ${show(descr)}`);
  // The number counts bytes, but for Unicode it counts characters of 4 bytes. Objects have none.
  const bytes = (parseInt(code.slice(1)) || 0) * (code[0] === "U" ? 4 : 1);
  return { kind: "scalar", bytes, descr, contents: other[1] };
}

function subarrayOf(source: Source, descr: Literal, shape: Literal): Subarray {
  const item = typeOfDescr(source, descr);
  const lengths = isCount(shape) ? [shape] : lengthsOfShape(source, shape);
  return { kind: "subarray", bytes: elementCount([...lengths, item.bytes]), lengths, item };
}

/** Each entry is (name, descr) or (name, descr, shape). They follow each other, and gaps are entries without a name. */
function recordsOf(source: Source, entries: readonly Literal[]): Records {
  const fields = new Map<string, Field>();
  let bytes = 0;
  for (const entry of entries) {
    const items = entry instanceof Tuple ? entry.items : [];
    const [label, descr, shape] = items;
    // A field that has a title is labelled (title, name).
    const name = label instanceof Tuple ? label.items[1] : label;
    if (typeof name !== "string" || items.length > 3)
      badHeader(source, `a field must be a tuple of a name, a type and perhaps a shape, got ${showLiteral(entry)}`);
    const type = shape === undefined ? typeOfDescr(source, descr) : subarrayOf(source, descr, shape);
    if (fields.has(name)) badHeader(source, `two fields have the name ${show(name)}`);
    const isGap = name === "" && type.kind === "scalar" && type.contents === "raw bytes";
    if (!isGap) fields.set(name, { byteOffset: bytes, type });
    bytes += type.bytes;
  }
  return { kind: "records", bytes, fields };
}
