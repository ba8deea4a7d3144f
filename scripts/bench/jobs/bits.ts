// Whole jobs on samples that are not whole bytes, and on 8-bit floats.
import { convert, packBits, unpackBits, view } from "restride";
import type { Job } from "../workload.js";
import { HD, type JobGroup, bytes, floats, job } from "./job.js";

function stereo24(n: number): Job {
  const [source, target] = [bytes(6 * n), new Float32Array(2 * n)];
  const loop = (source: Uint8Array, target: Float32Array, n: number) => {
    for (let i = 0, at = 0; i < n; i++)
      for (let c = 0; c < 2; c++, at += 3)
        target[c * n + i] = (((source[at] << 8) | (source[at + 1] << 16) | (source[at + 2] << 24)) >> 8) / 8388608;
  };
  return {
    library: () =>
      unpackBits(source, view(target, { shape: [2, n] }).transpose(), {
        bits: 24,
        signed: true,
        bitOrder: "little",
        scale: 2 ** -23,
      }),
    loop: () => loop(source, target, n),
    outputs: [target],
  };
}

function unpackMask(n: number): Job {
  const [source, target] = [bytes(n / 8), new Uint8Array(n)];
  const loop = (source: Uint8Array, target: Uint8Array) => {
    for (let i = 0; i < target.length; i++) target[i] = (source[i >> 3] >> (i & 7)) & 1;
  };
  return {
    library: () => unpackBits(source, view(target), { bits: 1, bitOrder: "little" }),
    loop: () => loop(source, target),
    outputs: [target],
    task: { parts: [{ kind: "unpackBits", source, bitOrder: "little" }] },
  };
}

function packMask(n: number): Job {
  const [source, target] = [bytes(n).map((x) => x & 1), new Uint8Array(n / 8)];
  const loop = (source: Uint8Array, target: Uint8Array) => {
    for (let i = 0; i < target.length; i++) {
      let byte = 0;
      for (let k = 0; k < 8; k++) byte = (byte << 1) | source[8 * i + k];
      target[i] = byte;
    }
  };
  return {
    library: () => packBits(view(source), { bits: 1, bitOrder: "big", into: target }),
    loop: () => loop(source, target),
    outputs: [target],
    task: { parts: [{ kind: "packBits", source, bitOrder: "big" }] },
  };
}

function unpack12(n: number): Job {
  const [source, target] = [bytes(1.5 * n), new Uint16Array(n)];
  const loop = (source: Uint8Array, target: Uint16Array) => {
    for (let i = 0, at = 0; i < target.length; i += 2, at += 3) {
      target[i] = (source[at] << 4) | (source[at + 1] >> 4);
      target[i + 1] = ((source[at + 1] & 15) << 8) | source[at + 2];
    }
  };
  return {
    library: () => unpackBits(source, view(target), { bits: 12, bitOrder: "big" }),
    loop: () => loop(source, target),
    outputs: [target],
  };
}

function dequantiseBlocks(blocks: number, length: number): Job {
  const [source, scales, target] = [bytes((blocks * length) / 2), floats(blocks), new Float32Array(blocks * length)];
  const loop = (source: Uint8Array, scales: Float32Array, target: Float32Array, length: number) => {
    for (let b = 0, at = 0, to = 0; b < scales.length; b++)
      for (let k = 0, scale = scales[b]; k < length; k += 2, at++) {
        target[to++] = ((source[at] & 15) - 8) * scale;
        target[to++] = ((source[at] >> 4) - 8) * scale;
      }
  };
  return {
    library: () =>
      unpackBits(source, view(target, { shape: [blocks, length] }), {
        bits: 4,
        bitOrder: "little",
        subtract: 8,
        scale: view(scales, { shape: [blocks, 1] }),
      }),
    loop: () => loop(source, scales, target, length),
    outputs: [target],
  };
}

function widenFloat8(n: number): Job {
  const [source, target] = [bytes(n).map((x) => ((x & 127) === 127 ? 0 : x)), new Float32Array(n)];
  const table = Float32Array.from(
    { length: 256 },
    (_, x) => (x & 128 ? -1 : 1) * (x & 120 ? (8 + (x & 7)) * 2 ** (((x >> 3) & 15) - 10) : (x & 7) * 2 ** -9),
  );
  const loop = (source: Uint8Array, target: Float32Array, table: Float32Array) => {
    for (let i = 0; i < source.length; i++) target[i] = table[source[i]];
  };
  return {
    library: () => convert(view(source, { dtype: "float8_e4m3fn" }), view(target)),
    loop: () => loop(source, target, table),
    outputs: [target],
  };
}

export const bits: JobGroup = {
  goal: { mean: 3, least: 1 },
  jobs: [
    job("24-bit stereo to planes", stereo24, 480000),
    job("unpack a mask", unpackMask, 2048 * 2048),
    job("pack a mask", packMask, 2048 * 2048),
    job("unpack 12 bits", unpack12, HD),
    job("dequantise 4-bit blocks", dequantiseBlocks, 65536, 32),
    job("float8 to float32", widenFloat8, 2000000),
  ],
};
