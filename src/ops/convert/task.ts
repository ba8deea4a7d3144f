// From a checked conversion to the engine's work.
import type { AnyShaped, Move } from "../../describe/shaped.js";
import { elementCount } from "../../form/strides.js";
import type { StridedView } from "../../describe/view.js";
import type { Executor, Task } from "../../exec/executor.js";
import type { Spare } from "../../move/read-first.js";
import { NEUTRAL, type RealDType } from "../../kernels/convert/conversion.js";
import { CONVERT, type ConvertOp } from "../../kernels/convert/family.js";
import { scaledLoop } from "../../kernels/convert/js.js";
import { isNear } from "../../kernels/copy/runs.js";
import type { Backing } from "../../memory/backing.js";
import { isShared } from "../../memory/wasm.js";
import { type Axis, SOURCE, TARGET, axis, axisOf, takeLoop, takeRow } from "../../nest/axis.js";
import { type Nest, cell } from "../../nest/nest.js";
import { KEYS, cached } from "../../plan/cache.js";
import { copyView, mayShareBytes, withCopy } from "../copy-view.js";
import type { Request } from "./checks.js";
import { type Recipe, forPresentValues, mapFactors } from "./options.js";

/** Does the whole conversion. All that it reads counts as read first. */
export function runConversion(executor: Executor, caller: string, request: Request, spare?: Spare): void {
  const { source, target, recipe } = request;
  if (source.lengths.includes(0)) return;
  if (recipe.evidence) return runConversion(executor, caller, forOneRun(request), spare);
  if (isCopy(request)) return copyView(executor, caller, source, target, spare);
  if (!executor.forced && convertFew(request)) return;
  if (!needsCopy(request)) return executor.run(convertTask(request));

  const factor = recipe.factors.find((each) => mayShareBytes(each, target));
  if (!factor)
    return withCopy(executor, caller, source, target, spare, (copy) =>
      executor.now.run(convertTask({ ...request, source: copy })),
    );
  const { at, lengths, strides } = factor;
  const distinct = factor.withGeometry({ at, strides, lengths: lengths.map((length, i) => (strides[i] ? length : 1)) });
  withCopy(executor, caller, distinct, target, undefined, (copy) => {
    const apart = mapFactors(recipe, (each) => (each === factor ? copy.broadcastTo(lengths) : each));
    runConversion(executor.now, caller, { ...request, recipe: apart }, spare);
  });
}

/** A request that is about to run may go by the values that its views of factors have now. */
export function forOneRun<Side>(request: Request<Side>): Request<Side> {
  return request.recipe.evidence ? { ...request, recipe: forPresentValues(request.recipe) } : request;
}

/** So many elements are converted sooner than their plan is found. */
const FEW = 512;

/** Returns whether it has done the conversion. It takes what fits two loops, with at most a number each for scale and bias. */
function convertFew({ source, target, recipe: { scaling, single } }: Request): boolean {
  const { lengths } = source;
  const loop = scaling && scaledLoop(source.element.code, target.element.code, single);
  if (!loop || elementCount(lengths) > FEW || source.bigEndian || target.bigEndian) return false;
  if (source.backing.memory === target.backing.memory || !isNear(source.backing, target.backing)) return false;
  const axes: Axis[] = [];
  for (let i = 0; i < lengths.length; i++)
    if (lengths[i] > 1) axes.push(axis(lengths[i], source.strides[i], target.strides[i]));
  const run = takeRow(axes, source.element.bytes, target.element.bytes);
  const inner = run.count > 1 ? run : takeLoop(axes);
  if (axes.length > 1) return false;
  loop(
    source.backing.words,
    source.at,
    target.backing.words,
    target.at,
    inner,
    takeLoop(axes),
    0,
    scaling[0],
    scaling[1],
  );
  return true;
}

/** The request as one of several moves, or as one with a mosaic. */
export function convertMove(request: Request<AnyShaped>): Move<AnyShaped> {
  return { ...request, converter: isCopy(request) ? undefined : { task: convertTask, needsCopy } };
}

/** Such a conversion keeps every bit, and is done by `copyView` or `viewTask`. One of bools makes each 0 or 1. */
export function isCopy({ source, target, recipe }: Request<AnyShaped>): boolean {
  return recipe.factors.length === 0 && source.element === target.element && source.dtype !== "bool";
}

/** Whether the target may be written before something that it overlaps is read. */
export function needsCopy(request: Request): boolean {
  const { source, target, recipe } = request;
  for (const factor of recipe.factors) if (mayShareBytes(factor, target)) return true;
  return mayShareBytes(source, target) && !isInPlace(request);
}

/**
 * For a request that is not empty, is no copy and needs none. The operands are the source, the target, and the recipe's
 * factors, which are fetched. The task has no list, so its nest can be a member of a group.
 */
export function convertTask(request: Request): Task {
  const { source, target, recipe } = request;
  const { factors, present, tableBytes, rounding, single, wholeSource, integers, tests } = recipe;
  const { lengths } = source;
  const inPlace = isInPlace(request);
  const typed = factors.length === 0 && rounding === 0 && !inPlace && isTyped(source) && isTyped(target);
  const flags = +single + 2 * +wholeSource + 4 * +integers + 8 * +tests + 16 * +inPlace + 32 * +typed;
  const key = [KEYS.convert, flags + 64 * rounding + 256 * present, tableBytes];
  for (const length of lengths) key.push(length);

  const operands = [source, target];
  for (const factor of factors) operands.push(factor);
  const [backings, addresses] = [new Array<Backing>(operands.length), new Array<number>(operands.length)];
  for (let i = 0; i < operands.length; i++) {
    const { backing, at, element, bigEndian, strides } = operands[i];
    backings[i] = backing;
    addresses[i] = at;
    key.push(2 * element.code + +bigEndian);
    for (const stride of strides) key.push(stride);
  }
  return { nest: cached(key, () => convertNest(operands, recipe, inPlace, typed)), backings, addresses };
}

function convertNest(views: readonly StridedView[], recipe: Recipe, inPlace: boolean, typed: boolean): Nest<ConvertOp> {
  const cells = views.map(({ element }, i) =>
    cell(i === SOURCE ? "read" : i === TARGET ? "write" : "fetch", element.bytes),
  );
  const [source, target, ...others] = views.map(({ dtype, bigEndian }, index) => ({
    index,
    dtype: dtype as RealDType,
    little: !bigEndian,
  }));
  const factors = NEUTRAL.map((_, place) => (recipe.present & (1 << place) ? others.shift() : undefined));
  return {
    axes: views[SOURCE].lengths.map((count, i) =>
      axisOf(
        count,
        views.map(({ strides }) => strides[i]),
      ),
    ),
    op: { ...recipe, family: CONVERT, cells, source, target, factors, table: others[0], inPlace, typed },
  };
}

/** On shared memory `set` goes element by element. */
function isTyped({ buffer, byteOffset, strides, element, bigEndian }: StridedView): boolean {
  let bits = byteOffset;
  for (const stride of strides) bits |= stride;
  return (bits & (element.bytes - 1)) === 0 && !bigEndian && !isShared(buffer);
}

/** Whether each element is written where it is read, and shares no byte with another. */
function isInPlace({ source, target }: Request): boolean {
  if (source.backing.memory !== target.backing.memory || source.byteOffset !== target.byteOffset) return false;
  const { lengths, strides } = source;
  const moving = [...lengths.keys()].filter((axis) => lengths[axis] > 1);
  let span = Math.max(source.element.bytes, target.element.bytes);
  for (const axis of moving.sort((a, b) => Math.abs(strides[a]) - Math.abs(strides[b]))) {
    if (strides[axis] !== target.strides[axis] || Math.abs(strides[axis]) < span) return false;
    span += (lengths[axis] - 1) * Math.abs(strides[axis]);
  }
  return true;
}
