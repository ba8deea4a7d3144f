// A mosaic as users hold it. mosaic-type.ts documents the methods.
import type { DType } from "../core/dtypes.js";
import { Handle } from "../core/handle.js";
import type { Integers } from "../core/types.js";
import { ArrayHandle, checkIndexCount } from "../describe/array-handle.js";
import { checkAxisArguments, checkPermutation } from "../describe/rearrange.js";
import { type Scalar, readScalar } from "../describe/scalars.js";
import { type Progression, type SliceAxis, checkIndex, checkSliceAxes, slicePick } from "../describe/selections.js";
import type { AnyShaped } from "../describe/shaped.js";
import type { StridedView } from "../describe/view.js";
import { CALLING_THREAD } from "../exec/executor.js";
import { copyMove } from "../move/move.js";
import { boxMap, pickMap } from "./index-map.js";
import type { Mosaic } from "./mosaic-type.js";
import type { JoinedMosaic } from "./mosaic.js";
import { moveAll } from "./moves.js";

export class MosaicHandle<D extends DType = DType> extends ArrayHandle<D, JoinedMosaic<D>> implements Mosaic<D> {
  get [Symbol.toStringTag](): string {
    return "Mosaic";
  }

  slice(...axes: SliceAxis[]): Mosaic<D> {
    const caller = "Mosaic.slice";
    const mosaic = Handle.open(this);
    const given = checkSliceAxes(caller, axes, mosaic.lengths.length);
    return new MosaicHandle(
      mosaic.picked(mosaic.lengths.map((length, axis) => slicePick(caller, given[axis], axis, length))),
    );
  }

  transpose(...axes: number[] | [Integers]): Mosaic<D> {
    const mosaic = Handle.open(this);
    const order = checkPermutation("Mosaic.transpose", axes, mosaic.lengths.length);
    return new MosaicHandle(mosaic.mapped({ ...boxMap(order.map((axis) => mosaic.lengths[axis])), axes: order }));
  }

  flip(...axes: number[] | [Integers]): Mosaic<D> {
    const mosaic = Handle.open(this);
    const chosen = checkAxisArguments("Mosaic.flip", axes, mosaic.lengths.length);
    const pick = (count: number, axis: number): Progression =>
      chosen.includes(axis) ? { first: count - 1, count, step: -1 } : { first: 0, count, step: 1 };
    return new MosaicHandle(mosaic.mapped(pickMap(mosaic.lengths.map(pick))));
  }

  get(...index: number[]): Scalar<D> {
    const caller = "Mosaic.get";
    const mosaic = Handle.open(this);
    const { lengths } = mosaic;
    checkIndexCount(caller, index, lengths.length);
    const corner = lengths.map((length, axis) => checkIndex(caller, axis, index[axis], 0, length));
    const element = mosaic.box(
      corner,
      lengths.map(() => 1),
    );
    element.checkAttached(caller, "this");
    const [{ view }] = element.parts;
    return readScalar(view.backing.bytes, view.at, view.dtype, view.bigEndian) as Scalar<D>;
  }

  protected copyTo(caller: string, fresh: StridedView): void {
    moveAll(CALLING_THREAD, caller, [copyMove<AnyShaped>(Handle.open(this), fresh)]);
  }
}
