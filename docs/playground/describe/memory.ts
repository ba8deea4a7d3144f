// The arrays that a description lies over, and where the library reads them.
import { type Region, pack, region, unpack, vector } from "restride";
import { CONSTANT, type SourceArray } from "./description.js";

const MOST_BYTES = 2 ** 26;
const NAMES = "abcdefghijklmnop";

export class Memory {
  readonly arrays: (SourceArray & { data: Uint8Array })[] = [];

  get byteLength(): number {
    return this.arrays.at(-1)?.end ?? 0;
  }

  /** An array that holds the addresses from `low`, which is 0 or less, up to `high`. `path` names who needs it. */
  add(path: string, low: number, high: number): Memory["arrays"][number] {
    const [start, end] = [this.byteLength, this.byteLength + high - low];
    if (end > MOST_BYTES)
      throw new Error(`With \`${path}\` the data takes ${end} bytes, and this page makes at most ${MOST_BYTES}`);
    if (this.arrays.length === NAMES.length)
      throw new Error(`\`${path}\` is array ${NAMES.length + 1}, and this page draws at most ${NAMES.length}`);
    const name = NAMES[this.arrays.length];
    const array = { name, data: new Uint8Array(high - low), start, end, origin: start - low, low, high };
    this.arrays.push(array);
    return array;
  }

  /**
   * The position of each packed byte of `source`, which lies over these arrays. The library itself gives the answer:
   * memory is filled with one base-256 digit of each byte's position at a time, and packed.
   */
  trace(source: Region): Int32Array {
    const count = source.byteLength;
    const positions = new Int32Array(count);
    if (count === 0) return positions;
    const packed = new Uint8Array(count);
    const packAll = () => pack(source, { byteOrder: "little", into: packed });

    const everyFourthByte = vector("uint8", { count, stride: 4 });
    for (let digit = 0; 256 ** digit < this.byteLength; digit++) {
      for (const { data, start } of this.arrays) fillWithDigit(data, start, digit);
      unpack(packAll(), region(positions, everyFourthByte, { byteOffset: digit }));
    }

    // A constant is the same whatever memory holds.
    for (const { data } of this.arrays) data.fill(0);
    const fromZeros = packAll().slice();
    for (const { data } of this.arrays) data.fill(1);
    packAll();
    for (let i = 0; i < count; i++) if (packed[i] === fromZeros[i]) positions[i] = CONSTANT;
    return positions;
  }
}

/** `start` is the position of the first byte of `data`. Digit 0 is the least significant. */
function fillWithDigit(data: Uint8Array, start: number, digit: number): void {
  for (let i = 0; i < data.length; i++) data[i] = (start + i) >> (8 * digit);
}
