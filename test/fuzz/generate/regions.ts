// Regions of every kind, each with the addresses of its packed bytes.
import { type Call, type Place, call } from "../calls.js";
import { TYPES, byteAddresses, progression } from "../reference/dtypes.js";
import { extentOf, sizeOf, typemapOf } from "../reference/layouts.js";
import type { Trial } from "../trial.js";
import { anyLayout, constructed, layoutOf } from "./layouts.js";
import { anyDivisor, anyFactors, anyParts } from "./shapes.js";
import { type ViewModel, anyByteType, anyView, viewAddresses } from "./views.js";

export interface RegionModel {
  readonly call: Call | Place;
  /** The array that it was described over; an iovec has none. */
  readonly place?: Place;
  /** Undefined for mixed types. */
  readonly dtype: string | undefined;
  readonly byteLength: number;
  readonly bigEndian: boolean;
  /** The byte lengths of its entries, if it is an iovec. */
  readonly entries?: number[];
  /** Then it may have no `segments`. */
  readonly hasMosaic?: boolean;
  addresses(order: string): Int32Array;
}

export function viewRegion(view: ViewModel): RegionModel {
  const byteLength = view.elements.length * TYPES[view.dtype].bytes;
  return { ...view, byteLength, addresses: (order) => viewAddresses(view, order) };
}

export function bareRegion(place: Place, dtype = "uint8"): RegionModel {
  const { at, byteLength } = place;
  const elements = progression(byteLength / TYPES[dtype].bytes, TYPES[dtype].bytes, at);
  const addresses = (order: string) => byteAddresses(elements, dtype, order === "big");
  return { call: place, place, dtype, byteLength, bigEndian: false, addresses };
}

export function layoutRegion(trial: Trial, json, count: number): RegionModel {
  const { random } = trial;
  const map = typemapOf(json);
  const { displacements, dtypes } = map;
  const byteLength = count * sizeOf(map);
  const reach = (count - 1) * extentOf(map);
  const low = displacements.reduce((least, at) => Math.min(least, at), Infinity) + Math.min(reach, 0);
  const high = displacements.reduce((most, at, i) => Math.max(most, at + TYPES[dtypes[i]].bytes), -Infinity);
  const place = trial.place(byteLength ? high + Math.max(reach, 0) - low : 0, anyByteType(random));
  const byteOffset = byteLength ? 0 - low : 0;

  function addresses(order: string) {
    const all = new Int32Array(byteLength);
    for (let copy = 0, next = 0; copy < count; copy++)
      for (let i = 0; i < dtypes.length; i++) {
        const { bytes, word } = TYPES[dtypes[i]];
        const at = place.at + byteOffset + copy * extentOf(map) + displacements[i];
        for (let k = 0; k < bytes; k++) all[next++] = at + (order === "big" ? k ^ (word - 1) : k);
      }
    return all;
  }
  const layout = random.chance(0.3) ? call("layoutFromJSON", json) : constructed(random, json);
  const dtype = dtypes.every((each) => each === dtypes[0]) ? dtypes[0] : undefined;
  return {
    call: call("region", place, layout, { count, byteOffset }),
    place,
    dtype,
    byteLength,
    bigEndian: false,
    addresses,
  };
}

export function iovecRegion(entries: RegionModel[], dtype?: string): RegionModel {
  const byteLength = entries.reduce((sum, entry) => sum + entry.byteLength, 0);
  function addresses(order: string) {
    const all = new Int32Array(byteLength);
    entries.reduce((next, entry) => (all.set(entry.addresses(order), next), next + entry.byteLength), 0);
    return all;
  }
  return {
    call: call(
      "iovec",
      entries.map((entry) => entry.call),
    ),
    dtype,
    byteLength,
    bigEndian: entries.some((entry) => entry.bigEndian),
    hasMosaic: entries.some((entry) => entry.hasMosaic),
    entries: entries.flatMap((entry) => entry.entries ?? entry.byteLength),
    addresses,
  };
}

/** A region of exactly `count` elements of one dtype. `use` is as for `anyView`. */
export function regionOf(trial: Trial, dtype: string, count: number, use: string, depth = 2): RegionModel {
  const { random } = trial;
  const style = random.below(depth > 0 ? 7 : 6);
  if (style === 0) return bareRegion(trial.place(count * TYPES[dtype].bytes, TYPES[dtype].array), dtype);
  if (style <= 2) return viewRegion(anyView(trial, dtype, anyFactors(random, count, random.int(1, 3)), use));
  if (style <= 5) {
    const copies = random.chance(0.5) ? anyDivisor(random, count) : 1;
    return { ...layoutRegion(trial, layoutOf(random, dtype, count / copies), copies), dtype };
  }
  const parts = anyParts(random, count, random.size(depth > 1 && count > 100 ? 40 : 4));
  const allBare = random.chance(0.3);
  const entries = parts.map((part) =>
    allBare
      ? bareRegion(trial.place(part * TYPES[dtype].bytes, TYPES[dtype].array), dtype)
      : regionOf(trial, dtype, part, use, depth - 1),
  );
  return iovecRegion(entries, dtype);
}

/** Copies of a layout of any dtypes. */
export function anyLayoutRegion(trial: Trial, budget = trial.budget) {
  const count = trial.random.chance(0.5) ? trial.random.size(budget) : 1;
  const json = anyLayout(trial.random, Math.ceil(budget / count));
  return { json, count, region: layoutRegion(trial, json, count) };
}
