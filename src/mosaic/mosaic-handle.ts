// A mosaic as users hold it. mosaic-type.ts documents the methods.
import type { DType } from "../core/dtypes.js";
import { Handle } from "../core/handle.js";
import type { Integers } from "../core/types.js";
import { ArrayHandle, checkIndexCount } from "../describe/array-handle.js";
import { type Scalar, readScalar } from "../describe/scalars.js";
import { type SliceAxis, checkIndex } from "../describe/selections.js";
import type { AnyShaped } from "../describe/shaped.js";
import type { StridedView } from "../describe/view.js";
import { CALLING_THREAD } from "../exec/executor.js";
import { copyMove } from "../move/move.js";
import { flipMap, slicePicks, transposeMap } from "./index-map.js";
import type { Mosaic } from "./mosaic-type.js";
import type { JoinedMosaic } from "./mosaic.js";
import { moveAll } from "./moves.js";

export class MosaicHandle<D extends DType = DType> extends ArrayHandle<D, JoinedMosaic<D>> implements Mosaic<D> {
  get [Symbol.toStringTag](): string {
    return "Mosaic";
  }

  slice(...axes: SliceAxis[]): Mosaic<D> {
    const mosaic = Handle.open(this);
    return new MosaicHandle(mosaic.picked(slicePicks("Mosaic.slice", mosaic.lengths, axes)));
  }

  transpose(...axes: number[] | [Integers]): Mosaic<D> {
    const mosaic = Handle.open(this);
    return new MosaicHandle(mosaic.mapped(transposeMap("Mosaic.transpose", mosaic.lengths, axes)));
  }

  flip(...axes: number[] | [Integers]): Mosaic<D> {
    const mosaic = Handle.open(this);
    return new MosaicHandle(mosaic.mapped(flipMap("Mosaic.flip", mosaic.lengths, axes)));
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
