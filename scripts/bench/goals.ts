// The project's goals for speed, and whether a run meets them.
import { BUNDLE_LIMITS } from "./bundles.js";
import type { Footprint } from "./footprint.js";
import { duration, figure, speedUp, times } from "./format.js";
import { LIBRARY, type Result, TUNED, fastest, msOf } from "./measure.js";
import type { Workload } from "./workload.js";
import { selectWorkloads } from "./workloads/index.js";

export interface Verdict {
  goal: string;
  checks: { isMet: boolean; text: string }[];
}

/** Timings are noisy, so a speed-up over a tuned loop counts when it comes this close to its target. */
const TOLERANCE = 0.15;
const MOST_OVER_NATIVE = 1.3;
const MOST_START_MS = 15;

/** No check where either side was not measured. */
function compare(
  result: Result,
  kind: "plain" | "arena",
  rival: string | undefined,
  least: number,
  tolerance = 0,
): Verdict["checks"] {
  const [ms, rivalMs] = [msOf(result, LIBRARY, kind), rival === undefined ? undefined : msOf(result, rival)];
  const ratio = speedUp(ms, rivalMs);
  if (ratio === undefined) return [];
  const figures = `${duration(ms)} against ${duration(rivalMs)} for ${rival}`;
  const speed = times(ratio) === times(least) ? `just under ${times(least)}` : times(ratio);
  const text = `${result.workload}, ${kind}: ${figures}, ${speed} where the goal is ${times(least)}`;
  return [{ isMet: ratio >= least * (1 - tolerance), text }];
}

const GOALS: Record<string, (result: Result, workload: Workload) => Verdict["checks"]> = {
  [`Within ${100 * TOLERANCE}% of each target over tuned JavaScript`]: (result, { targets }) =>
    (["plain", "arena"] as const).flatMap((kind) =>
      targets ? compare(result, kind, TUNED[kind], targets[kind], TOLERANCE) : [],
    ),
  "On plain arrays, ahead of every npm library": (result) =>
    compare(result, "plain", fastest(result, "npm")?.contender, 1),
  [`In an arena, at most ${MOST_OVER_NATIVE} times the time of the fastest native library`]: (result) =>
    compare(result, "arena", fastest(result, "native")?.contender, 1 / MOST_OVER_NATIVE),
  "In an arena, 3 times NumPy on transposes and channels, and 15 times SciPy on dense to CSR": (result, workload) =>
    Object.entries(workload.nativeTargets ?? {}).flatMap(([rival, least]) => compare(result, "arena", rival, least)),
};

export function judge(results: Result[]): Verdict[] {
  const workloads = selectWorkloads([]);
  const checksOf = (check: (typeof GOALS)[string]) =>
    workloads.flatMap((workload) =>
      results.flatMap((result) => (result.workload === workload.name ? check(result, workload) : [])),
    );
  return Object.entries(GOALS)
    .map(([goal, check]) => ({ goal, checks: checksOf(check) }))
    .filter(({ checks }) => checks.length);
}

export function judgeFootprint({ startMs, bundles }: Footprint): Verdict[] {
  const verdict = (goal: string, text: string, isMet: boolean) => ({
    goal: `${goal} (${text})`,
    checks: [{ isMet, text }],
  });
  return [
    verdict(`Import and first call in under ${MOST_START_MS} ms`, duration(startMs), startMs < MOST_START_MS),
    ...bundles.map(([names, bytes]) =>
      verdict(
        `A bundle of ${names} within ${BUNDLE_LIMITS[names] / 1000} kB gzipped`,
        `${figure(bytes / 1000)} kB`,
        bytes <= BUNDLE_LIMITS[names],
      ),
    ),
  ];
}

/** A Markdown list that names every miss. */
export function listVerdicts(verdicts: Verdict[]): string {
  return verdicts
    .flatMap(({ goal, checks }) => {
      const misses = checks.filter(({ isMet }) => !isMet);
      return [
        `- ${goal}: ${checks.length - misses.length} of ${checks.length} met.`,
        ...misses.map(({ text }) => `  - Missed: ${text}.`),
      ];
    })
    .join("\n");
}
