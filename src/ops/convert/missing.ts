// The options `ignore` and `fill` of a conversion.
import { invalid } from "../../core/errors.js";
import { checkIgnored, matchedBy } from "../../core/ignored.js";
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
  const matched = checkIgnored(caller, prefix + "ignore", ignore).flatMap(
    (value) => matchedBy(from.element, value) ?? [],
  );
  const fillBits = bitsOf(to.element.name as RealDType, checkFillValue(caller, prefix + "fill", fill, to));
  if (matched.length === 0) return undefined;
  const values = matched.filter((value) => !Number.isNaN(value));
  return { values, matchesNaN: values.length < matched.length, fillBits };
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
