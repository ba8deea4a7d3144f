// Several moves as one job: cut into pairs of views, with all sources read first.
import { DTYPES } from "../core/dtypes.js";
import type { Executor, Task } from "../exec/executor.js";
import { groupedTasks } from "./grouping.js";
import { moveView, movedUnplanned, viewTask } from "../move/views.js";
import { Spare } from "../move/read-first.js";
import type { Backing } from "../memory/backing.js";
import { type AnyShaped, type Move, boxOf, copyMove, forEachPair, partsOf, viewOver } from "../describe/shaped.js";
import { addressRange } from "../form/strides.js";
import { StridedView, denseLike } from "../describe/view.js";
import { crosses } from "./crossing.js";
import { Written } from "./written.js";

/** Making a pair's task, grouping it and running its steps takes about this long, in nanoseconds. */
const TASK_COST = 1000;
/** Each copy of an input starts at a multiple of this, so that its elements are aligned. */
const COPY_ALIGNMENT = 16;

export function moveAll(executor: Executor, caller: string, moves: readonly Move<AnyShaped>[]): void {
  if (moves.some(crosses)) moveCrossing(executor, caller, moves, new Spare());
  else if (areApart(moves)) moveApart(executor, moves);
  else new Moves(moves).run(executor, caller);
}

/** As `moveAll`, for moves of which some cross. The sources of those are first copied to dense arrays. */
export function moveCrossing({ now }: Executor, caller: string, moves: readonly Move<AnyShaped>[], spare: Spare): void {
  const sources = new Set(moves.filter(crosses).map(({ source }) => source));
  const size = [...sources].reduce((sum, { byteLength }) => sum + aligned(byteLength), 0);
  const near = [...sources].map((source) => partsOf(source)[0].view.backing);
  spare.lend(caller, near, size, ({ backing, at }) => {
    const copies = new Map<AnyShaped, StridedView>();
    for (const source of sources) {
      const copy = denseLike({ element: source.element, bigEndian: false, lengths: source.lengths }, backing, at);
      moveApart(now, [copyMove(source, copy)]);
      copies.set(source, copy);
      at += aligned(source.byteLength);
    }
    const uncrossed = moves.map((move) => ({ ...move, source: copies.get(move.source) ?? move.source }));
    moveAll(now, caller, uncrossed);
  });
}

/** No input overlaps a target. It keeps nothing of a pair that is a few runs, so a great many cost little. */
export function moveApart(executor: Executor, moves: readonly Move<AnyShaped>[]): void {
  const tasks: Task[] = [];
  // The last copy that got a task. Chunks are mostly alike, and so share its nest.
  let last: Move | undefined;
  forEachCut(moves, (pair) => {
    const { source, target, converter } = pair;
    if (last && !converter && areAlike(source, last.source) && areAlike(target, last.target)) {
      const { nest } = tasks[tasks.length - 1];
      tasks.push({ nest, backings: [source.backing, target.backing], addresses: [source.at, target.at] });
    } else if (converter || !movedUnplanned(executor, source, target, TASK_COST)) {
      tasks.push(taskOf(pair));
      last = converter ? undefined : pair;
    }
  });
  for (const task of groupedTasks(tasks)) executor.run(task);
}

function areAlike(a: StridedView, b: StridedView): boolean {
  const { lengths, strides } = a;
  let alike = a.element === b.element && a.bigEndian === b.bigEndian && lengths.length === b.lengths.length;
  for (let i = 0; alike && i < lengths.length; i++) alike = lengths[i] === b.lengths[i] && strides[i] === b.strides[i];
  return alike;
}

function areApart(moves: readonly Move<AnyShaped>[]): boolean {
  const written = new Written();
  for (const { target } of moves) for (const { view } of partsOf(target)) written.add(view);
  for (const { source, recipe } of moves) {
    for (const { view } of partsOf(source)) if (written.countMet(view) > 0) return false;
    for (const factor of recipe.factors) if (written.countMet(factor) > 0) return false;
  }
  return true;
}

/** Visits each box in which a move is between two views. */
function forEachCut(moves: readonly Move<AnyShaped>[], visit: (pair: Move) => void): void {
  for (const move of moves) {
    const { source, target, recipe, converter } = move;
    if (!(source instanceof StridedView && target instanceof StridedView))
      forEachPair(source, target, ({ corner, view }, to) => {
        const own = withFactors(recipe, (factor) => boxOf(factor, corner, view.lengths));
        visit({ source: view, target: to.view, recipe: own, converter });
      });
    else if (!source.lengths.includes(0)) visit(move as Move);
  }
}

function withFactors(recipe: Move["recipe"], change: (factor: StridedView) => StridedView): Move["recipe"] {
  return recipe.factors.length ? { ...recipe, factors: recipe.factors.map(change) } : recipe;
}

function taskOf(pair: Move): Task {
  return pair.converter ? pair.converter.task(pair) : viewTask(pair.source, pair.target);
}

/** Moves that may overlap, or that run many times. */
export class Moves {
  readonly #pairs: Move[] = [];
  /** The inputs that a target may overlap. */
  readonly #endangered = new Set<StridedView>();
  /** The targets of conversions in place. A group keeps its sources apart from its targets, so these join none. */
  readonly #inPlace = new Set<StridedView>();

  constructor(moves: readonly Move<AnyShaped>[]) {
    const written = new Written();
    forEachCut(moves, (pair) => {
      this.#pairs.push(pair);
      written.add(pair.target);
    });
    for (const pair of this.#pairs) {
      const { source, target, recipe, converter } = pair;
      for (const factor of recipe.factors) if (written.countMet(factor) > 0) this.#endangered.add(factor);
      const met = written.countMet(source);
      if (met === 0) continue;
      const meetsOwnOnly =
        met === 1 && source.backing.memory === target.backing.memory && source.byteOffset === target.byteOffset;
      if (meetsOwnOnly && converter && !converter.needsCopy(pair)) this.#inPlace.add(target);
      else this.#endangered.add(source);
    }
  }

  /** Whether some input is copied before anything is written. */
  get copiesFirst(): boolean {
    return this.#endangered.size > 0;
  }

  /** They may run in any order. Unless it `copiesFirst`, they do all of the job. */
  tasks(pairs: readonly Move[] = this.#pairs): Task[] {
    const [alone, others]: Task[][] = [[], []];
    for (const pair of pairs) (this.#inPlace.has(pair.target) ? alone : others).push(taskOf(pair));
    return alone.concat(groupedTasks(others));
  }

  run(executor: Executor, caller: string, spare?: Spare): void {
    if (!this.copiesFirst) {
      for (const task of this.tasks()) executor.run(task);
      return;
    }
    const inputs = [...this.#endangered];
    const hull = hullOf(inputs);
    const size = hull?.byteLength ?? roomForAll(inputs);
    (spare ?? new Spare()).lend(caller, [inputs[0].backing], size, ({ backing, at }) => {
      const copies = new Map<StridedView, StridedView>();
      if (hull) moveView(executor.now, hull, denseLike(hull, backing, at));
      for (const input of inputs)
        if (hull)
          copies.set(
            input,
            viewOver(input, backing).withGeometry({
              at: at + input.at - hull.at,
              lengths: input.lengths,
              strides: input.strides,
            }),
          );
        else {
          copies.set(input, copied(executor.now, input, backing, at));
          at += roomFor(input);
        }
      const safe = (input: StridedView): StridedView => copies.get(input) ?? input;
      const pairs = this.#pairs.map((pair) => ({
        ...pair,
        source: safe(pair.source),
        recipe: withFactors(pair.recipe, safe),
      }));
      for (const task of this.tasks(pairs)) executor.now.run(task);
    });
  }
}

/** The bytes around inputs that fill most of one stretch of an array, as channels do. One run is the quickest to copy. */
function hullOf(inputs: readonly StridedView[]): StridedView | undefined {
  const [{ backing }] = inputs;
  let [low, high] = [Infinity, 0];
  for (const input of inputs) {
    if (input.backing !== backing) return undefined;
    const range = addressRange(input, input.element.bytes);
    low = Math.min(low, range[0]);
    high = Math.max(high, range[1]);
  }
  if (high - low > 2 * roomForAll(inputs)) return undefined;
  return denseLike({ element: DTYPES.uint8, bigEndian: false, lengths: [high - low] }, backing, low);
}

/** A dense copy at `at`, which repeats what the input repeats. */
function copied(executor: Executor, input: StridedView, backing: Backing, at: number): StridedView {
  const once = withoutRepeats(input);
  const copy = denseLike(once, backing, at);
  moveView(executor, once, copy);
  return copy.withGeometry({
    at,
    lengths: input.lengths,
    strides: copy.strides.map((stride, axis) => input.strides[axis] && stride),
  });
}

function withoutRepeats(view: StridedView): StridedView {
  const { at, lengths, strides } = view;
  return view.withGeometry({ at, lengths: lengths.map((length, axis) => (strides[axis] ? length : 1)), strides });
}

function roomFor(input: StridedView): number {
  return aligned(withoutRepeats(input).byteLength);
}

function aligned(bytes: number): number {
  return Math.ceil(bytes / COPY_ALIGNMENT) * COPY_ALIGNMENT;
}

function roomForAll(inputs: readonly StridedView[]): number {
  return inputs.reduce((sum, input) => sum + roomFor(input), 0);
}
