// Checks and times one workload. It runs in any runtime.
import * as restride from "restride";
import { crc } from "../../test/conformance/bytes.js";
import { isClose } from "./compare.js";
import { speedUp } from "./format.js";
import { type Effort, type Timed, bestTimes, timeCalls } from "./timing.js";
import { type Alloc, type Job, type Numbers, type Operations, type Workload, allocPlain, bytesOf } from "./workload.js";

export type Placement = "plain" | "arena" | "threads";

export interface Row {
  workload: string;
  contender: string;
  kind: Placement | "npm" | "native" | "baseline";
  ms: number;
}

export const LIBRARY = "restride";
export const OBVIOUS = "obvious loop";
export const PLAIN_COPY = "plain copy";
/** The tuned loop runs over the same arrays as the call that it is compared with. */
export const TUNED = { plain: "tuned JS", arena: "tuned JS in an arena" };

export interface Contender extends Timed, Pick<Row, "contender" | "kind"> {
  /** Where the last run left its result. */
  outputs: () => ArrayBufferView[];
}

export interface Place {
  kind: Placement;
  operations: Operations;
  arena?: restride.Arena<ArrayBufferLike>;
}

export const PLAIN: Place = { kind: "plain", operations: restride as unknown as Operations };

/** Outputs hold this byte before a check, so that a byte left out shows, and so does a gap written. */
export const POISON = 0x5a;

function poison(outputs: ArrayBufferView[], byte = POISON): void {
  for (const output of outputs) bytesOf(output).fill(byte);
}

/** CRC-32 of the arrays' bytes, one after another. */
function checksum(arrays: ArrayBufferView[]): number {
  if (arrays.length === 1) return crc(arrays[0]);
  const all = new Uint8Array(arrays.reduce((sum, array) => sum + array.byteLength, 0));
  arrays.reduce((at, array) => (all.set(bytesOf(array), at), at + array.byteLength), 0);
  return crc(all);
}

/** A workload's arrays in each place, with the answer that every contender must give. */
export class Trial {
  readonly contenders: Contender[] = [];
  /** On plain arrays. */
  readonly job: Job;
  readonly checksum: number;
  /** What the job writes, gaps left out. */
  readonly bytes: number;
  /** The loop's outputs, kept only where a checksum cannot judge. */
  readonly wanted: Numbers[];
  readonly #frees: (() => void)[] = [];

  constructor(readonly workload: Workload) {
    this.job = workload.build(allocPlain, PLAIN.operations);
    const { outputs, loop, task, tolerance } = this.job;
    poison(outputs, this.job.poison);
    loop();
    this.wanted = tolerance ? (outputs as Numbers[]).map((output) => output.slice()) : [];
    this.checksum = checksum(outputs);
    this.bytes = task?.mpi?.packed.byteLength ?? outputs.reduce((sum, output) => sum + output.byteLength, 0);
    const contender = workload.isWholeJob ? OBVIOUS : TUNED.plain;
    this.contenders.push({ contender, kind: "baseline", run: loop, outputs: () => outputs });
    if (workload.isWholeJob) return;
    const [from, to] = [1, 2].map((value) => new Uint8Array(this.bytes).fill(value));
    this.contenders.push({ contender: PLAIN_COPY, kind: "baseline", run: () => to.set(from), outputs: () => [to] });
  }

  /** Runs a contender once, and throws unless its output is right. */
  async check(contender: Contender): Promise<Contender> {
    poison(contender.outputs(), this.job.poison);
    const result = contender.run();
    await result;
    if (!this.#isRight(contender)) throw new Error(`the output of ${contender.contender} (${contender.kind}) is wrong`);
    return { ...contender, isAsync: result instanceof Promise };
  }

  async addLibrary({ kind, operations, arena }: Place): Promise<void> {
    const job = arena ? this.workload.build(this.#allocIn(arena), operations) : this.job;
    const outputs = () => job.outputs;
    const library = await this.check({ contender: LIBRARY, kind, run: job.library, outputs });
    // A job that never calls the pool has no form for threads.
    if (kind !== "threads" || library.isAsync) this.contenders.push(library);
    if (kind === "arena") this.contenders.push({ contender: TUNED.arena, kind: "baseline", run: job.loop, outputs });
  }

  async time(effort: Effort): Promise<Row[]> {
    const timed = this.contenders.map((contender) => ({ ...contender, takesEveryRound: contender.kind !== "npm" }));
    const times = await bestTimes(timed, effort);
    return this.contenders.map(({ contender, kind }, k) => ({
      workload: this.workload.name,
      contender,
      kind,
      ms: times[k],
    }));
  }

  free(): void {
    for (const free of this.#frees.splice(0).reverse()) free();
  }

  #isRight(contender: Contender): boolean {
    const outputs = contender.outputs();
    const tolerance = (contender.kind === "npm" ? this.job.task?.tolerance : undefined) ?? this.job.tolerance;
    if (!tolerance) return checksum(outputs) === this.checksum;
    return this.wanted.every((wanted, k) => isClose(wanted, outputs[k] as Numbers, tolerance));
  }

  #allocIn(arena: restride.Arena<ArrayBufferLike>): Alloc {
    return (dtype, length) => {
      const array = arena.alloc(dtype, length);
      this.#frees.push(() => arena.free(array));
      return array;
    };
  }
}

/** One workload's figures. */
export interface Result {
  workload: string;
  bytes: number;
  rows: Row[];
  /** Why there are no rows: a wrong output, or an error. */
  failure?: string;
}

/** Times a whole job's first call. Nothing of the library or the loop may have run before. */
export async function measureFirst(workload: Workload, side: "library" | "loop"): Promise<Result> {
  const job = workload.build(allocPlain, PLAIN.operations);
  // Neither side pays for the outputs' first page faults.
  poison(job.outputs, job.poison);
  const ms = await timeCalls({ run: job[side] }, 1);
  const { name } = workload;
  if (side === "loop")
    return { workload: name, bytes: 0, rows: [{ workload: name, contender: OBVIOUS, kind: "baseline", ms }] };
  return measure(workload, [PLAIN], async () => [{ workload: name, contender: LIBRARY, kind: "plain", ms }]);
}

/** `time` may add contenders and rows of its own. */
export async function measure(
  workload: Workload,
  places: Place[],
  time: (trial: Trial) => Promise<Row[]>,
): Promise<Result> {
  const trial = new Trial(workload);
  try {
    for (const place of places) await trial.addLibrary(place);
    return { workload: workload.name, bytes: trial.bytes, rows: await time(trial) };
  } catch (error) {
    return { workload: workload.name, bytes: trial.bytes, rows: [], failure: String(error) };
  } finally {
    trial.free();
  }
}

/** Undefined where the contender did not take part. */
export function msOf({ rows }: Result, contender: string, kind?: Row["kind"]): number | undefined {
  return rows.find((row) => row.contender === contender && (!kind || row.kind === kind))?.ms;
}

/** The library's speed, as a multiple of that of the workload's loop on plain arrays. */
export const gainOf = (result: Result, place: Placement = "plain") =>
  speedUp(msOf(result, LIBRARY, place), msOf(result, OBVIOUS) ?? msOf(result, TUNED.plain));

export function fastest({ rows }: Result, kind: Row["kind"]): Row | undefined {
  return rows.filter((row) => row.kind === kind).sort((a, b) => a.ms - b.ms)[0];
}
