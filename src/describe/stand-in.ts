// A stand-in is an array that takes the place of a transfer's own for one run.
import type { DTypeInfo } from "../core/dtypes.js";
import { fail, show } from "../core/errors.js";
import { type Backing, backingOf } from "../memory/backing.js";
import { TRANSFER_RUN } from "../move/operation.js";

/**
 * Checks that `data`, the argument `argument`, can replace the array `replaced` of the side `name`. `element` is that
 * side's dtype, if it has only one.
 */
export function checkStandIn(
  replaced: Backing,
  element: DTypeInfo | undefined,
  name: string,
  argument: string,
  data: unknown,
): Backing {
  const backing = backingOf(TRANSFER_RUN, argument, data, true);
  const isSameClass = backing.dtype === replaced.dtype && backing.isClamped === replaced.isClamped;
  if (!isSameClass && !backing.isBareBytes && !(element && backing.holds(element)))
    fail(
      "TYPE_MISMATCH",
      TRANSFER_RUN,
      `\`${argument}\` must be bare bytes or an array for the ${name}'s ${(element ?? replaced.dtype).name}, got ${show(data)}`,
    );
  if (backing.length !== replaced.length)
    fail(
      "SIZE_MISMATCH",
      TRANSFER_RUN,
      `\`${argument}\` must have the ${replaced.length} bytes that the ${name} was described over, got ${backing.length}`,
    );
  return backing;
}
