// The loops that copy a row of items: by strides, and to or from listed places.
import { byEnds, exactly, inSteps, loops, plus } from "./rows.mjs";

/** @import { Size, Walk, Work } from "./rows.mjs" */

/**
 * @typedef {object} Access The code that reads and writes words in one kind of array. `index` is a word's place in its item.
 * @property {number} word As in `Work`.
 * @property {(at: string, index: number) => string} load
 * @property {(at: string, value: string, index: number) => string} store
 * @property {(values: string[]) => string} check A statement that runs between loads and their stores.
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
  store: (at, value) => `target.setUint32(${at}, ${value}, true);`,
};

/** @type {Access} Items of two or three bytes, through a DataView: a 16-bit word, and then a single byte. */
const PAIRS = {
  ...ELEMENTS,
  word: 2,
  load: (at, index) => (index ? `source.getInt8(${at})` : `source.getInt16(${at}, true)`),
  store: (at, value, index) =>
    index ? `target.setUint8(${at}, ${value});` : `target.setUint16(${at}, ${value}, true);`,
};

/**
 * The work of a copy. An item's words are all loaded before any is stored. A gather does so for a whole turn, and loads
 * the first word of every item before any second word, so that the processor waits for all their cache misses at once.
 * @type {(shift: number, access: Access) => Work}
 */
const moving = (shift, { word, load, store, check }) => ({
  shift,
  word,
  on(items, offsets) {
    /** @type {(batch: typeof items) => string} */
    function loadThenStore(batch) {
      const values = batch.map((_, j) => offsets.map((_, w) => `v${j}_${w}`));
      const loads = offsets.flatMap((offset, w) =>
        batch.map(([{ at }], j) => `const ${values[j][w]} = ${load(plus(at, offset), w)};`),
      );
      const stores = batch.flatMap(([from, to], j) => [
        to.find,
        ...offsets.map((offset, w) => store(plus(to.at, offset), values[j][w], w)),
        from.leave,
        to.leave,
      ]);
      return `{\n${[...batch.map(([from]) => from.find), ...loads, check(values.flat()), ...stores].join("\n")}\n}`;
    }
    const gathers = items[0][0].find !== "";
    return gathers ? loadThenStore(items) : items.map((item) => loadThenStore([item])).join("\n");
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

const [one, two, three, four] = [1, 2, 3, 4].map(exactly);
const LONGER = [byEnds(4), inSteps(8, 4)];
const SHORT_WORDS = {
  bytes: [one],
  pairs: [one, { ...two, words: 3 }],
  halves: [one],
  words: [one, two, three, four, ...LONGER],
};

/** The source of `STRIDED_LOOPS`. */
export function copyLoops() {
  const sizes = {
    ...SHORT_WORDS,
    doubles: [one, two, three, four, ...LONGER],
    unaligned: [one, byEnds(1), byEnds(2), ...LONGER],
  };
  return `import type { LoopSet } from "./rows.js";
export const STRIDED_LOOPS: LoopSet = ${loopSet("strided", sizes)};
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
