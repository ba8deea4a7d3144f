// The one loop over blocks. The calls for later blocks run while earlier ones are worked on.
import { freshArray } from "../../core/dtypes.js";
import { Backing } from "../../memory/backing.js";
import { type Call, type Calls, WAIT, callEach } from "../call-each.js";

/**
 * What is done for one block. It yields calls that may run side by side, and goes on once they have all ended. So a
 * reduction yields a block's reads and then adds it up, and a save yields its reads and then its writes.
 */
export type BlockJob<Result = void> = Generator<Calls, Result, undefined>;

/** The buffers of one job. A later job gets them again, since fresh pages cost more than reading a cached file. */
export class Room {
  readonly #buffers: Backing[] = [];
  #taken = 0;

  /** Has at least `bytes` bytes, which are not cleared. */
  take(caller: string, bytes: number): Backing {
    const place = this.#taken++;
    if (!(this.#buffers[place]?.length >= bytes))
      this.#buffers[place] = Backing.over(freshArray(caller, "uint8", bytes));
    return this.#buffers[place];
  }

  giveBack(): void {
    this.#taken = 0;
  }
}

export interface Pace {
  /** The most calls that run at once. */
  readonly concurrency: number;
  /** The most jobs that have begun and not ended. */
  readonly mostOpen: number;
  /** Whether a job that has yielded goes on only once all earlier jobs have ended. */
  readonly inOrder: boolean;
  readonly signal: AbortSignal | undefined;
}

interface OpenJob {
  readonly job: BlockJob;
  readonly room: Room;
  /** Its calls that have not ended well, and one more while there may be others to start. */
  unfinished: number;
}

/** Runs a job for each item. It stops as `callEach` does, and a job whose call has failed never goes on. */
export function runJobs<Item>(
  items: Iterator<Item, undefined>,
  { concurrency, mostOpen, inOrder, signal }: Pace,
  jobFor: (item: Item, room: Room) => BlockJob,
): Promise<void> {
  const spareRooms: Room[] = [];
  /** Sets keep their order, so the first of `open` is the oldest. */
  const open = new Set<OpenJob>();
  const ready = new Set<OpenJob>();
  let starting: { readonly owner: OpenJob; readonly calls: Calls } | undefined;

  function finishOne(owner: OpenJob): undefined {
    if (--owner.unfinished === 0) ready.add(owner);
  }

  function readyJob(): OpenJob | undefined {
    const oldest = (inOrder ? open : ready).values().next().value;
    return oldest && ready.delete(oldest) ? oldest : undefined;
  }

  function newJob(): OpenJob | undefined {
    const item = open.size < mostOpen ? items.next() : undefined;
    if (!item || item.done) return undefined;
    const room = spareRooms.pop() ?? new Room();
    const begun = { job: jobFor(item.value, room), room, unfinished: 0 };
    open.add(begun);
    return begun;
  }

  function nextCall(): Call | typeof WAIT | undefined {
    for (let hasRoom = false; ;) {
      if (starting) {
        const { owner, calls } = starting;
        const call = calls();
        if (call) {
          owner.unfinished++;
          return (slot) => call(slot)?.then(() => finishOne(owner)) ?? finishOne(owner);
        }
        starting = undefined;
        finishOne(owner);
      }
      // A job that has just ended is replaced first, so that the new one's calls run during the work on the others.
      const owner: OpenJob | undefined = hasRoom ? (newJob() ?? readyJob()) : (readyJob() ?? newJob());
      if (!owner) return open.size > 0 ? WAIT : undefined;
      const step = owner.job.next();
      hasRoom = step.done === true;
      if (step.done) {
        open.delete(owner);
        owner.room.giveBack();
        spareRooms.push(owner.room);
      } else {
        owner.unfinished = 1;
        starting = { owner, calls: step.value };
      }
    }
  }

  return callEach(nextCall, concurrency, signal);
}

export function oneCall(call: Call): Calls {
  let next: Call | undefined = call;
  return () => {
    const given = next;
    next = undefined;
    return given;
  };
}
