// Views whose elements are worth computing with: noise alone is almost never a tie, a zero or near a limit.
import { bytesOf } from "../compare.js";
import type { Random } from "../random.js";
import { TYPES } from "../reference/dtypes.js";
import { isFloat, valueOf, wordFor, wordsOf } from "../reference/values.js";
import type { Trial } from "../trial.js";
import { type ViewModel, anyView, viewAddresses } from "./views.js";

export const EDGES = [
  0,
  1,
  0.5,
  1.5,
  2.5,
  127.5,
  255.5,
  32767.5,
  65504,
  65520,
  65535.5,
  2049,
  257,
  2 ** -25,
  1e-40,
  1e-310,
]
  .concat([24, 31, 32, 53, 63, 64].flatMap((bits) => [2 ** bits - 1, 2 ** bits - 0.5, 2 ** bits, 2 ** bits + 1]))
  .concat([1 + 2 ** -11 + 2 ** -40, 1 + 2 ** -8 + 2 ** -40, 0.49999999999999994, 3.4028235677973366e38, Infinity, NaN])
  .flatMap((value) => [value, -value]);

/** Replaces most words of some noise. About `zeroShare` of the elements become 0 or -0. */
export function season(random: Random, dtype: string, bytes: Uint8Array, zeroShare = 0) {
  const real = { complex64: "float32", complex128: "float64" }[dtype] ?? dtype;
  const [words, parts] = [wordsOf(dtype, bytes), dtype === real ? 1 : 2];
  const bulk = random.fork();
  const [zero, negativeZero] = [wordFor(real, 0), wordFor(real, -0)];
  for (let i = 0, isZero = false; i < words.length; i++) {
    if (i % parts === 0) isZero = bulk.chance(zeroShare);
    const style = bulk.below(8);
    if (isZero) words[i] = style ? zero : negativeZero;
    else if (style < 2) words[i] = wordFor(real, bulk.pick(EDGES));
    else if (style < 6) words[i] = wordFor(real, bulk.signed(1200) / 4);
  }
  return words;
}

/** As `anyView`. Unless operands share memory, its elements are seasoned. */
export function anyNumbers(trial: Trial, dtype: string, shape: number[], use: string, zeroShare?: number) {
  const apart = !trial.sharing || zeroShare !== undefined;
  const view = anyView(trial, dtype, shape, use, apart);
  if (!apart) return view;
  const addresses = viewAddresses(view);
  const bytes = bytesOf(season(trial.random, dtype, trial.load(addresses), zeroShare));
  for (let i = 0; i < bytes.length; i++) trial.after[addresses[i]] = bytes[i];
  trial.keep(view.place);
  return view;
}

export function loadWords(trial: Trial, view: ViewModel) {
  return wordsOf(view.dtype, trial.load(viewAddresses(view)));
}

/** Gives each NaN in `got` the bits of the one in `wanted`, since a computed NaN has any payload. */
export function forgiveNaNs(dtype: string, got: Uint8Array, wanted, among: (index: number) => boolean = () => true) {
  const [words, { word }, wantedBytes] = [wordsOf(dtype, got), TYPES[dtype], bytesOf(wanted)];
  for (let i = 0; i < words.length; i++)
    if (Number.isNaN(valueOf(dtype, words[i])) && Number.isNaN(valueOf(dtype, wanted[i])) && among(i))
      for (let at = i * word; at < (i + 1) * word; at++) got[at] = wantedBytes[at];
  return got;
}

/** Stores words that were computed, or at least those that `among` picks. */
export function storeComputed(trial: Trial, dtype: string, addresses: Int32Array, words, among?) {
  trial.store(addresses, bytesOf(words));
  if (!isFloat(dtype) && !dtype.startsWith("complex")) return;
  if (!words.some((word, i) => Number.isNaN(valueOf(dtype, word)) && (among?.(i) ?? true))) return;
  trial.leeway.push((actual) => {
    const got = Uint8Array.from(addresses, (address) => actual[address]);
    forgiveNaNs(dtype, got, words, among).forEach((byte, i) => (actual[addresses[i]] = byte));
  });
}
