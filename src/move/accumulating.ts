// The action of `accumulate`: target = op(target, source).
import type { Task } from "../exec/executor.js";
import { accumulateNest } from "../kernels/accumulate/family.js";
import type { Axis } from "../nest/axis.js";
import type { Nest } from "../nest/nest.js";
import type { Action } from "./move.js";
import { type ElementType, type Strided, stridedTask } from "./tasks.js";

/** `combination` is a place in COMBINATIONS. */
interface Combined {
  readonly combination: number;
}

function viewAccumulateNest(axes: Axis[], [source, target]: readonly ElementType[], { combination }: Combined): Nest {
  return accumulateNest(axes, combination, source.element, source.bigEndian, target.bigEndian);
}

/** The views have one shape and dtype, are not empty, and are the same or do not overlap. */
export function accumulateTask(source: Strided, target: Strided, combination: number): Task {
  return stridedTask(viewAccumulateNest, { combination }, source.lengths, [source, target]);
}

export function accumulating(combination: number): Action {
  return {
    joinsGroups: false,
    task: ({ source, target }) => accumulateTask(source, target, combination),
    ranUnplanned: () => false,
    tolerates: () => false,
  };
}
