// Finds the nest between two forms in the cache. Forms are not numbers, so a key has their hashes and they are compared here.
import { EMPTY, type Form, LIGHT_WEIGHT, USED_ONCE, sameForm } from "../form/form.js";
import type { Nest } from "../nest/nest.js";
import { ENTRY_BYTES, type Key, type CacheTable, WAYS, cached, countBytes, emptyTable } from "./cache.js";

interface Entry<N> {
  readonly source: Form;
  readonly target: Form;
  readonly nest: N;
}

/** By the owners on both sides, so that a nest lives no longer than any long list that it refers to. */
const owned = new WeakMap<Form, WeakMap<Form, CacheTable>>();

/** What `make` gives, or gave for equal forms and an equal `key`, which has all else that it depends on. */
export function cachedBetween<N extends Nest | undefined>(key: Key, source: Form, target: Form, make: () => N): N {
  const weight = Math.max(source.weight, target.weight);
  if (weight === USED_ONCE) return make();
  const table = weight > LIGHT_WEIGHT ? tableOf(ownerOf(source), ownerOf(target)) : undefined;
  const entries = cached([...key, source.hash, target.hash], (): Entry<N>[] => [], table);
  for (const entry of entries) if (sameForm(entry.source, source) && sameForm(entry.target, target)) return entry.nest;
  const nest = make();
  if (entries.push({ source, target, nest }) > WAYS) entries.shift();
  if (!table) countBytes(ENTRY_BYTES * (2 + source.weight + target.weight));
  return nest;
}

/** The form that has its long list, or EMPTY if it has none. */
function ownerOf(form: Form): Form {
  return form.weight <= LIGHT_WEIGHT ? EMPTY : form.kind === "loop" ? ownerOf(form.child) : form;
}

function tableOf(source: Form, target: Form): CacheTable {
  let byTarget = owned.get(source);
  if (!byTarget) owned.set(source, (byTarget = new WeakMap<Form, CacheTable>()));
  let table = byTarget.get(target);
  if (!table) byTarget.set(target, (table = emptyTable(16)));
  return table;
}
