// The arguments of a conversion.
import { checkOptions } from "../../core/checks.js";
import { checkArray, shapedIn } from "../../describe/check-array.js";
import type { ShapedMove } from "../../describe/shaped.js";
import { checkReal } from "./factors.js";
import { CONVERT_OPTIONS } from "./options.js";
import { checkRecipe } from "./recipe.js";
import { convertMove } from "./task.js";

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
): ShapedMove {
  const sourceName = prefix + "source";
  const targetName = prefix + "target";
  const source = checkArray(caller, sourceName, from, shapedIn(from) ? undefined : { lengths: shapedIn(to)?.lengths });
  checkReal(caller, sourceName, source);
  const target = checkArray(caller, targetName, to, { lengths: source.lengths });
  checkReal(caller, targetName, target);
  target.checkWritable(caller, targetName);
  const given = checkOptions(caller, options, CONVERT_OPTIONS, prefix + "options");
  const recipe = checkRecipe(caller, given, source.lengths, source, target, prefix, isImmediate);
  source.checkAttached(caller, sourceName);
  target.checkAttached(caller, targetName);
  return convertMove(source, target, recipe);
}
