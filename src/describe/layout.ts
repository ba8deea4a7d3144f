import { checkNoMore } from "../core/checks.js";
import { DTYPES, type DType, type DTypeInfo } from "../core/dtypes.js";
import { fail, invalid, show } from "../core/errors.js";
import { Printable } from "../core/handle.js";
import { NOTHING, type Typemap, element, extentOf, withBounds } from "./typemap.js";

/**
 * An MPI derived datatype: an ordered list of elements at byte displacements. It is immutable and independent of any
 * buffer, and its cost follows its description, not its size.
 */
export interface Layout {
  /** The bytes of its elements, gaps left out. */
  readonly size: number;
  /** The lower bound, in bytes. It never shifts data. */
  readonly lb: number;
  /** The upper bound, in bytes. */
  readonly ub: number;
  /** `ub - lb`: the bytes from one copy to the next. */
  readonly extent: number;
  /** The lower bound without `resized`. */
  readonly trueLb: number;
  /** The extent without `resized` and padding. */
  readonly trueExtent: number;
  /** What a `struct` aligns it to, in bytes. */
  readonly alignment: number;
  /** The one element type, if there is only one. */
  readonly dtype: DType | undefined;
  /** A complex number counts once. */
  readonly elementCount: number;
  /** Runs of bytes in one copy, once runs that touch in packing order are joined. */
  readonly segmentCount: number;
  /** Any number of copies is one run: size is 0, or there is one segment and size equals extent. */
  readonly isContiguous: boolean;
  /**
   * A named field of a struct, or of a resized one; else INVALID_ARGUMENT. It keeps this lb and extent, so n copies
   * step over n records.
   */
  field(name: string): Layout;
  /** `{ kind, type, ...options }`, or `{ kind: "struct", fields, ...options }`, which `layoutFromJSON` reads. */
  toJSON(): LayoutJSON;
}

declare const fieldDTypes: unique symbol;
/** A struct, or a resized one, whose type tells `fields` the dtype of each name. */
export interface Struct<DTypes = Record<string, DType>> extends Layout {
  /** It exists only in the type. */
  readonly [fieldDTypes]?: DTypes;
}
/** The dtype of each name that `fields` gives for a layout. Any name may have any dtype, unless the type tells. */
export type FieldDTypes<L> =
  L extends Struct<infer DTypes> ? (unknown extends DTypes ? Record<string, DType> : DTypes) : never;
/** What `resized` gives: a struct keeps its fields. */
export type Resized<L> = L extends Struct<infer DTypes> ? (unknown extends DTypes ? Layout : Struct<DTypes>) : Layout;

/** A dtype's name stands for one element of it. */
export type LayoutLike = Layout | DType;
/** A layout as plain data. */
export type LayoutJSON = DType | { kind: string; [option: string]: unknown };

const MAX_DEPTH = 64;
const MAX_NODES = 2 ** 20;

/** What a constructor was given, checked and copied. It may hold layouts and Float64Arrays. */
export type LayoutRecipe = DType | { readonly kind: string; readonly [option: string]: unknown };

/** What a layout takes from the ones it is made of. */
export interface LayoutTraits {
  readonly element: DTypeInfo | undefined;
  readonly alignment: number;
  /** It holds a `resized`, `subarray` or `darray`, so a struct around it is not padded. */
  readonly explicitBounds: boolean;
  readonly depth: number;
  readonly nodes: number;
  /** Only for a struct, or a resized one. */
  readonly record?: {
    readonly fields: readonly { type: LayoutNode; count?: number; byteOffset: number; name?: string }[];
    /** The layout of a named field alone, with these bounds. */
    fieldOf(name: unknown, lb: number, extent: number): Layout;
  };
}

export class LayoutNode extends Printable implements Layout {
  readonly size: number;
  readonly lb: number;
  readonly ub: number;
  readonly extent: number;
  readonly trueLb: number;
  readonly trueExtent: number;
  readonly alignment: number;
  readonly dtype: DType | undefined;
  readonly elementCount: number;
  readonly segmentCount: number;
  readonly isContiguous: boolean;
  readonly #recipe: LayoutRecipe;
  readonly #map: Typemap;
  readonly #traits: LayoutTraits;

  constructor(caller: string, recipe: LayoutRecipe, map: Typemap, traits: LayoutTraits) {
    super();
    checkComplexity(caller, traits.depth, traits.nodes);
    this.#recipe = recipe;
    // Blocks of an empty layout still have places, which count towards the bounds of whatever holds them.
    this.#map = map === NOTHING ? withBounds(caller, map, 0, 0) : map;
    this.#traits = traits;
    this.size = map.size;
    this.lb = map.lb;
    this.ub = map.ub;
    this.extent = extentOf(map);
    this.trueLb = map.trueLb;
    this.trueExtent = map.trueUb - map.trueLb;
    this.alignment = traits.alignment;
    this.dtype = traits.element?.name;
    this.elementCount = map.elementCount;
    this.segmentCount = map.lower(false).form.segments;
    this.isContiguous = this.size === 0 || (this.segmentCount === 1 && this.size === this.extent);
    Object.freeze(this);
  }

  static is(value: unknown): value is LayoutNode {
    return typeof value === "object" && value !== null && #map in value;
  }

  get map(): Typemap {
    return this.#map;
  }

  get traits(): LayoutTraits {
    return this.#traits;
  }

  field(name: string, ...more: unknown[]): Layout {
    checkNoMore("Layout.field", "name", more);
    const record =
      this.#traits.record ?? invalid("Layout.field", "name", "that of a field, and this layout is not a struct", name);
    return record.fieldOf(name, this.lb, this.extent);
  }

  get [Symbol.toStringTag](): string {
    return "Layout";
  }

  /** As in `Layout vector of float32, size 64, extent 184`. */
  override toString(): string {
    const recipe = this.#recipe;
    const names = this.#traits.record?.fields.flatMap(({ name }) => name ?? []) ?? [];
    const contents = names.length ? `the fields ${show(names)}` : (this.dtype ?? "mixed types");
    const kind = typeof recipe === "string" ? recipe : `${recipe.kind} of ${contents}`;
    return `Layout ${kind}, size ${this.size}, extent ${this.extent}`;
  }

  toJSON(): LayoutJSON {
    return plainData(this.#recipe) as LayoutJSON;
  }
}

export function checkComplexity(caller: string, depth: number, nodes: number): void {
  if (depth > MAX_DEPTH) fail("LIMIT", caller, `a layout may be nested at most ${MAX_DEPTH} deep, got ${depth}`);
  if (nodes > MAX_NODES)
    fail("LIMIT", caller, `a layout may have at most 2^20 nodes (a shared layout counts at each use), got ${nodes}`);
}

function plainData(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (LayoutNode.is(value)) return value.toJSON();
  if (value instanceof Float64Array) return Array.from(value);
  if (Array.isArray(value)) return value.map(plainData);
  const given = Object.entries(value).filter(([, option]) => option !== undefined);
  return Object.fromEntries(given.map(([key, option]) => [key, plainData(option)]));
}

const elementLayouts = new Map<unknown, LayoutNode>();

export function checkLayout(caller: string, name: string, value: unknown): LayoutNode {
  if (LayoutNode.is(value)) return value;
  const known = elementLayouts.get(value);
  if (known) return known;
  if (typeof value !== "string" || !Object.hasOwn(DTYPES, value))
    invalid(caller, name, `a layout or a dtype (${Object.keys(DTYPES).join(", ")})`, value);
  const info = DTYPES[value as DType];
  const traits = { element: info, alignment: info.wordBytes, explicitBounds: false, depth: 0, nodes: 1 };
  const layout = new LayoutNode(caller, info.name, element(info), traits);
  elementLayouts.set(value, layout);
  return layout;
}

/** A layout made of copies of one other. `kind` is its constructor's name. */
export function derived(
  kind: string,
  type: LayoutNode,
  options: object,
  map: Typemap,
  more?: Partial<LayoutTraits>,
): Layout {
  const { depth, nodes } = type.traits;
  return new LayoutNode(kind, { kind, type, ...options }, map, {
    ...type.traits,
    record: undefined,
    depth: depth + 1,
    nodes: nodes + 1,
    ...more,
  });
}
