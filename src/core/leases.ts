// A lease is the time for which an arena's block belongs to the array that `alloc` gave. It ends when that array is freed.
// The block goes back to its heap only once no asynchronous call holds it.

export interface Lease {
  readonly hasEnded: boolean;
  /** Adds to the number of calls that hold the block: 1 when one begins, and -1 when it is over. */
  hold(change: 1 | -1): void;
}

/** How many leases have ended, so that an answer about many of them can be kept until the next one ends. */
let endedCount = 0;

export class BlockLease implements Lease {
  readonly start: number;
  readonly end: number;
  hasEnded = false;
  #holders = 0;
  readonly #giveBack: () => void;

  constructor(start: number, end: number, giveBack: () => void) {
    this.start = start;
    this.end = end;
    this.#giveBack = giveBack;
  }

  hold(change: 1 | -1): void {
    // A block that has gone back to its heap cannot be held any more.
    if (this.hasEnded && this.#holders === 0) return;
    this.#holders += change;
    if (this.hasEnded && this.#holders === 0) this.#giveBack();
  }

  finish(): void {
    this.hasEnded = true;
    endedCount++;
    if (this.#holders === 0) this.#giveBack();
  }
}

interface Leased {
  readonly lease: Lease | undefined;
}

/** The lease of several blocks together. It has ended as soon as one of theirs has. */
export class JointLease implements Lease {
  readonly #leases: readonly Lease[];
  #hasEnded = false;
  #checkedAt = -1;

  constructor(leases: readonly Lease[]) {
    this.#leases = leases;
  }

  /** Undefined if none of the backings is from an arena. */
  static of(backings: readonly Leased[]): JointLease | undefined {
    let leases: Lease[] | undefined;
    for (const { lease } of backings) if (lease && lease !== leases?.at(-1)) (leases ??= []).push(lease);
    return leases && new JointLease(leases);
  }

  get hasEnded(): boolean {
    if (this.#checkedAt !== endedCount) this.#hasEnded = this.#leases.some((lease) => lease.hasEnded);
    this.#checkedAt = endedCount;
    return this.#hasEnded;
  }

  hold(change: 1 | -1): void {
    for (const lease of this.#leases) lease.hold(change);
  }
}

/** For each buffer of an arena, what finds the leases in it. The arena brings that code, so other programs do without. */
export const tenantsByBuffer = new WeakMap<ArrayBufferLike, { leaseOf(array: ArrayBufferView): Lease | undefined }>();

/** The lease of an array from an arena, or of a subarray of one. */
export function leaseOf(array: ArrayBufferView, buffer = array.buffer): Lease | undefined {
  return tenantsByBuffer.get(buffer)?.leaseOf(array);
}

/** Keeps the arenas from reusing these arrays' blocks until the promise of `work` has settled. */
export async function whileHolding<T>(backings: readonly Leased[], work: () => Promise<T>): Promise<T> {
  const lease = JointLease.of(backings);
  lease?.hold(1);
  try {
    return await work();
  } finally {
    lease?.hold(-1);
  }
}
