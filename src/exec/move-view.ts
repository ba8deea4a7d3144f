// Moves between two views of one shape and dtype. Their axes are a nest as they are, so this needs no forms.
import type { DTypeInfo } from "../core/dtypes.js";
import { copyNest } from "../kernels/copy/family.js";
import { field } from "../kernels/copy/fields.js";
import { copyRun } from "../kernels/copy/runs.js";
import type { Backing } from "../memory/backing.js";
import { axis } from "../nest/axis.js";
import { KEYS, cachedNest } from "../plan/cache.js";
import type { Executor, Task } from "./executor.js";
import { LONGEST_UNPLANNED_RUN } from "./move.js";

/** Where a view's elements lie: `at` is the address of the one whose indices are all 0. Strides are bytes. */
export interface Strided {
  readonly backing: Backing;
  readonly element: DTypeInfo;
  readonly bigEndian: boolean;
  readonly at: number;
  readonly lengths: readonly number[];
  readonly strides: readonly number[];
}

/** The views are not empty. */
export function viewTask(source: Strided, target: Strided): Task {
  const { element, lengths } = source;
  const swap = source.bigEndian === target.bigEndian ? 1 : element.wordBytes;
  const key = [KEYS.views, element.bytes, swap];
  for (let i = 0; i < lengths.length; i++) key.push(lengths[i], source.strides[i], target.strides[i]);
  const nest = cachedNest(key, () =>
    copyNest(
      lengths.map((count, i) => axis(count, source.strides[i], target.strides[i])),
      [field(0, 0, element.bytes, swap)],
    ),
  );
  return { nest, backings: [source.backing, target.backing], addresses: [source.at, target.at] };
}

/** The bytes of two views that are each one run in the same order, and need no swap. Else -1. */
export function sharedRun(source: Strided, target: Strided): number {
  const { lengths, element } = source;
  let bytes = element.bytes;
  for (let i = lengths.length - 1; i >= 0; bytes *= lengths[i--])
    if (lengths[i] > 1 && (source.strides[i] !== bytes || target.strides[i] !== bytes)) return -1;
  return source.bigEndian === target.bigEndian || element.wordBytes === 1 ? bytes : -1;
}

/** The views do not overlap. */
export function moveView(executor: Executor, source: Strided, target: Strided): void {
  if (source.lengths.includes(0)) return;
  const bytes = sharedRun(source, target);
  if (bytes >= 0 && bytes <= LONGEST_UNPLANNED_RUN)
    copyRun(source.backing, source.at, target.backing, target.at, bytes);
  else executor.run(viewTask(source, target));
}
