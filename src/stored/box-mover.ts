// Copies or converts an array box by box, as one `copy` or `convert` of the whole would.
import { checkOptions } from "../core/checks.js";
import { type DTypeInfo, freshArray } from "../core/dtypes.js";
import { type AnyShaped, boxOf, viewsOf } from "../describe/shaped.js";
import type { StridedView } from "../describe/view.js";
import { CALLING_THREAD } from "../exec/executor.js";
import { elementCount } from "../form/strides.js";
import { Backing } from "../memory/backing.js";
import { copyMove } from "../move/move.js";
import { areApart, copiedView, distinctLengths } from "../move/read-first.js";
import { checkReal } from "../ops/convert/factors.js";
import { CONVERT_OPTIONS } from "../ops/convert/options.js";
import { type Recipe, checkRecipe } from "../ops/convert/recipe.js";
import { convertMove, isCopy } from "../ops/convert/task.js";
import { runMove } from "../ops/run-move.js";
import type { Box } from "./blockwise/grid.js";

/** Checks the option `convert`, for a source and the target that the argument `name` is. Undefined if it changes no bit. */
export function checkConversion(
  caller: string,
  convert: unknown,
  source: AnyShaped,
  name: string,
  element: DTypeInfo,
): Recipe | undefined {
  const target = { element, bigEndian: false };
  checkReal(caller, "source", source);
  checkReal(caller, name, target);
  const given = checkOptions(caller, convert, CONVERT_OPTIONS, "convert");
  const recipe = checkRecipe(caller, given, source.lengths, source, target, "convert.");
  return isCopy(source, target, recipe) ? undefined : recipe;
}

/** The recipe with a copy of each factor that writing `target` could change, since later boxes still need it. */
export function withFactorsApart(caller: string, recipe: Recipe, target: AnyShaped): Recipe {
  function apart(factor: StridedView): StridedView {
    if (areApart([factor], viewsOf(target))) return factor;
    const room = freshArray(caller, factor.dtype, elementCount(distinctLengths(factor)));
    return copiedView(CALLING_THREAD, factor, Backing.over(room), 0);
  }
  return { ...recipe, factors: recipe.factors.map(apart) };
}

/** The arrays that the factors lie in. */
export function backingsOf(recipe: Recipe | undefined): Backing[] {
  return recipe?.factors.map(({ backing }) => backing) ?? [];
}

/** The two sides are attached, and are `box` of the arrays that the recipe was checked for. Without one it is a copy. */
export function moveBox(
  caller: string,
  recipe: Recipe | undefined,
  box: Box,
  source: AnyShaped,
  target: AnyShaped,
): void {
  if (!recipe) return runMove(CALLING_THREAD, caller, copyMove(source, target));
  const factors = recipe.factors.map((factor) => boxOf(factor, box.corner, box.lengths));
  for (const factor of factors) factor.checkAttached(caller, "convert");
  runMove(CALLING_THREAD, caller, convertMove(source, target, { ...recipe, factors }));
}
