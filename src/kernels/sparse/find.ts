// Checks the indices of a sparse matrix with SIMD, and in the same pass finds those that may be selected. A finder only
// narrows the search: its caller still checks each index that it finds.
import { workspaceFor } from "../../memory/home.js";
import { scratchOf } from "../../memory/scratch.js";
import type { Workspace } from "../../memory/workspace.js";
import type { IntegerList } from "./entries.js";
import { SPARSE_WASM } from "./wasm.generated.js";

/** The indices that are kept of an axis, in the result's order. */
export interface Selection {
  /** `count` indices from `first`, `step` apart. They cover the `list`, if there is one. */
  readonly first: number;
  readonly count: number;
  readonly step: number;
  /** Of the result's axis. */
  readonly length: number;
  readonly list: Float64Array | number[] | undefined;
}

export function selectedIndex({ first, step, list }: Selection, place: number): number {
  return list ? list[place] : first + place * step;
}

/** Whether the selection is consecutive indices, in rising order. */
export function isRange({ step, list }: Selection): boolean {
  return step === 1 && !list;
}

/** The most indices in one call of a finder. So many, even of 64 bits, fit the list at the start of scratch. */
export const MOST_FOUND = 8192;
/**
 * The fewest indices for the kernel. If this is lower, short lists pay more for the copy into its memory than SIMD
 * saves; if higher, long lists stay in the slower loop. `npm run bench -- sparse` measures this and the next threshold.
 */
const FEWEST_FOUND = 64;
/**
 * Up to this many selected indices are each a range of their own for the kernel. More become one range, from the least
 * to the greatest, which a table then filters. If this is higher, every vector takes more comparisons; if lower, more
 * indices are looked up in the table.
 */
const MOST_RANGES = 8;
/** The table has a byte for each value of an index's low 16 bits. */
const TABLE_BYTES = 2 ** 16;
/** Room for MOST_FOUND positions, as int32, and a little more. */
const FOUND_BYTES = 33 * 1024;

/**
 * Reads the indices [from, to), at most MOST_FOUND. Returns how many may be selected, and writes their positions,
 * counted from `from`, to `found`. Returns -1 if the caller must look at them all, as when one is out of range.
 */
export type Finder = (from: number, to: number) => number;

/**
 * The workspace in which the kernel can read about `count` of a list's indices, for an axis of `length`. Undefined if
 * the kernel cannot run, or would not pay.
 */
export function finderWorkspace({ backing, step }: IntegerList, length: number, count: number): Workspace | undefined {
  if (!step || count < FEWEST_FOUND || length < 1 || length >= 2 ** 31) return undefined;
  const workspace = workspaceFor([backing], 4 * count);
  return workspace.canRun(SPARSE_WASM) ? workspace : undefined;
}

/** Calls the kernel on the indices [from, to), and answers as a `Finder` does. With no ranges it only checks them. */
export function find(
  workspace: Workspace,
  { backing, step }: IntegerList,
  from: number,
  to: number,
  base: number,
  length: number,
  table = 0,
  rangeCount = 0,
): number {
  if (to - from < FEWEST_FOUND) return -1;
  const list = workspace.loadList(new Int32Array(backing.buffer, backing.origin + 4 * step * from, step * (to - from)));
  const found = table + TABLE_BYTES;
  const ranges = table + TABLE_BYTES + FOUND_BYTES;
  return workspace
    .kernels(SPARSE_WASM)
    .find(list, to - from, step + 1, base, length - 1, ranges, ranges + 8 * rangeCount, table, found);
}

/**
 * Whether the indices [from, to) surely lie on their axis. For a list of int32, it is the twin of the kernel's check.
 */
export function lieWithin(
  { words, step }: IntegerList,
  from: number,
  to: number,
  base: number,
  length: number,
): boolean {
  if (step !== 1 || to - from < 2 || Math.max(to, length + base) >= 2 ** 31) return false;
  const last = (length + base - 1) | 0;
  let signs = 0;
  base |= 0;
  // It reads pairs from both ends. An index that is out of range makes `signs` negative.
  for (let i = from | 0, k = (to - 1) | 0; i <= k; i = (i + 2) | 0, k = (k - 2) | 0) {
    const a = words[i];
    const b = words[(i + 1) | 0];
    const c = words[(k - 1) | 0];
    const d = words[k];
    signs |= (a - base) | (b - base) | (c - base) | (d - base) | (last - a) | (last - b) | (last - c) | (last - d);
  }
  return signs >= 0;
}

/** The twin of `withFinder`, for a list of int32. It finds all indices from the selection's least to its greatest. */
export function finderByLoop(
  list: IntegerList,
  base: number,
  length: number,
  { first, count, step }: Selection,
  found: Int32Array,
): Finder {
  const reach = (count - 1) * step;
  return (from, to) => {
    if (!lieWithin(list, from, to, base, length)) return -1;
    const least = (base + first + Math.min(reach, 0)) | 0;
    const span = Math.abs(reach) | 0;
    let total = 0;
    for (let k = from | 0, end = to | 0, { words } = list; k < end; k++)
      if ((words[k] - least) >>> 0 <= span) found[total++] = k - from;
    return total;
  };
}

/** Lends `work` a finder for a selection that is not empty. */
export function withFinder(
  workspace: Workspace,
  list: IntegerList,
  base: number,
  length: number,
  selection: Selection,
  work: (finder: Finder, found: Int32Array) => void,
): void {
  scratchOf(workspace).borrow(TABLE_BYTES + FOUND_BYTES + 8 * MOST_RANGES, ({ bytes, int32, origin }, at) => {
    const { first, count, step } = selection;
    const reach = (count - 1) * step;
    const ranges = selection.length > MOST_RANGES ? [base + first + Math.min(reach, 0), Math.abs(reach)] : [];
    bytes.fill(0, at, at + TABLE_BYTES);
    for (let place = 0; place < (selection.list?.length ?? Math.min(count, TABLE_BYTES)); place++) {
      const index = base + selectedIndex(selection, place);
      bytes[at + (index % TABLE_BYTES)] = 1;
      if (selection.length <= MOST_RANGES) ranges.push(index, 0);
    }
    const found = int32.subarray((at + TABLE_BYTES) / 4);
    found.set(ranges, FOUND_BYTES / 4);
    work((from, to) => find(workspace, list, from, to, base, length, origin + at, ranges.length / 2), found);
  });
}
