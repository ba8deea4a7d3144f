import type { DTypeInfo } from "../core/dtypes.js";
import { Backing } from "../memory/backing.js";
import { checkScalar, writeScalar } from "./scalars.js";
import { StridedView } from "./view.js";

/** A view whose every element is `value`, which is checked as by `View.set`. If it is `optional`, it defaults to zero. */
export function constantView(
  caller: string,
  name: string,
  value: unknown,
  element: DTypeInfo,
  lengths: readonly number[],
  optional = false,
): StridedView {
  const backing = Backing.over(new Uint8Array(element.bytes));
  if (!optional || value !== undefined)
    writeScalar(backing.bytes, 0, element.name, false, checkScalar(caller, value, element.name, name));
  const strides = lengths.map(() => 0);
  return new StridedView({ backing, element, bigEndian: false, readOnly: true }, 0, lengths, strides);
}
