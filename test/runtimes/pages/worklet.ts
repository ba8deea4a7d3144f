// Runs in an AudioWorklet: two channels to 16-bit frames and back, with the channels changing sides.
import { backend, prepareConvert, stack, view } from "restride";
import { arraysMade } from "./count-arrays.js";

const FRAMES = 128;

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
