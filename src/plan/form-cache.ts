// Finds the nest between two forms in the cache. Forms are not numbers, so a key has their hashes and they are compared here.
import { type Form, LIGHT_WEIGHT, USED_ONCE, sameForm } from "../form/form.js";
import type { Nest } from "../nest/nest.js";
import { ENTRY_BYTES, type Key, type CacheTable, WAYS, cached, countBytes, emptyTable } from "./cache.js";

interface Entry<N> {
  readonly source: Form;
  readonly target: Form;
  readonly nest: N;
}

/** Nests that refer to long lists live no longer than the form that owns the list. */
const owned = new WeakMap<Form, CacheTable>();

/** What `make` gives, or gave for equal forms and an equal `key`, which has all else that it depends on. */
export function cachedBetween<N extends Nest | undefined>(key: Key, source: Form, target: Form, make: () => N): N {
  const heavier = target.weight > source.weight ? target : source;
  if (heavier.weight === USED_ONCE) return make();
  const table = heavier.weight > LIGHT_WEIGHT ? tableOf(heavier) : undefined;
  const entries = cached([...key, source.hash, target.hash], (): Entry<N>[] => [], table);
  for (const entry of entries) if (sameForm(entry.source, source) && sameForm(entry.target, target)) return entry.nest;
  const nest = make();
  if (entries.push({ source, target, nest }) > WAYS) entries.shift();
  if (!table) countBytes(ENTRY_BYTES * (2 + source.weight + target.weight));
  return nest;
}

function tableOf(owner: Form): CacheTable {
  if (owner.kind === "loop") return tableOf(owner.child);
  let table = owned.get(owner);
  if (!table) owned.set(owner, (table = emptyTable(16)));
  return table;
}
