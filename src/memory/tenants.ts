// The leases in one buffer of an arena. Another module's memory gets a new buffer each time it grows, and each has its own.
import { type BlockLease, type Lease, tenantsByBuffer } from "../core/leases.js";
import { Ranges } from "./ranges.js";

const ENDED: Lease = { hasEnded: true, hold: () => undefined };

class Tenants {
  /** Of the arrays that `alloc` gave, also those that were freed since. */
  readonly byArray = new WeakMap<object, Lease>();
  /** The leases that have not ended, for finding the block around a subarray. */
  readonly byAddress = new Ranges<BlockLease>();
  readonly #ownedFrom: number;

  constructor(ownedFrom: number) {
    this.#ownedFrom = ownedFrom;
  }

  leaseOf(array: ArrayBufferView): Lease | undefined {
    const own = this.byArray.get(array);
    if (own) return own;
    const { byteOffset, byteLength } = array;
    const around = this.byAddress.at(byteOffset);
    if (around) return byteOffset + byteLength <= around.end ? around : undefined;
    const isInHole = byteOffset >= this.#ownedFrom && byteLength < array.buffer.byteLength;
    return isInHole ? ENDED : undefined;
  }
}

export function knownTenants(buffer: ArrayBufferLike): Tenants | undefined {
  return tenantsByBuffer.get(buffer) as Tenants | undefined;
}

/** From the address `ownedFrom` on, only the arena hands out memory. It is Infinity in another module's memory. */
export function tenantsOf(buffer: ArrayBufferLike, { ownedFrom }: { readonly ownedFrom: number }): Tenants {
  let tenants = knownTenants(buffer);
  if (!tenants) tenantsByBuffer.set(buffer, (tenants = new Tenants(ownedFrom)));
  return tenants;
}
