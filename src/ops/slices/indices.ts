// Checks an index list. One that could change during the move is read once, and only that copy is checked and used.
import { DTYPES, arrayOver, freshArray, ownDType } from "../../core/dtypes.js";
import { type AnyShaped, isMosaic } from "../../describe/shaped.js";
import type { Offsets } from "../../form/form.js";
import { boundsOf } from "../../kernels/lists/bounds.js";
import { Backing } from "../../memory/backing.js";
import { isShared } from "../../memory/wasm.js";
import { wholePiece } from "../../move/piece.js";
import { areApart } from "../../move/read-first.js";
import { type IndexList, type Labels, isLabels } from "../../nest/frame.js";
import { type OutOfRange, SKIPPED, refuse, resolve } from "./out-of-range.js";

/**
 * Valid indices, which lie within [least, most]. They are good until the next list is read;
 * a pool copies them for its workers before that.
 */
export interface Indices {
  readonly entries: IndexList;
  readonly least: number;
  readonly most: number;
  /** If some were skipped, the places in the list of those that are left. */
  readonly places: Offsets | undefined;
}

const LONGEST_NARROW_AXIS = 2 ** 31;
/**
 * A list of up to this many indices is copied to a buffer that is kept for good. Higher holds more memory, and copies
 * more lists; lower allocates for more small calls. Measure with `npm run bench -- slices`.
 */
const LONGEST_HELD_LIST = 1024;
/** The reused array doubles only up to this many entries. Past that it grows just to the length needed. */
const MOST_GROWN_LIST = 2 ** 29;

/**
 * The memory of the last copy of a list is used again, since fresh pages cost more than a gather of single elements.
 */
let short: ArrayBuffer | undefined;
let long: WeakRef<Int32Array> | undefined;
/** Whether a list is being read. A getter of that list may call `gather` again, which must not reuse the memory. */
let reading = false;

function roomFor(caller: string, count: number): Int32Array {
  if (reading) return freshArray(caller, "int32", count);
  if (count <= LONGEST_HELD_LIST) return new Int32Array((short ??= new ArrayBuffer(4 * LONGEST_HELD_LIST)), 0, count);
  let room = long?.deref();
  // A WeakRef's target stays alive until the program next waits, so outgrown arrays pile up. Doubling bounds their
  // total.
  const length = Math.max(count, Math.min(2 * (room?.length ?? 0), MOST_GROWN_LIST));
  if (!room || room.length < count) long = new WeakRef((room = freshArray(caller, "int32", length)));
  return room.subarray(0, count);
}

/** The `count` indices of `list`, on an axis of `length`, for a move that writes to `target`. */
export function checkIndices(
  caller: string,
  list: ArrayLike<unknown>,
  count: number,
  axis: number,
  length: number,
  rule: OutOfRange,
  target: AnyShaped,
): Indices {
  const steady = count > LONGEST_HELD_LIST ? steadyEntries(caller, list, count, target) : undefined;
  if (steady) {
    const fitsAnyway = isLabels(steady) && length === 256 ** steady.BYTES_PER_ELEMENT;
    const [least, most] = fitsAnyway ? [0, length - 1] : boundsOf(steady);
    if (least >= 0 && most < length) return { entries: steady, least, most, places: undefined };
  }
  const narrow = length <= LONGEST_NARROW_AXIS ? roomFor(caller, count) : undefined;
  const entries = narrow ?? freshArray(caller, "float64", count);
  const before = reading;
  reading = true;
  try {
    if (narrow && (Array.isArray(list) ? copyArray(list, narrow) : copyTyped(list, narrow))) {
      const [least, most] = boundsOf(narrow);
      if (least >= 0 && most < length) return { entries, least, most, places: undefined };
      // A uint32 of 2^31 or more is negative in the copy, so in that case the list itself is read again.
      if (least >= 0 || ownDType(list) !== DTYPES.uint32) list = narrow;
    }
    return resolveEach(caller, list, entries, axis, length, rule);
  } finally {
    reading = before;
  }
}

/**
 * The list as entries that neither the move nor another thread can change, if it is `count` integers of 32 bits, or labels.
 * They stay where they lie if that is safe, and else are copied at their own width.
 */
function steadyEntries(
  caller: string,
  list: ArrayLike<unknown>,
  count: number,
  target: AnyShaped,
): Int32Array | Labels | undefined {
  if (!ArrayBuffer.isView(list) || !(Symbol.iterator in list)) return undefined;
  const { name: own, bytes } = ownDType(list);
  // A uint32 below 2^31 reads the same as an int32. Any other reads as negative, and so sends the list the general way.
  const name = own === "uint32" ? "int32" : own;
  if ((name !== "int32" && name !== "uint8" && name !== "uint16") || list.byteLength !== bytes * count)
    return undefined;
  const entries = arrayOver(name, list.buffer, list.byteOffset, count);
  // Comparing it with each part of a mosaic could take longer than copying it.
  if (!isShared(entries.buffer) && !isMosaic(target) && areApart([wholePiece(Backing.over(entries))], [target]))
    return entries;
  const copy = arrayOver(name, roomFor(caller, Math.ceil((bytes * count) / 4)).buffer, 0, count);
  copy.set(entries);
  return copy;
}

/** Returns false unless the list is a typed array of integers whose values all fit 32 bits. */
function copyTyped(list: ArrayLike<unknown>, copy: Int32Array): boolean {
  if (!ArrayBuffer.isView(list) || !(Symbol.iterator in list)) return false;
  const { name, kind, bytes } = ownDType(list);
  if (kind === "float" || list.byteLength !== bytes * copy.length) return false;
  if (bytes < 8) {
    copy.set(list as ArrayLike<number>);
    return true;
  }
  const halves = new Int32Array(list.buffer, list.byteOffset, 2 * copy.length);
  const sign = name === "int64" ? -1 : 0;
  let lost = 0;
  for (let i = 0; i < copy.length; i++) {
    const low = halves[2 * i];
    const high = halves[2 * i + 1];
    copy[i] = low;
    lost |= (high ^ (low >> 31)) | (high & ~sign);
  }
  return lost === 0;
}

/** Returns false unless every item is an int32. This loop sees only plain arrays, which keeps it quick. */
function copyArray(list: readonly unknown[], copy: Int32Array): boolean {
  let i = 0;
  for (const last = copy.length - 4; i <= last; i += 4) {
    const a = list[i];
    const b = list[i + 1];
    const c = list[i + 2];
    const d = list[i + 3];
    if (!(isInt32(a) && isInt32(b) && isInt32(c) && isInt32(d))) return false;
    copy[i] = a;
    copy[i + 1] = b;
    copy[i + 2] = c;
    copy[i + 3] = d;
  }
  for (; i < copy.length; i++) {
    const item = list[i];
    if (!isInt32(item)) return false;
    copy[i] = item;
  }
  return true;
}

function isInt32(item: unknown): item is number {
  return typeof item === "number" && (item | 0) === item;
}

/** `items` may be `entries` itself. */
function resolveEach(
  caller: string,
  items: ArrayLike<unknown>,
  entries: Offsets,
  axis: number,
  length: number,
  rule: OutOfRange,
): Indices {
  const count = entries.length;
  let least = length;
  let most = 0;
  let kept = 0;
  let places: Offsets | undefined;
  for (let i = 0; i < count; i++) {
    const item = items[i];
    const index = resolve(item, length, rule);
    if (index >= 0) {
      if (index < least) least = index;
      if (index > most) most = index;
      if (places) places[kept] = i;
      entries[kept++] = index;
    } else if (index !== SKIPPED) refuse(caller, `indices[${i}]`, item, length, axis);
    else if (!places) {
      places = freshArray(caller, "int32", count);
      for (let k = 0; k < i; k++) places[k] = k;
    }
  }
  return { entries: places ? entries.subarray(0, kept) : entries, least, most, places: places?.subarray(0, kept) };
}
