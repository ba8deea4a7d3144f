// Runs a trial in one setting: a home for each block, a forced path, and the library, a pool or storage to make the calls.
import { Buffer } from "node:buffer";
import * as restride from "../../src/index.js";
import { onPath } from "../executors.js";
import { type Block, Evaluator, type Place } from "./calls.js";
import { Random } from "./random.js";
import { throughStorage } from "./storage.js";
import { GUARD_BYTES, MODEL_BYTES, type Trial } from "./trial.js";

/** Model addresses [low, high) lie in `buffer`, `shift` bytes further on. They are a block and its guards. */
interface Home {
  readonly buffer: ArrayBufferLike;
  readonly shift: number;
  readonly low: number;
  readonly high: number;
}

export interface Setting {
  readonly name: string;
  readonly path?: "resident" | "staged" | "runs" | "js";
  readonly home: (block: Block) => Home;
  /** Makes the calls that it has methods for, in place of the library. */
  readonly mover?: object;
}

function within({ buffer, byteOffset }: Uint8Array) {
  return ({ start, end }: Block) => ({ buffer, shift: byteOffset, low: start - GUARD_BYTES, high: end + GUARD_BYTES });
}

export function alone({ start, end }: Block) {
  return { buffer: new ArrayBuffer(end - start), shift: -start, low: start, high: end };
}

/** A memory with scratch in its middle, so that arrays can lie against both ends, past which any access traps. */
function attachedMemory() {
  const memory = new WebAssembly.Memory({ initial: (4 * MODEL_BYTES) / 65536 });
  const arena = restride.Arena.attach(memory, { malloc: () => 2 * MODEL_BYTES, free() {} });
  const { buffer } = memory;
  return {
    arena,
    inside: within(new Uint8Array(buffer, MODEL_BYTES + 4096)),
    first: ({ start, end }: Block) => ({ buffer, shift: -start, low: start, high: end + GUARD_BYTES }),
    last: ({ start, end }: Block) => ({ buffer, shift: buffer.byteLength - end, low: start - GUARD_BYTES, high: end }),
  };
}

/** Returns a function that lists the settings for a trial. With a pool, it lists the asynchronous ones too. */
export function openSettings(pool?) {
  const arena = new restride.Arena({ capacity: MODEL_BYTES });
  const attached = attachedMemory();
  const plain = within(new Uint8Array(MODEL_BYTES));
  const shared = within(new Uint8Array(new SharedArrayBuffer(MODEL_BYTES)));
  const resident = within(arena.alloc("uint8", MODEL_BYTES));
  const pooled = pool && within(pool.arena.alloc("uint8", MODEL_BYTES));
  const homes = [plain, resident, plain, resident, shared, alone, attached.inside];

  return ({ blocks }: Trial, seed: number): Setting[] => {
    const random = new Random(seed, false);
    const [last, first] = random.shuffled(blocks);
    const mixed = blocks.map(() => random.pick(homes));
    const outsider = random.chance(0.2) && random.pick(blocks);
    const path = random.maybe("resident", "staged", "staged", "runs", "js");
    const settings: Setting[] = [
      { name: "a buffer each", home: alone },
      { name: "staged", path: "staged", home: plain },
      { name: "kept calls", path: "resident", home: plain },
      { name: "runs", path: "runs", home: plain },
      { name: "js", path: "js", home: plain },
      { name: "an arena", home: resident },
      {
        name: "the ends of a memory",
        home: (block) => (block === last ? attached.last : block === first ? attached.first : attached.inside)(block),
      },
      { name: `mixed homes, ${path ?? "unforced"}`, path, home: (block) => mixed[block.index](block) },
    ];
    if (pool)
      settings.push({ name: "a pool", mover: pool, home: (block) => (block === outsider ? plain : pooled)(block) });
    if (pool)
      settings.push({ name: "stored", mover: throughStorage(seed), home: (block) => mixed[block.index](block) });
    return settings;
  };
}

const actual = new Uint8Array(MODEL_BYTES);

/** A trial's memory, laid out as a setting says. */
export class Run extends Evaluator {
  readonly #trial: Trial;
  readonly #homes: Home[];
  readonly #bytes: Uint8Array[];

  constructor(trial: Trial, setting: Setting) {
    const library = onPath(setting.path);
    super(library, setting.mover ?? library, (place) => this.#arrayAt(place));
    this.#trial = trial;
    this.#homes = trial.blocks.map(setting.home);
    this.#bytes = this.#homes.map(({ buffer, shift, low, high }) => {
      const bytes = new Uint8Array(buffer, low + shift, high - low);
      bytes.set(trial.before.subarray(low, high));
      return bytes;
    });
  }

  #arrayAt({ block, at, byteLength, type }: Place) {
    const { buffer, shift } = this.#homes[block.index];
    if (type === Buffer) return Buffer.from(buffer, at + shift, byteLength);
    if (type === ArrayBuffer)
      return byteLength === buffer.byteLength ? buffer : new DataView(buffer, at + shift, byteLength);
    return new type(buffer, at + shift, byteLength / (type.BYTES_PER_ELEMENT ?? 1));
  }

  /** The model's address of an array or a view, or undefined if it lies elsewhere. */
  addressOf({ buffer, byteOffset }) {
    const home = this.#homes.find(
      ({ shift, low, high, ...each }) =>
        each.buffer === buffer && byteOffset >= low + shift && byteOffset < high + shift,
    );
    return home && byteOffset - home.shift;
  }

  /** Throws unless the memory is as in `expected`, one of the trial's images, but for what `leeway` allows. */
  checkMemory(expected: Uint8Array, leeway: Trial["leeway"]) {
    const homes = this.#homes;
    const matches = (bytes: Uint8Array, { low, high }: Home) =>
      Buffer.compare(bytes, expected.subarray(low, high)) === 0;
    if (homes.every((home, i) => matches(this.#bytes[i], home))) return;
    homes.forEach(({ low }, i) => actual.set(this.#bytes[i], low));
    for (const allow of leeway) allow(actual);
    for (const [i, home] of homes.entries()) {
      if (matches(actual.subarray(home.low, home.high), home)) continue;
      let at = home.low;
      while (actual[at] === expected[at]) at++;
      const { start, end } = this.#trial.blocks[i];
      const was = this.#trial.before[at];
      throw new Error(
        `byte ${at - start} of block${i}, which has ${end - start}, is ${actual[at]}; it was ${was} and should be ${expected[at]}`,
      );
    }
  }
}

/** Throws at the first result or byte that differs from the reference. */
export async function runTrial(trial: Trial, setting: Setting) {
  const run = new Run(trial, setting);
  for (const { call, refusal, check } of trial.steps) {
    let result;
    try {
      result = await run.value(call);
    } catch (error) {
      if (error instanceof restride.RestrideError && error.code === refusal) continue;
      throw error;
    }
    if (refusal) throw new Error(`${call.name} should have refused with ${refusal}`);
    if (check) await check(result, run);
  }
  run.checkMemory(trial.after, trial.leeway);
}
