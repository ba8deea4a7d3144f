// Finds the nest between two forms in the cache. Forms are not numbers, so a key has their hashes and they are compared here.
import { EMPTY, type Form, LIGHT_WEIGHT, USED_ONCE, sameForm } from "../form/form.js";
import type { Nest } from "../nest/nest.js";
import { type CacheTable, ENTRY_BYTES, WAYS, cached, countBytes, emptyTable } from "./cache.js";
import { type KeyData, keyOf } from "./key.js";

interface Entry<N> {
  readonly source: Form;
  readonly target: Form;
  readonly nest: N;
}

/**
 * Tables for forms with long lists, held weakly by the `ownerOf` each side. So a cached nest does not keep such a list
 * alive.
 */
const owned = new WeakMap<Form, WeakMap<Form, CacheTable>>();

/** What `makeNest` gives, or gave for equal forms and settings. As a `NestMaker`, it is in the key. */
export function cachedBetween<S extends KeyData<S>, N extends Nest | undefined>(
  makeNest: (source: Form, target: Form, settings: S) => N,
  settings: S,
  source: Form,
  target: Form,
): N {
  const weight = Math.max(source.weight, target.weight);
  if (weight === USED_ONCE) return makeNest(source, target, settings);
  const table = weight > LIGHT_WEIGHT ? tableOf(ownerOf(source), ownerOf(target)) : undefined;
  const key = keyOf(makeNest, settings);
  key.addNumber(source.hash);
  key.addNumber(target.hash);
  const entries = cached(key, (): Entry<N>[] => [], table);
  for (const entry of entries) if (sameForm(entry.source, source) && sameForm(entry.target, target)) return entry.nest;
  const nest = makeNest(source, target, settings);
  if (entries.push({ source, target, nest }) > WAYS) entries.shift();
  if (!table) countBytes(ENTRY_BYTES * (2 + source.weight + target.weight));
  return nest;
}

/** The form inside the loops that holds the long list, or EMPTY if the form is light. */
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
