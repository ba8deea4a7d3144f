// The checks that the operations on stored data share: which kind of array an argument is, and whether two sides match.
import type { DType } from "../core/dtypes.js";
import { invalid } from "../core/errors.js";
import type { ByteOrder } from "../core/types.js";
import { checkSameShape } from "../describe/check-array.js";
import { type Contents, checkSameContents, orderOnTheWay } from "../ops/copy.js";
import type { Blocked } from "./blockwise/blocked.js";
import { FlatArray } from "./blockwise/flat.js";
import { ChunkedArray } from "./chunks/chunked-array.js";
import { type ChunkedView, chunkedIn } from "./chunks/chunked-view.js";
import { type StoredView, StridedSelection, selectionIn } from "./descriptions.js";
import type { Settings } from "./settings.js";

/** An array that is not in memory. */
export type Stored<D extends DType = DType> = StoredView<D> | ChunkedView<D>;

/** A `Stored` argument, to read or write block by block. */
export function checkBlocked(
  settings: Settings,
  name: string,
  value: unknown,
  method: "read" | "write" = "read",
): Blocked {
  const chunked = chunkedIn(value);
  if (chunked) return new ChunkedArray(settings, chunked, method);
  const selection = selectionIn(value);
  return selection instanceof StridedSelection
    ? new FlatArray(settings, selection, selection.array, method)
    : refuseUnstored(settings.caller, name, value);
}

export function refuseUnstored(caller: string, name: string, value: unknown): never {
  invalid(caller, name, "a stored or chunked view (see `storedView` and `chunkedView`)", value);
}

type ShapedContents = Contents & { readonly lengths?: readonly number[] };

/** The rules of `copy`. `name` is the target's argument. Returns the byte order that the bytes should have on their way. */
export function checkMatch(caller: string, source: ShapedContents, name: string, target: ShapedContents): ByteOrder {
  if (source.lengths && target.lengths) checkSameShape(caller, name, target.lengths, source.lengths);
  checkSameContents(caller, source, name, target);
  return orderOnTheWay(source, target);
}
