// Finds which of a job's targets an input may share a byte with. Only read-first.ts uses it. Measure the thresholds
// with `npm run bench -- mosaics`.
import { type Form, indexAt } from "../form/form.js";
import { type Lattice, latticesMayOverlap, mayOverlap } from "../form/overlap.js";
import { addressRange, stridedForm } from "../form/strides.js";
import type { Piece } from "./piece.js";
import type { Strided } from "./tasks.js";

/** Bytes in one array: a view, or a piece of a layout. */
export type Located = Strided | Piece;

/** The answer for an input that may overlap more than one target. */
export const SEVERAL = Symbol();

/**
 * Up to this many targets are compared with each input one by one, and more are sorted first. Higher makes the time
 * quadratic for longer; lower makes small calls pay for a sort.
 */
const MOST_UNSORTED = 8;
/**
 * An input that lies among more targets than this counts as overlapping them. Higher compares for longer than a copy
 * would take; lower copies inputs needlessly.
 */
const MOST_COMPARED = 64;

/** Targets whose ranges run into each other. They lie in [low, high) of their memory. */
interface Stretch {
  readonly low: number;
  high: number;
  readonly targets: Located[];
}

/** The targets in one memory. Their stretches, in order of address, are found only if that memory is also read. */
interface Neighbours {
  readonly targets: Located[];
  stretches: Stretch[] | undefined;
  lows: number[] | undefined;
}

export class Targets {
  readonly #all: readonly Located[];
  #byMemory: Map<object, Neighbours> | undefined;
  #questions = 0;

  constructor(all: readonly Located[]) {
    this.#all = all;
  }

  /** The one target that may share a byte with `input`, or SEVERAL, or undefined if none does. */
  metBy(input: Located): Located | typeof SEVERAL | undefined {
    const all = this.#all;
    // Sorting cannot pay for a single question.
    if (all.length <= MOST_UNSORTED || ++this.#questions === 1) return metAmong(all, input, undefined);
    const neighbours = (this.#byMemory ??= byMemory(all)).get(input.backing.memory);
    if (!neighbours || isEmpty(input)) return undefined;
    const stretches = (neighbours.stretches ??= stretchesOf(neighbours.targets));
    const lows = (neighbours.lows ??= stretches.map(({ low }) => low));
    const [low, high] = rangeOf(input);
    let met: ReturnType<typeof metAmong>;
    for (let i = indexAt(lows, low), compared = 0; i < lows.length && lows[i] < high && met !== SEVERAL; i++) {
      const stretch = stretches[i];
      if (stretch.high <= low) continue;
      compared += stretch.targets.length;
      met = compared > MOST_COMPARED ? SEVERAL : metAmong(stretch.targets, input, met);
    }
    return met;
  }
}

/** `met` is the answer for the targets that were compared before these. */
function metAmong(
  targets: readonly Located[],
  input: Located,
  met: Located | typeof SEVERAL | undefined,
): Located | typeof SEVERAL | undefined {
  const { memory } = input.backing;
  for (let i = 0; i < targets.length && met !== SEVERAL; i++)
    if (targets[i].backing.memory === memory && shareBytes(input, targets[i])) met = met ? SEVERAL : targets[i];
  return met;
}

/** As `shareBytes`, for views that are not empty. It makes no forms, and so does not look at single rows. */
export function viewsShareBytes(a: Strided, b: Strided): boolean {
  return a.backing.meets(b.backing) && latticesMayOverlap(latticeOf(a), latticeOf(b));
}

function latticeOf({ backing, at, lengths, strides, element }: Strided): Lattice {
  return { at: backing.origin + at, lengths, strides, bytes: element.bytes };
}

/** For two in one memory. It is false only if they certainly share none. */
function shareBytes(a: Located, b: Located): boolean {
  if (!a.backing.meets(b.backing) || isEmpty(a) || isEmpty(b)) return false;
  return mayOverlap(formOf(a), a.backing.origin + a.at, formOf(b), b.backing.origin + b.at);
}

function isEmpty(located: Located): boolean {
  return "lengths" in located ? located.lengths.includes(0) : located.form.size === 0;
}

function formOf(located: Located): Form {
  return "lengths" in located ? stridedForm(located, located.element, false) : located.form;
}

/** It lies in [low, high) of its memory. */
function rangeOf(located: Located): [low: number, high: number] {
  const start = located.backing.origin + located.at;
  if (!("lengths" in located)) return [start + located.form.low, start + located.form.high];
  const { lengths, strides, element } = located;
  return addressRange({ at: start, lengths, strides }, element.bytes);
}

function byMemory(targets: readonly Located[]): Map<object, Neighbours> {
  const map = new Map<object, Neighbours>();
  for (const target of targets) {
    const known = map.get(target.backing.memory);
    if (known) known.targets.push(target);
    else map.set(target.backing.memory, { targets: [target], stretches: undefined, lows: undefined });
  }
  return map;
}

function stretchesOf(targets: readonly Located[]): Stretch[] {
  const ranged = targets.filter((target) => !isEmpty(target)).map((target) => ({ target, range: rangeOf(target) }));
  const stretches: Stretch[] = [];
  for (const { target, range } of ranged.sort((a, b) => a.range[0] - b.range[0])) {
    const [low, high] = range;
    const last = stretches.at(-1);
    if (!last || low >= last.high) stretches.push({ low, high, targets: [target] });
    else {
      last.high = Math.max(last.high, high);
      last.targets.push(target);
    }
  }
  return stretches;
}
