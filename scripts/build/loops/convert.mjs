// The loops that convert and scale in one pass. Each is a `ScaledLoop` of src/kernels/convert/numbers.ts.
import { DTYPES, accessorOf, setterOf } from "./dtypes.mjs";

/** @import { DType, DTypeInfo } from "../../../src/core/dtypes.js" */

/**
 * The conversions that are common enough for a loop of their own. `single` means that each step rounds to float32.
 * @type {[from: DType, to: DType, single: boolean][]}
 */
const CONVERSIONS = [
  ["int8", "float32", true],
  ["uint8", "float32", true],
  ["int16", "float32", true],
  ["uint16", "float32", true],
  ["float32", "float32", true],
  ["int16", "uint8", true],
  ["uint16", "uint8", true],
  ["float32", "uint8", true],
  ["float32", "int16", true],
  // Packed samples of 17 to 24 bits have words of 32 bits, and fit float32.
  ["int32", "float32", true],
  ["int32", "float32", false],
  ["int32", "float64", false],
  ["float32", "float64", false],
  ["float64", "float32", false],
  ["float64", "float64", false],
];

/**
 * The same for sources whose elements are places in a table of float32, by the dtype of those places.
 * @type {typeof CONVERSIONS}
 */
const LOOKUPS = [
  ["uint8", "float32", true],
  ["uint16", "float32", true],
];

/**
 * The statements that set `value` to what an element of `to` stores for `result`. For an integer, they do as `saturated`
 * in src/kernels/convert/numbers.ts does. Spelled out, each loop learns its own kinds of number.
 * @type {(to: DTypeInfo, result: string) => string}
 */
function storable({ kind, bytes }, result) {
  if (kind === "float") return `const value = ${result};`;
  const least = kind === "unsigned" ? 0 : -(256 ** bytes) / 2;
  const most = least + 256 ** bytes - 1;
  return `let value = Math.fround(${result});
value = ((value < ${least} ? ${least} : value > ${most} ? ${most} : value) + ${1.5 * 2 ** 52} - ${1.5 * 2 ** 52}) | 0;`;
}

/**
 * The two loops, which store `result` for each element. Of the factors, only those in `changing` may differ from row to row.
 * @type {(to: DTypeInfo, changing: string[], result: string) => string}
 */
const rowLoops = (to, changing, result) =>
  `for (let row = 0; row < rowCount; row++, from = (from + sourcePitch) | 0, to = (to + targetPitch) | 0) {
${changing.map((factor) => `if (${factor}OfRows !== undefined) ${factor} = ${factor}OfRows[row];`).join("\n")}
for (let left = count, at = from, place = to; left > 0; left--, at = (at + sourceStep) | 0, place = (place + targetStep) | 0) {
${storable(to, result)}
target.${setterOf(to)}(place, value${to.bytes === 1 ? "" : ", true"});
}
}`;

/** @type {(from: DTypeInfo, to: DTypeInfo, single: boolean, looksUp: boolean) => string} */
function conversionLoop(from, to, single, looksUp) {
  const element = `source.get${accessorOf(from)}(at${from.bytes === 1 ? "" : ", little"})`;
  const difference = `(${looksUp ? `entries![${element}]` : element} - subtract)`;
  const factors = ["subtract", "bias", "scale"];
  // Rounding to float32 takes much of the time, so a call takes the loops that have only the roundings which can change
  // its results. Testing for them inside one loop gains nothing. Integers here have at most 24 bits, so a float32 holds
  // their difference from one of 16 bits.
  const mayRound = looksUp || from.kind === "float" ? "subtract !== 0" : "subtract !== (subtract & 65535)";
  const loops = single
    ? `if (subtractOfRows || ${mayRound}) ${rowLoops(to, factors, `Math.fround(Math.fround${difference} * scale) + bias`)}
else if (biasOfRows || !Object.is(bias, -0)) ${rowLoops(to, factors.slice(1), `Math.fround(${difference} * scale) + bias`)}
else ${rowLoops(to, factors.slice(2), `${difference} * scale`)}`
    : rowLoops(to, factors, `${difference} * scale + bias`);
  // Strides pass through `| 0`. Once V8 has seen one held as a double it adds them all as doubles, which takes four times as long.
  return `function (source, from, target, to, inner, rows, subtract, scale, bias, isBigEndian, entries, subtractOfRows, scaleOfRows, biasOfRows) {
const count = inner.count | 0, sourceStep = inner.source | 0, targetStep = inner.target | 0;
const rowCount = rows.count | 0, sourcePitch = rows.source | 0, targetPitch = rows.target | 0, little = !isBigEndian;
from |= 0; to |= 0; subtract = +subtract; scale = +scale; bias = +bias;
${loops}
}`;
}

export function convertLoops() {
  const entries = [CONVERSIONS, LOOKUPS].flatMap((list, looksUp) =>
    list.map(([from, to, single]) => {
      // `scaledLoop` in src/kernels/convert/js.ts looks a loop up by this key.
      const key = 128 * DTYPES[from].code + 4 * DTYPES[to].code + 2 * looksUp + Number(single);
      return `${key}: ${conversionLoop(DTYPES[from], DTYPES[to], single, looksUp > 0)}`;
    }),
  );
  return `import type { ScaledLoop } from "./numbers.js";
export const SCALED_LOOPS: Partial<Record<number, ScaledLoop>> = {${entries.join(",\n")}};
`;
}
