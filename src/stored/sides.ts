// Which kind of stored array an argument is.
import type { DType } from "../core/dtypes.js";
import { invalid } from "../core/errors.js";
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
    : invalid(settings.caller, name, "a stored or chunked view (see `storedView` and `chunkedView`)", value);
}
