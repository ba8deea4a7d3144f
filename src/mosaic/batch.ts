// Many moves between views that may run in any order. Small ones are done as they come, and the others are grouped.
import { CALLING_THREAD, type Executor, type Task } from "../exec/executor.js";
import { COPYING, type Move } from "../move/move.js";
import type { Strided } from "../move/tasks.js";
import type { Runner } from "../move/views.js";
import { groupedTasks } from "./grouping.js";

export class MoveBatch {
  /** Undefined if every move is to get a task. */
  readonly #executor: Executor | undefined;
  readonly #groupable: Task[] = [];
  readonly #alone: Task[] = [];
  /**
   * The move of the last groupable task, if it is a copy. A mosaic's parts are often alike, and then the next move
   * reuses its nest.
   */
  #lastCopy: Move | undefined;

  constructor(executor: Executor | undefined) {
    this.#executor = executor;
  }

  /** A small move is done at once and not kept, so very many of them take no memory. */
  add(move: Move): void {
    const { source, target, action, inPlace } = move;
    const groupable = this.#groupable;
    const last = this.#lastCopy;
    if (last && action === COPYING && !inPlace && areAlike(source, last.source) && areAlike(target, last.target)) {
      const { nest } = groupable[groupable.length - 1];
      groupable.push({ nest, backings: [source.backing, target.backing], addresses: [source.at, target.at] });
    } else if (this.#executor && action.ranUnplanned(this.#executor, move)) return;
    // A move in place cannot join a group, whose sources must not overlap its targets.
    else if (inPlace || !action.joinsGroups) this.#alone.push(action.task(move));
    else {
      groupable.push(action.task(move));
      this.#lastCopy = action === COPYING ? move : undefined;
    }
  }

  /** The tasks of the moves that are not done yet. */
  tasks(): Task[] {
    // A transfer, a kept call and a pool are for work that is worth planning, and get every group at once.
    return this.#alone.concat(groupedTasks(this.#groupable, this.#executor === CALLING_THREAD));
  }

  run(): void {
    for (const task of this.tasks()) this.#executor?.run(task);
  }
}

export const GROUPING: Runner = {
  run: (executor, moves) => batchOf(executor, moves).run(),
  tasks: (moves) => batchOf(undefined, moves).tasks(),
};

function batchOf(executor: Executor | undefined, moves: readonly Move[]): MoveBatch {
  const batch = new MoveBatch(executor);
  for (const move of moves) batch.add(move);
  return batch;
}

function areAlike(a: Strided, b: Strided): boolean {
  const { lengths, strides } = a;
  let alike = a.element === b.element && a.bigEndian === b.bigEndian && lengths.length === b.lengths.length;
  for (let i = 0; alike && i < lengths.length; i++) alike = lengths[i] === b.lengths[i] && strides[i] === b.strides[i];
  return alike;
}
