// Writes the JavaScript loops over one row of items, whose shapes are in src/kernels/copy/js/rows.ts.
//
// A loop is quick only if it sees one kind of array and one size of item, and calls nothing. Engines also check every
// array anew on each turn, so a turn has to move several items. That makes many long loops that are all alike, and
// they are spelled out from the templates here. Addresses are int32, and `| 0` keeps them so.
import { writeFile } from "node:fs/promises";

/**
 * @typedef {"strided" | "gather" | "scatter"} Walk
 * @typedef {object} Place Where an item lies on one side.
 * @property {string} at Its address, once `find` has run and until `leave` does.
 * @property {string} find
 * @property {string} leave
 * @typedef {[from: Place, to: Place]} Item
 * @typedef {object} Work What is done to the words of an item.
 * @property {number} shift The logarithm of the bytes that an address counts.
 * @property {number} word How many addresses a word takes up.
 * @property {(items: Item[], offsets: string[]) => string} on The statements for the words at these offsets of each item.
 * @typedef {object} Size The items that one loop takes.
 * @property {number} most The words of the longest.
 * @property {number} words About how many words each takes to do.
 * @property {(work: Work, items: Item[]) => string} body The statements for one turn.
 */

/** Those that have a typed array of their own. */
export const NATIVE_DTYPES = "int8 uint8 int16 uint16 int32 uint32 int64 uint64 float32 float64".split(" ");

/** About so many words go in one turn. */
const TURN = 12;

/** @type {(count: number) => number[]} */
const upTo = (count) => Array.from({ length: count }, (_, i) => i);

/** @type {(base: string, offset: string) => string} */
const plus = (base, offset) => (offset === "0" ? base : `(${base} + ${offset}) | 0`);

/** @type {(work: Work, words: number) => string[]} */
const firstWords = ({ word }, words) => upTo(words).map((i) => String(i * word));

const ELEMENTS = {
  word: 1,
  /** @type {(at: string, index: number) => string} */
  load: (at) => `source[${at}]`,
  /** @type {(at: string, value: string, index: number) => string} */
  store: (at, value) => `target[${at}] = ${value};`,
  /** @type {(values: string[]) => string} */
  check: () => "",
};

/** @type {typeof ELEMENTS} Only a NaN can change on its way through a double. The caller then starts again with integers. */
const DOUBLES = {
  ...ELEMENTS,
  check: (values) => `if (${values.map((each) => `${each} !== ${each}`).join(" || ")}) return false;`,
};

/** @type {typeof ELEMENTS} */
const UNALIGNED_WORDS = {
  ...ELEMENTS,
  word: 4,
  load: (at) => `source.getInt32(${at}, true)`,
  store: (at, value) => `target.setInt32(${at}, ${value}, true);`,
};

/** @type {typeof ELEMENTS} Of an item of two or three bytes, whose second word is one byte. */
const PAIRS = {
  ...ELEMENTS,
  word: 2,
  load: (at, index) => (index ? `source.getInt8(${at})` : `source.getInt16(${at}, true)`),
  store: (at, value, index) => (index ? `target.setInt8(${at}, ${value});` : `target.setInt16(${at}, ${value}, true);`),
};

/**
 * A turn loads all its words before it stores any. Of listed items it loads every first word before any other, so that
 * their cache misses overlap.
 * @type {(shift: number, access: typeof ELEMENTS) => Work}
 */
const moving = (shift, { word, load, store, check }) => ({
  shift,
  word,
  on(items, offsets) {
    const values = items.map((_, j) => offsets.map((_, w) => `v${j}_${w}`));
    const loads = items.map(([{ at }], j) =>
      offsets.map((offset, w) => `const ${values[j][w]} = ${load(plus(at, offset), w)};`),
    );
    const reading = items[0][0].find
      ? [...items.map(([from]) => from.find), ...offsets.flatMap((_, w) => loads.map((each) => each[w]))]
      : items.flatMap(([from], j) => [...loads[j], from.leave]);
    const writing = items.flatMap(([, to], j) => [
      to.find,
      ...offsets.map((offset, w) => store(plus(to.at, offset), values[j][w], w)),
      to.leave,
    ]);
    return [...reading, check(values.flat()), ...writing].join("\n");
  },
});

/** @type {(shift: number, combine: (old: string, value: string) => string) => Work} */
const combining = (shift, combine) => ({
  shift,
  word: 1,
  on: (items, offsets) =>
    items
      .flatMap(([from, to]) => [
        to.find,
        ...offsets.map((offset) => combine(`target[${plus(to.at, offset)}]`, `source[${plus(from.at, offset)}]`)),
        from.leave,
        to.leave,
      ])
      .join("\n"),
});

/** @type {(words: number) => Size} */
const exactly = (words) => ({ most: words, words, body: (work, items) => work.on(items, firstWords(work, words)) });

/**
 * Items of `half` words to twice as many, as a head and a tail that may overlap. Only a move can be done twice.
 * @type {(half: number) => Size}
 */
const byEnds = (half) => ({
  most: 2 * half,
  words: 2 * half,
  body(work, items) {
    const head = firstWords(work, half);
    const tail = head.map((offset) => (offset === "0" ? "tail" : `tail + ${offset}`));
    return `const tail = (length - ${half * work.word}) | 0;\n${work.on(items, [...head, ...tail])}`;
  },
});

/**
 * Items of any length: `step` words a turn, and then the rest `last` words a turn. Unless that is 1, it is a move, the
 * items have at least so many words, and their last words may overlap those before.
 * @type {(step: number, last: number) => Size}
 */
const inSteps = (step, last) => ({
  // More than any length. Infinity would have the table marked as pure, and so parsed twice.
  most: 4e9,
  words: TURN,
  body(work, [[from, to]]) {
    const part = /** @type {Item} */ (["i", "k"].map((at) => ({ at, find: "", leave: "" })));
    /** @type {(words: number, least: number, at: string) => string} */
    const steps = (words, least, at) =>
      `for (; ((length - done) | 0) >= ${least}; done = (done + ${words * work.word}) | 0) {
const at = ${at}, i = (${from.at} + at) | 0, k = (${to.at} + at) | 0;
${work.on([part], firstWords(work, words))}
}`;
    return `${from.find}${to.find}
let done = 0;
${step > last ? steps(step, step * work.word, "done") : ""}
${steps(last, 1, last > 1 ? `Math.min(done, (length - ${last * work.word}) | 0)` : "done")}
${from.leave}${to.leave}`;
  },
});

/**
 * Item `j` of a turn, on a side whose entries are listed.
 * @type {(start: string, stride: string, shift: number, j: number) => Place}
 */
const listed = (start, stride, shift, j) => ({
  at: `at${j}`,
  find: `const at${j} = (${start} + (Math.imul(entries[${plus("n", String(j))}], ${stride}) >> ${shift})) | 0;`,
  leave: "",
});

/**
 * One address walks along the side, since an address for each item would not fit the registers.
 * @type {(at: string, step: string) => Place}
 */
const walking = (at, step) => ({ at, find: "", leave: `${at} = (${at} + ${step}) | 0;` });

/**
 * One entry of a `Loops`.
 * @type {(walk: Walk, work: Work, size: Size) => string}
 */
function loop(walk, work, size) {
  /** @type {(items: number) => string} */
  function turns(items) {
    const turn = upTo(items).map((j) => {
      const step = walk === "strided" && j > 0 && j === items - 1 ? "Turn" : "Stride";
      return /** @type {Item} */ ([
        walk === "gather" ? listed("from", "sourceStride", work.shift, j) : walking("from", `source${step}`),
        walk === "scatter" ? listed("to", "targetStride", work.shift, j) : walking("to", `target${step}`),
      ]);
    });
    return `for (; n < ((count - ${items - 1}) | 0); n = (n + ${items}) | 0) {\n${size.body(work, turn)}\n}`;
  }
  const items = Math.min(8, Math.floor(TURN / size.words));
  // V8 skims a `function` on import, where it would parse an arrow in full.
  return `[${size.most * work.word}, ${items}, function (source, from, sourceStride, sourceTurn, target, to, targetStride, targetTurn, count, length, entries) {
from |= 0; sourceStride |= 0; sourceTurn |= 0; to |= 0; targetStride |= 0; targetTurn |= 0; count |= 0; length |= 0;
let n = 0;
${items > 1 ? turns(items) : ""}
${turns(1)}
return true;
}]`;
}

/** @type {(walk: Walk, work: Work, sizes: Size[]) => string} */
const loops = (walk, work, sizes) => `[${sizes.map((size) => loop(walk, work, size)).join(", ")}]`;

/**
 * A `LoopSet`, from the sizes of the items on each kind of array.
 * @type {(walk: Walk, sizes: Record<"bytes" | "pairs" | "halves" | "words" | "doubles" | "unaligned", Size[]>) => string}
 */
const loopSet = (walk, { bytes, pairs, halves, words, doubles, unaligned }) => `{
bytes: ${loops(walk, moving(0, ELEMENTS), bytes)},
pairs: ${loops(walk, moving(0, PAIRS), pairs)},
halves: ${loops(walk, moving(1, ELEMENTS), halves)},
words: ${loops(walk, moving(2, ELEMENTS), words)},
doubles: ${loops(walk, moving(3, DOUBLES), doubles)},
unaligned: ${loops(walk, moving(0, UNALIGNED_WORDS), unaligned)},
}`;

/**
 * When a value `b` replaces the bound `a`. `Math.min` and `Math.max` are slow for floats.
 * @type {(dtype: string, beats: string) => string}
 */
const replaces = (dtype, beats) =>
  `b ${beats} a${dtype.startsWith("float") ? ` || b !== b || (b === 0 && a === 0 && 1 / b ${beats} 1 / a)` : ""}`;

/** @type {(dtype: string) => number} */
const widthOf = (dtype) => Number(dtype.replace(/\D+/, "")) / 8;

/**
 * One entry of the `Accumulations` in src/kernels/accumulate/js.ts. Only sums of wide types are common enough for loops
 * of several sizes. An unsigned type has no sums of its own, since they wrap to the same bits as the signed type's.
 * @type {(dtype: string) => string}
 */
function accumulations(dtype) {
  const shift = Math.log2(widthOf(dtype));
  const isLong = dtype.endsWith("int64");
  const add = combining(shift, (old, value) =>
    isLong ? `${old} = BigInt.asIntN(64, ${old} + ${value});` : `${old} += ${value};`,
  );
  const bounds = ["<", ">"].map((beats) =>
    combining(shift, (old, value) => `{ const a = ${old}, b = ${value}; if (${replaces(dtype, beats)}) ${old} = b; }`),
  );
  const inFours = { ...exactly(1), words: TURN / 4 };
  const each = [add, ...bounds].map((work) => {
    if (work === add && dtype.startsWith("u")) return "undefined";
    const isCommon = work === add && shift >= 2 && !isLong;
    const strided = isCommon ? [1, 2, 3, 4].map(exactly) : [inFours];
    const listed = isCommon ? [exactly(1), inSteps(8, 1)] : [inSteps(1, 1)];
    return `{ strided: ${loops("strided", work, strided)}, listed: ${loops("scatter", work, listed)} }`;
  });
  return `[${each.join(", ")}]`;
}

/**
 * An `AnyRow` of src/kernels/accumulate/js.ts.
 * @type {(dtype: string) => string}
 */
function anyRow(dtype) {
  const name = (dtype.endsWith("int64") ? "Big" : "") + dtype[0].toUpperCase() + dtype.slice(1);
  /** @type {(...orders: string[]) => string} Engines take several times as long with a byte order that is no constant. */
  function row(...orders) {
    const [ofSource, ofTarget] = orders.map((order) => (widthOf(dtype) > 1 ? `, ${order}` : ""));
    return `for (; count > 0; count--, from += sourceStride, to += targetStride) {
const a = target.get${name}(to${ofTarget}), b = source.get${name}(from${ofSource});
if (combination === 0) target.set${name}(to, a + b${ofTarget});
else if (combination === 1 ? ${replaces(dtype, "<")} : ${replaces(dtype, ">")}) target.set${name}(to, b${ofTarget});
}`;
  }
  return `function (source, from, sourceStride, target, to, targetStride, count, combination, littleSource, littleTarget) {
count |= 0; combination |= 0;
${widthOf(dtype) > 1 ? `if (littleSource && littleTarget) ${row("true", "true")} else` : ""} ${row("littleSource", "littleTarget")}
}`;
}

/**
 * The usual conversions with at most `subtract`, `scale` and `bias`, by source, target and whether they work in float32.
 * @type {[from: string, to: string, single: boolean][]}
 */
const CONVERSIONS = [
  ["Int8", "Float32", true],
  ["Uint8", "Float32", true],
  ["Int16", "Float32", true],
  ["Uint16", "Float32", true],
  ["Float32", "Float32", true],
  ["Int16", "Uint8", true],
  ["Uint16", "Uint8", true],
  ["Float32", "Uint8", true],
  ["Float32", "Int16", true],
  ["Int32", "Float32", false],
  ["Int32", "Float64", false],
  ["Float32", "Float64", false],
  ["Float64", "Float32", false],
  ["Float64", "Float64", false],
];

/** @type {(conversion: (typeof CONVERSIONS)[number]) => string} */
function conversionLoop([from, to, single]) {
  const order = (/** @type {string} */ type) => (type.endsWith("8") ? "" : ", true");
  const rounded = (/** @type {string} */ value) => (single ? `Math.fround(${value})` : `(${value})`);
  const sum = `${rounded(`${rounded(`source.get${from}(at${order(from)}) - subtract`)} * scale`)} + bias`;
  const range = { Uint8: "0, 255", Int16: "-32768, 32767" }[to];
  // One stride that is no small integer would make V8 add all later ones as doubles, at four times the time.
  return `function (source, from, target, to, inner, rows, subtract, scale, bias) {
const count = inner.count | 0, sourceStep = inner.source | 0, targetStep = inner.target | 0;
const sourcePitch = rows.source | 0, targetPitch = rows.target | 0;
from |= 0; to |= 0; subtract = +subtract; scale = +scale; bias = +bias;
for (let row = rows.count | 0; row > 0; row--, from = (from + sourcePitch) | 0, to = (to + targetPitch) | 0)
for (let left = count, at = from, place = to; left > 0; left--, at = (at + sourceStep) | 0, place = (place + targetStep) | 0) {
let value = ${sum};
${range ? `value = saturated(Math.fround(value), ${range});` : ""}
target.set${to}(place, value${order(to)});
}
}`;
}

/**
 * As `scaledLoop` in src/kernels/convert/js.ts finds it.
 * @type {(conversion: (typeof CONVERSIONS)[number]) => number}
 */
function conversionKey([from, to, single]) {
  /** @type {Record<string, number>} */
  const codes = { Int8: 0, Int16: 1, Int32: 2, Uint8: 4, Uint16: 5, Float32: 10, Float64: 11 };
  return 64 * codes[from] + 2 * codes[to] + Number(single);
}

export async function buildLoops() {
  const [one, two, three, four, five] = [1, 2, 3, 4, 5].map(exactly);
  const longer = [byEnds(4), inSteps(8, 4)];
  const heading = "// Written by scripts/build-loops.mjs.\n";
  const short = {
    bytes: [one],
    pairs: [one, { ...two, words: 3 }],
    halves: [one],
    words: [one, two, three, four, ...longer],
  };
  const strided = {
    ...short,
    doubles: [one, two, three, four, five, ...longer],
    unaligned: [one, byEnds(1), byEnds(2), ...longer],
  };
  const indexed = {
    ...short,
    doubles: [one, two, three, inSteps(8, 4)],
    unaligned: [byEnds(1), byEnds(2), inSteps(4, 4)],
  };
  const inTwos = [{ ...one, words: TURN / 2 }];
  // Columns that are not aligned are rare, and take the usual loops.
  const columns = `{
...STRIDED_LOOPS,
bytes: ${loops("strided", moving(0, ELEMENTS), inTwos)},
halves: ${loops("strided", moving(1, ELEMENTS), inTwos)},
words: ${loops("strided", moving(2, ELEMENTS), [...inTwos, two])},
doubles: ${loops("strided", moving(3, DOUBLES), inTwos)},
}`;
  const copying = `import type { LoopSet } from "./rows.js";
export const STRIDED_LOOPS: LoopSet = ${loopSet("strided", strided)};
export const COLUMN_LOOPS: LoopSet = ${columns};
`;
  const indexing = `import type { LoopSet } from "../copy/js/rows.js";
export const GATHER_LOOPS: LoopSet = ${loopSet("gather", indexed)};
export const SCATTER_LOOPS: LoopSet = ${loopSet("scatter", indexed)};
`;
  const accumulating = `import type { Accumulations, AnyRows } from "./js.js";
export const ACCUMULATIONS: Accumulations = {
${NATIVE_DTYPES.map((dtype) => `${dtype}: ${accumulations(dtype)}`).join(",\n")}
};
export const ANY_ROWS: AnyRows = {
${NATIVE_DTYPES.map((dtype) => `${dtype}: ${anyRow(dtype)}`).join(",\n")}
};
`;
  const converting = `import { type ScaledLoop, saturated } from "./numbers.js";
export const SCALED_LOOPS: Partial<Record<number, ScaledLoop>> = {${CONVERSIONS.map((each) => `${conversionKey(each)}: ${conversionLoop(each)}`).join(",\n")}};
`;
  await writeFile("src/kernels/convert/loops.generated.ts", heading + converting);
  await writeFile("src/kernels/copy/js/loops.generated.ts", heading + copying);
  await writeFile("src/kernels/indexed/loops.generated.ts", heading + indexing);
  await writeFile("src/kernels/accumulate/loops.generated.ts", heading + accumulating);
}
