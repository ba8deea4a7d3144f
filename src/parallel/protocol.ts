// What a pool and its workers say to each other, and how they claim shares.
import type { DType } from "../core/dtypes.js";
import { type ErrorCode, RestrideError } from "../core/errors.js";
import type { Phase } from "../exec/jobs.js";
import type { Modules } from "../memory/wasm.js";

/** The first message to a worker, which answers with an empty report. The calling thread is number 0. */
export interface Setup {
  readonly thread: number;
  readonly modules: Modules;
  readonly memory: WebAssembly.Memory;
}

/** A phase as it travels. */
export interface Assignment {
  readonly id: number;
  readonly job: string;
  readonly arrays: readonly { origin: number; length: number; dtype: DType }[];
  readonly inputs: readonly unknown[];
  readonly claims: Claims;
}

/** A worker sends one for each assignment. */
export interface Report {
  readonly id: number;
  readonly outcomes: readonly Outcome[];
}

export const SETUP_ID = 0;

/** An error's own class and fields do not survive the trip, so its code goes beside it. */
export type Outcome = { share: number; output: unknown } | { share: number; error: unknown; code?: ErrorCode };

/** Shared, and new for each phase. Entry 0 counts the claims; entry n says whether worker n has joined. */
export type Claims = Int32Array<SharedArrayBuffer>;

export function newClaims(threads: number): Claims {
  return new Int32Array(new SharedArrayBuffer(4 * threads));
}

/**
 * Marks a worker as working on the phase. It does so before it claims a share, so that the calling thread knows whom to
 * wait for once no share is left.
 */
export function join(claims: Claims, thread: number): void {
  Atomics.store(claims, thread, 1);
}

export function hasJoined(claims: Claims, thread: number): boolean {
  return Atomics.load(claims, thread) === 1;
}

/**
 * Runs shares until none is left to claim. Successive claims get shares that lie far apart, so that threads do not
 * prefetch each other's cache lines.
 */
export function runShares({ job, arrays, inputs }: Phase, claims: Claims): Outcome[] {
  const outcomes: Outcome[] = [];
  const threads = claims.length;
  const rounds = Math.ceil(inputs.length / threads);
  for (let claim; (claim = Atomics.add(claims, 0, 1)) < rounds * threads;) {
    const share = (claim % threads) * rounds + Math.floor(claim / threads);
    if (share >= inputs.length) continue;
    try {
      outcomes.push({ share, output: job.run(inputs[share], arrays) });
    } catch (error) {
      outcomes.push({ share, error, code: error instanceof RestrideError ? error.code : undefined });
    }
  }
  return outcomes;
}

/** The outputs in the order of the shares. It throws the first share's error, as one thread would have. */
export function outputsOf(outcomes: Outcome[]): unknown[] {
  return outcomes
    .sort((a, b) => a.share - b.share)
    .map((outcome) => {
      if ("output" in outcome) return outcome.output;
      throw outcome.code ? new RestrideError(outcome.code, (outcome.error as Error).message) : outcome.error;
    });
}
