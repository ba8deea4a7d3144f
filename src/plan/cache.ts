// The cache of recent work. It finds a nest by a key, and a plan by its nest. Neither holds a buffer. Measure the
// limits with `npm run bench -- calls`.
import { mix } from "../form/form.js";
import type { Workspace } from "../memory/workspace.js";
import type { Nest, Placement, Planner } from "../nest/nest.js";
import { type Step, forEachCall } from "../nest/steps.js";
import { planNest } from "./planner.js";

/** All that a nest depends on, compared item by item. The first item is the function that makes the nest. */
export type Key = readonly unknown[];

/** Data that can be in a key: numbers, booleans and strings, in records and lists. */
export type KeyData<S> = {
  readonly [K in keyof S]: S[K] extends number | boolean | string | undefined | readonly number[]
    ? S[K]
    : S[K] extends (...args: never[]) => unknown
      ? never
      : KeyData<S[K]>;
};

/** The start of a key, to which a caller may add more. It has every field of the settings, so none can be left out. */
export function keyOf<S extends KeyData<S>>(maker: (...args: never[]) => unknown, settings: S): unknown[] {
  const key: unknown[] = [maker];
  addFields(key, settings);
  return key;
}

function addFields(key: unknown[], record: object): void {
  for (const name in record) {
    const value: unknown = record[name as keyof typeof record];
    key.push(name);
    if (typeof value !== "object" || value === null) key.push(value);
    else if (Array.isArray(value)) key.push(value.length, ...(value as number[]));
    else addFields(key, value);
  }
  // This ends a record, so that a field after it cannot pass for one inside it.
  key.push(null);
}

/**
 * A hash table whose length is a power of two. A key may lie in any of WAYS neighbouring places, the newest first, so
 * the nests of one job seldom evict each other.
 */
export type CacheTable = ({ readonly key: Key; readonly value: unknown } | undefined)[];

/**
 * The table's length, the places for one key, and the estimated bytes after which it is emptied. Higher holds more
 * memory, or for WAYS compares more keys; lower plans the same work again.
 */
const PLACES = 512;
export const WAYS = 4;
const MOST_BYTES = 16 * 1024 * 1024;
/**
 * Generous estimates of memory, in bytes: for one call in a plan, with its table and the steps around it, and for one
 * entry in a form or a key.
 */
const STEP_BYTES = 10 * 1024;
export const ENTRY_BYTES = 128;
/**
 * The plans kept for one nest, one for each way in which its operands lie in or outside an arena. Higher searches and
 * holds more; lower plans again when stand-ins alternate.
 */
const MOST_PLACEMENTS = 8;

let recent: CacheTable | undefined;
/** The estimated bytes of all that was made since the table was last emptied: an upper bound on what it holds. */
let bytesMade = 0;
const plans = new WeakMap<Nest, { readonly placement: Placement; readonly plan: Step }[]>();

export function countBytes(bytes: number): void {
  bytesMade += bytes;
  if (bytesMade <= MOST_BYTES) return;
  recent = undefined;
  bytesMade = 0;
}

export function emptyTable(places: number): CacheTable {
  return new Array<undefined>(places).fill(undefined);
}

/** What `make` gives, or gave for an equal key: mostly a nest. */
export function cached<T>(key: Key, make: () => T, table = (recent ??= emptyTable(PLACES))): T {
  let hash = 0;
  for (let i = 1; i < key.length; i++) {
    const item = key[i];
    if (typeof item === "number") hash = mix(hash, item);
    else if (item === true) hash = mix(hash, i);
  }
  const place = mix(hash, 0) & (table.length - WAYS);
  for (let i = place, entry; i < place + WAYS && (entry = table[i]); i++)
    if (sameKey(entry.key, key)) return entry.value as T;
  const value = make();
  for (let i = place + WAYS - 1; i > place; i--) table[i] = table[i - 1];
  table[place] = { key, value };
  countBytes(ENTRY_BYTES * key.length);
  return value;
}

function sameKey(a: Key, b: Key): boolean {
  let same = a.length === b.length;
  for (let i = 0; same && i < a.length; i++) same = a[i] === b[i];
  return same;
}

/**
 * The nest's plan, which is kept for as long as the nest is. If it needs a wasm module that `workspace` cannot load, a
 * JavaScript plan takes its place.
 */
export function planFor(nest: Nest, placement: Placement, workspace?: Workspace): Step {
  let known = plans.get(nest);
  if (!known) plans.set(nest, (known = []));
  for (const entry of known) if (samePlacement(entry.placement, placement)) return entry.plan;

  let plan = planNest(nest, placement);
  let runs = true;
  if (workspace)
    forEachCall(plan, ({ kernel }) => {
      countBytes(STEP_BYTES);
      runs &&= !kernel.wasm || workspace.canRun(kernel.wasm);
    });
  if (!runs) plan = planNest(nest, { ...placement, simd: false });
  if (known.push({ placement, plan }) > MOST_PLACEMENTS) known.shift();
  return plan;
}

export const PLANNER: Planner = { plan: planNest, planOnce: planFor };

function samePlacement(a: Placement, b: Placement): boolean {
  let same = a.simd === b.simd && a.forced === b.forced;
  for (let i = 0; same && i < a.reach.length; i++) same = a.reach[i] === b.reach[i];
  return same;
}
