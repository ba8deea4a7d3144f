// The JavaScript twins of assembly/histogram. They add straight to the totals, and count each element `times` times.
import { binOf } from "./bins.js";
import { findPrefix, hashBitsOf, highMaskOf } from "./keys.js";
import type { BinSurvey, DigitSurvey, Row, Survey } from "./surveys.js";

export function surveyInJavaScript(survey: Survey, row: Row, times: number, totals: Float64Array): void {
  if (survey.kind === "patterns") countPatterns(row, times, totals);
  else if (survey.kind === "bins") countBins(survey, row, times, totals);
  else if (survey.kind === "digits") countDigits(survey, row, times, totals);
  else findBounds(row, totals);
}

function countPatterns({ backing, at, count, bytes }: Row, times: number, totals: Float64Array): void {
  const { bytes: narrow, int16: wide } = backing;
  const first = Math.floor(at / bytes);
  if (bytes === 1) for (let i = 0; i < count; i++) totals[narrow[first + i]] += times;
  else for (let i = 0; i < count; i++) totals[wide[first + i] & 0xffff] += times;
}

function countBins(bins: BinSurvey, row: Row, times: number, totals: Float64Array): void {
  const { backing, at, count, bytes, ignored } = row;
  const { float32, float64 } = backing;
  const { low, high } = bins;
  for (let i = Math.floor(at / bytes), end = i + count; i < end; i++) {
    const value = bytes === 4 ? float32[i] : float64[i];
    if (value >= low && value <= high && value !== ignored) totals[binOf(bins, value)] += times;
  }
}

function findBounds({ backing, at, count, bytes, ignored }: Row, totals: Float64Array): void {
  const { float32, float64 } = backing;
  for (let i = Math.floor(at / bytes), end = i + count; i < end; i++) {
    const value = bytes === 4 ? float32[i] : float64[i];
    if (value < totals[0] && value !== -Infinity && value !== ignored) totals[0] = value;
    if (value > totals[1] && value !== Infinity && value !== ignored) totals[1] = value;
  }
}

function countDigits({ known, bits, prefixes }: DigitSurvey, row: Row, times: number, totals: Float64Array): void {
  const { backing, at, count, bytes, ignored } = row;
  const { int32, float32, float64 } = backing;
  const hashBits = hashBitsOf(prefixes);
  const highMask = highMaskOf(known);
  const lowMask = known < 32 ? 0 : ~(-1 >>> (known - 32));
  let word = Math.floor(at / 4);
  for (let i = Math.floor(at / bytes), end = i + count; i < end; i++) {
    const lowWord = bytes === 4 ? 0 : int32[word++];
    const highWord = int32[word++];
    const high = highWord ^ ((highWord >> 31) | (1 << 31));
    const low = lowWord ^ (highWord >> 31);
    const first = prefixes[findPrefix(prefixes, hashBits, high & highMask, low & lowMask) + 2];
    if (first < 0) continue;
    const value = bytes === 4 ? float32[i] : float64[i];
    if (value !== value) totals[totals.length - 1] += known === 0 ? times : 0;
    else if (value !== ignored) totals[first + (((known < 32 ? high : low) << (known & 31)) >>> (32 - bits))] += times;
  }
}
