import type { DTypeInfo } from "../core/dtypes.js";
import { filled } from "../form/strides.js";
import { Backing } from "../memory/backing.js";
import { checkScalar, writeScalar } from "./scalars.js";
import { StridedView } from "./view.js";

/**
 * The latest constant of each dtype, by the dtype's code. Allocating an array costs more than a small move, and a
 * constant's array is never written again, so a call with the same value reuses it.
 */
const lastConstants: ({ readonly value: unknown; readonly backing: Backing } | undefined)[] = [];
/** In place of the value, for a constant of zero bytes. */
const ZERO = Symbol();

/** A view whose every element is `value`, which is checked as by `View.set`. If it is `optional`, it defaults to zero. */
export function constantView(
  caller: string,
  name: string,
  value: unknown,
  element: DTypeInfo,
  lengths: readonly number[],
  optional = false,
): StridedView {
  if (optional && value === undefined) value = ZERO;
  let last = lastConstants[element.code];
  // Two NaNs may differ in their bits, as 0 and -0 do. A complex number is a list that can change, so it is kept as NaN.
  if (!last || last.value !== value || !Object.is(last.value, value)) {
    const bytes = new Uint8Array(element.bytes);
    if (value !== ZERO) writeScalar(bytes, 0, element.name, false, checkScalar(caller, value, element.name, name));
    last = lastConstants[element.code] = {
      value: typeof value === "object" ? NaN : value,
      backing: Backing.over(bytes),
    };
  }
  const strides = filled(lengths.length, 0);
  return new StridedView({ backing: last.backing, element, bigEndian: false, readOnly: true }, 0, lengths, strides);
}
