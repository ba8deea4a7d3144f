// The steps that call the wasm kernel, which reduces contiguous rows to one row.
import { DTYPES } from "../../core/dtypes.js";
import { VECTOR } from "../../core/sizes.js";
import { type Axis, axis, takeLoop, takeRow } from "../../nest/axis.js";
import { type Kernel, type Step, call, repeatAll } from "../../nest/steps.js";
import { COUNT, type Filter, type Folding, SUM, isAdded, totalType } from "./folding.js";
import { REDUCE_WASM } from "./wasm.generated.js";

interface Columns extends Folding {
  readonly bytes: number;
  readonly rows: Axis;
  readonly band: number;
  readonly planes: Axis;
}

const SIMD_FOLD: Kernel<Columns> = {
  engine: "simd",
  wasm: REDUCE_WASM,
  run({ kind, dtype, filters, bytes, rows, band, planes }, source, from, target, to, { workspace, argument }) {
    const filter = filters ? (argument as Filter) : undefined;
    const ignored = filter?.ignored ?? 0;
    workspace
      .kernels(REDUCE_WASM)
      .fold(
        source.origin + from,
        target.origin + to,
        bytes,
        rows.count,
        rows.source,
        band,
        planes.count,
        planes.source,
        planes.target,
        kind === COUNT ? SUM : kind,
        DTYPES[dtype].code,
        Number(filters),
        Number(kind === COUNT),
        Number(filter?.skipsNaN ?? false),
        typeof ignored === "bigint" ? Number(BigInt.asUintN(32, ignored)) : ignored,
        typeof ignored === "bigint" ? Number(ignored >> 32n) : 0,
      );
  },
};

/**
 * A band is the rows that the kernel reduces at once, column by column. With more than this, its sums could overflow.
 */
const LONGEST_BAND = 256;
/**
 * A band of narrow rows has about this many bytes. A larger one risks leaving the first-level cache between columns,
 * and a smaller one updates the totals more often. `npm run bench:sweep -- --kind reductions` measures this and
 * STREAMS.
 */
const BAND_BYTES = 4096;
/**
 * The fewest rows in a band, each read as a stream. More outrun the prefetcher, and fewer update the totals more often.
 */
const STREAMS = 8;

/**
 * Plans a sum, a count, a minimum or a maximum. Undefined unless the innermost axes are kept, not reduced, and make a contiguous
 * run on both sides, of at least a vector in the source.
 */
export function planColumns(tile: readonly Axis[], { kind, dtype, filters }: Folding): Step | undefined {
  const width = DTYPES[dtype].bytes;
  const totalWidth = DTYPES[totalType(kind, dtype)].bytes;
  const reduced = tile.filter((each) => each.target === 0);
  const rows = reduced.length ? takeLoop(reduced) : axis(1, 0, 0);
  const rest = tile.filter((each) => each !== rows);
  const bytes = width * takeRow(rest, width, totalWidth).count;
  if (bytes < VECTOR) return undefined;
  const planes = takeLoop(rest);
  const band = Math.max(STREAMS, Math.min(LONGEST_BAND, 4 * Math.floor(BAND_BYTES / 4 / bytes)));

  const bands = Math.ceil(rows.count / band);
  const columnCost = rows.count * (isAdded(kind) ? 0.6 : 0.4) + bands * (1 + (0.5 * totalWidth) / width);
  const cost = planes.count * (2 * bands + Math.ceil(bytes / VECTOR) * columnCost);
  const params = { kind, dtype, filters, apart: 0, bytes, rows, band, planes };
  return repeatAll(rest, call(SIMD_FOLD, params, cost, `reduction of rows of ${bytes} bytes`, [rows, planes]));
}
