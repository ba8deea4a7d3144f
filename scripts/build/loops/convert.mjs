// The loops that convert and scale in one pass. Each is a `ScaledLoop` of src/kernels/convert/numbers.ts.
import { DTYPES, accessorOf } from "./dtypes.mjs";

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
  ["int32", "float32", false],
  ["int32", "float64", false],
  ["float32", "float64", false],
  ["float64", "float32", false],
  ["float64", "float64", false],
];

/**
 * The least and the greatest value of an integer dtype, as two arguments.
 * @type {(dtype: DTypeInfo) => string}
 */
function rangeOf({ kind, bytes }) {
  const count = 2 ** (8 * bytes);
  return kind === "unsigned" ? `0, ${count - 1}` : `${-count / 2}, ${count / 2 - 1}`;
}

/** @type {(from: DTypeInfo, to: DTypeInfo, single: boolean) => string} */
function conversionLoop(from, to, single) {
  const order = (/** @type {DTypeInfo} */ dtype) => (dtype.bytes === 1 ? "" : ", true");
  const rounded = (/** @type {string} */ value) => (single ? `Math.fround(${value})` : `(${value})`);
  const sum = `${rounded(`${rounded(`source.get${accessorOf(from)}(at${order(from)}) - subtract`)} * scale`)} + bias`;
  // Strides pass through `| 0`. Once V8 has seen one held as a double it adds them all as doubles, which takes four times as long.
  return `function (source, from, target, to, inner, rows, subtract, scale, bias) {
const count = inner.count | 0, sourceStep = inner.source | 0, targetStep = inner.target | 0;
const sourcePitch = rows.source | 0, targetPitch = rows.target | 0;
from |= 0; to |= 0; subtract = +subtract; scale = +scale; bias = +bias;
for (let row = rows.count | 0; row > 0; row--, from = (from + sourcePitch) | 0, to = (to + targetPitch) | 0)
for (let left = count, at = from, place = to; left > 0; left--, at = (at + sourceStep) | 0, place = (place + targetStep) | 0) {
let value = ${sum};
${to.kind === "float" ? "" : `value = saturated(Math.fround(value), ${rangeOf(to)});`}
target.set${accessorOf(to)}(place, value${order(to)});
}
}`;
}

export function convertLoops() {
  const entries = CONVERSIONS.map(([from, to, single]) => {
    // `scaledLoop` in src/kernels/convert/js.ts looks a loop up by this key.
    const key = 64 * DTYPES[from].code + 2 * DTYPES[to].code + Number(single);
    return `${key}: ${conversionLoop(DTYPES[from], DTYPES[to], single)}`;
  });
  return `import { type ScaledLoop, saturated } from "./numbers.js";
export const SCALED_LOOPS: Partial<Record<number, ScaledLoop>> = {${entries.join(",\n")}};
`;
}
