import { type ListLike, checkChoice, checkOptions } from "../core/checks.js";
import { type ArrayOf, type DType, type DTypeInfo, arrayOver } from "../core/dtypes.js";
import { detached, fail } from "../core/errors.js";
import { type ByteOrder, type Integers, ORDERS, type Order } from "../core/types.js";
import { checkAxisArguments, checkPermutation } from "../describe/rearrange.js";
import { RegionBase } from "../describe/region.js";
import { type Pick, type SliceAxis, checkSliceAxes, slicePick } from "../describe/selections.js";
import type { AnyMosaic, AnyShaped, MosaicHook, Part } from "../describe/shaped.js";
import { checkIsList, freshView } from "../describe/view.js";
import { CALLING_THREAD } from "../exec/executor.js";
import { elementCount } from "../form/strides.js";
import type { Backing } from "../memory/backing.js";
import { copyMove } from "../move/move.js";
import type { Pieces } from "../move/pieces.js";
import { over } from "../move/views.js";
import { type IndexMap, boxMap, pickMap } from "./index-map.js";
import { type Branch, mappedChild, partsIn } from "./join.js";
import type { Mosaic } from "./mosaic-type.js";
import { mosaicOperation, moveAll } from "./moves.js";
import { mosaicPieces } from "./packed.js";
import { pruned } from "./prune.js";
import { MosaicTransfer } from "./stand-ins.js";

/** What a mosaic inherits from everything that it was made of, including parts that were sliced away since. */
export interface Traits {
  readonly element: DTypeInfo;
  readonly bigEndian: boolean;
  /** It was made with a constant or by `pad`. */
  readonly readOnly: boolean;
  readonly slotCount: number;
  /** For each slot, its index among the parts that the user listed. Undefined if there were mosaics among those. */
  readonly partIndices: readonly number[] | undefined;
}

/** A window of a join. Its parts are found when they are first needed. */
export class JoinedMosaic<D extends DType = DType> extends RegionBase implements Mosaic<D>, AnyMosaic<D>, ListLike {
  readonly root: Branch;
  readonly traits: Traits;
  readonly lengths: readonly number[];
  readonly element: DTypeInfo;
  readonly bigEndian: boolean;
  readonly bare = false;
  readonly hook = HOOK;
  /** By slot, the arrays that stand in for those of its parts. */
  readonly #standIns: ReadonlyMap<number, Backing> | undefined;
  #parts: readonly Part<D>[] | undefined;
  #pieces: Partial<Record<ByteOrder, Pieces>> | undefined;
  #shape: readonly number[] | undefined;

  constructor(root: Branch, traits: Traits, standIns?: ReadonlyMap<number, Backing>) {
    super();
    this.root = root;
    this.traits = traits;
    this.lengths = root.array.map.lengths;
    this.element = traits.element;
    this.bigEndian = traits.bigEndian;
    this.#standIns = standIns;
  }

  get dtype(): D {
    return this.element.name as D;
  }

  get shape(): readonly number[] {
    return (this.#shape ??= Object.freeze([...this.lengths]));
  }

  get byteLength(): number {
    return elementCount(this.lengths) * this.element.bytes;
  }

  get parts(): readonly Part<D>[] {
    if (this.#parts) return this.#parts;
    const parts = partsIn(this.root) as Part<D>[];
    const standIns = this.#standIns;
    return (this.#parts = standIns
      ? parts.map((part) => ({ ...part, view: over(part.view, standIns.get(part.slot)) }))
      : parts);
  }

  get mostParts(): number {
    return this.#parts?.length ?? this.root.array.join.partCount;
  }

  /** The elements that `map`, whose base is this mosaic, shows. The result keeps all the parts of this one. */
  #mapped(map: IndexMap): JoinedMosaic<D> {
    return new JoinedMosaic<D>(mappedChild(this.root, map), this.traits, this.#standIns);
  }

  /**
   * The same mosaic over stand-ins, which are given by slot. The result may be moved, but not passed to `concat`, which
   * would lose the stand-ins.
   */
  over(standIns: ReadonlyMap<number, Backing>): JoinedMosaic<D> {
    return new JoinedMosaic<D>(this.root, this.traits, standIns);
  }

  /**
   * Unlike `slice`, it keeps the parts that it does not meet. So the result may be moved, but not passed to `concat`.
   */
  box(corner: readonly number[], lengths: readonly number[]): JoinedMosaic<D> {
    return this.#mapped(boxMap(lengths, corner));
  }

  slice(...axes: SliceAxis[]): JoinedMosaic<D> {
    const caller = "Mosaic.slice";
    const given = checkSliceAxes(caller, axes, this.lengths.length);
    const map = pickMap(this.lengths.map((length, axis) => slicePick(caller, given[axis], axis, length)));
    return new JoinedMosaic<D>(pruned(this.root, map), this.traits, this.#standIns);
  }

  transpose(...axes: number[] | [Integers]): JoinedMosaic<D> {
    const order = checkPermutation("Mosaic.transpose", axes, this.lengths.length);
    return this.#mapped({ ...boxMap(order.map((axis) => this.lengths[axis])), axes: order });
  }

  flip(...axes: number[] | [Integers]): JoinedMosaic<D> {
    const chosen = checkAxisArguments("Mosaic.flip", axes, this.lengths.length);
    const pick = (count: number, axis: number): Pick =>
      chosen.includes(axis) ? { first: count - 1, count, step: -1 } : { first: 0, count, step: 1 };
    return this.#mapped(pickMap(this.lengths.map(pick)));
  }

  toTypedArray(options?: { order?: Order }): ArrayOf<D> {
    const caller = "Mosaic.toTypedArray";
    const order = checkChoice(caller, "order", checkOptions(caller, options, ["order"]).order, ORDERS, "C");
    this.checkAttached(caller, "this");
    const made = freshView(caller, this.dtype, this.lengths, order);
    moveAll(CALLING_THREAD, caller, [copyMove<AnyShaped>(this, made)]);
    return arrayOver(this.dtype, made.buffer as ArrayBuffer, 0, elementCount(this.lengths));
  }

  asList(caller: string, name: string): Integers {
    checkIsList(caller, name, this);
    this.checkAttached(caller, name);
    return this.toTypedArray();
  }

  pieces(packed: ByteOrder): Pieces {
    return ((this.#pieces ??= {})[packed] ??= mosaicPieces(this, packed));
  }

  backings(): Backing[] {
    return this.parts.map(({ view }) => view.backing);
  }

  checkAttached(caller: string, name: string): void {
    for (const { view, slot } of this.parts) if (view.backing.isLost) detached(caller, this.#partName(name, slot));
  }

  checkWritable(caller: string, name: string): void {
    if (this.traits.readOnly)
      fail("INVALID_ARGUMENT", caller, `\`${name}\` must be writable, got a mosaic made with a constant or by pad`);
    for (const { view, slot } of this.parts)
      if (view.readOnly || view.strides.includes(0)) view.checkWritable(caller, this.#partName(name, slot));
  }

  #partName(name: string, slot: number): string {
    return `${name}[${this.traits.partIndices?.[slot] ?? `view ${slot}, counting views depth first`}]`;
  }
}

const HOOK: MosaicHook = {
  moveAll,
  operation: mosaicOperation,
  transfer: (source, target, prepare) => new MosaicTransfer(source, target, prepare),
};
