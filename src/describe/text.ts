// An array's values as text, for people.
import type { DType, DTypeInfo } from "../core/dtypes.js";
import { elementCount } from "../form/strides.js";
import type { Scalar } from "./scalars.js";

/** An array with more elements than this is cut short. */
const MOST_WHOLE = 100;
/** A long axis then shows so many indices at each end, or fewer if there are many axes. */
const MOST_AT_EACH_END = 3;
/** However many axes there are, the text stops after so many elements. */
const MOST_SHOWN = 216;

/** The elements of a shape, or if it has none, the innermost empty lists that stand for it. */
export function listedCount(lengths: readonly number[]): number {
  const empty = lengths.indexOf(0);
  return elementCount(empty < 0 ? lengths : lengths.slice(0, empty));
}

/** As in `[[1, 2, 3, ..., 7, 8, 9], ...]`. `get` is asked only for the elements that are shown. */
export function valuesAsText(
  lengths: readonly number[],
  element: DTypeInfo,
  get: (index: number[]) => Scalar<DType>,
): string {
  const longAxes = lengths.filter((length) => length > 1).length;
  const atEachEnd =
    listedCount(lengths) <= MOST_WHOLE ? Infinity : Math.max(Math.min(MOST_AT_EACH_END, 6 - longAxes), 1);
  let shown = 0;
  function text(index: number[]): string {
    if (index.length === lengths.length || lengths[index.length] === 0) shown++;
    if (index.length === lengths.length) return scalarAsText(get(index), element);
    const length = lengths[index.length];
    const items: string[] = [];
    for (let i = 0; i < length; i++) {
      if (shown >= MOST_SHOWN) return `[${[...items, "..."].join(", ")}]`;
      if (i === atEachEnd && length > 2 * atEachEnd + 1) {
        items.push("...");
        i = length - atEachEnd;
      }
      items.push(text([...index, i]));
    }
    return `[${items.join(", ")}]`;
  }
  return text([]);
}

function scalarAsText(value: Scalar<DType>, element: DTypeInfo): string {
  if (Array.isArray(value)) return `[${value.map((each) => scalarAsText(each, element)).join(", ")}]`;
  if (typeof value !== "number") return String(value);
  if (Object.is(value, -0)) return "-0";
  if (element.kind !== "signed" && element.kind !== "unsigned" && element.wordBytes < 8)
    // The fewest digits that give this float32 back, so that 0.1 does not print as 0.10000000149011612.
    for (let digits = 1; digits < 10; digits++) {
      const short = Number(value.toPrecision(digits));
      if (Math.fround(short) === value) return String(short);
    }
  return String(value);
}
