import { checkChoice, checkOptions } from "../../core/checks.js";
import { type ArrayOf, type DType, type DTypeInfo, arrayOver } from "../../core/dtypes.js";
import { fail } from "../../core/errors.js";
import { type ByteOrder, type Integers, ORDERS, type Order } from "../../core/types.js";
import { CALLING_THREAD, type Executor } from "../../exec/executor.js";
import type { Pieces } from "../../exec/pieces.js";
import { type Backing, detached, isLost } from "../../memory/backing.js";
import { checkAxisArguments, checkPermutation } from "../rearrange.js";
import { type AnyRegion, BareArray, RegionBase, copyForms } from "../region.js";
import { type Pick, type Range, checkPickCount, slicePick } from "../selections.js";
import {
  type AnyMosaic,
  type AnyShaped,
  type Move,
  type Part,
  copyMove,
  isMosaic,
  isShaped,
  viewOver,
} from "../shaped.js";
import { elementCount } from "../strides.js";
import { denseLike, freshView } from "../view.js";
import { type IndexMap, boxMap, composed, pickMap } from "./index-map.js";
import type { Join, Window } from "./join.js";
import type { Mosaic } from "./mosaic-type.js";
import { moveAll } from "./moves.js";
import { mosaicPieces } from "./packed.js";

/** A window of a join. Its parts are found when they are first needed. */
export class JoinedMosaic<D extends DType = DType> extends RegionBase implements Mosaic<D>, AnyMosaic<D>, Window {
  readonly join: Join;
  readonly map: IndexMap;
  readonly isWhole: boolean;
  readonly lengths: readonly number[];
  readonly element: DTypeInfo;
  readonly bigEndian: boolean;
  readonly bare = false;
  readonly copyWith = copyMosaic;
  readonly moveAll = moveAll;
  /** For each slot, the array that stands in for its own. */
  #standIns: readonly Backing[] | undefined;
  #partCount: number | undefined;
  #parts: readonly Part<D>[] | undefined;
  #pieces: Partial<Record<ByteOrder, Pieces>> | undefined;
  #shape: readonly number[] | undefined;

  constructor(join: Join, map: IndexMap, isWhole: boolean, partCount?: number) {
    super();
    this.join = join;
    this.map = map;
    this.isWhole = isWhole;
    this.lengths = map.lengths;
    this.element = join.traits.element;
    this.bigEndian = join.traits.bigEndian;
    this.#partCount = partCount;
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
    const [parts, standIns] = [this.join.partsOf(this) as Part<D>[], this.#standIns];
    return (this.#parts = standIns
      ? parts.map((part) => ({ ...part, view: viewOver(part.view, standIns[part.slot]) }))
      : parts);
  }

  get partCount(): number {
    return (this.#partCount ??= (this.#parts ?? this.join.partsOf(this)).length);
  }

  /** The elements that `map`, whose base is this mosaic, shows. */
  mapped(map: IndexMap, partCount?: number): JoinedMosaic<D> {
    const made = new JoinedMosaic<D>(this.join, this.isWhole ? map : composed(map, this.map), false, partCount);
    made.#standIns = this.#standIns;
    return made;
  }

  /** The same elements of other arrays, one for each slot. The result is for moving, and not for joining. */
  over(standIns: readonly Backing[]): JoinedMosaic<D> {
    const made = new JoinedMosaic<D>(this.join, this.map, this.isWhole);
    made.#standIns = standIns;
    return made;
  }

  box(corner: readonly number[], lengths: readonly number[]): JoinedMosaic<D> {
    return this.mapped(boxMap(lengths, corner));
  }

  slice(...axes: (Range | number | null)[]): JoinedMosaic<D> {
    const caller = "Mosaic.slice";
    checkPickCount(caller, axes, this.lengths.length);
    return this.mapped(pickMap(this.lengths.map((length, axis) => slicePick(caller, axes[axis], axis, length))));
  }

  transpose(...axes: number[] | [Integers]): JoinedMosaic<D> {
    const order = checkPermutation("Mosaic.transpose", axes, this.lengths.length);
    return this.mapped({ ...boxMap(order.map((axis) => this.lengths[axis])), axes: order }, this.#partCount);
  }

  flip(...axes: number[] | [Integers]): JoinedMosaic<D> {
    const chosen = checkAxisArguments("Mosaic.flip", axes, this.lengths.length);
    const pick = (count: number, axis: number): Pick =>
      chosen.includes(axis) ? { first: count - 1, count, step: -1 } : { first: 0, count, step: 1 };
    return this.mapped(pickMap(this.lengths.map(pick)), this.#partCount);
  }

  toTypedArray(options?: { order?: Order }): ArrayOf<D> {
    const caller = "Mosaic.toTypedArray";
    const order = checkChoice(caller, "order", checkOptions(caller, options, ["order"]).order, ORDERS, "C");
    this.checkAttached(caller, "this");
    const made = freshView(caller, this.dtype, this.lengths, order);
    moveAll(CALLING_THREAD, caller, [copyMove(this, made)]);
    return arrayOver(this.dtype, made.buffer as ArrayBuffer, 0, elementCount(this.lengths));
  }

  pieces(packed: ByteOrder): Pieces {
    return ((this.#pieces ??= {})[packed] ??= mosaicPieces(this, packed));
  }

  checkAttached(caller: string, name: string): void {
    for (const { view, slot } of this.parts)
      if (isLost(view.backing.bytes)) detached(caller, this.#partName(name, slot));
  }

  checkWritable(caller: string, name: string): void {
    if (this.join.traits.readOnly)
      fail("INVALID_ARGUMENT", caller, `\`${name}\` must be writable, got a mosaic made with a constant or by pad`);
    for (const { view, slot } of this.parts)
      if (view.readOnly || view.strides.includes(0)) view.checkWritable(caller, this.#partName(name, slot));
  }

  #partName(name: string, slot: number): string {
    return `${name}[${this.join.traits.partIndices?.[slot] ?? `view ${slot}, counting views depth first`}]`;
  }
}

function copyMosaic(executor: Executor, caller: string, source: AnyRegion, target: AnyRegion, order: ByteOrder): void {
  const move = mosaicCopy(source, target);
  if (move) moveAll(executor, caller, [move]);
  else copyForms(executor, caller, source, target, order);
}

/** A checked copy to or from a mosaic, unless the other side is a region that has no shape. */
export function mosaicCopy(source: AnyRegion, target: AnyRegion): Move<AnyShaped> | undefined {
  const { element, lengths } = (isMosaic(source) ? source : target) as AnyMosaic;
  const shaped = (side: AnyRegion): AnyShaped | false =>
    side instanceof BareArray
      ? denseLike({ element, bigEndian: false, lengths }, side.backing, 0)
      : isShaped(side) && side;
  const [from, to] = [shaped(source), shaped(target)];
  return from && to ? copyMove(from, to) : undefined;
}
