// Where a step's operands lie while it runs. Plans hold no memory, so all of it reaches a kernel this way.
import type { Offsets } from "../form/form.js";
import type { Backing } from "../memory/backing.js";
import type { Workspace } from "../memory/workspace.js";
import type { Axis, Lookup } from "./axis.js";

export interface Frame {
  readonly workspace: Workspace;
  /** Operand i lies at `addresses[i]` in `backings[i]`. */
  readonly backings: Backing[];
  readonly addresses: number[];
  /** The task's index list, for lookups whose `entries` are undefined. */
  readonly list: Offsets | undefined;
  /** What else changes from call to call, such as a conversion's scale. The op's family gives it a meaning. */
  readonly argument: unknown;
  /** The workspace's scratch, which is free from `scratchAt` on. Undefined if the plan needs none. */
  readonly scratch: Backing | undefined;
  scratchAt: number;
  /** The frame for the steps inside this one. It is kept, so that running a plan again allocates nothing. */
  inner: Frame | undefined;
}

/** The entries of an axis that has a lookup. */
export function entriesOf({ count, lookup }: Axis, frame: Frame): Offsets {
  const { entries = frame.list as Offsets, first } = lookup as Lookup;
  return count === entries.length ? entries : entries.subarray(first, first + count);
}
