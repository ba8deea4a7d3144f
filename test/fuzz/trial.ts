// One generated case: a model of memory, the calls to make, and what the reference says they leave there.
import { noise } from "../conformance/bytes.js";
import { type Block, type Call, Place } from "./calls.js";
import type { Random } from "./random.js";

export const GUARD_BYTES = 48;
export const MODEL_BYTES = 48 * 2 ** 20;

/** Its length is prime, so that no stride finds it repeating. */
const NOISE = noise(262_139, 1);
const [before, after] = [new Uint8Array(MODEL_BYTES), new Uint8Array(MODEL_BYTES)];

/** The choices led to a case that does not fit the model's memory. */
export class TooLarge extends Error {}

export interface Step {
  readonly call: Call;
  /** The code of the error that the call must throw. */
  readonly refusal?: string;
  /** Throws if the result is wrong. `run` has the setting's `value` and `addressOf`. */
  readonly check?: (result, run) => unknown;
}

/** Only one may be in use at a time: all share the two images. */
export class Trial {
  /** The memory before the first step, and after those added so far. */
  readonly before = before;
  readonly after = after;
  readonly blocks: Block[] = [];
  readonly steps: Step[] = [];
  /** Where the contract leaves bytes open, each of these overwrites a permitted outcome with the model's. */
  readonly leeway: ((actual: Uint8Array) => void)[] = [];
  readonly #shared: Block[] = [];
  #top = 0;

  /** `budget` is about the most elements that an operand has. With `sharing`, operands tend to overlap. */
  constructor(
    readonly random: Random,
    readonly budget: number,
    readonly sharing: boolean,
  ) {}

  /** An array of noise, which may overlap others. */
  place(byteLength: number, type = Uint8Array) {
    if (!this.sharing) return this.placeApart(byteLength, type);
    const { random } = this;
    let block = this.#shared.findLast(({ start, end }) => end - start >= byteLength);
    if (!block || random.chance(0.2)) {
      block = this.#reserve(8 * Math.ceil((byteLength * random.pick([1, 1.2, 2, 3])) / 8 + random.below(4)), 8);
      this.#shared.push(block);
    }
    const alignment = type.BYTES_PER_ELEMENT ?? 1;
    const room = Math.floor((block.end - block.start - byteLength) / alignment);
    const offset = alignment * random.int(0, random.chance(0.5) ? room : Math.min(room, 4));
    return new Place(block, block.start + offset, byteLength, type);
  }

  /** An array of noise with a block to itself. */
  placeApart(byteLength: number, type = Uint8Array) {
    const block = this.#reserve(byteLength, type.BYTES_PER_ELEMENT ?? 1);
    return new Place(block, block.start, byteLength, type);
  }

  /** A copy of a typed array, with a block to itself. */
  placeCopy(array) {
    const place = this.placeApart(array.byteLength, array.constructor);
    after.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), place.at);
    this.keep(place);
    return place;
  }

  /** What the model now has in a place is there from the start. No step so far may have used it. */
  keep({ at, byteLength }: Place) {
    before.set(after.subarray(at, at + byteLength), at);
  }

  load(addresses: Int32Array) {
    const bytes = new Uint8Array(addresses.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = after[addresses[i]];
    return bytes;
  }

  /** Where an address comes twice, either value may land. */
  store(addresses: Int32Array, bytes: Uint8Array) {
    for (let i = 0; i < bytes.length; i++) after[addresses[i]] = bytes[i];
    let overwritten = false;
    for (let i = 0; i < bytes.length; i++) overwritten ||= after[addresses[i]] !== bytes[i];
    if (overwritten)
      this.leeway.push((actual) => {
        for (let i = 0; i < bytes.length; i++)
          if (actual[addresses[i]] === bytes[i]) actual[addresses[i]] = after[addresses[i]];
      });
  }

  /** No step may follow one that leaves bytes open, since it might read them. */
  get open() {
    return this.leeway.length === 0;
  }

  #reserve(byteLength: number, alignment: number) {
    const from = this.#top;
    const misalignment = this.random.chance(0.5) ? alignment * this.random.below(16 / alignment) : 0;
    const start = from + GUARD_BYTES + misalignment;
    const block = { index: this.blocks.length, start, end: start + byteLength };
    this.#top = 16 * Math.ceil((block.end + GUARD_BYTES) / 16);
    if (!(this.#top <= MODEL_BYTES)) throw new TooLarge();
    for (let at = from, first = this.random.below(NOISE.length); at < this.#top; first = 0) {
      const part = NOISE.subarray(first, first + this.#top - at);
      before.set(part, at);
      after.set(part, at);
      at += part.length;
    }
    this.blocks.push(block);
    return block;
  }
}
