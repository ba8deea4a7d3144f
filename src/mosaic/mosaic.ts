import type { ListLike } from "../core/checks.js";
import type { DType, DTypeInfo } from "../core/dtypes.js";
import { detached, fail } from "../core/errors.js";
import type { ByteOrder, Integers } from "../core/types.js";
import { RegionBase } from "../describe/region.js";
import type { Pick } from "../describe/selections.js";
import type { AnyMosaic, AnyShaped, MosaicHook, Part } from "../describe/shaped.js";
import { type Shown, checkIsList, freshView } from "../describe/view.js";
import { CALLING_THREAD } from "../exec/executor.js";
import { elementCount } from "../form/strides.js";
import type { Backing } from "../memory/backing.js";
import { copyMove } from "../move/move.js";
import type { Pieces } from "../move/pieces.js";
import { over } from "../move/views.js";
import { type IndexMap, boxMap, pickMap } from "./index-map.js";
import { type Branch, mappedChild, partsIn } from "./join.js";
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
export class JoinedMosaic<D extends DType = DType> extends RegionBase implements AnyMosaic<D>, ListLike {
  readonly root: Branch;
  readonly traits: Traits;
  readonly lengths: readonly number[];
  readonly element: DTypeInfo;
  readonly bigEndian: boolean;
  readonly bare = false;
  readonly hook = HOOK;
  handle: object | undefined = undefined;
  shown: Shown | undefined = undefined;
  /** By slot, the arrays that stand in for those of its parts. */
  readonly #standIns: ReadonlyMap<number, Backing> | undefined;
  #parts: readonly Part<D>[] | undefined;
  #pieces: Partial<Record<ByteOrder, Pieces>> | undefined;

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
  mapped(map: IndexMap): JoinedMosaic<D> {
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
   * Unlike `picked`, it keeps the parts that it does not meet. So the result may be moved, but not passed to `concat`.
   */
  box(corner: readonly number[], lengths: readonly number[]): JoinedMosaic<D> {
    return this.mapped(boxMap(lengths, corner));
  }

  /** The elements that one pick for each axis selects. The result keeps only the parts that it meets. */
  picked(picks: readonly Pick[]): JoinedMosaic<D> {
    return new JoinedMosaic<D>(pruned(this.root, pickMap(picks)), this.traits, this.#standIns);
  }

  asList(caller: string, name: string): Integers {
    checkIsList(caller, name, this);
    this.checkAttached(caller, name);
    const list = freshView(caller, this.dtype, this.lengths);
    moveAll(CALLING_THREAD, caller, [copyMove<AnyShaped>(this, list)]);
    return list.asList(caller, name);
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
