// From a checked conversion to the engine's work.
import { DTYPES } from "../../core/dtypes.js";
import type { AnyShaped } from "../../describe/shaped.js";
import type { StridedView } from "../../describe/view.js";
import type { Executor, Task } from "../../exec/executor.js";
import { NEUTRAL, type RealDType } from "../../kernels/convert/conversion.js";
import { CONVERT, CONVERT_BY_TABLE, type ConvertOp } from "../../kernels/convert/family.js";
import { scaledLoop } from "../../kernels/convert/js.js";
import { type Action, type Move, copyMove, moveOf } from "../../move/move.js";
import { ranSmall } from "../../move/small.js";
import { type ElementType, type Strided, stridedTask } from "../../move/tasks.js";
import { type Axis, SOURCE, TARGET } from "../../nest/axis.js";
import { type Nest, cell } from "../../nest/nest.js";
import { type Formula, type Recipe, forPresentValues } from "./recipe.js";

/** The sides have the shape of the recipe's factors. */
export function convertMove<Side extends AnyShaped>(
  source: Side,
  target: Side,
  recipe: Recipe,
): Move<Side, StridedView> {
  return isCopy(source, target, recipe)
    ? copyMove(source, target)
    : moveOf(source, target, new Converting(recipe), recipe.factors);
}

/** Whether the conversion has no factor and no table, and ignores nothing. */
export function isPlain({ factors, formula }: Recipe): boolean {
  return factors.length === 0 && !formula.missing;
}

/** Whether the conversion keeps every bit, and so is a copy. One between bools is not, since it makes each 0 or 1. */
export function isCopy(source: ElementType, target: ElementType, recipe: Recipe): boolean {
  return isPlain(recipe) && source.element === target.element && source.element !== DTYPES.bool;
}

class Converting implements Action {
  readonly joinsGroups = true;
  readonly forPresentValues: Action["forPresentValues"];
  readonly #recipe: Recipe;

  constructor(recipe: Recipe) {
    this.#recipe = recipe;
    this.forPresentValues = recipe.evidence && ((factors) => new Converting(forPresentValues(recipe, factors)));
  }

  get settings(): Formula | undefined {
    const { formula } = this.#recipe;
    return formula.tableBytes ? undefined : formula;
  }

  task({ source, target, factors, inPlace }: Move<Strided, Strided>): Task {
    const { formula } = this.#recipe;
    const typed = isPlain(this.#recipe) && formula.rounding === 0 && !inPlace && isTyped(source) && isTyped(target);
    const operands = new Array<Strided>(2 + factors.length);
    operands[SOURCE] = source;
    operands[TARGET] = target;
    for (let i = 0; i < factors.length; i++) operands[2 + i] = factors[i];
    return stridedTask(convertNest, { formula, inPlace, typed }, source.lengths, operands);
  }

  ranUnplanned(executor: Executor, { source, target, inPlace }: Move<Strided, Strided>): boolean {
    const { scaling, formula } = this.#recipe;
    if (!scaling || inPlace || source.bigEndian || target.bigEndian) return false;
    const loop = scaledLoop(source.element.code, target.element.code, formula.single);
    return loop !== undefined && ranSmall(executor, source, target, scaling, loop);
  }

  tolerates(source: Strided, target: Strided): boolean {
    return liesInPlace(source, target);
  }
}

/** Whether each element of the target lies where that of the source does, and shares no byte with another. */
export function liesInPlace(source: Strided, target: Strided): boolean {
  if (source.backing.origin + source.at !== target.backing.origin + target.at) return false;
  const { lengths, strides } = source;
  const moving = [...lengths.keys()].filter((axis) => lengths[axis] > 1);
  let span = Math.max(source.element.bytes, target.element.bytes);
  for (const axis of moving.sort((a, b) => Math.abs(strides[a]) - Math.abs(strides[b]))) {
    if (strides[axis] !== target.strides[axis] || Math.abs(strides[axis]) < span) return false;
    span += (lengths[axis] - 1) * Math.abs(strides[axis]);
  }
  return true;
}

/** `inPlace` and `typed` are as in `Conversion`. */
export interface ConvertSettings {
  readonly formula: Formula;
  readonly inPlace: boolean;
  readonly typed: boolean;
}

/** The operands are the source, the target, and the recipe's factors, which are fetched. */
export function convertNest(
  axes: Axis[],
  types: readonly ElementType[],
  { formula, inPlace, typed }: ConvertSettings,
): Nest<ConvertOp> {
  const cells = types.map(({ element }, i) =>
    cell(i === SOURCE ? "read" : i === TARGET ? "write" : "fetch", element.bytes),
  );
  const [source, target, ...others] = types.map(({ element, bigEndian }, index) => ({
    index,
    dtype: element.name as RealDType,
    little: !bigEndian,
  }));
  const factors = NEUTRAL.map((_, place) => (formula.present & (1 << place) ? others.shift() : undefined));
  return {
    axes,
    op: {
      ...formula,
      family: formula.tableBytes ? CONVERT_BY_TABLE : CONVERT,
      cells,
      source,
      target,
      factors,
      table: others[0],
      inPlace,
      typed,
    },
  };
}

/**
 * Whether `TypedArray.set` can convert it quickly: it is aligned, little-endian, and not in shared memory, where `set`
 * goes element by element.
 */
function isTyped({ backing, at, strides, element, bigEndian }: Strided): boolean {
  let bits = backing.origin + at;
  for (const stride of strides) bits |= stride;
  return (bits & (element.bytes - 1)) === 0 && !bigEndian && !backing.isShared;
}
