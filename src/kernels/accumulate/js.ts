// The twin of assembly/accumulate/index.ts. Aligned, little-endian elements have loops of their own, on typed arrays.
import { type ArrayOf, DTYPES, type DType } from "../../core/dtypes.js";
import type { Backing } from "../../memory/backing.js";
import { type Frame, entriesOf } from "../../nest/frame.js";
import { type Loops, type Sweep, runRows } from "../copy/js/rows.js";
import { isNear } from "../copy/runs.js";
import { ACCUMULATIONS } from "./loops.generated.js";

/** The dtypes that have a typed array of their own. */
export type NativeDType = `${"" | "u"}int${8 | 16 | 32 | 64}` | "float32" | "float64";

/** The strided loops take items of one element. */
interface Walks<A> {
  readonly strided: Loops<A>;
  readonly listed: Loops<A>;
}

/** For each dtype and combination. */
export type Accumulations = { readonly [D in NativeDType]: readonly (Walks<ArrayOf<D>> | undefined)[] };

export interface Combining {
  /** A place in COMBINATIONS. */
  readonly combination: number;
  readonly dtype: NativeDType;
  readonly bigSource: boolean;
  readonly bigTarget: boolean;
}

/** A sweep that combines each element of its items with the one in its place. `inner` may have a lookup in the target. */
export interface Accumulate extends Sweep, Combining {}

const ADD = 0;
const MIN = 1;

/** One element of any type, at any alignment. */
function combine(how: Combining, source: DataView, from: number, target: DataView, to: number): void {
  const { combination, dtype, bigSource, bigTarget } = how;
  if (dtype === "int64" || dtype === "uint64") {
    const a = dtype === "int64" ? target.getBigInt64(to, !bigTarget) : target.getBigUint64(to, !bigTarget);
    const b = dtype === "int64" ? source.getBigInt64(from, !bigSource) : source.getBigUint64(from, !bigSource);
    target.setBigInt64(to, combination === ADD ? a + b : a < b === (combination === MIN) ? a : b, !bigTarget);
    return;
  }
  const a = read(target, to, dtype, !bigTarget);
  const b = read(source, from, dtype, !bigSource);
  const value = combination === ADD ? a + b : combination === MIN ? Math.min(a, b) : Math.max(a, b);
  if (dtype === "float32") target.setFloat32(to, value, !bigTarget);
  else if (dtype === "float64") target.setFloat64(to, value, !bigTarget);
  else if (dtype === "int32" || dtype === "uint32") target.setInt32(to, value, !bigTarget);
  else if (dtype === "int16" || dtype === "uint16") target.setInt16(to, value, !bigTarget);
  else target.setInt8(to, value);
}

function read(words: DataView, at: number, dtype: DType, littleEndian: boolean): number {
  if (dtype === "float32") return words.getFloat32(at, littleEndian);
  if (dtype === "float64") return words.getFloat64(at, littleEndian);
  if (dtype === "int32") return words.getInt32(at, littleEndian);
  if (dtype === "uint32") return words.getUint32(at, littleEndian);
  if (dtype === "int16") return words.getInt16(at, littleEndian);
  if (dtype === "uint16") return words.getUint16(at, littleEndian);
  return dtype === "int8" ? words.getInt8(at) : words.getUint8(at);
}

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
  const entries = inner.lookup && entriesOf(inner, frame);
  const width = DTYPES[dtype].bytes;
  const targetStep = Math.imul(inner.target, inner.lookup?.alignment ?? 1);
  const bits = inner.source | targetStep | outer.source | outer.target | (source.origin + from) | (target.origin + to);
  if (!call.bigSource && !call.bigTarget && (bits & (width - 1)) === 0 && isNear(source, target)) {
    const typed = (combination === ADD && SUMMED_AS[dtype]) || dtype;
    const { listed, strided } = ACCUMULATIONS[typed][combination] as Walks<ArrayBufferView>;
    const [loops, shift] = [entries ? listed : strided, 31 - Math.clz32(width)];
    runRows(call, entries, bytes > width, loops, shift, source.elements(typed), from, target.elements(typed), to);
    return;
  }
  for (let row = 0; row < outer.count; row++, from += outer.source, to += outer.target)
    for (let i = 0; i < inner.count; i++) {
      const place = to + (entries ? entries[i] : i) * inner.target;
      for (let at = 0; at < bytes; at += width)
        combine(call, source.words, from + i * inner.source + at, target.words, place + at);
    }
}
