// The differential fuzzer: generates a case from a seed, runs it in every setting, and shrinks it if it fails.
import { print } from "./calls.js";
import { addPackBits, addUnpackBits } from "./generate/bits.js";
import { addConvert } from "./generate/convert.js";
import { addDerivedView } from "./generate/derived.js";
import {
  addConvertAll,
  addFill,
  addMosaicAndRegion,
  addMosaicConvert,
  addMosaicCopy,
} from "./generate/mosaic-moves.js";
import { addHistogram, addQuantile } from "./generate/distributions.js";
import { addCopy, addCursor, addPack, addPackStream, addPrepared, addUnpack } from "./generate/moves.js";
import { addAccumulate, addReduce } from "./generate/reductions.js";
import { addDynamicSlice, addDynamicUpdate, addGather, addScatter } from "./generate/slices.js";
import { addCountNonzeros, addToDense, addToSparse } from "./generate/sparse.js";
import { addMix, addResize } from "./generate/weighted.js";
import { Random, shrink } from "./random.js";
import { openSettings, runTrial } from "./settings.js";
import { TooLarge, Trial } from "./trial.js";

/** What adds the steps of each family of cases. One that is listed twice is twice as likely. */
export const FAMILIES = {
  moves: [addCopy, addCopy, addCopy, addPack, addUnpack, addPrepared, addCursor],
  streams: [addPackStream],
  views: [addDerivedView],
  convert: [addConvert, addConvert],
  mosaics: [addMosaicCopy, addMosaicCopy, addMosaicAndRegion, addMosaicConvert, addFill, addConvertAll, addConvertAll],
  bits: [addUnpackBits, addPackBits],
  slices: [addDynamicSlice, addDynamicUpdate, addGather, addScatter],
  reductions: [addAccumulate, addReduce, addReduce],
  distributions: [addHistogram, addQuantile],
  sparse: [addCountNonzeros, addToSparse, addToSparse, addToDense],
  weighted: [addResize, addResize, addMix],
};

/** The most elements of an operand. "large" crosses tiles, staging windows and the slots of scratch. */
export const SIZES = {
  small: [4, 24, 24, 100, 400],
  medium: [2000, 8000, 40_000],
  large: [150_000, 500_000, 1_500_000],
};

export function generate(random: Random, family: string, size: string) {
  const trial = new Trial(random, random.pick(SIZES[size]), random.chance(0.25));
  const adders = FAMILIES[family] ?? Object.values(FAMILIES).flat();
  try {
    do random.pick(adders)(trial);
    while (trial.open && trial.sharing && size === "small" && random.chance(0.4));
    return trial;
  } catch (error) {
    if (error instanceof TooLarge) return undefined;
    throw error;
  }
}

/** Returns a function that runs cases, and throws a description of the first failure. */
export function openFuzzer(pool?) {
  const settingsFor = openSettings(pool);

  /** `family` is one of FAMILIES, or "all". A case that turns out too large is not counted. */
  return async function fuzz({ family, size, seed: firstSeed, cases, seconds = Infinity, shrinkSeconds = 0 }) {
    const tally = { cases: 0, runs: 0 };
    async function attempt(random: Random, seed: number) {
      const trial = generate(random, family, size);
      if (!trial) return undefined;
      tally.cases++;
      for (const setting of settingsFor(trial, seed)) {
        tally.runs++;
        try {
          await runTrial(trial, setting);
        } catch (error) {
          return { error, setting, trial };
        }
      }
      return undefined;
    }

    const deadline = Date.now() + 1000 * seconds;
    for (let seed = firstSeed; tally.cases < cases && Date.now() < deadline; seed++) {
      const random = new Random(seed);
      const first = await attempt(random, seed);
      if (!first) continue;
      async function stillFails(tape: number[]) {
        const replay = new Random(tape);
        return (await attempt(replay, seed)) && replay.tape;
      }
      const simplest = new Random(await shrink(random.tape, stillFails, shrinkSeconds));
      const { error, setting, trial } = (await attempt(simplest, seed)) ?? first;
      const lines = [
        `${error} (setting: ${setting.name})`,
        ...trial.steps.map((step) => `  ${print(step.call)}`),
        `To repeat: npm run fuzz -- --family ${family} --size ${size} --seed ${seed} --cases 1`,
      ];
      throw new Error(lines.join("\n"), { cause: error });
    }
    return tally;
  };
}
