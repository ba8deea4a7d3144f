// Moves between views, now or prepared: the small path or a kept call, or else read first and then a task.
import type { Executor, Task } from "../exec/executor.js";
import { runStep } from "../exec/interpreter.js";
import type { Backing } from "../memory/backing.js";
import { type Keeper, ranKept } from "./kept-calls.js";
import { COPYING, type MovableView, type Move, forOneRun, moveOf, runEach, runOne } from "./move.js";
import { type Operation, TRANSFER_RUN } from "./operation.js";
import { type Overlap, type Tolerance, findOverlap, overlapWith, readFirst, withSafeInputs } from "./read-first.js";
import { Spare } from "./spare.js";

/** How moves run once it is safe to. Mosaics bring their own, which groups the moves that share records. */
export interface Runner {
  run(executor: Executor, moves: readonly Move[]): void;
  /** Tasks that do the same, in any order. */
  tasks(moves: readonly Move[]): readonly Task[];
}

const ONE_BY_ONE: Runner = { run: runEach, tasks: (moves) => moves.map((move) => move.action.task(move)) };

/** Does a move that is not empty. All that it reads counts as read first. */
export function moveView(executor: Executor, caller: string, move: Move, spare?: Spare): void {
  const { source, target, factors, action } = move;
  let mayOverlap = source.backing.meets(target.backing);
  for (let i = 0; i < factors.length; i++) mayOverlap ||= factors[i].backing.meets(target.backing);
  if ((!mayOverlap && action.ranUnplanned(executor, move)) || ranKept(executor, [move], LONE_MOVE)) return;
  if (!mayOverlap) return executor.run(action.task(move));
  const inputs = [source, ...factors];
  const overlap = overlapWith(inputs, target, (input) => input === 0 && action.tolerates(source, target));
  const inPlace = overlap?.tolerated.has(0) ?? false;
  withSafeInputs(
    executor,
    caller,
    inputs,
    target,
    overlap,
    (safeExecutor, [safe, ...safeFactors]) =>
      runOne(safeExecutor, { source: safe, target, factors: safeFactors, action, inPlace }),
    spare,
  );
}

const LONE_MOVE: Keeper<Move> = {
  tasks: ([move], inBlocks) => [move.action.task(inBlocks(move))],
  runner:
    (_, { plan, frame }) =>
    () =>
      runStep(plan, frame),
};

/** As `moveView`, for any number of moves. All that any of them reads counts as read first. */
export function moveViews(
  executor: Executor,
  caller: string,
  moves: readonly Move[],
  spare?: Spare,
  runner = ONE_BY_ONE,
): void {
  if (moves.length === 1) return moveView(executor, caller, moves[0], spare);
  const work = (safeExecutor: Executor, safe: readonly MovableView[], overlap?: Overlap): void =>
    runner.run(safeExecutor, overlap ? withInputs(moves, safe, overlap) : moves);
  readFirst(executor, caller, inputsOf(moves), targetsOf(moves), work, toleranceOf(moves), spare);
}

/** The sources, one for each move, and then all the factors. */
function inputsOf(moves: readonly Move[]): MovableView[] {
  const inputs = new Array<MovableView>(moves.length);
  for (let i = 0; i < moves.length; i++) inputs[i] = moves[i].source;
  for (let i = 0; i < moves.length; i++) for (const factor of moves[i].factors) inputs.push(factor);
  return inputs;
}

function targetsOf(moves: readonly Move[]): MovableView[] {
  const targets = new Array<MovableView>(moves.length);
  for (let i = 0; i < moves.length; i++) targets[i] = moves[i].target;
  return targets;
}

/** An overlap is tolerated only between a move's source and its own target, and only if its action allows that. */
function toleranceOf(moves: readonly Move[]): Tolerance {
  return (input, met) =>
    moves[input]?.target === met && moves[input].action.tolerates(moves[input].source, moves[input].target);
}

/** Undoes `inputsOf`. */
function withInputs(moves: readonly Move[], inputs: readonly MovableView[], { tolerated }: Overlap): Move[] {
  let next = moves.length;
  return moves.map(({ target, factors, action }, i) => ({
    source: inputs[i],
    target,
    factors: factors.map(() => inputs[next++]),
    action,
    inPlace: tolerated.has(i),
  }));
}

/** As `moveViews`, for a transfer. Only a lone move is ever given stand-ins. */
export function viewsOperation(moves: readonly Move[], spare = new Spare(), runner = ONE_BY_ONE): Operation {
  const inputs = inputsOf(moves);
  const overlap = findOverlap(inputs, targetsOf(moves), toleranceOf(moves));
  const placed = overlap ? withInputs(moves, inputs, overlap) : moves;
  const detour = detourOf(placed, overlap);
  return {
    run(executor, sourceData, targetData) {
      for (let i = moves.length; i < inputs.length; i++) inputs[i].backing.checkAttached(TRANSFER_RUN, "options");
      const present = moves.map(({ source, target, action, factors }) =>
        forOneRun(moveOf(over(source, sourceData), over(target, targetData), action, factors)),
      );
      moveViews(executor, TRANSFER_RUN, present, spare, runner);
    },
    tasks: () => (detour ? undefined : runner.tasks(placed)),
    detour: () => ({ note: detour ?? "", task: runner.tasks(placed.map(forOneRun))[0] }),
  };
}

/** Why the moves are no fixed set of tasks, if they are not. */
function detourOf(moves: readonly Move[], overlap: Overlap | undefined): string | undefined {
  if (overlap?.endangered.length) return "A target may overlap what is read, so that is copied first.";
  if (moves.some(({ action, inPlace }) => inPlace && action === COPYING))
    return "Two runs overlap, and are one native copy.";
  if (moves.some(({ action }) => action.forPresentValues))
    return "Each run first reads the views of factors, to choose a method that is exact for whole ones.";
  return undefined;
}

/** The same elements of a stand-in, if there is one. */
export function over<V extends MovableView>(view: V, standIn: Backing | undefined): V {
  return standIn ? view.relocated(standIn, view.at, view.strides) : view;
}
