// The loops that copy a row of items: by strides, and to or from listed places.
import { WORDS_IN_TURN, byEnds, exactly, inSteps, loops, plus } from "./rows.mjs";

/** @import { Size, Walk, Work } from "./rows.mjs" */

/**
 * @typedef {object} Access The code that reads and writes words in one kind of array. `index` is a word's place in its item.
 * @property {number} word As in `Work`.
 * @property {(at: string, index: number) => string} load
 * @property {(at: string, value: string, index: number) => string} store
 * @property {(values: string[]) => string} check A statement that runs between a turn's loads and its stores.
 */

/** @type {Access} The elements of a typed array. */
const ELEMENTS = {
  word: 1,
  load: (at) => `source[${at}]`,
  store: (at, value) => `target[${at}] = ${value};`,
  check: () => "",
};

/**
 * Eight bytes at a time, in a Float64Array. That keeps all bits except those of a NaN, so at a NaN the loop gives up, and
 * its caller copies the row again as integers.
 * @type {Access}
 */
const DOUBLES = {
  ...ELEMENTS,
  check: (values) => `if (${values.map((each) => `${each} !== ${each}`).join(" || ")}) return false;`,
};

/** @type {Access} Four bytes at any address, through a DataView. */
const UNALIGNED_WORDS = {
  ...ELEMENTS,
  word: 4,
  load: (at) => `source.getInt32(${at}, true)`,
  store: (at, value) => `target.setInt32(${at}, ${value}, true);`,
};

/** @type {Access} Items of two or three bytes, through a DataView: a 16-bit word, and then a single byte. */
const PAIRS = {
  ...ELEMENTS,
  word: 2,
  load: (at, index) => (index ? `source.getInt8(${at})` : `source.getInt16(${at}, true)`),
  store: (at, value, index) => (index ? `target.setInt8(${at}, ${value});` : `target.setInt16(${at}, ${value}, true);`),
};

/**
 * The work of a copy. A turn loads all its words before it stores any. A gather loads the first word of every item before
 * any second word, so that the processor waits for all their cache misses at once.
 * @type {(shift: number, access: Access) => Work}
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

const [one, two, three, four, five] = [1, 2, 3, 4, 5].map(exactly);
const LONGER = [byEnds(4), inSteps(8, 4)];
const SHORT_WORDS = {
  bytes: [one],
  pairs: [one, { ...two, words: 3 }],
  halves: [one],
  words: [one, two, three, four, ...LONGER],
};

/** The source of `STRIDED_LOOPS`, and of `COLUMN_LOOPS`, whose loops for single words take just two items in a turn. */
export function copyLoops() {
  const sizes = {
    ...SHORT_WORDS,
    doubles: [one, two, three, four, five, ...LONGER],
    unaligned: [one, byEnds(1), byEnds(2), ...LONGER],
  };
  const inTwos = [{ ...one, words: WORDS_IN_TURN / 2 }];
  // Columns that are not aligned are rare, and take the usual loops.
  const columns = `{
...STRIDED_LOOPS,
bytes: ${loops("strided", moving(0, ELEMENTS), inTwos)},
halves: ${loops("strided", moving(1, ELEMENTS), inTwos)},
words: ${loops("strided", moving(2, ELEMENTS), [...inTwos, two])},
doubles: ${loops("strided", moving(3, DOUBLES), inTwos)},
}`;
  return `import type { LoopSet } from "./rows.js";
export const STRIDED_LOOPS: LoopSet = ${loopSet("strided", sizes)};
export const COLUMN_LOOPS: LoopSet = ${columns};
`;
}

/** The source of `GATHER_LOOPS` and `SCATTER_LOOPS`. */
export function indexedLoops() {
  const sizes = {
    ...SHORT_WORDS,
    doubles: [one, two, three, inSteps(8, 4)],
    unaligned: [byEnds(1), byEnds(2), inSteps(4, 4)],
  };
  return `import type { LoopSet } from "../copy/js/rows.js";
export const GATHER_LOOPS: LoopSet = ${loopSet("gather", sizes)};
export const SCATTER_LOOPS: LoopSet = ${loopSet("scatter", sizes)};
`;
}
