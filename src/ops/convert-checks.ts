// The arguments of `convert` and `prepareConvert`.
import { checkAxis, checkList, checkOptions } from "../core/checks.js";
import { fail, invalid } from "../core/errors.js";
import { StridedView, checkSameShape, checkViewOrArray } from "../describe/view.js";
import { NO_BIAS, NO_SCALE, type RealDType, workingType } from "../kernels/convert/conversion.js";

/** A list has one value per index of `axis`, which it requires. */
export interface ConvertOptions {
  scale?: number | ArrayLike<number>;
  bias?: number | ArrayLike<number>;
  axis?: number;
}

/** A conversion whose arguments are in order. */
export interface Request {
  readonly source: StridedView<RealDType>;
  readonly target: StridedView<RealDType>;
  /** Scale and bias in turn, for each index of `listed`. Undefined with neither. */
  readonly factors: number[] | undefined;
  /** The axis along which the factors vary, or -1. */
  readonly listed: number;
}

const OPTIONS = ["scale", "bias", "axis"] as const;

export function checkConvert(caller: string, from: unknown, to: unknown, options: unknown): Request {
  const source = checkReal(caller, "source", from, to instanceof StridedView ? to.lengths : undefined);
  const target = checkReal(caller, "target", to, source.lengths);
  const { lengths } = source;
  checkSameShape(caller, "target", target.lengths, lengths);
  target.checkWritable(caller, "target");

  const { scale, bias, axis: givenAxis } = checkOptions(caller, options, OPTIONS);
  const axis = givenAxis === undefined ? -1 : checkAxis(caller, "axis", givenAxis, lengths.length);
  const length = axis >= 0 && (typeof scale === "object" || typeof bias === "object") ? lengths[axis] : undefined;
  const single = workingType(source.dtype, target.dtype) === "float32";
  let factors: number[] | undefined;
  if (scale !== undefined || bias !== undefined) {
    const scales = checkFactor(caller, "scale", scale === undefined ? NO_SCALE : scale, length, single);
    const biases = checkFactor(caller, "bias", bias === undefined ? NO_BIAS : bias, length, single);
    factors = [];
    for (let i = 0; i < (length ?? 1); i++)
      factors.push(typeof scales === "number" ? scales : scales[i], typeof biases === "number" ? biases : biases[i]);
  }
  source.checkAttached(caller, "source");
  target.checkAttached(caller, "target");
  return { source, target, factors, listed: length !== undefined && length > 1 ? axis : -1 };
}

function checkReal(caller: string, name: string, value: unknown, lengths?: readonly number[]): StridedView<RealDType> {
  const view = checkViewOrArray(caller, name, value, lengths);
  if (view.element.kind === "complex")
    fail("UNSUPPORTED", caller, `\`${name}\` must have a real dtype, got ${view.dtype}`);
  return view as StridedView<RealDType>;
}

/** A number, or a copy of a list of `length` numbers. With `single` they are rounded to float32. */
function checkFactor(
  caller: string,
  name: string,
  value: unknown,
  length: number | undefined,
  single: boolean,
): number | number[] {
  if (typeof value === "number") return single ? Math.fround(value) : value;
  if (typeof value !== "object" || value === null) invalid(caller, name, "a number or a list of numbers", value);
  const list = checkList(caller, name, value);
  if (length === undefined) invalid(caller, "axis", `given, since \`${name}\` is a list`, undefined);
  if (list.length !== length)
    fail(
      "SIZE_MISMATCH",
      caller,
      `\`${name}\` must have one entry for each of the ${length} indices of \`axis\`, got ${list.length}`,
    );
  const copy: number[] = [];
  for (let i = 0; i < length; i++) {
    const item = list[i];
    if (typeof item !== "number") invalid(caller, `${name}[${i}]`, "a number", item);
    copy.push(single ? Math.fround(item) : item);
  }
  return copy;
}
