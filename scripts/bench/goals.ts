// The project's goals for speed, and whether a run meets them.
import { BUNDLE_LIMITS } from "./bundles.js";
import type { Footprint } from "./footprint.js";
import { duration, figure, geometricMean, speedUp, times } from "./format.js";
import { JOB_GROUPS, selectJobs } from "./jobs/index.js";
import { LIBRARY, type Result, TUNED, fastest, gainOf, msOf } from "./measure.js";
import type { Workload } from "./workload.js";
import { selectKernels } from "./kernels/index.js";

export interface Verdict {
  goal: string;
  checks: { isMet: boolean; text: string }[];
}

/** Timings are noisy, so a speed-up over a tuned loop counts when it comes this close to its target. */
const TOLERANCE = 0.15;
const MOST_OVER_NATIVE = 1.3;
const MOST_START_MS = 15;
export const FIRST_CALL_GOAL = { mean: 1, least: 0 };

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
  "On plain arrays, a resize at 1.5 times the fastest npm library, and level with Pillow": (result, { rivalTargets }) =>
    (["npm", "native"] as const).flatMap((kind) =>
      rivalTargets ? compare(result, "plain", fastest(result, kind)?.contender, rivalTargets[kind]) : [],
    ),
  [`In an arena, at most ${MOST_OVER_NATIVE} times the time of the fastest native library`]: (result) =>
    compare(result, "arena", fastest(result, "native")?.contender, 1 / MOST_OVER_NATIVE),
  "In an arena, 3 times NumPy on transposes and channels, and 15 times SciPy on dense to CSR": (result, workload) =>
    Object.entries(workload.nativeTargets ?? {}).flatMap(([rival, least]) => compare(result, "arena", rival, least)),
};

export function judge(results: Result[]): Verdict[] {
  const workloads = [...selectJobs([]), ...selectKernels([])];
  const checksOf = (check: (typeof GOALS)[string]) =>
    workloads.flatMap((workload) =>
      results.flatMap((result) => (result.workload === workload.name ? check(result, workload) : [])),
    );
  return Object.entries(GOALS)
    .map(([goal, check]) => ({ goal, checks: checksOf(check) }))
    .filter(({ checks }) => checks.length);
}

/** By each group's own goal, unless one is given. A job that failed has no speed. */
export function judgeJobs(results: Result[], common?: typeof FIRST_CALL_GOAL): Verdict[] {
  return Object.entries(JOB_GROUPS).flatMap(([group, { goal, jobs }]) => {
    const own = results.filter(({ workload }) => jobs.some(({ name }) => name === workload));
    if (!own.length) return [];
    const { mean, least } = common ?? goal;
    const gains = own.map((result) => gainOf(result) ?? 0);
    const reached = geometricMean(gains);
    const floor = least ? `, none under ${times(least)}` : "";
    const figures = `mean ${times(reached)}, least ${times(Math.min(...gains))}`;
    const checks = [
      { isMet: reached >= mean, text: `the geometric mean, ${times(reached)}` },
      ...(least ? gains : []).map((gain, k) => ({ isMet: gain >= least, text: `${own[k].workload}, ${times(gain)}` })),
    ];
    return [{ goal: `${group} at ${times(mean)} the obvious loop${floor} (${figures})`, checks }];
  });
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
