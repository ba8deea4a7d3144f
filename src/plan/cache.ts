// The cache of recent work. It finds a nest by a key, and a plan by its nest. Neither holds a buffer. Measure the
// limits with `npm run bench -- calls`.
import { mix } from "../form/form.js";
import type { Workspace } from "../memory/workspace.js";
import type { Nest, Placement, Planner } from "../nest/nest.js";
import { type Step, forEachCall } from "../nest/steps.js";
import type { Key } from "./key.js";
import { planNest } from "./planner.js";

/**
 * A hash table whose length is a power of two. A key may lie in any of WAYS neighbouring places, the newest first, so
 * the nests of one job seldom evict each other.
 */
export type CacheTable = ({ readonly items: readonly unknown[]; readonly value: unknown } | undefined)[];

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

/** What `make` gives for the key's items, or gave for equal ones: mostly a nest. */
export function cached<T>(
  key: Key,
  make: (items: readonly unknown[]) => T,
  table = (recent ??= emptyTable(PLACES)),
): T {
  const place = mix(key.hash, 0) & (table.length - WAYS);
  for (let i = place, entry; i < place + WAYS && (entry = table[i]); i++)
    if (key.equals(entry.items)) return entry.value as T;
  const items = key.items();
  const value = make(items);
  for (let i = place + WAYS - 1; i > place; i--) table[i] = table[i - 1];
  table[place] = { items, value };
  countBytes(ENTRY_BYTES * items.length);
  return value;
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
