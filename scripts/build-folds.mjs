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
 * Few values beat a bound, so only those meet the filter. Zeros and NaN are left to `Math`.
 * @type {(dtype: string, name: "min" | "max", place: string) => Total}
 */
function bound(dtype, name, place) {
  const [beats, loses] = name === "min" ? "<>" : "><";
  return {
    name,
    place,
    take: (value) =>
      dtype.startsWith("float")
        ? `if (!(${value} ${loses} ${name}) && ${takesPart(dtype, value)})
${name} = ${value} ${beats} ${name} ? ${value} : Math.${name}(${name}, ${value});`
        : `if (${value} ${beats} ${name} && (!filters || ${takesPart(dtype, value)})) ${name} = ${value};`,
  };
}

/**
 * A loop takes four values in a turn, by `inFours` and while `condition` holds, and then the rest singly.
 * @type {(totals: Total[], condition?: string, inFours?: string) => string}
 */
function fold(totals, condition = "", inFours = undefined) {
  /** @type {(value: string) => string} */
  const take = (value) => totals.map((each) => each.take(value)).join("\n");
  return `function (source, from, stride, count, target, to, rows, sourcePitch, targetPitch, apart, filters, ignored, skipsNaN) {
for (; rows > 0; rows--, from += sourcePitch, to += targetPitch) {
let ${totals.map(({ name, place }) => `${name} = target[${place}]`).join(", ")}, at = from, left = count;
for (; ${condition}left >= 4; left -= 4, at += stride) {
const ${FOUR.map((value, i) => `${value} = source[${i ? "at += stride" : "at"}]`).join(", ")};
${inFours ?? FOUR.map(take).join("\n")}
}
for (; left > 0; left--, at += stride) {
const a = source[at];
${take("a")}
}
${totals.map(({ name, place }) => `target[${place}] = ${name};`).join("\n")}
}
}`;
}

/**
 * In the order of `Folding` in src/kernels/reduce/folding.ts.
 * @type {(dtype: string) => string[]}
 */
function folds(dtype) {
  /** @type {(value: string) => string} */
  const add = (value) => (dtype.endsWith("int64") ? `sum = BigInt.asIntN(64, sum + ${value});` : `sum += ${value};`);
  /** @type {Total} */
  const sum = {
    name: "sum",
    place: "to",
    take: (value) => `if (!filters || ${takesPart(dtype, value)}) ${add(value)}`,
  };
  return [
    fold([sum], "!filters && ", add("(a + b + (c + d))")),
    fold([bound(dtype, "min", "to")]),
    fold([bound(dtype, "max", "to")]),
    fold([bound(dtype, "min", "to"), bound(dtype, "max", "to + apart")]),
  ];
}

export async function buildFolds() {
  const text = `// Written by scripts/build-folds.mjs.
import type { Folds } from "./js.js";
export const FOLDS: Folds = {
${NATIVE_DTYPES.map((dtype) => `${dtype}: [${folds(dtype).join(", ")}]`).join(",\n")}
};
`;
  await writeFile("src/kernels/reduce/loops.generated.ts", text);
}
