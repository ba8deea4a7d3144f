import { fail } from "../../core/errors.js";

/** The memory from a descriptor's first byte on, as little-endian words as long as a pointer. */
export class Words {
  readonly caller: string;
  readonly bytes: DataView;
  readonly size: 4 | 8;

  constructor(caller: string, bytes: DataView, size: 4 | 8) {
    this.caller = caller;
    this.bytes = bytes;
    this.size = size;
  }

  /** Like `unsigned`, it rounds past 2^53, where no valid field lies. */
  signed(index: number): number {
    return this.size === 4 ? this.bytes.getInt32(4 * index, true) : Number(this.bytes.getBigInt64(8 * index, true));
  }

  unsigned(index: number): number {
    return this.size === 4 ? this.bytes.getUint32(4 * index, true) : Number(this.bytes.getBigUint64(8 * index, true));
  }

  /** Keeps the low bits, as arithmetic on addresses does. */
  set(index: number, value: number | bigint): void {
    if (this.size === 4) this.bytes.setUint32(4 * index, Number(BigInt.asUintN(32, BigInt(value))), true);
    else this.bytes.setBigUint64(8 * index, BigInt(value), true);
  }

  corrupt(field: string, rule: string, value: number): never {
    fail(
      "INVALID_ARGUMENT",
      this.caller,
      `the descriptor's ${field} must be ${rule}, got ${value}; check \`address\`, \`abi\` and \`pointerBytes\` (${this.size})`,
    );
  }
}
