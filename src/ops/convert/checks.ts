// The arguments of a conversion.
import { checkOptions } from "../../core/checks.js";
import { type AnyShaped, checkShaped, isShaped } from "../../describe/shaped.js";
import { type StridedView, checkSameShape } from "../../describe/view.js";
import { CONVERT_OPTIONS, type Recipe, checkReal, checkRecipe } from "./options.js";

/** A conversion whose arguments are in order. The views have one shape. */
export interface Request<Side = StridedView> {
  readonly source: Side;
  readonly target: Side;
  readonly recipe: Recipe;
}

/**
 * For a source and a target that are views, mosaics or bare arrays. `prefix` goes before each argument's name, as
 * "moves[0].". See `checkRecipe` for `isImmediate`.
 */
export function checkConvert(
  caller: string,
  from: unknown,
  to: unknown,
  options: unknown,
  prefix = "",
  isImmediate = false,
): Request<AnyShaped> {
  const [sourceName, targetName] = [prefix + "source", prefix + "target"];
  const source = checkShaped(caller, sourceName, from, isShaped(to) ? to.lengths : undefined);
  checkReal(caller, sourceName, source);
  const target = checkShaped(caller, targetName, to, source.lengths);
  checkReal(caller, targetName, target);
  checkSameShape(caller, targetName, target.lengths, source.lengths);
  target.checkWritable(caller, targetName);
  const given = checkOptions(caller, options, CONVERT_OPTIONS, prefix + "options");
  const recipe = checkRecipe(caller, given, source.lengths, source, target, prefix, isImmediate);
  source.checkAttached(caller, sourceName);
  target.checkAttached(caller, targetName);
  return { source, target, recipe };
}
