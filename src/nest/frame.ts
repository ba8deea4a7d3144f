// Where a step's operands lie while it runs. Plans hold no memory, so all of it reaches a kernel this way.
import type { Offsets } from "../form/form.js";
import type { Backing } from "../memory/backing.js";
import type { Workspace } from "../memory/workspace.js";
import type { Axis, Lookup } from "./axis.js";

/** Indices of 8 or 16 bits, as an image has for a palette. */
export type Labels = Uint8Array | Uint16Array;
/** A task's index list. Labels are widened one call's worth at a time, if at all. */
export type IndexList = Offsets | Labels;

export interface Frame {
  readonly workspace: Workspace;
  /** Operand i lies at `addresses[i]` in `backings[i]`. */
  readonly backings: Backing[];
  readonly addresses: number[];
  /** The task's index list, for lookups whose `entries` are undefined. */
  readonly list: IndexList | undefined;
  /** What else changes from call to call, such as a conversion's scale. The op's family gives it a meaning. */
  readonly argument: unknown;
  /** The workspace's scratch, which is free from `scratchAt` on. Undefined if the plan needs none. */
  readonly scratch: Backing | undefined;
  scratchAt: number;
  /** The frame for the steps inside this one. It is kept, so that running a plan again allocates nothing. */
  inner: Frame | undefined;
}

/** The entries of an axis that has a lookup. */
export function entriesOf({ count, lookup }: Axis, frame: Frame): IndexList {
  const { entries = frame.list as IndexList, first } = lookup as Lookup;
  return count === entries.length ? entries : entries.subarray(first, first + count);
}

export function isLabels(list: IndexList): list is Labels {
  return list.BYTES_PER_ELEMENT < 4;
}

/**
 * As `entriesOf`, for a JavaScript loop, which slows down once it has seen many kinds of array. They are good until the
 * workspace's next list.
 */
export function wideEntriesOf(along: Axis, frame: Frame): Offsets {
  const entries = entriesOf(along, frame);
  return isLabels(entries) ? frame.workspace.widen(entries) : entries;
}
