// What all regions have in common, and the two simplest kinds: a bare array, and copies of a layout.
import { type Options, checkInteger, checkOptions, checkSafe } from "../core/checks.js";
import type { DTypeInfo } from "../core/dtypes.js";
import { fail, invalid } from "../core/errors.js";
import { Handle } from "../core/handle.js";
import type { ByteOrder, Bytes } from "../core/types.js";
import type { Executor } from "../exec/executor.js";
import { type Form, loop, run } from "../form/form.js";
import { stridedForm } from "../form/strides.js";
import { type Backing, backingOf, isBytes } from "../memory/backing.js";
import type { Operation } from "../move/operation.js";
import { type Piece, pieceOf } from "../move/piece.js";
import { Pieces } from "../move/pieces.js";
import { PackedRange, moveRegions, regionsOperation } from "../move/regions.js";
import type { Strided } from "../move/tasks.js";
import { type LayoutLike, type LayoutNode, checkLayout } from "./layout.js";

export declare const regionBrand: unique symbol;
/** An ordered sequence of bytes, scattered over memory. It refers to that memory and holds no copy. */
export interface Region {
  readonly [regionBrand]: true;
  /** The bytes it selects, gaps left out. */
  readonly byteLength: number;
}
/** A bare buffer is one run of its own dtype. */
export type RegionLike = Region | Bytes;

/** Its bounds were checked when it was made, so all that can still go wrong is that its buffers detach. */
export interface AnyRegion {
  readonly byteLength: number;
  /** The one element type, if there is only one. */
  readonly element: DTypeInfo | undefined;
  /** Whether it holds a big-endian view. */
  readonly bigEndian: boolean;
  /**
   * Whether it is nothing but bare arrays, whose dtype is only a hint. A Uint8ClampedArray does not count as bare,
   * since it always means uint8.
   */
  readonly bare: boolean;
  /** The shape of a view or a mosaic. */
  readonly lengths?: readonly number[];
  /** Present for a layout's region and an iovec, which have no shape. */
  readonly route?: RegionRoute;
  /** The arrays that it lies in. One may come up more than once. */
  backings(): Backing[];
  checkAttached(caller: string, name: string): void;
  checkWritable(caller: string, name: string): void;
}

/** A region that may lie in several arrays. */
export interface Composite extends AnyRegion {
  pieces(packed: ByteOrder): Pieces;
}

/** A region's bytes, swapped where they are not in the byte order `packed`. */
export function piecesOf(region: AnyRegion, packed: ByteOrder): Pieces {
  return region instanceof Patch ? new Pieces([pieceIn(region, packed)]) : (region as Composite).pieces(packed);
}

/**
 * The code that moves a region by its forms. The regions that need it bring it along, so that a program which uses only
 * views is bundled without it. `order` is the byte order of the bytes on their way.
 */
export interface RegionRoute {
  copy(executor: Executor, caller: string, source: AnyRegion, target: AnyRegion, order: ByteOrder): void;
  operation(source: AnyRegion, target: AnyRegion, order: ByteOrder): Operation;
}

export const BY_FORMS: RegionRoute = {
  copy: (executor, caller, source, target, order) =>
    moveRegions(executor, caller, new PackedRange(piecesOf(source, order)), new PackedRange(piecesOf(target, order))),
  operation: (source, target, order) => regionsOperation(piecesOf(source, order), piecesOf(target, order)),
};

/** Lets `instanceof` know every kind of region. Subclasses assign their own fields, which keeps each of them quick. */
export abstract class RegionBase {
  abstract readonly byteLength: number;
}

/** A layout's region or an iovec, as users hold it. */
export class RegionHandle extends Handle<AnyRegion & { readonly summary: string }> implements Region {
  declare readonly [regionBrand]: true;

  get [Symbol.toStringTag](): string {
    return "Region";
  }

  get byteLength(): number {
    return Handle.open(this).byteLength;
  }

  override toString(): string {
    return `Region of ${this.byteLength} bytes: ${Handle.open(this).summary}`;
  }
}

/** A region in one array. */
export abstract class Patch extends RegionBase implements AnyRegion {
  abstract readonly backing: Backing;
  /** The address of its first byte in packing order. */
  abstract readonly at: number;
  abstract readonly element: DTypeInfo | undefined;
  abstract readonly bigEndian: boolean;
  abstract readonly bare: boolean;

  abstract checkWritable(caller: string, name: string): void;

  backings(): Backing[] {
    return [this.backing];
  }

  checkAttached(caller: string, name: string): void {
    this.backing.checkAttached(caller, name);
  }
}

/** A patch that is no view. */
interface Formed {
  /** With `swapped`, every element's words are reversed. */
  form(swapped: boolean): Form;
}

/** A patch's bytes, swapped where they are not in the byte order `packed`. */
export function pieceIn(patch: Patch, packed: ByteOrder): Piece {
  const swapped = patch.bigEndian !== (packed === "big");
  const own = patch as Patch & (Strided | Formed);
  // A view's form is made here and by no method, so that a program which only moves views is bundled without forms.
  return pieceOf(own.backing, own.at, "form" in own ? own.form(swapped) : stridedForm(own, own.element, swapped));
}

export class BareArray extends Patch implements Formed {
  readonly backing: Backing;
  readonly at = 0;
  readonly bigEndian = false;
  readonly bare: boolean;

  constructor(backing: Backing) {
    super();
    this.backing = backing;
    this.bare = !backing.isClamped;
  }

  get element(): DTypeInfo {
    return this.backing.dtype;
  }

  get byteLength(): number {
    return this.backing.length;
  }

  form(swapped: boolean): Form {
    return run(this.backing.length, swapped ? this.element.wordBytes : 1);
  }

  checkWritable(): void {
    // A bare array is always writable.
  }
}

/** Copies of a layout, an extent apart. */
export class Copies {
  /** The address of the first byte in packing order. */
  readonly at: number;
  readonly element: DTypeInfo | undefined;
  readonly #layout: LayoutNode;
  readonly #count: number;
  readonly #form: Form;

  constructor(layout: LayoutNode, count: number, byteOffset: number) {
    const { form, at } = layout.map.lower(false);
    this.element = layout.traits.element;
    this.#layout = layout;
    this.#count = count;
    this.#form = loop(count, layout.extent, form);
    this.at = this.#form.size ? byteOffset + at : 0;
  }

  /** For people. */
  get summary(): string {
    return `${this.#count} of ${String(this.#layout)}`;
  }

  form(swapped: boolean): Form {
    return swapped ? loop(this.#count, this.#layout.extent, this.#layout.map.lower(true).form) : this.#form;
  }
}

/** The copies must lie in the `length` bytes of the argument `name`. */
export function checkCopies(
  caller: string,
  layout: LayoutNode,
  { count: givenCount = 1, byteOffset: givenOffset = 0 }: Options<"count" | "byteOffset">,
  name: string,
  length: number,
): Copies {
  const count = checkInteger(caller, "count", givenCount, 0);
  const byteOffset = checkInteger(caller, "byteOffset", givenOffset);
  checkSafe(caller, "the size", count * layout.size);
  const made = new Copies(layout, count, byteOffset);
  const { low, high } = made.form(false);
  checkSafe(caller, "the true extent", high - low);
  if (made.at + low < 0 || made.at + high > length) {
    const reach = made.at + low < 0 ? made.at + low : made.at + high;
    fail(
      "OUT_OF_BOUNDS",
      caller,
      `\`layout\` with count ${count} at byteOffset ${byteOffset} reaches byte ${reach}, but \`${name}\` has ${length}`,
    );
  }
  return made;
}

class LayoutRegion extends Patch implements Formed {
  readonly backing: Backing;
  readonly at: number;
  readonly element: DTypeInfo | undefined;
  readonly bigEndian = false;
  readonly bare = false;
  readonly route = BY_FORMS;
  readonly #copies: Copies;

  constructor(backing: Backing, copies: Copies) {
    super();
    this.backing = backing;
    this.at = copies.at;
    this.element = copies.element;
    this.#copies = copies;
  }

  get byteLength(): number {
    return this.form(false).size;
  }

  get summary(): string {
    return this.#copies.summary;
  }

  form(swapped: boolean): Form {
    return this.#copies.form(swapped);
  }

  checkWritable(): void {
    // A layout's region is always writable. If it names a byte twice, either value may land there.
  }
}

/**
 * `count` (default 1) copies of a layout, an extent apart; displacement 0 lies at `byteOffset` in `data`. No data moves.
 * OUT_OF_BOUNDS if an element lies outside `data`.
 *
 * @example
 * const middle = region(Uint8Array.of(1, 2, 3, 4), "uint8", { count: 2, byteOffset: 1 });
 * console.log(pack(middle).join()); // 2,3
 */
export function region(data: Bytes, layout: LayoutLike, options?: { count?: number; byteOffset?: number }): Region {
  const caller = "region";
  const type = checkLayout(caller, "layout", layout);
  const given = checkOptions(caller, options, ["count", "byteOffset"]);
  const backing = backingOf(caller, "data", data);
  return new RegionHandle(new LayoutRegion(backing, checkCopies(caller, type, given, "data", backing.length)));
}

export function checkRegion(
  caller: string,
  name: string,
  value: unknown,
  backingFor: (caller: string, name: string, data: unknown) => Backing = backingOf,
): AnyRegion {
  const inner = ArrayBuffer.isView(value) ? undefined : Handle.open(value);
  if (inner instanceof RegionBase) return inner as AnyRegion;
  if (!isBytes(value))
    invalid(caller, name, "a region, a view (see `view` and `viewOf`), a typed array, a DataView or a buffer", value);
  return new BareArray(backingFor(caller, name, value));
}
