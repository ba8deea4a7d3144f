// One tile of a group of records, with the blocks of scratch that its fields pass through.
import { stackBytes } from "../../memory/scratch.js";
import { type Axis, axisOf } from "../../nest/axis.js";
import type { Reach } from "../../nest/nest.js";
import { SCRATCH, type PlacedStep, type Step, placedAt, series } from "../../nest/steps.js";
import type { Member } from "../group/family.js";

/** A copy, a conversion or a group of shorter records. Its first two operands are a source and a target. */
export type RecordMember = Required<Member>;

/** The axes of a tile and its operands, to which blocks of scratch are added. */
export class RecordTile {
  axes: readonly Axis[];
  readonly reach: Reach[];
  readonly operands: number[];
  readonly offsets: number[];
  held = 0;

  constructor(axes: readonly Axis[], reach: readonly Reach[]) {
    this.axes = axes;
    this.reach = [...reach];
    this.operands = [...reach.keys()];
    this.offsets = reach.map(() => 0);
  }

  /**
   * Adds a block of `bytes` bytes as a new operand, and returns that operand's number. The operand's address is `at`
   * bytes into the block. `strides[i]` is its stride on axis i of the tile; any further strides are ignored.
   */
  addBlock(strides: readonly number[], at: number, bytes: number): number {
    this.axes = this.axes.map((each, i) => axisOf(each.count, [...each.strides, strides[i]]));
    this.reach.push("staged");
    this.offsets.push(this.held + at);
    this.held += stackBytes(bytes);
    return this.operands.push(SCRATCH) - 1;
  }

  /** Wraps steps that may use the blocks as one step, which holds the scratch and needs only the original operands. */
  around(steps: readonly PlacedStep[]): Step {
    return this.held ? series([placedAt(series(steps), this.offsets, this.operands)], this.held) : series(steps);
  }
}
