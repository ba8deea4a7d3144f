import { fail } from "../core/errors.js";
import { whileHolding } from "../core/leases.js";
import type { Executor } from "../exec/executor.js";
import type { Phases } from "../exec/jobs.js";
import { type Arena, arenaOver } from "../memory/arena.js";
import type { Heap } from "../memory/heaps.js";
import type { Workspace } from "../memory/workspace.js";
import { accumulateOn } from "../ops/accumulate/accumulate.js";
import { packBitsOn, unpackBitsOn } from "../ops/bits/bits.js";
import { convertAllOn } from "../ops/convert-all.js";
import { convertOn } from "../ops/convert/convert.js";
import { copyOn } from "../ops/copy.js";
import { histogramPhases } from "../ops/distribution/histogram.js";
import { quantilePhases } from "../ops/distribution/quantile.js";
import { fillOn } from "../ops/fill.js";
import { packOn, unpackOn } from "../ops/pack.js";
import { type ReduceRequest, checkMinMax, checkReduce } from "../ops/reduce/requests.js";
import { reduceInShares } from "../ops/reduce/shares.js";
import { gatherOn, scatterOn } from "../ops/slices/gather.js";
import { dynamicSliceOn, dynamicUpdateSliceOn } from "../ops/slices/windows.js";
import { toDensePhases } from "../ops/sparse/to-dense.js";
import { countPhases, toSparsePhases } from "../ops/sparse/to-sparse.js";
import { mixPhases } from "../ops/weighted/mix.js";
import { resizePhases } from "../ops/weighted/resize.js";
import { ArraysInUse, CallArguments } from "./arguments.js";
import { PoolExecutor, type Splitting } from "./executor.js";
import type { Pool } from "./pool-type.js";
import { Queue } from "./queue.js";
import type { Workers } from "./workers.js";

export class ThreadPool implements Pool {
  readonly arena: Arena<ArrayBufferLike>;
  readonly #workers: Workers;
  readonly #queue: Queue;
  readonly #workspace: Workspace;
  readonly #splitting: Splitting;
  readonly #inUse = new ArraysInUse();
  #closed: Promise<void> | undefined;

  readonly copy = this.#plain("copy", copyOn);
  readonly pack = this.#plain("pack", packOn) as Pool["pack"];
  readonly unpack = this.#plain("unpack", unpackOn);
  readonly convert = this.#plain("convert", convertOn) as Pool["convert"];
  readonly unpackBits: Pool["unpackBits"] = this.#plain("unpackBits", unpackBitsOn);
  readonly packBits = this.#plain("packBits", packBitsOn) as Pool["packBits"];
  readonly convertAll: Pool["convertAll"] = this.#plain("convertAll", convertAllOn);
  readonly fill: Pool["fill"] = this.#plain("fill", fillOn);
  readonly dynamicSlice = this.#plain("dynamicSlice", dynamicSliceOn) as Pool["dynamicSlice"];
  readonly dynamicUpdateSlice: Pool["dynamicUpdateSlice"] = this.#plain("dynamicUpdateSlice", dynamicUpdateSliceOn);
  readonly gather = this.#plain("gather", gatherOn) as Pool["gather"];
  readonly scatter: Pool["scatter"] = this.#plain("scatter", scatterOn);
  readonly accumulate: Pool["accumulate"] = this.#plain("accumulate", accumulateOn);
  readonly minMax = this.#reducing("minMax", checkMinMax) as Pool["minMax"];
  readonly reduce: Pool["reduce"] = this.#reducing("reduce", checkReduce);
  readonly histogram: Pool["histogram"] = this.#phased("histogram", histogramPhases);
  readonly quantile = this.#phased("quantile", quantilePhases) as Pool["quantile"];
  readonly resize = this.#phased("resize", finishing(resizePhases)) as Pool["resize"];
  readonly mix = this.#phased("mix", mixPhases) as Pool["mix"];
  readonly countNonzeros: Pool["countNonzeros"] = this.#phased("countNonzeros", countPhases);
  readonly toSparse = this.#phased("toSparse", toSparsePhases) as Pool["toSparse"];
  readonly toDense = this.#phased("toDense", toDensePhases) as Pool["toDense"];

  constructor(heap: Heap, workers: Workers, splitting: Splitting) {
    this.arena = arenaOver(heap);
    this.#workers = workers;
    this.#queue = new Queue((phase) => workers.run(phase, splitting.standsBack));
    this.#workspace = heap.workspace;
    this.#splitting = splitting;
  }

  get threads(): number {
    return this.#workers.threads;
  }

  close(): Promise<void> {
    return (this.#closed ??= this.#queue.drained().then(() => this.#workers.stop()));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** For an operation that gives all its work to its executor. */
  #plain<Args extends unknown[], Result>(name: string, operation: (executor: Executor, ...args: Args) => Result) {
    return this.#phased(name, function* (executor, ...args: Args): Phases<Result> {
      const result = operation(executor, ...args);
      yield* executor.finish();
      return result;
    });
  }

  #reducing<Result>(name: string, check: (source: unknown, options?: unknown) => ReduceRequest<Result>) {
    return this.#phased(name, function* (executor, source: unknown, options?: unknown): Phases<Result> {
      return yield* reduceInShares(executor, check(source, options));
    });
  }

  #phased<Args extends unknown[], Result>(
    name: string,
    begin: (executor: PoolExecutor, ...args: Args) => Phases<Result>,
  ) {
    return async (...args: Args): Promise<Result> => {
      if (this.#closed) fail("INVALID_ARGUMENT", name, "the pool is closed");
      const call = new CallArguments(name, args, this.#queue.isBusy ? this.#inUse : undefined);
      const executor = new PoolExecutor(this.#workspace, this.threads, this.#splitting);
      this.#inUse.add(call.backings);
      try {
        return await whileHolding(call.backings, () => this.#queue.add(begin(executor, ...call.values)));
      } finally {
        this.#inUse.remove(call.backings);
      }
    };
  }
}

/** For an operation in phases that may also give tasks to its executor. */
function finishing<Args extends unknown[], Result>(phases: (executor: Executor, ...args: Args) => Phases<Result>) {
  return function* (executor: PoolExecutor, ...args: Args): Phases<Result> {
    const result = yield* phases(executor, ...args);
    yield* executor.finish();
    return result;
  };
}
