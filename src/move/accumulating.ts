// Accumulates between two views of one shape and dtype.
import type { Executor } from "../exec/executor.js";
import type { Strided } from "./views.js";
import { accumulateNest } from "../kernels/accumulate/family.js";
import { axis } from "../nest/axis.js";
import { KEYS, cached } from "../plan/cache.js";

/** The views are not empty, and are the same or do not overlap. `combination` is a place in COMBINATIONS. */
export function accumulateView(executor: Executor, source: Strided, target: Strided, combination: number): void {
  const { element, lengths } = source;
  const key = [KEYS.accumulateViews, combination, element.code, Number(source.bigEndian), Number(target.bigEndian)];
  for (let i = 0; i < lengths.length; i++) key.push(lengths[i], source.strides[i], target.strides[i]);
  const nest = cached(key, () =>
    accumulateNest(
      lengths.map((count, i) => axis(count, source.strides[i], target.strides[i])),
      combination,
      element,
      source.bigEndian,
      target.bigEndian,
    ),
  );
  executor.run({ nest, backings: [source.backing, target.backing], addresses: [source.at, target.at] });
}
