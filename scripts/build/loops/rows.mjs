// The template of a loop over one row of items, which is a `Row` of src/kernels/copy/js/rows.ts. Copies and accumulations
// share it. A loop is put together from three choices: a `Walk`, a `Work` and a `Size`.
//
// A "word" is one load or store, and a "turn" is one pass through a loop's body. An address is an index into the typed
// array, or a byte offset into a DataView. Addresses are int32, and `| 0` keeps them so.

/**
 * @typedef {"strided" | "gather" | "scatter"} Walk How items are found: by a stride on both sides, or by a list of entries
 * in the source or in the target.
 *
 * @typedef {object} Place Where an item lies on one side, as code.
 * @property {string} at An expression for its address. It holds after `find` has run, and until `leave` does.
 * @property {string} find The statement that works out the address, or "".
 * @property {string} leave The statement that steps to the next item, or "".
 *
 * @typedef {[from: Place, to: Place]} Item
 *
 * @typedef {object} Work What is done to the words of an item.
 * @property {number} shift One step of an address is 2 ** shift bytes.
 * @property {number} word How many addresses a word takes up: 1 in a typed array, and its bytes in a DataView.
 * @property {(items: Item[], offsets: string[]) => string} on The statements for the words at these offsets of each item.
 *
 * @typedef {object} Size The lengths of item that one loop takes.
 * @property {number} most The words in the longest item.
 * @property {number} words What one item counts for against `WORDS_IN_TURN`. A larger number means fewer items in a turn.
 * @property {(work: Work, items: Item[]) => string} body The statements for one turn.
 */

/**
 * Engines check each array anew on every turn, so a turn handles about this many words. More would make the code longer,
 * and fewer the loops slower. `npm run bench -- kernels --runtime no-wasm` measures it.
 */
export const WORDS_IN_TURN = 12;
const MOST_ITEMS_IN_TURN = 8;

/** More words than any item has. It is a plain literal, so that mark-pure.mjs need not wrap the tables in functions. */
const ANY_LENGTH = 4e9;

/** @type {(count: number) => number[]} */
const upTo = (count) => Array.from({ length: count }, (_, i) => i);

/**
 * The expression for an int32 sum.
 * @type {(base: string, offset: string) => string}
 */
export const plus = (base, offset) => (offset === "0" ? base : `(${base} + ${offset}) | 0`);

/**
 * The offsets of an item's first `words` words.
 * @type {(work: Work, words: number) => string[]}
 */
const firstWords = ({ word }, words) => upTo(words).map((i) => String(i * word));

/**
 * Items of just this many words.
 * @type {(words: number) => Size}
 */
export const exactly = (words) => ({
  most: words,
  words,
  body: (work, items) => work.on(items, firstWords(work, words)),
});

/**
 * Items of `half` to `2 * half` words, with no inner loop: the first `half` words, and then the last `half`. The two may
 * overlap, so this suits copies only. A sum would count the shared words twice.
 * @type {(half: number) => Size}
 */
export const byEnds = (half) => ({
  most: 2 * half,
  words: 2 * half,
  body(work, items) {
    const head = firstWords(work, half);
    const tail = head.map((offset) => (offset === "0" ? "tail" : `tail + ${offset}`));
    return `const tail = (length - ${half * work.word}) | 0;\n${work.on(items, [...head, ...tail])}`;
  },
});

/**
 * Items of any length, by inner loops: `step` words at a time, and then what is left `last` words at a time. If `last` is
 * over 1, the final step backs up to end with the item and so repeats some words. The work must then be a copy, and the
 * items must have at least `last` words.
 * @type {(step: number, last: number) => Size}
 */
export const inSteps = (step, last) => ({
  most: ANY_LENGTH,
  words: WORDS_IN_TURN,
  body(work, [[from, to]]) {
    const stretch = /** @type {Item} */ (["i", "k"].map((at) => ({ at, find: "", leave: "" })));
    /** @type {(words: number, least: number, at: string) => string} */
    const steps = (words, least, at) =>
      `for (; ((length - done) | 0) >= ${least}; done = (done + ${words * work.word}) | 0) {
const at = ${at}, i = (${from.at} + at) | 0, k = (${to.at} + at) | 0;
${work.on([stretch], firstWords(work, words))}
}`;
    return `${from.find}${to.find}
let done = 0;
${step > last ? steps(step, step * work.word, "done") : ""}
${steps(last, 1, last > 1 ? `Math.min(done, (length - ${last * work.word}) | 0)` : "done")}
${from.leave}${to.leave}`;
  },
});

/**
 * The place of item `j` of a turn, on the side that has a list. There the stride is in bytes.
 * @type {(start: string, stride: string, shift: number, j: number) => Place}
 */
const listed = (start, stride, shift, j) => ({
  at: `at${j}`,
  find: `const at${j} = (${start} + (Math.imul(entries![${plus("n", String(j))}], ${stride}) >> ${shift})) | 0;`,
  leave: "",
});

/**
 * The place of an item on a strided side. All items of a turn share one variable that steps from each to the next,
 * because a variable for each would not fit the registers.
 * @type {(at: string, step: string) => Place}
 */
const walking = (at, step) => ({ at, find: "", leave: `${at} = (${at} + ${step}) | 0;` });

/**
 * One entry of a `Loops`: the longest item, the items in a turn, and the function. That takes several items in a turn
 * while it can, and then the rest singly.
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
  const items = Math.min(MOST_ITEMS_IN_TURN, Math.floor(WORDS_IN_TURN / size.words));
  // It is a `function` because V8 parses those only when they are first called, but an arrow here on import.
  return `[${size.most * work.word}, ${items}, function (source, from, sourceStride, sourceTurn, target, to, targetStride, targetTurn, count, length${walk === "strided" ? "" : ", entries"}) {
from |= 0; sourceStride |= 0; sourceTurn |= 0; to |= 0; targetStride |= 0; targetTurn |= 0; count |= 0; length |= 0;
let n = 0;
${items > 1 ? turns(items) : ""}
${turns(1)}
return true;
}]`;
}

/**
 * A `Loops`. The sizes go from the shortest items to the longest.
 * @type {(walk: Walk, work: Work, sizes: Size[]) => string}
 */
export const loops = (walk, work, sizes) => `[${sizes.map((size) => loop(walk, work, size)).join(", ")}]`;
