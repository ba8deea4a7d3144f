import { checkFlag, checkInteger, checkOptions } from "../core/checks.js";
import type { DType } from "../core/dtypes.js";
import { invalid, show } from "../core/errors.js";
import { resized } from "./blocks.js";
import {
  type FieldDTypes,
  type Layout,
  type LayoutLike,
  LayoutNode,
  type Struct,
  checkComplexity,
  checkLayout,
} from "./layout.js";
import { concatenated, extentOf, repeated, withBounds } from "./typemap.js";

interface FieldOptions {
  type: LayoutLike;
  count?: number;
  byteOffset?: number;
  name?: string;
  align?: number;
}

/** TypeScript does not look for misspelt keys in an argument whose type it infers, so this refuses them. */
type NoOtherKeys<Field> = FieldOptions & Partial<Record<Exclude<KeysOfAny<Field>, keyof FieldOptions>, never>>;
type KeysOfAny<Union> = Union extends unknown ? keyof Union : never;

/** A union of [name, dtype], one for each view that `fields` makes of a field. */
type NamedDTypes<Field extends FieldOptions> = Field extends unknown
  ? "name" extends keyof Field
    ? DTypesUnder<Field["name"] & string, Field["type"]>
    : never
  : never;
/** A layout whose type tells no names may be one element, or a struct with any names. */
type DTypesUnder<Name extends string, Type> = Type extends DType
  ? [Name, Type]
  : string extends keyof FieldDTypes<Type>
    ? [Name | `${Name}.${string}`, DType]
    : {
        [Inner in keyof FieldDTypes<Type> & string]: [`${Name}.${Inner}`, FieldDTypes<Type>[Inner]];
      }[keyof FieldDTypes<Type> & string];
type DTypesByName<Pair extends [string, unknown]> = string extends Pair[0]
  ? Record<string, DType>
  : { [Each in Pair as Each[0]]: Each[1] };

interface StructField {
  readonly type: LayoutNode;
  readonly count: number | undefined;
  readonly byteOffset: number | undefined;
  readonly name: string | undefined;
  readonly align: number | undefined;
}

const caller = "struct";

/**
 * A record: `count` (default 1) copies of each field's `type`, packed in the order given. A field without `byteOffset`
 * follows the one before it, aligned as in C, and the extent is padded likewise; `packed` makes the alignment 1.
 * `align`, a power of two, places a field and counts towards the struct's alignment, also when `packed`.
 * No data moves. INVALID_ARGUMENT if two fields have one name.
 *
 * @example
 * const record = struct([{ name: "tag", type: "uint8" }, { name: "value", type: "float32" }]);
 * console.log(record.size, record.extent); // 5 8
 */
export function struct<const Fields extends readonly FieldOptions[]>(
  fields: Fields & NoInfer<readonly NoOtherKeys<Fields[number]>[]>,
  options?: { packed?: boolean },
): Struct<DTypesByName<NamedDTypes<Fields[number]>>>;
export function struct(fields: readonly FieldOptions[], options?: { packed?: boolean }): Layout {
  const given = checkOptions(caller, options, ["packed"]).packed;
  const packed = checkFlag(caller, "packed", given);
  const checked = checkFields(fields);
  const depth = 1 + checked.reduce((deepest, { type }) => Math.max(deepest, type.traits.depth), 0);
  const nodes = checked.reduce((sum, { type }) => sum + type.traits.nodes, 1);
  checkComplexity(caller, depth, nodes);

  const alignmentOf = ({ type, align = 1 }: StructField): number => Math.max(align, packed ? 1 : type.alignment);
  const offsets: number[] = [];
  let end = 0;
  const blocks = checked.map((field) => {
    const { type, count = 1, byteOffset } = field;
    const offset = byteOffset ?? roundedUp(end, alignmentOf(field));
    const block = repeated(caller, type.map, count, type.extent, offset);
    offsets.push(offset);
    end = count === 0 ? offset : block.ub;
    return block;
  });

  const present = checked.filter(({ count }) => count !== 0).map(({ type }) => type);
  const alignment = checked.reduce(
    (most, field) => Math.max(most, field.count === 0 ? (field.align ?? 1) : alignmentOf(field)),
    1,
  );
  const explicitBounds = present.some((type) => type.traits.explicitBounds);
  const map = concatenated(caller, blocks);
  const padded = explicitBounds ? map : withBounds(caller, map, map.lb, map.lb + roundedUp(extentOf(map), alignment));

  const holding = present.filter((type) => type.size > 0);
  const types = holding.length > 0 ? holding : checked.map(({ type }) => type);
  const element = types.every((type) => type.dtype === types[0].dtype) ? types.at(0)?.traits.element : undefined;

  const placed = checked.map((field, i) => ({ ...field, byteOffset: offsets[i] }));
  function fieldOf(name: unknown, lb: number, extent: number): Layout {
    const field =
      placed.find((each) => each.name !== undefined && each.name === name) ??
      invalid("Layout.field", "name", `one of ${show(checked.flatMap((each) => each.name ?? []))}`, name);
    return resized(struct([field], { packed: packed || undefined }), { lb, extent });
  }
  const recipe = { kind: caller, fields: checked, packed: given };
  return new LayoutNode(caller, recipe, padded, {
    element,
    alignment,
    explicitBounds,
    depth,
    nodes,
    record: { fields: placed, fieldOf },
  });
}

function roundedUp(bytes: number, alignment: number): number {
  return Math.ceil(bytes / alignment) * alignment;
}

function checkFields(fields: unknown): StructField[] {
  if (!Array.isArray(fields)) invalid(caller, "fields", "an array", fields);
  checkComplexity(caller, 1, 1 + fields.length);
  const names = new Set<string>();
  return Array.from(fields, (field: unknown, i) => {
    const at = `fields[${i}]`;
    const { type, count, byteOffset, name, align } = checkOptions(
      caller,
      field ?? null,
      ["type", "count", "byteOffset", "name", "align"],
      at,
    );
    if (name !== undefined) {
      if (typeof name !== "string" || names.has(name))
        invalid(caller, `${at}.name`, "a string that no other field has", name);
      names.add(name);
    }
    return {
      type: checkLayout(caller, `${at}.type`, type),
      count: count === undefined ? undefined : checkInteger(caller, `${at}.count`, count, 0),
      byteOffset: byteOffset === undefined ? undefined : checkInteger(caller, `${at}.byteOffset`, byteOffset),
      name,
      align: align === undefined ? undefined : checkAlign(`${at}.align`, align),
    };
  });
}

function checkAlign(name: string, value: unknown): number {
  const align = checkInteger(caller, name, value, 1);
  return 2 ** Math.round(Math.log2(align)) === align ? align : invalid(caller, name, "a power of two", value);
}
