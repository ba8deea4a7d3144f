// Runs in an AudioWorklet: two channels to 16-bit frames and back, with the channels changing sides.
import { backend, prepareConvert, stack, view } from "restride";

const FRAMES = 128;

let arraysMade = 0;
for (const name of [
  "ArrayBuffer",
  "DataView",
  "Int8Array",
  "Uint8Array",
  "Uint8ClampedArray",
  "Int16Array",
  "Uint16Array",
  "Int32Array",
  "Uint32Array",
  "BigInt64Array",
  "BigUint64Array",
  "Float32Array",
  "Float64Array",
])
  globalThis[name] = new Proxy(globalThis[name], { construct: (Type, args) => (arraysMade++, new Type(...args)) });

// These methods make their result without calling a global constructor.
const TYPED_ARRAY = Object.getPrototypeOf(Uint8Array.prototype);
for (const [prototype, names] of [
  [TYPED_ARRAY, ["subarray", "slice", "map", "filter", "toReversed", "toSorted", "with"]],
  [ArrayBuffer.prototype, ["slice"]],
  [Array.prototype, ["slice", "map", "filter", "flatMap", "concat", "toReversed", "toSorted", "with"]],
])
  for (const name of names)
    prototype[name] = new Proxy(prototype[name], {
      apply: (method, self, args) => (arraysMade++, Reflect.apply(method, self, args)),
    });

export default class Swap extends AudioWorkletProcessor {
  #encode;
  #decode;
  /** For each quantum, how many arrays and buffers it made. */
  #made = [];

  constructor() {
    super();
    const channels = stack([view(new Float32Array(FRAMES)), view(new Float32Array(FRAMES))], { axis: 1 });
    const frames = new Int16Array(2 * FRAMES);
    this.#encode = prepareConvert(channels, frames, { scale: 32768 });
    this.#decode = prepareConvert(frames, channels.flip(1), { scale: 1 / 32768 });
    this.port.onmessage = () =>
      this.port.postMessage({ made: this.#made, backend: backend(), path: this.#encode.explain().path });
  }

  process([input], [output]) {
    const before = arraysMade;
    this.#encode.run(input);
    this.#decode.run(undefined, output);
    this.#made.push(arraysMade - before);
    return true;
  }
}
