// The loops of reductions. Their types, `Fold` and `FindEmpty`, are in src/kernels/reduce/js.ts.
import { byNativeDType, isBigInt } from "./dtypes.mjs";

/** @import { DTypeInfo } from "../../../src/core/dtypes.js" */

/**
 * @typedef {object} Total A running sum, minimum or maximum of one row.
 * @property {string} name Its variable.
 * @property {string} place Its index in the target.
 * @property {(value: string) => string} take The statement that takes a value in, unless the filter leaves it out.
 */

/** The variables for the four values that one pass of a loop reads. */
const FOUR = ["a", "b", "c", "d"];

/** @type {(dtype: DTypeInfo, value: string) => string} */
const passesFilter = (dtype, value) =>
  `${value} !== ignored${dtype.kind === "float" ? ` && (${value} === ${value} || !skipsNaN)` : ""}`;

/**
 * A minimum or a maximum. Few values improve on it, so the comparison comes first and only those are put to the filter.
 * For floats, a second branch takes what compares as neither less nor greater: NaN, and a zero of the other sign.
 * @type {(dtype: DTypeInfo, name: "min" | "max", place: string) => Total}
 */
function bound(dtype, name, place) {
  const [beats, loses] = name === "min" ? "<>" : "><";
  /** @type {(value: string) => string} */
  const ofFloats = (value) => `if (${value} ${beats} ${name}) { if (${value} !== ignored) ${name} = ${value}; }
else if (!(${value} ${loses} ${name}) && ${value} !== ignored &&
(${value} === 0 ? 1 / ${value} ${beats} 1 / ${name} : ${value} !== ${value} && !skipsNaN)) ${name} = ${value};`;
  /** @type {(value: string) => string} */
  const ofIntegers = (value) =>
    `if (${value} ${beats} ${name} && (!filters || ${value} !== ignored)) ${name} = ${value};`;
  return { name, place, take: dtype.kind === "float" ? ofFloats : ofIntegers };
}

/** @type {(name: string, step: string) => string} */
const advance = (name, step) => `${name} = (${name} + ${step}) | 0`;

/** @type {(dtype: DTypeInfo, body: string) => string} */
const asFold = (dtype, body) =>
  `function (source, from, stride, count, target, to, rows, sourcePitch, targetPitch, apart, filters, ignored, skipsNaN) {
from |= 0; stride |= 0; count |= 0; to |= 0; rows |= 0; sourcePitch |= 0; targetPitch |= 0;
${dtype.kind === "float" ? "ignored = +ignored;" : ""}
${body}
}`;

/**
 * Reduces each row in turn: four values at a time, and then the rest singly. `inFours` is a quicker statement for four
 * values, and `condition`, which ends in "&& ", says when it may be used.
 * @type {(totals: Total[], condition?: string, inFours?: string) => string}
 */
function alongRows(totals, condition = "", inFours = undefined) {
  /** @type {(value: string) => string} */
  const take = (value) => totals.map((each) => each.take(value)).join("\n");
  return `for (; rows > 0; rows--, ${advance("from", "sourcePitch")}, ${advance("to", "targetPitch")}) {
let ${totals.map(({ name, place }) => `${name} = target[${place}]`).join(", ")}, at = from, left = count;
for (; ${condition}left >= 4; ${advance("left", "-4")}) {
${FOUR.map((value) => `const ${value} = source[at]; ${advance("at", "stride")};`).join("\n")}
${inFours ?? FOUR.map(take).join("\n")}
}
for (; left > 0; left--, ${advance("at", "stride")}) {
const a = source[at];
${take("a")}
}
${totals.map(({ name, place }) => `target[${place}] = ${name};`).join("\n")}
}`;
}

/** A sum for many short rows: it adds every row's first element to that row's total, then every second, and so on. It has no filter. */
function sumAcrossRows() {
  const one = `target[place] += source[at]; ${advance("at", "sourcePitch")}; ${advance("place", "targetPitch")};`;
  return `for (; count > 0; count--, ${advance("from", "stride")}) {
let at = from, place = to, left = rows;
for (; left >= 4; ${advance("left", "-4")}) { ${one.repeat(4)} }
for (; left > 0; left--) { ${one} }
}`;
}

/**
 * One entry of `Folds`: sum, minimum, maximum, range and count, as src/kernels/reduce/folding.ts numbers them, and then the sum
 * across rows.
 * @type {(dtype: DTypeInfo) => string[]}
 */
function folds(dtype) {
  /** @type {Total} */
  const sum = {
    name: "sum",
    place: "to",
    take: (value) => `if (!filters || ${passesFilter(dtype, value)}) sum += ${value};`,
  };
  /** @type {Total} */
  const count = { name: "taken", place: "to", take: (value) => `if (${passesFilter(dtype, value)}) taken++;` };
  // A 64-bit integer is summed as two 32-bit halves, by the loops of those dtypes.
  const isSummed = !isBigInt(dtype);
  return [
    isSummed && alongRows([sum], "!filters && ", "sum += a + b + (c + d);"),
    alongRows([bound(dtype, "min", "to")]),
    alongRows([bound(dtype, "max", "to")]),
    alongRows([bound(dtype, "min", "to"), bound(dtype, "max", "to + apart")]),
    isSummed && alongRows([count]),
    isSummed && sumAcrossRows(),
  ].map((body) => (body ? asFold(dtype, body) : "undefined"));
}

/** Each dtype gets a copy of this one text, so that each copy sees one kind of array. */
const FIND_EMPTY = `function (totals, from, end, apart) {
while (from < end && !(totals[from] > totals[from + apart])) from++;
return from;
}`;

export function reduceLoops() {
  return `import type { FindEmpty, Folds } from "./js.js";
export const FOLDS: Folds = ${byNativeDType((dtype) => `[${folds(dtype).join(", ")}]`)};
export const FIND_EMPTY: Readonly<Record<keyof Folds, FindEmpty>> = ${byNativeDType(() => FIND_EMPTY)};
`;
}
