// The step that calls the wasm kernel for sums whose innermost reduced axis is a pair of neighbours.
import { DTYPES } from "../../core/dtypes.js";
import { type Axis, axis, subAxis, takeLoop } from "../../nest/axis.js";
import { type Kernel, type Step, call, placedAt, repeatAll, series } from "../../nest/steps.js";
import type { NativeDType } from "../accumulate/js.js";
import { type Folding, SUM } from "./folding.js";
import { REDUCE_WASM } from "./wasm.generated.js";

interface Pairs {
  readonly dtype: NativeDType;
  readonly count: number;
  readonly rows: Axis;
  readonly planes: Axis;
}

const SIMD_PAIRS: Kernel<Pairs> = {
  engine: "simd",
  wasm: REDUCE_WASM,
  run({ dtype, count, rows, planes }, source, from, target, to, { workspace }) {
    workspace
      .kernels(REDUCE_WASM)
      .sumPairs(
        DTYPES[dtype].code,
        source.origin + from,
        target.origin + to,
        count,
        rows.count,
        rows.source,
        planes.count,
        planes.source,
        planes.target,
      );
  },
};

/** The kernel reads each row as a stream, and more outrun the prefetcher. */
const MOST_ROWS = 8;

/**
 * Undefined unless the tile is a sum, with no filter, of rows of pairs that go to a row of totals. The kernel takes four pairs
 * at a time, and `planRest` plans the few that are left over.
 */
export function planPairs(
  tile: readonly Axis[],
  { kind, dtype, filters }: Folding,
  planRest: (rest: Axis[]) => Step,
): Step | undefined {
  const { bytes } = DTYPES[dtype];
  if (kind !== SUM || filters || (bytes > 2 && dtype !== "float32")) return undefined;
  const pair = tile.find(({ count, source, target }) => count === 2 && source === bytes && target === 0);
  const along = tile.find(({ count, source, target }) => count >= 4 && source === 2 * bytes && target === 8);
  if (!pair || !along) return undefined;
  const others = tile.filter((each) => each !== pair && each !== along);
  const rows = others.findLast(({ count, target }) => target === 0 && count <= MOST_ROWS) ?? axis(1, 0, 0);
  const rest = others.filter((each) => each !== rows);
  const planes = takeLoop(rest);
  const count = along.count - (along.count % 4);
  const cost = planes.count * (2 + (count / 4) * (0.8 + 0.3 * rows.count));
  const step = repeatAll(
    rest,
    call(SIMD_PAIRS, { dtype, count, rows, planes }, cost, `sums of ${count} pairs`, [rows, planes]),
  );
  if (count === along.count) return step;
  const left = planRest(tile.map((each) => (each === along ? subAxis(along, 0, along.count - count) : each)));
  return series([placedAt(step, [0, 0]), placedAt(left, [count * along.source, count * along.target])]);
}
