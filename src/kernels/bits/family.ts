// A copy or a conversion whose source or target is packed samples. Each tile passes through whole words in scratch. A
// codec moves between the samples and the words, and the inner op, planned as any other nest, between the words and the
// other array.
import { stackBytes } from "../../memory/scratch.js";
import {
  type Axis,
  SOURCE,
  TARGET,
  axis,
  axisOf,
  cellCount,
  fastestFirst,
  offsetsAt,
  subAxis,
} from "../../nest/axis.js";
import { type Family, type Nest, type Op, type Placement, type Share, allowsSimd, cell } from "../../nest/nest.js";
import { simplified } from "../../nest/simplify.js";
import { SCRATCH, type Step, cheaper, placedAt, series, shifted } from "../../nest/steps.js";
import { tiled } from "../../nest/tiles.js";
import { type Codec, planCodecInJavaScript, planCodecInSimd } from "./codec.js";
import { wordBytes } from "./samples.js";

export interface BitsOp extends Op, Codec {
  /** The copy or conversion itself, which reads or writes words in place of the samples. */
  readonly inner: Op;
}

export const BITS: Family<BitsOp> = { name: "bits", stagesItself: true, simd: planBits, js: planBits };

/** Two samples with at least this many bits between them never share a byte. */
const GUARD_BITS = 7;
/**
 * The bytes of a tile's widest side. A larger tile leaves the second-level cache, with its words and packed bytes, and
 * a smaller one takes more calls. `npm run bench:sweep -- --kind bits` measures it.
 */
const TILE_BYTES = 128 * 1024;
/** The codec's kernels take up to this many samples in a turn, so a shorter row wastes lanes. */
const SHORT_ROW = 16;

/** The same nest with samples in place of words, on the side whose strides are given in bits. */
export function bitsNest(nest: Nest, codec: Codec): Nest<BitsOp> {
  const side = packedSide(codec);
  // The cell counts bits. With its guard, shares whose cells lie apart write no byte in common.
  const cells = nest.op.cells.with(side, { ...nest.op.cells[side], high: codec.bits + GUARD_BITS });
  return { axes: nest.axes, op: { family: BITS, cells, inner: nest.op, ...codec } };
}

/**
 * Neighbouring samples may share a byte, which two threads must not write at once. This cuts the work into up to three
 * nests, to be run one after another: `count` blocks that share no byte, the few samples between the blocks, and those
 * after the last block.
 */
export function withGuardsApart({ axes: given, op }: Nest, count: number): Share[] {
  const { axes, offsets } = simplified(given, op.cells);
  const along = axes.find((each) => each.count >= 16 * count) ?? axes.at(-1);
  const guard = along ? Math.ceil(GUARD_BITS / along.target) : 0;
  const length = along ? Math.floor(along.count / count) : 0;
  if (!along || length <= guard) return [{ nest: { axes, op }, offsets }];

  const blocks = axisOf(count, offsetsAt(along, length));
  const share = (first: number, ...replacements: Axis[]): Share => ({
    nest: { axes: axes.toSpliced(axes.indexOf(along), 1, ...replacements), op },
    offsets: offsetsAt(along, first).map((offset, i) => offset + offsets[i]),
  });
  const rest = along.count - count * length;
  return [
    share(0, blocks, subAxis(along, 0, length - guard)),
    share(length - guard, blocks, subAxis(along, 0, guard)),
    ...(rest ? [share(count * length, subAxis(along, 0, rest))] : []),
  ];
}

function packedSide({ encodes }: Codec): number {
  return encodes ? TARGET : SOURCE;
}

function planBits({ axes: given, op }: Nest<BitsOp>, placement: Placement): Step {
  // The codec needs packed strides that are not negative. `simplified` orders the axes by the target, unless the target
  // is updated: then it goes by the source. So for decoding, the target is passed off as updated.
  const { axes, offsets } = simplified(given, op.encodes ? op.cells : op.cells.with(TARGET, cell("update", 0)));
  const runs = [1024, 1024].with(packedSide(op), 512 * wordBytes(op));
  const plan = tiled(axes, op.cells, { runs, least: TILE_BYTES, most: 2 * TILE_BYTES }, (tile) =>
    ordersOf(op, tile)
      .map((order) => planTile(op, order, placement))
      .reduce(cheaper),
  );
  return shifted(plan, offsets);
}

/**
 * The orders of the axes in which the words could be laid out: that of the samples, that of the other array, and, if
 * both of those have short rows, one with the longest axis innermost.
 */
function ordersOf(op: BitsOp, tile: readonly Axis[]): (readonly Axis[])[] {
  const other = fastestFirst(tile, TARGET - packedSide(op)).map((index) => tile[index]);
  const orders = [tile, other.reverse()];
  if (tile.length > 1 && orders.every((order) => order[order.length - 1].count < SHORT_ROW)) {
    const longest = tile.reduce((a, b) => (a.count > b.count ? a : b));
    orders.push([...tile.filter((each) => each !== longest), longest]);
  }
  return orders.filter((order, i) => orders.findIndex((each) => each.every((along, k) => along === order[k])) === i);
}

function planTile(op: BitsOp, order: readonly Axis[], placement: Placement): Step {
  const side = packedSide(op);
  // An axis along which the sample is broadcast takes no room among the words.
  const moving = order.filter((each) => each.strides[side]);
  const wordStride = (along: Axis): number =>
    along.strides[side] && wordBytes(op) * cellCount(moving.slice(moving.indexOf(along) + 1));

  const between = moving.map((each) => axis(each.count, each.strides[side], wordStride(each)));
  const { axes } = simplified(between, [cell("read", 0), cell("write", 0)]);
  const coding = placedAt(planCodec(op, axes, placement), [0, 0], [side, SCRATCH]);

  const inner = {
    axes: order.map((each) => axisOf(each.count, each.strides.with(side, wordStride(each)))),
    op: op.inner,
  };
  const converting = placedAt(
    placement.planner.plan(inner, { ...placement, reach: placement.reach.with(side, "resident") }),
    op.cells.map(() => 0),
    [...op.cells.keys()].with(side, SCRATCH),
  );
  return series(
    op.encodes ? [converting, coding] : [coding, converting],
    stackBytes(wordBytes(op) * cellCount(moving)),
  );
}

function planCodec(codec: Codec, axes: readonly Axis[], { simd, forced }: Placement): Step {
  const kernels = simd && allowsSimd(forced) ? planCodecInSimd(codec, axes) : undefined;
  return kernels && forced ? kernels : cheaper(kernels, planCodecInJavaScript(codec, axes));
}
