// The loops that combine a row of elements with those in a target, by sum, minimum or maximum. Their types are in
// src/kernels/accumulate/js.ts.
import { accessorOf, byNativeDType, isBigInt, setterOf } from "./dtypes.mjs";
import { WORDS_IN_TURN, exactly, inSteps, loops, plus } from "./rows.mjs";

/** @import { DTypeInfo } from "../../../src/core/dtypes.js" */
/** @import { Work } from "./rows.mjs" */

/**
 * `combine` gives the statement that updates one element of the target.
 * @type {(shift: number, combine: (old: string, value: string) => string) => Work}
 */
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

/**
 * The condition on which a value `b` replaces the minimum or maximum `a`; `beats` is "<" or ">". It treats NaN and -0 as
 * `Math.min` and `Math.max` do, which are slower.
 * @type {(dtype: DTypeInfo, beats: string) => string}
 */
const replaces = (dtype, beats) =>
  `b ${beats} a${dtype.kind === "float" ? ` || b !== b || (b === 0 && a === 0 && 1 / b ${beats} 1 / a)` : ""}`;

/**
 * One entry of `Accumulations`: the loops for sum, minimum and maximum. Only sums of 32-bit numbers and of float64 are
 * common enough to get loops for several lengths of item. An unsigned dtype uses the signed one's sums, which wrap to the
 * same bits.
 * @type {(dtype: DTypeInfo) => string}
 */
function accumulations(dtype) {
  const shift = Math.log2(dtype.bytes);
  const add = combining(shift, (old, value) =>
    isBigInt(dtype) ? `${old} = BigInt.asIntN(64, ${old} + ${value});` : `${old} += ${value};`,
  );
  const bounds = ["<", ">"].map((beats) =>
    combining(shift, (old, value) => `{ const a = ${old}, b = ${value}; if (${replaces(dtype, beats)}) ${old} = b; }`),
  );
  const inFours = { ...exactly(1), words: WORDS_IN_TURN / 4 };
  const each = [add, ...bounds].map((work) => {
    if (work === add && dtype.kind === "unsigned") return "undefined";
    const isCommon = work === add && shift >= 2 && !isBigInt(dtype);
    const strided = isCommon ? [1, 2, 3, 4].map(exactly) : [inFours];
    const listed = isCommon ? [exactly(1), inSteps(8, 1)] : [inSteps(1, 1)];
    return `{ strided: ${loops("strided", work, strided)}, listed: ${loops("scatter", work, listed)} }`;
  });
  return `[${each.join(", ")}]`;
}

/**
 * An `AnyRow`: one loop for all three combinations, at any alignment and in either byte order.
 * @type {(dtype: DTypeInfo) => string}
 */
function anyRow(dtype) {
  const name = accessorOf(dtype);
  /**
   * DataView is several times slower when the byte order is a variable, so the little-endian case gets its own copy.
   * @type {(...orders: string[]) => string}
   */
  function row(...orders) {
    const [ofSource, ofTarget] = orders.map((order) => (dtype.bytes > 1 ? `, ${order}` : ""));
    return `for (; count > 0; count--, from += sourceStride, to += targetStride) {
const a = target.get${name}(to${ofTarget}), b = source.get${name}(from${ofSource});
if (combination === 0) target.${setterOf(dtype)}(to, a + b${ofTarget});
else if (combination === 1 ? ${replaces(dtype, "<")} : ${replaces(dtype, ">")}) target.${setterOf(dtype)}(to, b${ofTarget});
}`;
  }
  return `function (source, from, sourceStride, target, to, targetStride, count, combination, littleSource, littleTarget) {
count |= 0; combination |= 0;
${dtype.bytes > 1 ? `if (littleSource && littleTarget) ${row("true", "true")} else` : ""} ${row("littleSource", "littleTarget")}
}`;
}

export function accumulateLoops() {
  return `import type { Accumulations, AnyRows } from "./js.js";
export const ACCUMULATIONS: Accumulations = ${byNativeDType(accumulations)};
export const ANY_ROWS: AnyRows = ${byNativeDType(anyRow)};
`;
}
