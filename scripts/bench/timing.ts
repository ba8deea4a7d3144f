// The one timer of all benchmarks. Only footprint.ts and peers/native.py, which time other processes, read a clock too.

export interface Timed {
  run: () => unknown;
  isAsync?: boolean;
  /** Whether it runs in every round even if it is slow. A job can seem slow because its first rounds were cold or stalled. */
  takesEveryRound?: boolean;
}

export interface Effort {
  rounds: number;
  /** The least length of one timed batch of calls. */
  batchMs: number;
}

export const FULL_EFFORT: Effort = { rounds: 11, batchMs: 8 };

/** A call that takes longer gets `SLOW_ROUNDS` rounds and no call to warm the caches. */
const SLOW_MS = 40;
const SLOW_ROUNDS = 3;

/** The milliseconds that `calls` calls take in all, with no warm-up. */
export async function timeCalls({ run, isAsync }: Timed, calls: number): Promise<number> {
  const start = performance.now();
  if (isAsync) for (let i = 0; i < calls; i++) await run();
  else repeat(run, calls);
  return performance.now() - start;
}

function repeat(run: () => unknown, calls: number): void {
  for (let i = 0; i < calls; i++) run();
}

/**
 * Milliseconds a call. The jobs take turns, and each keeps its best round: noise only ever adds time. A batch grows
 * whenever it proves too short, so its length follows the fastest timing, and a stall cannot leave it small.
 */
export async function bestTimes(jobs: Timed[], { rounds, batchMs }: Effort): Promise<number[]> {
  const calls = jobs.map(() => 1);
  const best = jobs.map(() => Infinity);
  for (let round = 0; round < rounds; round++)
    for (const [k, job] of jobs.entries()) {
      const isSlow = round > 0 && best[k] > SLOW_MS;
      if (isSlow && round >= SLOW_ROUNDS && !job.takesEveryRound) continue;
      if (!isSlow) await timeCalls(job, 1);
      let ms: number;
      while ((ms = await timeCalls(job, calls[k])) < batchMs) calls[k] *= 2;
      best[k] = Math.min(best[k], ms / calls[k]);
    }
  return best;
}
