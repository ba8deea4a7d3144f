// Puts a plan into words.
import type { Axis } from "./nest.js";
import { type Path, type Placement, isResident } from "./placement.js";
import type { Engine, Step } from "./steps.js";

const SHOWN_PARTS = 4;

/** The path on which a plan spends its time. */
export function pathOf(plan: Step, placement: Placement): Path {
  if (isResident(placement)) return "resident";
  const spent = { simd: 0, js: 0, runs: 0, staged: 0 };
  tally(plan, 1, spent);
  if (spent.staged > spent.js + spent.runs) return "staged";
  return spent.runs > spent.js ? "runs" : "js";
}

function tally(step: Step, times: number, spent: Record<Engine | "staged", number>): void {
  if (step.kind === "repeat") tally(step.body, times * step.along.count, spent);
  else if (step.kind === "series") for (const each of step.parts) tally(each.step, times, spent);
  else spent[step.kind === "via" ? "staged" : step.engine] += times * step.cost;
}

export function reasonFor(path: Path, { source, target }: Placement, hasSimd: boolean): string {
  if (path === "resident") return "both sides lie in one arena, so the SIMD kernels work on them in place";
  if (path === "runs") return "the runs are long enough for one native copy each";
  if (path === "js")
    return hasSimd ? "the move is too small or too thin to repay staging" : "WebAssembly SIMD is not available";
  const outside = source ? "the target lies" : target ? "the source lies" : "both sides lie";
  return `${outside} outside the kernels' memory, and the work is dense enough to pass through scratch`;
}

/** One line for each step, indented by depth. */
export function describeStep(step: Step, indent = ""): string[] {
  const deeper = (inner: Step): string[] => describeStep(inner, `${indent}  `);
  switch (step.kind) {
    case "repeat":
      return [`${indent}repeat ${describeAxis(step.along)}`, ...deeper(step.body)];
    case "series": {
      const lines = step.parts.slice(0, SHOWN_PARTS).flatMap((each) => describeStep(each.step, indent));
      return step.parts.length > SHOWN_PARTS
        ? [...lines, `${indent}… and ${step.parts.length - SHOWN_PARTS} more steps`]
        : lines;
    }
    case "via":
      return [`${indent}into scratch`, ...deeper(step.first), `${indent}out of scratch`, ...deeper(step.second)];
    default:
      return [`${indent}${step.engine} ${describeKernel(step)}`];
  }
}

function describeKernel(step: Extract<Step, { engine: Engine }>): string {
  const swapped = "swap" in step && step.swap > 1 ? `, swapping words of ${step.swap}` : "";
  const loops = (...axes: Axis[]): string =>
    axes.map((each) => (each.count > 1 ? `, ${describeAxis(each)}` : "")).join("");
  switch (step.kind) {
    case "sweep":
      return `${step.inner.lookup ? "indexed" : "strided"} move of ${step.bytes}-byte items${swapped}${loops(step.inner, step.outer)}`;
    case "fill":
      return `fill with ${step.count} copies of ${step.bytes} bytes${swapped}${loops(step.outer)}`;
    case "transpose":
      return `transpose of ${step.width}-byte words${swapped}${loops(step.rows, step.columns, step.outer)}`;
    case "swizzle":
      return `${step.kernel}${step.planes.count > 1 ? ` of ${step.planes.count} planes` : ""}${loops(step.inner, step.outer)}`;
    case "convert":
      return `conversion of ${step.from} to ${step.to}${step.scaling === "none" ? "" : `, scaling ${step.scaling}`}${loops(step.inner, step.rows, step.outer)}`;
    case "accumulate":
      return `accumulation of ${step.bytes} bytes${loops(step.inner, step.outer)}`;
    case "ragged":
      return `ragged ${step.packing ? "pack" : "unpack"} of ${step.offsets.length} runs${swapped}`;
  }
}

function describeAxis({ count, source, target, lookup }: Axis): string {
  return `${count} × (${lookup?.side === "source" ? "listed" : source} → ${lookup?.side === "target" ? "listed" : target})`;
}
