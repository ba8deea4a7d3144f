// The twin of assembly/reduce/index.ts. It takes any strides, and keeps a row's total in a register.
import { type ArrayOf, DTYPES } from "../../core/dtypes.js";
import type { Backing } from "../../memory/backing.js";
import { type Axis, axis, takeLoop } from "../../nest/axis.js";
import { type Kernel, type Step, call, repeatAll } from "../../nest/steps.js";
import type { NativeDType } from "../accumulate/js.js";
import { type Filter, type Folding, RANGE, SUM, totalType } from "./folding.js";
import { FOLDS } from "./loops.generated.js";

/** Combines each of `rows` rows of `count` elements into one total. Addresses and strides count elements. */
type Fold<Value> = (
  source: Record<number, Value>,
  from: number,
  stride: number,
  count: number,
  target: Record<number, Value>,
  to: number,
  rows: number,
  sourcePitch: number,
  targetPitch: number,
  apart: number,
  filters: boolean,
  ignored: Value,
  skipsNaN: boolean,
) => void;

/** For each dtype and kind. */
export type Folds = { readonly [D in NativeDType]: readonly Fold<ArrayOf<D>[number]>[] };

interface Rows extends Folding {
  /** A reduced axis. */
  readonly inner: Axis;
  readonly outer: Axis;
}

const JS_FOLD: Kernel<Rows> = {
  engine: "js",
  run({ kind, dtype, filters, apart, inner, outer }, source, from, target, to, { argument }) {
    const total = totalType(kind, dtype);
    const [width, totalWidth] = [DTYPES[dtype].bytes, DTYPES[total].bytes];
    const filter = filters ? (argument as Filter) : undefined;
    (FOLDS[dtype][kind] as Fold<number | bigint>)(
      source.elements(dtype),
      Math.floor(from / width),
      inner.source / width,
      inner.count,
      target.elements(total),
      Math.floor(to / totalWidth),
      outer.count,
      outer.source / width,
      outer.target / totalWidth,
      apart / totalWidth,
      filters,
      filter?.ignored ?? NaN,
      filter?.skipsNaN ?? false,
    );
  },
};

const ELEMENT_COST = 0.7;
/** The first values of a row often beat its bound, which no processor foresees. */
const ROW_COST = { sum: 2, bound: 5 };

export function planRows(tile: readonly Axis[], { kind, dtype, filters, apart }: Folding): Step {
  const reduced = tile.filter((each) => each.target === 0);
  const inner = reduced.length ? takeLoop(reduced) : axis(1, 0, 0);
  const rest = tile.filter((each) => each !== inner);
  const outer = takeLoop(rest);
  const rowCost = (kind === SUM ? ROW_COST.sum : ROW_COST.bound) + inner.count * ELEMENT_COST;
  const cost = outer.count * rowCost * (kind === RANGE ? 1.5 : 1);
  const params = { kind, dtype, filters, apart, inner, outer };
  return repeatAll(rest, call(JS_FOLD, params, cost, `reduction of ${dtype}`, [inner, outer]));
}

/** Sets `count` totals, from the address `at` on. */
export function fillTotals(
  target: Backing,
  at: number,
  count: number,
  dtype: NativeDType,
  value: number | bigint,
): void {
  const first = Math.floor(at / DTYPES[dtype].bytes);
  const totals: { [index: number]: unknown; fill(value: never, start: number, end: number): unknown } =
    target.elements(dtype);
  if (count === 1) totals[first] = value;
  else totals.fill(value as never, first, first + count);
}
