// The arguments of a conversion.
import { type Options, checkAxis, checkList, checkOptions } from "../core/checks.js";
import { DTYPES, type DTypeInfo } from "../core/dtypes.js";
import { fail, invalid } from "../core/errors.js";
import { type AnyShaped, checkShaped, isShaped } from "../describe/shaped.js";
import { StridedView, checkSameShape } from "../describe/view.js";
import { NO_BIAS, NO_SCALE } from "../kernels/convert/conversion.js";
import { Backing } from "../memory/backing.js";

/** A list has one value per index of `axis`, which it requires. */
export interface ConvertOptions {
  scale?: number | ArrayLike<number>;
  bias?: number | ArrayLike<number>;
  axis?: number;
}

export const CONVERT_OPTIONS = ["scale", "bias", "axis"] as const;

/** The checked options of a conversion. Other files hand it on as it is, or through `mapFactors`. */
export interface Recipe {
  /** Views of the conversion's shape. */
  readonly factors: readonly StridedView[];
}

/** A conversion whose arguments are in order. The views have one shape. */
export interface Request<Side = StridedView> {
  readonly source: Side;
  readonly target: Side;
  readonly recipe: Recipe;
}

/** What one side holds. With `bits` its integers have only so many, and convert as a dtype of that width would. */
export interface Numbers {
  readonly element: DTypeInfo;
  readonly bits?: number;
}

/** For a source and a target that are views, mosaics or bare arrays. `prefix` goes before each argument's name, as "moves[0].". */
export function checkConvert(
  caller: string,
  from: unknown,
  to: unknown,
  options: unknown,
  prefix = "",
): Request<AnyShaped> {
  const [sourceName, targetName] = [prefix + "source", prefix + "target"];
  const source = checkShaped(caller, sourceName, from, isShaped(to) ? to.lengths : undefined);
  checkReal(caller, sourceName, source);
  const target = checkShaped(caller, targetName, to, source.lengths);
  checkReal(caller, targetName, target);
  checkSameShape(caller, targetName, target.lengths, source.lengths);
  target.checkWritable(caller, targetName);
  const given = checkOptions(caller, options, CONVERT_OPTIONS, prefix + "options");
  const recipe = checkRecipe(caller, given, source.lengths, source, target, prefix);
  source.checkAttached(caller, sourceName);
  target.checkAttached(caller, targetName);
  return { source, target, recipe };
}

export function checkReal(caller: string, name: string, { element }: Numbers): void {
  if (element.kind === "complex")
    fail("UNSUPPORTED", caller, `\`${name}\` must have a real dtype, got ${element.name}`);
}

/**
 * Reads each of CONVERT_OPTIONS once, for a conversion of the shape `lengths` between real dtypes. That may run the
 * user's code, so the caller checks afterwards that its two sides are attached.
 */
export function checkRecipe(
  caller: string,
  { scale, bias, axis: givenAxis }: Options<(typeof CONVERT_OPTIONS)[number]>,
  lengths: readonly number[],
  from: Numbers,
  to: Numbers,
  prefix = "",
): Recipe {
  const axis = givenAxis === undefined ? -1 : checkAxis(caller, prefix + "axis", givenAxis, lengths.length);
  if (scale === undefined && bias === undefined) return { factors: [] };
  const length = axis >= 0 && (typeof scale === "object" || typeof bias === "object") ? lengths[axis] : undefined;
  const single = [from, to].every(({ element }) => element.bytes <= 2 || element === DTYPES.float32);
  const scales = checkFactor(caller, prefix + "scale", scale === undefined ? NO_SCALE : scale, length, single);
  const biases = checkFactor(caller, prefix + "bias", bias === undefined ? NO_BIAS : bias, length, single);
  const pairs = new Float64Array(2 * (length ?? 1)).map((_, i) => {
    const factor = i & 1 ? biases : scales;
    return typeof factor === "number" ? factor : factor[i >> 1];
  });
  const elements = { backing: Backing.over(pairs), element: DTYPES.complex128, bigEndian: false, readOnly: true };
  const strides = lengths.map((_, i) => (i === axis && pairs.length > 2 ? 16 : 0));
  return { factors: [new StridedView(elements, 0, lengths, strides)] };
}

/** The recipe for a conversion whose two sides were sliced, turned or reshaped as `change` does. */
export function mapFactors(recipe: Recipe, change: (factor: StridedView) => StridedView): Recipe {
  return { ...recipe, factors: recipe.factors.map(change) };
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
