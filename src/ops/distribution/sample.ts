// The elements that `histogram` and `quantile` describe, and the floats that the kernels see them as.
import { DTYPES, type DTypeInfo } from "../../core/dtypes.js";
import { checkIgnored, matchedByAll } from "../../core/ignored.js";
import { checkArray } from "../../describe/check-array.js";
import type { AnyShaped } from "../../describe/shaped.js";
import { checkReal } from "../convert/factors.js";

export interface Sample {
  readonly caller: string;
  readonly source: AnyShaped;
  /** The values of the source's dtype that are left out, apart from NaN. */
  readonly ignored: readonly (number | bigint)[];
  /** Whether a NaN among the floats that are read is left out. Ignored integers are read as NaN. */
  readonly skipsNaN: boolean;
}

export function checkSource(caller: string, given: unknown): AnyShaped {
  const source = checkArray(caller, "source", given);
  checkReal(caller, "source", source);
  return source;
}

/** Call it after the other options are read, since it also checks that the source is attached. */
export function checkSample(caller: string, source: AnyShaped, ignore: unknown, skipNaN: boolean): Sample {
  const { element } = source;
  const given = ignore === undefined ? [] : checkIgnored(caller, "ignore", ignore);
  const { values: ignored, matchesNaN } = matchedByAll(element, given);
  source.checkAttached(caller, "source");
  return { caller, source, ignored, skipsNaN: skipNaN || element.kind !== "float" || matchesNaN };
}

/** The float dtype that holds every value of `element`. 64-bit integers are rounded, which keeps their order. */
export function floatFor(element: DTypeInfo): DTypeInfo {
  return element.bytes <= 2 || element === DTYPES.float32 ? DTYPES.float32 : DTYPES.float64;
}
