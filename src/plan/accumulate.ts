// Plans a scatter that combines each element with the one in its place, in the order of the lookup.
import type { DType, DTypeInfo } from "../core/dtypes.js";
import { itemCost } from "./costs.js";
import { type Axis, type Nest, axis, field, simplified } from "./nest.js";
import { planNest } from "./paths.js";
import { type Placement, isResident, placementOf } from "./placement.js";
import { WINDOW_SLOT } from "./scratch.js";
import { type Accumulate, STEP_COST, type Step, repeatAll, shifted, via } from "./steps.js";
import { takeLoop } from "./sweeps.js";
import { type TileGoal, chooseTile, inShortFields, tiled } from "./tiles.js";

/** The kernels know an operation by its place in this list, and a dtype by these numbers. */
export const COMBINATIONS = ["add", "min", "max"] as const;
export const TYPE_CODES: Readonly<Partial<Record<DType, number>>> = {
  int8: 0,
  int16: 1,
  int32: 2,
  int64: 3,
  uint8: 4,
  uint16: 5,
  uint32: 6,
  uint64: 7,
  float32: 10,
  float64: 11,
};

export interface Accumulation {
  readonly op: number;
  readonly type: number;
  readonly element: DTypeInfo;
  readonly sourceBigEndian: boolean;
  readonly targetBigEndian: boolean;
}

const TILE: TileGoal = { sourceRun: 512, targetRun: 512, least: WINDOW_SLOT.bytes, most: WINDOW_SLOT.bytes };
/** For a tile that lies within one index of the lookup. */
const ONE_ROW = /* @__PURE__ */ axis(1, 0, 0, { side: "target", entries: new Int32Array(1), least: 0, most: 0 });

/** The nest's one field is an element, and no axis has a target stride of 0 unless it has one index. */
export function planAccumulate(given: Nest, how: Accumulation, placement: Placement): Step {
  const { op, type, element, sourceBigEndian, targetBigEndian: bigEndian } = how;
  const intoScratch = placementOf(placement.simd, placement.source, true);
  const engine = !bigEndian && isResident(placementOf(placement.simd, true, placement.target)) ? "simd" : "js";

  function combine(tile: Nest): Step {
    const { axes, fields, source, target } = simplified(tile);
    const [{ bytes }] = fields;
    const inner = (axes.find((each) => each.lookup) ?? ONE_ROW) as Accumulate["inner"];
    const rest = axes.filter((each) => !each.lookup);
    const outer = takeLoop(rest);
    const cost = STEP_COST + outer.count * inner.count * 2 * itemCost(engine, bytes, 1);
    const step: Step = { kind: "accumulate", cost, engine, op, type, bigEndian, bytes, inner, outer };
    return shifted(repeatAll(rest, step), source, target);
  }

  /** The values pass through scratch, where they lie in the target's order and the host's byte order. */
  function combineStaged({ axes, fields }: Nest): Step {
    const copied: Axis[] = [];
    const combined: Axis[] = [];
    let stride = fields[0].bytes;
    for (const { count, source, target, lookup } of axes.toSorted((a, b) => Math.abs(a.target) - Math.abs(b.target))) {
      copied.unshift(axis(count, source, stride));
      combined.unshift(axis(count, stride, target, lookup));
      stride *= count;
    }
    const item = field(0, 0, fields[0].bytes, sourceBigEndian ? element.wordBytes : 1);
    return via(
      planNest({ axes: copied, fields: [item] }, intoScratch),
      WINDOW_SLOT.at,
      combine({ axes: combined, fields }),
    );
  }

  const nest = simplified(given);
  const couldBeVectors = nest.axes.some((each) => !each.lookup && each.target === element.bytes && each.count >= 4);
  const staged = sourceBigEndian || (engine === "simd" && (!placement.source || couldBeVectors));
  const inTiles = (short: Nest): Step => tiled(short, chooseTile(short, TILE), staged ? combineStaged : combine);
  return shifted(inShortFields(nest, WINDOW_SLOT.bytes, inTiles), nest.source, nest.target);
}
