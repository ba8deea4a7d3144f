// Writes the JavaScript loops over one row of items, whose shapes are in src/run/js/rows.ts.
//
// A loop is quick only if it sees one kind of array and one size of item, and calls nothing. Engines also check every
// array anew on each turn, so a turn has to move several items. That makes many long loops that are all alike, and
// they are spelled out from the templates here. Addresses are int32, and `| 0` keeps them so.
import { writeFile } from "node:fs/promises";

const OUTPUT = "src/run/js/loops.ts";

/**
 * @typedef {"strided" | "gather" | "scatter"} Walk
 * @typedef {[from: string, to: string]} Pair The names of an item's two addresses.
 * @typedef {(pairs: Pair[], length: number) => string} Work Statements for `length` elements of each item.
 */

/** In place of an item's length: the loop takes any. */
const ANY = 0;
/** About so many elements go in one turn. */
const TURN = 12;

/** @type {(count: number) => number[]} */
const upTo = (count) => Array.from({ length: count }, (_, i) => i);

/** @type {(base: string, offset: number) => string} */
const plus = (base, offset) => (offset ? `(${base} + ${offset}) | 0` : base);

/**
 * Every item's first element is loaded before any other, so that their cache misses overlap.
 * @type {(check: (values: string[]) => string) => Work}
 */
const moving = (check) => (pairs, length) => {
  const loads = upTo(length).flatMap((at) => pairs.map(([from], item) => [`v${item}_${at}`, plus(from, at)]));
  const stores = pairs.flatMap(([, to], item) => upTo(length).map((at) => `target[${plus(to, at)}] = v${item}_${at};`));
  return [
    ...loads.map(([value, from]) => `const ${value} = source[${from}];`),
    check(loads.map(([value]) => value)),
    ...stores,
  ].join("\n");
};

const MOVE = moving(() => "");
/** Only a NaN can change on its way through a double. The caller then moves the row again, as integers. */
const MOVE_DOUBLES = moving(
  (values) => `if (${values.map((each) => `${each} !== ${each}`).join(" || ")}) return false;`,
);

/** @type {(combine: (old: string, value: string) => string) => Work} */
const combining = (combine) => (pairs, length) =>
  pairs
    .flatMap(([from, to]) => upTo(length).map((at) => [`target[${plus(to, at)}]`, `source[${plus(from, at)}]`]))
    .map(([old, value]) => `${combine(old, value)};`)
    .join("\n");

/**
 * Declares where the next `items` items lie on one side, as `name` and a number.
 * @type {(name: string, at: string, stride: string, shift: number | undefined, items: number) => string}
 */
function addresses(name, at, stride, shift, items) {
  if (shift !== undefined)
    return upTo(items)
      .map((j) => `const ${name}${j} = (${at} + (Math.imul(entries[${plus("n", j)}], ${stride}) >> ${shift})) | 0;`)
      .join("\n");
  const each = upTo(items).map((j) => `const ${name}${j} = ${j ? `(${name}${j - 1} + ${stride}) | 0` : at};`);
  return `${each.join("\n")}\n${at} = (${name}${items - 1} + ${stride}) | 0;`;
}

/**
 * The turns that take `items` items each.
 * @type {(walk: Walk, shift: number, items: number, body: (pairs: Pair[]) => string) => string}
 */
function turns(walk, shift, items, body) {
  return `for (; n < ((count - ${items - 1}) | 0); n = (n + ${items}) | 0) {
${addresses("i", "from", "sourceStride", walk === "gather" ? shift : undefined, items)}
${addresses("k", "to", "targetStride", walk === "scatter" ? shift : undefined, items)}
${body(upTo(items).map((j) => [`i${j}`, `k${j}`]))}
}`;
}

/**
 * One item of any length, in steps of these numbers of elements, the last of which is 1.
 * @type {(work: Work, steps: number[]) => string}
 */
function wholeItem(work, steps) {
  const loops = steps.map(
    (step) => `for (; left >= ${step}; left = (left - ${step}) | 0, i = (i + ${step}) | 0, k = (k + ${step}) | 0) {
${work([["i", "k"]], step)}
}`,
  );
  return `let i = i0, k = k0, left = length | 0;\n${loops.join("\n")}`;
}

/** @type {(walk: Walk, shift: number, work: Work, length: number, steps?: number[]) => string} */
function loop(walk, shift, work, length, steps = [8, 2, 1]) {
  const body =
    length === ANY
      ? [turns(walk, shift, 1, () => wholeItem(work, steps))]
      : [Math.min(8, Math.floor(TURN / length)), 1].map((items) =>
          turns(walk, shift, items, (each) => work(each, length)),
        );
  // V8 skims a `function` on import, where it would parse an arrow in full.
  return `function (source, from, sourceStride, target, to, targetStride, count, length, entries) {
from |= 0; sourceStride |= 0; to |= 0; targetStride |= 0; count |= 0;
let n = 0;
${body.join("\n")}
return true;
}`;
}

/**
 * The loops that move items of these lengths.
 * @type {(shift: number, work: Work, strided: number[], listed: number[]) => string}
 */
function moves(shift, work, strided, listed) {
  /** @type {(walk: Walk, lengths: number[]) => string} */
  const list = (walk, lengths) => `${walk}: [${lengths.map((length) => loop(walk, shift, work, length)).join(", ")}]`;
  return `{ shift: ${shift}, ${list("strided", strided)}, ${list("gather", listed)}, ${list("scatter", listed)} }`;
}

/**
 * For each of COMBINATIONS in src/plan/accumulate.ts, the loops of a scatter. Only sums of wide types are common
 * enough to unroll.
 * @type {(shift: number) => string}
 */
function accumulations(shift) {
  const add = combining((old, value) => `${old} += ${value}`);
  const bounds = ["min", "max"].map((name) => combining((old, value) => `${old} = Math.${name}(${old}, ${value})`));
  const lists = [
    shift < 2
      ? [loop("scatter", shift, add, ANY, [1])]
      : [loop("scatter", shift, add, 1), loop("scatter", shift, add, ANY, [8, 1])],
    ...bounds.map((work) => [loop("scatter", shift, work, ANY, [1])]),
  ];
  return `[${lists.map((loops) => `[${loops.join(", ")}]`).join(", ")}]`;
}

export async function buildLoops() {
  const text = `// Written by scripts/build-loops.mjs.
import type { Row, Rows } from "./rows.js";
export const BYTE_ROWS: Rows<Uint8Array> = ${moves(0, MOVE, [1, 3], [1, 3])};
export const HALF_ROWS: Rows<Int16Array> = ${moves(1, MOVE, [1, 3], [1])};
export const WORD_ROWS: Rows<Int32Array> = ${moves(2, MOVE, [1, 2, 3, 4, ANY], [1, 2, 3, 4, ANY])};
export const DOUBLE_ROWS: Rows<Float64Array> = ${moves(3, MOVE_DOUBLES, [1, 2, 3, 4, 5, ANY], [1, 2, 3, ANY])};
export const UINT8_COMBINATIONS: Row<Uint8Array>[][] = ${accumulations(0)};
export const INT16_COMBINATIONS: Row<Int16Array>[][] = ${accumulations(1)};
export const INT32_COMBINATIONS: Row<Int32Array>[][] = ${accumulations(2)};
export const FLOAT32_COMBINATIONS: Row<Float32Array>[][] = ${accumulations(2)};
export const FLOAT64_COMBINATIONS: Row<Float64Array>[][] = ${accumulations(3)};
`;
  await writeFile(OUTPUT, text);
}
