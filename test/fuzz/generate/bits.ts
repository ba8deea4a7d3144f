// Steps that unpack and pack samples.
import { deepStrictEqual, equal } from "node:assert/strict";
import { call } from "../calls.js";
import type { Random } from "../random.js";
import { readSample, sampleDType, writeSample } from "../reference/bits.js";
import { REAL_DTYPES, TYPES, denseStrides, outerSum, progression } from "../reference/dtypes.js";
import { converted } from "../reference/values.js";
import type { Trial } from "../trial.js";
import { anyRecipe, firstValues } from "./convert.js";
import { anyNumbers, loadWords, storeComputed } from "./numbers.js";
import { anyIntegers, anyShape } from "./shapes.js";
import { anyByteType, anyView, viewAddresses } from "./views.js";

const NO_RECIPE = { options: {}, at: () => ({}) };

/** Strides under which no two samples overlap: any order of axes, with gaps of bits or of bytes. */
function tidyStrides(random: Random, shape: number[], bits: number) {
  const inOrder = progression(shape.length).reverse();
  const strides = shape.map(() => 0);
  let span = bits;
  for (const axis of random.chance(0.4) ? random.shuffled(inOrder) : inOrder) {
    if (random.chance(1.5 / (shape.length + 1)))
      span += random.pick([-span & 7, -span & 31, random.int(1, 15), span, shape[axis] < 200 ? 9001 : 70]);
    strides[axis] = shape[axis] === 1 && random.chance(0.3) ? 2 ** 40 + 1 : span;
    span *= shape[axis] || 1;
  }
  return strides;
}

/** Options, the bit at which each sample starts, and the bytes that they need. Samples that are only read may overlap. */
function anyPacking(random: Random, shape: number[], isRead: boolean) {
  const bits = random.chance(0.5) ? random.pick([1, 2, 4, 8, 10, 12, 16, 24, 32]) : random.int(1, 32);
  const strides = random.chance(0.6) ? tidyStrides(random, shape, bits) : undefined;
  if (isRead && strides?.length && random.chance(0.15)) strides[random.below(shape.length)] = random.below(bits);
  const options = {
    bits,
    bitOrder: random.pick(["little", "big"]),
    signed: random.maybe(true, true, false),
    bitOffset: random.chance(0.5) ? random.below(70) : undefined,
    bitStrides: strides && anyIntegers(random, strides),
  };
  const offsets = (strides ?? denseStrides(shape, bits)).map((stride, axis) => progression(shape[axis], stride));
  const starts = outerSum(options.bitOffset ?? 0, offsets);
  const byteLength = starts.length && Math.ceil((starts[starts.length - 1] + bits) / 8);
  return { options, starts, byteLength, isPlaced: strides !== undefined || options.bitOffset !== undefined };
}

export function addUnpackBits(trial: Trial) {
  const { random } = trial;
  const shape = anyShape(random, trial.budget);
  const { options, starts, byteLength, isPlaced } = anyPacking(random, shape, true);
  const from = sampleDType(options);
  const to = random.chance(0.4) ? from : random.pick(REAL_DTYPES);
  const packed = trial.place(byteLength + (isPlaced ? random.pick([0, 0, 1, 200]) : 0), anyByteType(random));
  const target = anyView(trial, to, shape, "distinct");
  const { bits, signed } = options;
  const values = Array.from(starts.slice(0, 40), (start: number) =>
    readSample(trial.after.subarray(packed.at), start, options),
  );
  const sides = { values, tableBits: signed || bits > 16 ? undefined : bits };
  const recipe = random.chance(0.5) ? anyRecipe(trial, shape, to, sides) : NO_RECIPE;
  const bytes = trial.after.subarray(packed.at);
  const results = TYPES[to].array.from(starts, (start, i: number) =>
    converted(from, to, readSample(bytes, start, options), { ...recipe.at(i), fromBits: bits }),
  );
  storeComputed(trial, to, viewAddresses(target), results);
  trial.steps.push({ call: call("unpackBits", packed, target.call, { ...options, ...recipe.options }) });
}

export function addPackBits(trial: Trial) {
  const { random } = trial;
  const shape = anyShape(random, trial.budget);
  const { options, starts, byteLength } = anyPacking(random, shape, false);
  const to = sampleDType(options);
  const from = random.chance(0.4) ? to : random.pick(REAL_DTYPES);
  const source = anyNumbers(trial, from, shape, "source");
  const into = random.chance(0.7) ? trial.place(byteLength + random.pick([0, 0, 9]), anyByteType(random)) : undefined;
  const least = options.signed ? -(2 ** (options.bits - 1)) : 0;
  const sides = {
    values: firstValues(from, loadWords(trial, source)),
    fills: [least, 0, least + 2 ** options.bits - 1],
  };
  const recipe = random.chance(0.5) ? anyRecipe(trial, shape, to, sides) : NO_RECIPE;
  const words = loadWords(trial, source);
  const bytes = into ? trial.after.subarray(into.at) : new Uint8Array(byteLength);
  starts.forEach((start, i) =>
    writeSample(bytes, start, options, converted(from, to, words[i], { ...recipe.at(i), toBits: options.bits })),
  );
  trial.steps.push({
    call: call("packBits", source.call, { ...options, ...recipe.options, into }),
    check(result, run) {
      equal(result.length, byteLength);
      if (!into) deepStrictEqual(result, bytes);
      else if (byteLength) equal(run.addressOf(result), into.at);
    },
  });
}
