// Writes the JavaScript loops of reductions, whose shape is `Fold` in src/kernels/reduce/js.ts. As in build-loops.mjs,
// each sees one kind of array.
import { writeFile } from "node:fs/promises";
import { NATIVE_DTYPES } from "./build-loops.mjs";

/**
 * @typedef {object} Total One running value of a row.
 * @property {string} name
 * @property {string} place Its index in the target.
 * @property {(value: string) => string} take The statement for a value that may be filtered out.
 */

const FOUR = ["a", "b", "c", "d"];

/** @type {(dtype: string, value: string) => string} */
const takesPart = (dtype, value) =>
  `${value} !== ignored${dtype.startsWith("float") ? ` && (${value} === ${value} || !skipsNaN)` : ""}`;

/**
 * Few values beat a bound, so only those meet the filter. Zeros and NaN neither beat it nor lose to it.
 * @type {(dtype: string, name: "min" | "max", place: string) => Total}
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
  return { name, place, take: dtype.startsWith("float") ? ofFloats : ofIntegers };
}

/** @type {(name: string, step: string) => string} */
const advance = (name, step) => `${name} = (${name} + ${step}) | 0`;

/** @type {(dtype: string, body: string) => string} */
const asFold = (dtype, body) =>
  `function (source, from, stride, count, target, to, rows, sourcePitch, targetPitch, apart, filters, ignored, skipsNaN) {
from |= 0; stride |= 0; count |= 0; to |= 0; rows |= 0; sourcePitch |= 0; targetPitch |= 0;
${dtype.startsWith("float") ? "ignored = +ignored;" : ""}
${body}
}`;

/**
 * Goes along each row: four values in a turn, by `inFours` and while `condition` holds, and then the rest singly.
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

/** Goes across the rows, once for each index in them. It has no filter. */
function sumAcrossRows() {
  const one = `target[place] += source[at]; ${advance("at", "sourcePitch")}; ${advance("place", "targetPitch")};`;
  return `for (; count > 0; count--, ${advance("from", "stride")}) {
let at = from, place = to, left = rows;
for (; left >= 4; ${advance("left", "-4")}) { ${one.repeat(4)} }
for (; left > 0; left--) { ${one} }
}`;
}

/**
 * One for each kind in src/kernels/reduce/folding.ts, and then the sum across rows.
 * @type {(dtype: string) => string[]}
 */
function folds(dtype) {
  /** @type {Total} */
  const sum = {
    name: "sum",
    place: "to",
    take: (value) => `if (!filters || ${takesPart(dtype, value)}) sum += ${value};`,
  };
  // 64-bit integers are summed as their two words.
  const isSummed = !dtype.endsWith("int64");
  return [
    isSummed && alongRows([sum], "!filters && ", "sum += a + b + (c + d);"),
    alongRows([bound(dtype, "min", "to")]),
    alongRows([bound(dtype, "max", "to")]),
    alongRows([bound(dtype, "min", "to"), bound(dtype, "max", "to + apart")]),
    isSummed && sumAcrossRows(),
  ].map((body) => (body ? asFold(dtype, body) : "undefined"));
}

/** Its shape is `FindEmpty`. */
const FIND_EMPTY = `function (totals, from, end, apart) {
while (from < end && !(totals[from] > totals[from + apart])) from++;
return from;
}`;

export async function buildFolds() {
  const text = `// Written by scripts/build-folds.mjs.
import type { FindEmpty, Folds } from "./js.js";
export const FOLDS: Folds = {
${NATIVE_DTYPES.map((dtype) => `${dtype}: [${folds(dtype).join(", ")}]`).join(",\n")}
};
export const FIND_EMPTY: Readonly<Record<keyof Folds, FindEmpty>> = {
${NATIVE_DTYPES.map((dtype) => `${dtype}: ${FIND_EMPTY}`).join(",\n")}
};
`;
  await writeFile("src/kernels/reduce/loops.generated.ts", text);
}
