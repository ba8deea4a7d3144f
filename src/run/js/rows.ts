// The shape of the loops over one row of items.
//
// In this folder each loop sees one kind of array and one size of item. Engines check both arrays anew on each turn,
// and a branch or a call in the body nearly doubles its time, so the moves are spelled out, several to a turn.
// Addresses are int32, and `| 0` keeps them so.
import type { Offsets } from "../../plan/form.js";

/**
 * Addresses, strides and `length` count the array's elements. A side with a scale, which is in bytes, has no stride:
 * its item i lies `entries[i]` times the scale on. Returns false if it gave up.
 */
export type Row<A> = (
  source: A,
  from: number,
  sourceStride: number,
  target: A,
  to: number,
  targetStride: number,
  count: number,
  length: number,
  entries: Offsets,
  sourceScale: number,
  targetScale: number,
) => boolean;

/** The loop for each length of item from 1 on. The last takes all longer ones. */
export interface Rows<A> {
  /** The logarithm of an element's bytes. */
  readonly shift: number;
  readonly strided: readonly Row<A>[];
  readonly listed: readonly Row<A>[];
}
