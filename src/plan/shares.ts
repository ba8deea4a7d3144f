// Cuts a nest into shares that can run in any order, or at once, and leave the same bytes.
import { GROUPS, type GroupOp, groupNest } from "../kernels/group/family.js";
import { type Axis, type Lookup, axisOf, isListed, offsetsAt, reachOf, subAxis } from "../nest/axis.js";
import type { IndexList } from "../nest/frame.js";
import { type Nest, type Op, type Share, isWritten, operandBounds } from "../nest/nest.js";
import { simplified } from "../nest/simplify.js";

/**
 * Up to `count` shares, of which no two write one byte. Writes that may hit one byte stay in one share, in their order.
 * Runs are cut only at multiples of `leastRun` bytes. `list` is the task's.
 */
export function sharesOf(nest: Nest, list: IndexList | undefined, count: number, leastRun: number): Share[] {
  const { axes, offsets } = simplified(nest.axes, nest.op.cells);
  const { op } = nest;
  let best: Share[] = [{ nest: { axes, op }, offsets: offsets.map(() => 0) }];
  if (axes.length === 0 && op.family === GROUPS) best = memberShares(op as GroupOp, count) ?? best;
  for (let index = 0; index < axes.length && best.length < count; index++) {
    const shares = cutAxis({ axes, op }, index, list, count, leastRun);
    if (shares.length > best.length && (stepsApart({ axes, op }, index) || lieApart(shares))) best = shares;
  }
  return best.map((share) => ({ ...share, offsets: share.offsets.map((offset, i) => offset + offsets[i]) }));
}

function writtenOperands({ cells }: Op): number[] {
  return [...cells.keys()].filter((operand) => isWritten(cells[operand]));
}

/** Cuts axis `index` into up to `count` shares. Those of equal length get the same nest object, and so one plan. */
function cutAxis(nest: Nest, index: number, list: IndexList | undefined, count: number, leastRun: number): Share[] {
  const { axes, op } = nest;
  const along = axes[index];
  const stride = Math.abs(along.strides[writtenOperands(op)[0]]);
  const unit = along.lookup || stride === 0 ? 1 : Math.ceil(leastRun / stride);
  const length = unit * Math.ceil(along.count / count / unit);
  const shares: Share[] = [];
  for (let first = 0; first < along.count; first += length) {
    const range = tightened(subAxis(along, first, Math.min(length, along.count - first)), op, list);
    const isLikeFirst = first > 0 && range.count === length && !along.lookup;
    const own = isLikeFirst ? shares[0].nest : { axes: axes.with(index, range), op };
    shares.push({ nest: own, offsets: offsetsAt(along, first) });
  }
  return shares;
}

/**
 * The axis with the bounds of its own lookup entries. `subAxis` keeps those of the whole list, by which all shares
 * would seem to write the same range.
 */
function tightened(along: Axis, { cells }: Op, list: IndexList | undefined): Axis {
  const { count, strides, lookup } = along;
  if (!lookup || !isWritten(cells[lookup.operand])) return along;
  const { entries = list as IndexList, first } = lookup;
  let least = Infinity;
  let most = -Infinity;
  for (let i = first; i < first + count; i++) {
    if (entries[i] < least) least = entries[i];
    if (entries[i] > most) most = entries[i];
  }
  return axisOf(count, strides, { ...lookup, least, most });
}

/**
 * Whether two different indices of axis `index` never write the same byte. That holds if it, and each axis with a
 * longer stride, steps past all that the shorter ones reach. The axis itself must have no lookup in a written operand,
 * since entries may repeat.
 */
function stepsApart({ axes, op }: Nest, index: number): boolean {
  return writtenOperands(op).every((operand) => {
    const stepOf = (along: Axis): number =>
      Math.abs(along.strides[operand]) * (isListed(along, operand) ? (along.lookup as Lookup).alignment : 1);
    const { low, high } = op.cells[operand];
    let span = high - low;
    let hasPassed = false;
    for (const along of axes.toSorted((a, b) => stepOf(a) - stepOf(b))) {
      hasPassed ||= along === axes[index];
      if (hasPassed && stepOf(along) < span) return false;
      const [least, most] = reachOf(along, operand);
      span += most - least;
    }
    return !isListed(axes[index], operand);
  });
}

/** Whether the shares keep to ranges of their own in all that they write. */
function lieApart(shares: readonly Share[]): boolean {
  return writtenOperands(shares[0].nest.op).every((operand) => {
    const ranges = shares.map(({ nest, offsets }) => operandBounds(nest, operand).map((end) => end + offsets[operand]));
    return ranges.sort((a, b) => a[0] - b[0]).every(([low], i) => i === 0 || low >= ranges[i - 1][1]);
  });
}

function memberShares({ members }: GroupOp, count: number): Share[] | undefined {
  if (members.some((each) => each.operands)) return undefined;
  const length = Math.ceil(members.length / count);
  const shares: Share[] = [];
  for (let first = 0; first < members.length; first += length) {
    const nest = groupNest([], members.slice(first, first + length));
    shares.push({ nest, offsets: nest.op.cells.map(() => 0) });
  }
  return lieApart(shares) ? shares : undefined;
}
