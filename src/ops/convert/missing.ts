// The options `ignore` and `fill` of a conversion.
import { invalid } from "../../core/errors.js";
import { checkIgnored, matchedByAll } from "../../core/ignored.js";
import { checkScalar } from "../../describe/scalars.js";
import type { Missing, Numbers, RealDType } from "../../kernels/convert/conversion.js";
import { bitsOf } from "../../kernels/convert/exact.js";

/** Undefined if no element of the source can match. `prefix` goes before each option's name. */
export function checkMissing(
  caller: string,
  prefix: string,
  ignore: unknown,
  fill: unknown,
  from: Numbers,
  to: Numbers,
): Missing | undefined {
  if (ignore === undefined)
    return fill === undefined
      ? undefined
      : invalid(caller, prefix + "fill", "absent, since there is no `ignore`", fill);
  const { values, matchesNaN } = matchedByAll(from.element, checkIgnored(caller, prefix + "ignore", ignore));
  const fillBits = bitsOf(to.element.name as RealDType, checkFillValue(caller, prefix + "fill", fill, to));
  return values.length > 0 || matchesNaN ? { values, matchesNaN, fillBits } : undefined;
}

function checkFillValue(
  caller: string,
  name: string,
  fill: unknown,
  { element, bits, signed }: Numbers,
): number | bigint {
  if (fill === undefined)
    return element.kind === "float"
      ? NaN
      : invalid(caller, name, "given with `ignore`, since the target has no NaN", fill);
  if (bits) {
    const least = signed ? -(2 ** (bits - 1)) : 0;
    const most = least + 2 ** bits - 1;
    if (typeof fill !== "number" || !Number.isInteger(fill) || fill < least || fill > most)
      invalid(caller, name, `an integer from ${least} to ${most}`, fill);
  }
  checkScalar(caller, fill, element.name, name);
  return typeof fill === "bigint" ? fill : Number(fill);
}
