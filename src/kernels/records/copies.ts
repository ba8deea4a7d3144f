// Copies of fields, merged a vector at a time where that is cheaper.
import { type CopyOp, copyNest } from "../copy/family.js";
import { field, unrolled } from "../copy/fields.js";
import { type SourcedField, planMerge } from "../merge/merge.js";
import { type Axis, SOURCE, TARGET, cellCount } from "../../nest/axis.js";
import { type Placement, nestBytes } from "../../nest/nest.js";
import { type PlacedStep, type Step, cheaper, placedAt, series } from "../../nest/steps.js";
import { planMember } from "../group/family.js";
import { type RecordMember, RecordTile } from "./tile.js";

// `npm run bench:sweep -- --kind mosaics` measures both thresholds.

/**
 * In bytes. Longer records are moved field by field. If this is higher, more time goes on planning merges that seldom
 * win; if lower, records of many short fields lose their merge.
 */
const LONGEST_MERGED_RECORD = 256;
/**
 * The most narrow fields in a bundle. More than a merge's four terms would take a second pass, and fewer make more
 * bundles.
 */
const BUNDLED_FIELDS = 4;

/**
 * Plans the copies of a tile. Merging many narrow fields directly takes a load for each field in every vector of the
 * target. So it also tries two stages, through bundles of a few fields in scratch, which can take fewer loads in all.
 */
export function planCopies(copies: readonly RecordMember[], axes: readonly Axis[], placement: Placement): PlacedStep[] {
  const direct = planMerges(copies, axes, placement);
  if (copies.filter(isNarrow).length <= BUNDLED_FIELDS + 1) return direct;
  let best = series(direct);
  for (const side of [SOURCE, TARGET]) best = cheaper(planBundled(copies, side, axes, placement), best);
  return [
    placedAt(
      best,
      placement.reach.map(() => 0),
    ),
  ];
}

/** Whether the copy is a single field of one or two bytes. */
function isNarrow({ nest }: RecordMember): boolean {
  return nest.axes.length === 0 && nestBytes(nest) <= 2;
}

/**
 * Narrow fields that are neighbours on `side` are bundled, a few at a time. Each bundle moves as one field between that
 * side and a block of scratch, and its fields move singly between the block and the other side. Undefined if no fields
 * can be bundled.
 */
function planBundled(
  copies: readonly RecordMember[],
  side: number,
  axes: readonly Axis[],
  placement: Placement,
): Step | undefined {
  const bundles: RecordMember[][] = [];
  const sorted = copies.toSorted((a, b) => a.operands[side] - b.operands[side] || a.offsets[side] - b.offsets[side]);
  sorted.forEach((copy, i) => {
    const before = sorted[i - 1] as RecordMember | undefined;
    const follows =
      before?.operands[side] === copy.operands[side] &&
      before.offsets[side] + nestBytes(before.nest) === copy.offsets[side];
    const last = bundles[bundles.length - 1];
    if (follows && isNarrow(before) && isNarrow(copy) && last.length < BUNDLED_FIELDS) last.push(copy);
    else bundles.push([copy]);
  });
  if (bundles.length === copies.length) return undefined;

  const tile = new RecordTile(axes, placement.reach);
  const wholes: RecordMember[] = [];
  const singles: RecordMember[] = [];
  for (const bundle of bundles) {
    if (bundle.length === 1) {
      wholes.push(bundle[0]);
      continue;
    }
    const [{ offsets, operands }] = bundle;
    const bytes = bundle.reduce((sum, { nest }) => sum + nestBytes(nest), 0);
    const block = tile.addBlock(
      axes.map((_, i) => bytes * cellCount(axes.slice(i + 1))),
      0,
      bytes * cellCount(axes),
    );
    const other = side === SOURCE ? TARGET : SOURCE;
    wholes.push({
      nest: copyNest([], [field(0, 0, bytes)]),
      offsets: offsets.with(other, 0),
      operands: operands.with(other, block),
    });
    for (const copy of bundle)
      singles.push({
        nest: copy.nest,
        offsets: copy.offsets.with(side, copy.offsets[side] - offsets[side]),
        operands: copy.operands.with(side, block),
      });
  }
  const where = { ...placement, reach: tile.reach };
  const stages = side === SOURCE ? [wholes, singles] : [singles, wholes];
  return tile.around(stages.flatMap((stage) => planMerges(stage, tile.axes, where)));
}

/** The copies into each operand are merged, if that is cheaper than doing one after another. */
function planMerges(copies: readonly RecordMember[], tile: readonly Axis[], placement: Placement): PlacedStep[] {
  return [...new Set(copies.map(({ operands }) => operands[TARGET]))].flatMap((target) => {
    const own = copies.filter(({ operands }) => operands[TARGET] === target);
    const apart = own.map((each) => planMember(each, tile, placement));
    if (own.reduce((sum, { nest }) => sum + nestBytes(nest), 0) > LONGEST_MERGED_RECORD) return apart;
    const merged = planMerge(tile, own.flatMap(fieldsOf), target, placement.reach);
    return merged && cheaper(series(apart), merged.step) === merged.step ? [merged] : apart;
  });
}

function fieldsOf({ nest, offsets, operands }: RecordMember): SourcedField[] {
  return nest.axes
    .reduceRight((fields, along) => unrolled(along, fields), [...(nest.op as CopyOp).fields])
    .map(({ source, target, bytes, swap }) => ({
      ...field(offsets[SOURCE] + source, offsets[TARGET] + target, bytes, swap),
      operand: operands[SOURCE],
    }));
}
