// Operations in phases. Each phase is a set of independent shares, which a pool may spread over its threads.
import type { Backing } from "../memory/backing.js";

/**
 * Work that any thread can do. Inputs and outputs are plain data, and are copied between threads, typed arrays too:
 * only writes to `arrays` are seen by all. A worker knows the jobs that are listed in parallel/jobs.ts.
 */
export interface Job<Input = unknown, Output = unknown> {
  readonly name: string;
  run(input: Input, arrays: readonly Backing[]): Output;
}

/** One share for each input. No share writes a byte that another reads or writes. */
export interface Phase {
  readonly job: Job;
  readonly arrays: readonly Backing[];
  readonly inputs: readonly unknown[];
}

/**
 * An operation that yields its phases. The user's code may run during a phase of several shares, so the operation must
 * not hold scratch across one, and must expect buffers to have detached after it.
 */
export type Phases<Result> = Generator<Phase, Result, unknown[]>;

/** For `yield*`. The outputs are in the order of the inputs; if shares throw, the first one's error is thrown. */
export function* phase<Input, Output>(
  job: Job<Input, Output>,
  arrays: readonly Backing[],
  inputs: readonly Input[],
): Phases<Output[]> {
  return (inputs.length > 1 ? yield { job, arrays, inputs } : inputs.map((each) => job.run(each, arrays))) as Output[];
}

/** Runs all phases on this thread. */
export function finish<Result>(phases: Phases<Result>): Result {
  let next = phases.next();
  while (!next.done) {
    const { job, arrays, inputs } = next.value;
    next = phases.next(inputs.map((input) => job.run(input, arrays)));
  }
  return next.value;
}
