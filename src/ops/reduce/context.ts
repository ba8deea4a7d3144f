// What the steps of one reduction share, and how they bring elements into the form that a kernel reads.
import type { StridedView } from "../../describe/view.js";
import type { Executor } from "../../exec/executor.js";
import type { Scratch } from "../../memory/scratch.js";
import type { Workspace } from "../../memory/workspace.js";
import { copyApart, runEach } from "../../move/move.js";
import type { ConvertOptions } from "../convert/options.js";
import { checkRecipe } from "../convert/recipe.js";
import { convertMove } from "../convert/task.js";
import type { Reduction } from "./options.js";
import type { Tally } from "./totals.js";

/** The executor runs each task at once. */
export interface FoldContext {
  readonly executor: Executor;
  readonly caller: string;
  readonly reduction: Reduction;
  readonly tally: Tally;
  /** How many elements each total takes. */
  readonly terms: number;
  readonly workspace: Workspace;
  readonly scratch: Scratch;
}

/** As `convert`, for two views of one shape that do not overlap. */
export function convertView(
  executor: Executor,
  caller: string,
  source: StridedView,
  target: StridedView,
  options?: ConvertOptions,
): void {
  if (source.element === target.element && !options) copyApart(executor, source, target);
  else
    runEach(executor, [
      convertMove(source, target, checkRecipe(caller, options ?? {}, source.lengths, source, target)),
    ]);
}

/** Copies a box of the source to a window, whose dtype holds each value. All the ignored values become the one that kernels know. */
export function loadWindow(
  { executor, caller, reduction: { filter } }: FoldContext,
  box: StridedView,
  window: StridedView,
): void {
  convertView(
    executor,
    caller,
    box,
    window,
    filter?.others.length ? { ignore: filter.others, fill: filter.ignored } : undefined,
  );
}
