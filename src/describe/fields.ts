import { MAX_RANK, checkChoice, checkInteger, checkOptions, checkSafe } from "../core/checks.js";
import type { DType } from "../core/dtypes.js";
import { fail, invalid, show } from "../core/errors.js";
import { BYTE_ORDERS, type ByteOrder, type Bytes } from "../core/types.js";
import { addressRange } from "../form/strides.js";
import { backingOf } from "../memory/backing.js";
import { type FieldDTypes, type Layout, type LayoutNode, checkLayout } from "./layout.js";
import { handleOf } from "./view-handle.js";
import type { View } from "./view-type.js";
import { StridedView } from "./view.js";

type ViewsOf<DTypes> = { [Name in keyof DTypes]: View<DTypes[Name] & DType> };

const caller = "fields";

/**
 * One view for each named field of an array of structs, or of resized ones: [count], or [count, n] for a field whose own
 * count n is not 1. No data moves. A struct inside gives names such as "outer.inner"; a named field of another kind is
 * UNSUPPORTED. Without `count`, the data after `byteOffset` must hold whole records (SIZE_MISMATCH); with it, the named
 * fields must lie inside `data` (OUT_OF_BOUNDS).
 *
 * @example
 * const point = struct([{ name: "x", type: "int16" }, { name: "y", type: "int16" }]);
 * const { y } = fields(Int16Array.of(1, 2, 3, 4), point);
 * console.log(y.toTypedArray().join()); // 2,4
 */
export function fields<L extends Layout>(
  data: Bytes,
  record: L,
  options?: { count?: number; byteOffset?: number; byteOrder?: ByteOrder },
): ViewsOf<FieldDTypes<L>>;
export function fields(
  data: Bytes,
  record: Layout,
  options?: { count?: number; byteOffset?: number; byteOrder?: ByteOrder },
): Record<string, View> {
  const layout = checkLayout(caller, "record", record);
  if (!layout.traits.record) invalid(caller, "record", "a struct, or a resized one", record);
  const { count, byteOffset = 0, byteOrder } = checkOptions(caller, options, ["count", "byteOffset", "byteOrder"]);
  const bigEndian = checkChoice(caller, "byteOrder", byteOrder, BYTE_ORDERS, "little") === "big";
  const start = checkInteger(caller, "byteOffset", byteOffset);
  const backing = backingOf(caller, "data", data);
  const { length } = backing;
  if (start < 0 || start > length)
    fail("OUT_OF_BOUNDS", caller, `\`byteOffset\` must be from 0 to the ${length} bytes of \`data\`, got ${start}`);
  const views = new Map<string, View>();

  /** Copies of `type` lie from `at` on, along these axes. */
  function add(name: string, type: LayoutNode, at: number, lengths: number[], strides: number[]): void {
    const { record: inner, element, depth } = type.traits;
    if (inner) {
      for (const { name: own, type: member, count: n = 1, byteOffset: offset } of inner.fields) {
        if (own === undefined) continue;
        const path = type === layout ? own : `${name}.${own}`;
        if (n === 1) add(path, member, at + offset, lengths, strides);
        else add(path, member, at + offset, [...lengths, n], [...strides, member.extent]);
      }
      return;
    }
    if (depth > 0 || !element)
      fail(
        "UNSUPPORTED",
        caller,
        `a named field of \`record\` must be a dtype or a struct, and ${show(name)} is neither`,
      );
    if (views.has(name)) invalid(caller, "record", "a struct whose fields have names of their own", name);
    if (lengths.length > MAX_RANK)
      fail("LIMIT", caller, `a field may have at most ${MAX_RANK} axes, got ${lengths.length}`);
    const isEmpty = lengths.includes(0);
    const view = new StridedView(
      { backing, element, bigEndian, readOnly: false },
      isEmpty ? start : at,
      lengths,
      strides,
    );
    checkSafe(caller, "the size", view.byteLength);
    const [low, high] = addressRange(view, element.bytes);
    if (!isEmpty && (low < 0 || high > length))
      fail(
        "OUT_OF_BOUNDS",
        caller,
        `the field ${show(name)} of ${lengths[0]} records reaches byte ${low < 0 ? low : high}, but \`data\` has ${length}`,
      );
    views.set(name, handleOf(view));
  }

  const records =
    count === undefined ? wholeRecords(length - start, layout.extent) : checkInteger(caller, "count", count, 0);
  add("", layout, start, [records], [layout.extent]);
  return Object.fromEntries(views);
}

function wholeRecords(bytes: number, extent: number): number {
  if (extent <= 0) invalid(caller, "count", `given, since \`record\` has the extent ${extent}`, undefined);
  if (bytes % extent !== 0)
    fail("SIZE_MISMATCH", caller, `\`data\` must hold whole records of ${extent} bytes, got ${bytes} bytes`);
  return bytes / extent;
}
