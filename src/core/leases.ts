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

/** The leases in one buffer of an arena. */
export interface Tenants {
  /** Of the arrays that `alloc` gave, also those that were freed since. */
  readonly byArray: WeakMap<object, Lease>;
  /** The leases that have not ended, for finding the block around a subarray. */
  readonly byAddress: {
    at(address: number): BlockLease | undefined;
    add(lease: BlockLease): void;
    remove(lease: BlockLease): void;
  };
  /** From this address on, only the arena hands out memory. It is Infinity in another module's memory. */
  readonly ownedFrom: number;
}

export const tenantsByBuffer = new WeakMap<ArrayBufferLike, Tenants>();

const ENDED: Lease = { hasEnded: true, hold: () => undefined };

/** The lease of an array from an arena, or of a subarray of one. */
export function leaseOf(array: ArrayBufferView): Lease | undefined {
  const tenants = tenantsByBuffer.get(array.buffer);
  if (!tenants) return undefined;
  const own = tenants.byArray.get(array);
  if (own) return own;
  const { byteOffset, byteLength } = array;
  const around = tenants.byAddress.at(byteOffset);
  if (around) return byteOffset + byteLength <= around.end ? around : undefined;
  const isInHole = byteOffset >= tenants.ownedFrom && byteLength < array.buffer.byteLength;
  return isInHole ? ENDED : undefined;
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
