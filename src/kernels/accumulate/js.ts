// The twin of assembly/accumulate/index.ts. Aligned, little-endian elements have loops of their own, on typed arrays.
import { type ArrayOf, DTYPES, type DType } from "../../core/dtypes.js";
import type { Backing } from "../../memory/backing.js";
import { type Frame, wideEntriesOf } from "../../nest/frame.js";
import { type Loops, type Sweep, stridedRows } from "../copy/js/rows.js";
import { listedRows } from "../indexed/js.js";
import { isNear } from "../copy/runs.js";
import { ACCUMULATIONS, ANY_ROWS } from "./loops.generated.js";

/** The dtypes that have a typed array of their own. */
export type NativeDType = `${"" | "u"}int${8 | 16 | 32 | 64}` | "float32" | "float64";

/**
 * The loops of one dtype and combination: without a lookup, where loop i takes items of i + 1 elements, and with one.
 */
interface Walks<A> {
  readonly strided: Loops<A>;
  readonly listed: Loops<A>;
}

/** The loops by dtype, and then by index in COMBINATIONS. */
export type Accumulations = { readonly [D in NativeDType]: readonly (Walks<ArrayOf<D>> | undefined)[] };

/** Combines a row of elements at any alignment and in either byte order. Addresses and strides are bytes. */
type AnyRow = (
  source: DataView,
  from: number,
  sourceStride: number,
  target: DataView,
  to: number,
  targetStride: number,
  count: number,
  combination: number,
  littleSource: boolean,
  littleTarget: boolean,
) => void;

export type AnyRows = Readonly<Record<NativeDType, AnyRow>>;

export interface Combining {
  /** An index into COMBINATIONS. */
  readonly combination: number;
  readonly dtype: NativeDType;
  readonly bigSource: boolean;
  readonly bigTarget: boolean;
}

/**
 * A sweep that combines elements with the target's, in place of copying them. `inner` may have a lookup in the target.
 */
export interface Accumulate extends Sweep, Combining {}

const ADD = 0;

/** Integers wrap, so a sum is the same with and without a sign. */
const SUMMED_AS: Readonly<Partial<Record<DType, NativeDType>>> = {
  uint8: "int8",
  uint16: "int16",
  uint32: "int32",
  uint64: "int64",
};

export function accumulateLoops(
  call: Accumulate,
  source: Backing,
  from: number,
  target: Backing,
  to: number,
  frame: Frame,
): void {
  const { combination, dtype, bytes, inner, outer } = call;
  const entries = inner.lookup && wideEntriesOf(inner, frame);
  const width = DTYPES[dtype].bytes;
  const targetStep = Math.imul(inner.target, inner.lookup?.alignment ?? 1);
  const bits = inner.source | targetStep | outer.source | outer.target | (source.origin + from) | (target.origin + to);
  if (!call.bigSource && !call.bigTarget && (bits & (width - 1)) === 0 && isNear(source, target)) {
    const typed = typedAs(combination, dtype);
    const { listed, strided } = walksOf(combination, typed);
    const loops = entries ? listed : strided;
    const shift = 31 - Math.clz32(width);
    const runRows = entries ? listedRows(entries, bytes > width) : stridedRows;
    runRows(call, loops, shift, source.elements(typed), from, target.elements(typed), to, 0);
    return;
  }
  const combineRow = ANY_ROWS[dtype];
  const values = source.words;
  const places = target.words;
  const littleSource = !call.bigSource;
  const littleTarget = !call.bigTarget;
  for (let row = 0; row < outer.count; row++, from += outer.source, to += outer.target)
    if (!entries && bytes === width)
      combineRow(
        values,
        from,
        inner.source,
        places,
        to,
        inner.target,
        inner.count,
        combination,
        littleSource,
        littleTarget,
      );
    else
      for (let i = 0, start = from; i < inner.count; i++, start += inner.source) {
        const place = to + (entries ? entries[i] : i) * inner.target;
        combineRow(values, start, width, places, place, width, bytes / width, combination, littleSource, littleTarget);
      }
}

/** The most elements in an item that the loops without a lookup can take. */
export function longestStridedItem({ combination, dtype }: Combining): number {
  return walksOf(combination, typedAs(combination, dtype)).strided.length;
}

function walksOf(combination: number, dtype: NativeDType): Walks<ArrayBufferView> {
  return ACCUMULATIONS[dtype][combination] as Walks<ArrayBufferView>;
}

function typedAs(combination: number, dtype: NativeDType): NativeDType {
  return (combination === ADD && SUMMED_AS[dtype]) || dtype;
}

/** How many times slower the JavaScript loops are for this dtype than for most. 64-bit integers need bigints. */
export function slownessOf(dtype: NativeDType): number {
  return dtype === "int64" || dtype === "uint64" ? 5 : 1;
}
