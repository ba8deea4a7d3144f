// What both formats are: a few bytes that give a header's length, that header, and then arrays. A file lies in memory
// or in a store, and only this module knows which.
import { DTYPES, type DType, freshArray } from "../core/dtypes.js";
import { fail } from "../core/errors.js";
import type { ByteOrder } from "../core/types.js";
import { checkViewOptions, makeView } from "../describe/make-view.js";
import { type AnyShaped, copyToFresh } from "../describe/shaped.js";
import { handleOf } from "../describe/view-handle.js";
import type { View } from "../describe/view-type.js";
import { denseLike } from "../describe/view.js";
import { CALLING_THREAD } from "../exec/executor.js";
import { Backing, backingOf } from "../memory/backing.js";
import { type StoredView, storedView } from "../stored/descriptions.js";
import { load } from "../stored/load.js";
import { type Store, checkSignal, checkStore } from "../stored/store.js";

/** The limit of the safetensors library, which serves for .npy too. */
export const MAX_HEADER_BYTES = 100_000_000;
/** The first read takes this much, so that a usual header costs one request. */
const START_BYTES = 4096;

/** A file, as messages speak of it. */
export interface Source {
  /** The public function that the user called. */
  readonly caller: string;
  /** The argument that holds the file. */
  readonly name: "data" | "store";
  readonly byteLength: number;
}

/** Where a header's text lies, and how it is encoded. The arrays' bytes follow it. */
export interface HeaderPlace {
  readonly start: number;
  readonly end: number;
  readonly encoding: "latin1" | "utf-8";
}

/** Finds the header from the file's first bytes. The caller checks that it lies in the file. */
export type FindHeader = (source: Source, first: Uint8Array) => HeaderPlace;

export interface Header {
  readonly source: Source;
  readonly text: string;
  /** The place in the file of the first byte after it. */
  readonly end: number;
}

/** Where an array lies in a file, as options of `view`. */
export interface ArrayPlace {
  readonly dtype: DType;
  readonly shape: readonly number[];
  readonly byteOffset: number;
  readonly byteStrides?: readonly number[];
  readonly byteOrder?: ByteOrder;
}

export function headerInMemory(caller: string, data: unknown, find: FindHeader): Header {
  const { bytes, length } = backingOf(caller, "data", data);
  const source: Source = { caller, name: "data", byteLength: length };
  const place = checkPlace(source, find(source, bytes));
  // This copies, since browsers do not decode shared or resizable memory.
  return decodeHeader(source, place, bytes.slice(place.start, place.end));
}

export async function headerInStore(caller: string, store: Store, signal: unknown, find: FindHeader): Promise<Header> {
  const source: Source = { caller, name: "store", byteLength: checkStore(caller, store) };
  const options = { signal: checkSignal(caller, signal) };
  const read = (byteOffset: number, into: Uint8Array) =>
    load(storedView(store, { shape: [into.length], byteOffset }), { ...options, into });

  const first = await read(0, new Uint8Array(Math.min(START_BYTES, source.byteLength)));
  const place = checkPlace(source, find(source, first));
  const bytes = freshArray(caller, "uint8", place.end);
  bytes.set(first.subarray(0, place.end));
  if (place.end > first.length) await read(first.length, bytes.subarray(first.length));
  return decodeHeader(source, place, bytes.subarray(place.start));
}

function checkPlace(source: Source, place: HeaderPlace): HeaderPlace {
  checkReaches(source, "its header", place.end);
  checkHeaderLength(source.caller, place.end - place.start);
  return place;
}

export function checkHeaderLength(caller: string, bytes: number): void {
  if (bytes > MAX_HEADER_BYTES) fail("LIMIT", caller, `a header may have at most 100 MB, got ${bytes} bytes`);
}

function decodeHeader(source: Source, { end, encoding }: HeaderPlace, bytes: Uint8Array): Header {
  const decoder = new TextDecoder(encoding, { fatal: true, ignoreBOM: true });
  try {
    return { source, end, text: decoder.decode(bytes) };
  } catch {
    return badHeader(source, "it is not UTF-8");
  }
}

export function viewInMemory<D extends DType>({ caller }: Source, data: unknown, place: ArrayPlace): View<D> {
  return handleOf(makeView(caller, data, place)) as View<D>;
}

export function viewInStore<D extends DType>(source: Source, store: Store, place: ArrayPlace): StoredView<D> {
  // `storedView` makes the same check, but its message would name a function that the user did not call.
  checkViewOptions(source.caller, place, source.name, source.byteLength, DTYPES.uint8);
  return storedView(store, place) as StoredView<D>;
}

/** Copies an array that is attached into a new file from the byte `at` on, row-major and little-endian. */
export function writeElements(caller: string, array: AnyShaped, file: Uint8Array, at: number): void {
  const { element, lengths } = array;
  const target = denseLike({ element, lengths, bigEndian: false }, Backing.over(file), at);
  copyToFresh(CALLING_THREAD, caller, array, target);
}

/** Whether a value from a header can be a length or an offset. One that is too large fails a later check of sizes. */
export function isCount(value: unknown): value is number {
  return Number.isInteger(value) && (value as number) >= 0;
}

/** `what` is the part of the file that ends at the byte `end`. */
export function checkReaches({ caller, name, byteLength }: Source, what: string, end: number): void {
  if (end > byteLength)
    fail("INVALID_ARGUMENT", caller, `\`${name}\` is cut short: it has ${byteLength} bytes, but ${what} needs ${end}`);
}

export function badHeader({ caller, name }: Source, problem: string): never {
  fail("INVALID_ARGUMENT", caller, `\`${name}\` has a bad header: ${problem}`);
}
