// Puts a plan into words.
import { type Axis, SOURCE, TARGET, isListed } from "../nest/axis.js";
import { type Path, type Placement, allowsSimd } from "../nest/nest.js";
import type { Engine, Step } from "../nest/steps.js";

const SHOWN_STEPS = 6;

/** The path on which a plan spends its time. */
export function pathOf(plan: Step, { simd, reach, forced }: Placement): Path {
  if (simd && !reach.includes("outside") && allowsSimd(forced)) return "resident";
  const spent = { simd: 0, js: 0, runs: 0, staged: 0 };
  tally(plan, 1, spent);
  if (simd && allowsSimd(forced) && spent.staged > spent.js + spent.runs) return "staged";
  return spent.runs > spent.js ? "runs" : "js";
}

function tally(step: Step, times: number, spent: Record<Engine | "staged", number>): void {
  if (step.kind === "call") spent[step.kernel.engine] += times * step.cost;
  else if (step.kind === "repeat") tally(step.body, times * step.along.count, spent);
  else if (step.held) spent.staged += times * step.cost;
  else for (const each of step.steps) tally(each.step, times, spent);
}

export function reasonFor(path: Path, { reach }: Placement, hasSimd: boolean): string {
  if (path === "resident") return "the arrays lie in one arena, where the SIMD kernels reach them";
  if (path === "runs") return "the runs are long enough for one native copy each";
  if (path === "js")
    return hasSimd ? "the move is too small or too thin to repay staging" : "WebAssembly SIMD is not available";
  const [source, target] = reach.map((each) => each === "outside");
  const outside =
    source && target ? "both sides lie" : source ? "the source lies" : target ? "the target lies" : "an array lies";
  return `${outside} outside the kernels' memory, and the work is dense enough to pass through scratch`;
}

/** One line for each step, indented by depth. */
export function describeStep(step: Step, indent = ""): string[] {
  if (step.kind === "call") {
    const loops = step.loops.filter((each) => each.count > 1).map(describeAxis);
    return [indent + [`${step.kernel.engine} ${step.label}`, ...loops].join(", ")];
  }
  if (step.kind === "repeat")
    return [`${indent}repeat ${describeAxis(step.along)}`, ...describeStep(step.body, `${indent}  `)];
  const { steps, held } = step;
  const inside = held ? `${indent}  ` : indent;
  return [
    ...(held ? [`${indent}through scratch`] : []),
    ...steps.slice(0, SHOWN_STEPS).flatMap((each) => describeStep(each.step, inside)),
    ...(steps.length > SHOWN_STEPS ? [`${inside}and ${steps.length - SHOWN_STEPS} more steps`] : []),
  ];
}

function describeAxis(along: Axis): string {
  const [source, target] = [SOURCE, TARGET].map((side) => (isListed(along, side) ? "listed" : along.strides[side]));
  return `${along.count} x (${source} -> ${target})`;
}
