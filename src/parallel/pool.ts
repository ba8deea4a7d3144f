import { RestrideError } from "../core/errors.js";
import { convert } from "../ops/convert.js";
import { copy } from "../ops/copy.js";
import { pack, unpack } from "../ops/pack.js";
import { gather, scatter } from "../ops/slices/gather.js";
import { dynamicSlice, dynamicUpdateSlice } from "../ops/slices/windows.js";
import { toDensePhases } from "../ops/sparse/to-dense.js";
import { countPhases, toSparsePhases } from "../ops/sparse/to-sparse.js";
import { type Arena, arenaOver } from "../run/arena.js";
import type { Heap } from "../run/heaps.js";
import type { Phases, Sharing } from "../run/jobs.js";
import type { Crew } from "./crew.js";
import type { Pool } from "./pool-type.js";
import { Queue } from "./queue.js";
import { shareCount, splitting } from "./splitting.js";

export class ThreadPool implements Pool {
  readonly arena: Arena<ArrayBufferLike>;
  readonly #crew: Crew;
  readonly #queue: Queue;
  readonly #sharing: Sharing;
  #closed: Promise<void> | undefined;

  readonly copy = this.#plain("copy", copy);
  readonly pack = this.#plain("pack", pack) as Pool["pack"];
  readonly unpack = this.#plain("unpack", unpack);
  readonly convert: Pool["convert"] = this.#plain("convert", convert);
  readonly dynamicSlice = this.#plain("dynamicSlice", dynamicSlice) as Pool["dynamicSlice"];
  readonly dynamicUpdateSlice = this.#plain("dynamicUpdateSlice", dynamicUpdateSlice) as Pool["dynamicUpdateSlice"];
  readonly gather = this.#plain("gather", gather) as Pool["gather"];
  readonly scatter = this.#plain("scatter", scatter) as Pool["scatter"];
  readonly countNonzeros: Pool["countNonzeros"] = this.#phased("countNonzeros", countPhases);
  readonly toSparse = this.#phased("toSparse", toSparsePhases) as Pool["toSparse"];
  readonly toDense = this.#phased("toDense", toDensePhases) as Pool["toDense"];

  constructor(heap: Heap, crew: Crew) {
    this.arena = arenaOver(heap);
    this.#crew = crew;
    this.#queue = new Queue(crew);
    this.#sharing = (cost, arrays) =>
      arrays.every((each) => each.workspace === heap.workspace) ? shareCount(cost, crew.threads) : 1;
  }

  get threads(): number {
    return this.#crew.threads;
  }

  close(): Promise<void> {
    return (this.#closed ??= this.#queue.drained().then(() => this.#crew.stop()));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** For an operation whose plans go through `dispatch`. */
  #plain<Args extends unknown[], Result>(name: string, operation: (...args: Args) => Result) {
    return this.#phased(name, (sharing, ...args: Args) => splitting(sharing, () => operation(...args)));
  }

  #phased<Args extends unknown[], Result>(name: string, begin: (sharing: Sharing, ...args: Args) => Phases<Result>) {
    return (...args: Args): Promise<Result> =>
      this.#closed
        ? Promise.reject(new RestrideError("INVALID_ARGUMENT", `${name}: the pool is closed`))
        : this.#queue.add(begin(this.#sharing, ...args));
  }
}
