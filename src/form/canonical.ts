// Finds the simplest form of a list of children, so that equal byte patterns get equal forms however they were written.
import { EMPTY, type Form, type ShiftedForm, gcd, loop, narrowed, run, sameForm, sequence, table } from "./form.js";

/** Forms in packing order, each at its offset in bytes. If there is only one child, it lies at every offset. */
interface Children {
  readonly offsets: Float64Array;
  readonly children: readonly Form[];
}

/**
 * In a list of up to this many children, a child with up to this many runs is replaced by those runs, which can then
 * join their neighbours. Higher makes layouts slower to build; lower leaves more nesting to move through. Measure this
 * and the next with `npm run bench`.
 */
const DISSOLVED_RUNS = 16;
/**
 * Runs of several lengths are cut to one length, if that multiplies their number by at most this. Equal runs make a
 * table, whose kernel is quicker than a sequence's. Higher makes long tables of short runs; lower leaves more
 * sequences.
 */
const EVENING_GROWTH = 2;

/**
 * Child i has its first byte at `offsets[i]`; a single child stands at every offset. Empty children are dropped.
 * It takes over `offsets`, and costs time in proportion to their number.
 */
export function canonical(offsets: Float64Array, children: readonly Form[]): ShiftedForm {
  const siblings = dissolved({ offsets, children });
  if (siblings.offsets.length === 0) return { form: EMPTY, at: 0 };
  const at = siblings.offsets[0];
  for (let i = 0; i < siblings.offsets.length; i++) siblings.offsets[i] -= at;
  return { form: simplest(siblings), at };
}

function simplest(given: Children): Form {
  // Look for a repeat both before and after joining runs. If each record ends where the next begins, joining merges
  // runs across records, and hides the repeat.
  const even = given.children.length === 1 ? asLoop(given) : undefined;
  if (even) return even;
  const siblings = joined(given);
  if (siblings.offsets.length === 1) return siblings.children[0];
  const repeated = asLoop(siblings) ?? (siblings.offsets.length < given.offsets.length ? asLoop(given) : undefined);
  if (repeated) return repeated;
  const { offsets, children } = evened(siblings);
  return children.length === 1 ? table(narrowed(offsets), children[0]) : sequence(narrowed(offsets), children);
}

function childAt({ children }: Children, index: number): Form {
  return children[children.length === 1 ? 0 : index];
}

/** Calls `visit` for each run of a form in packing order; runs that touch are not joined. */
export function forEachRun(form: Form, at: number, visit: (at: number, run: Form & { kind: "run" }) => void): void {
  if (form.kind === "run") visit(at, form);
  else if (form.kind === "loop")
    for (let i = 0; i < form.count; i++) forEachRun(form.child, at + i * form.stride, visit);
  else
    form.offsets.forEach((offset, i) =>
      forEachRun(form.kind === "table" ? form.child : form.children[i], at + offset, visit),
    );
}

/** How many runs `forEachRun` visits, or Infinity if that is more than `most`. */
export function runCount(form: Form, most: number): number {
  if (form.segments > most || form.weight > 2 * most) return Infinity;
  let count = form.size && 1;
  if (form.kind === "loop") count = form.count * runCount(form.child, most);
  if (form.kind === "table") count = form.offsets.length * runCount(form.child, most);
  if (form.kind === "sequence") count = form.children.reduce((sum, child) => sum + runCount(child, most), 0);
  return count > most ? Infinity : count;
}

/** Drops empty children, and in a short list replaces the small ones by their runs. */
function dissolved(siblings: Children): Children {
  const { length } = siblings.offsets;
  if (siblings.children.length === 1)
    return siblings.children[0].size ? siblings : { offsets: new Float64Array(), children: [] };
  const opens = (child: Form): boolean => length <= DISSOLVED_RUNS && runCount(child, DISSOLVED_RUNS) < Infinity;
  const list = new ChildList(length <= DISSOLVED_RUNS ? length * DISSOLVED_RUNS : length);
  for (let i = 0; i < length; i++) {
    const child = siblings.children[i];
    if (child.size === 0) continue;
    if (opens(child)) forEachRun(child, siblings.offsets[i], (at, each) => list.push(at, each));
    else list.push(siblings.offsets[i], child);
  }
  return list.collected();
}

/** Joins the runs that touch. */
function joined(siblings: Children): Children {
  const { offsets } = siblings;
  const touches = (i: number): boolean => {
    const before = childAt(siblings, i - 1);
    if (offsets[i] !== offsets[i - 1] + before.size) return false;
    const child = childAt(siblings, i);
    return before.kind === "run" && child.kind === "run" && before.swap === child.swap;
  };
  let joins = 0;
  for (let i = 1; i < offsets.length; i++) if (touches(i)) joins++;
  if (joins === 0) return siblings;

  const list = new ChildList(offsets.length - joins);
  const runs = new Map<number, Form>();
  for (let first = 0, next = 1; first < offsets.length; first = next++) {
    while (next < offsets.length && touches(next)) next++;
    let child = childAt(siblings, first);
    if (next > first + 1 && child.kind === "run") {
      const size = offsets[next - 1] + childAt(siblings, next - 1).size - offsets[first];
      const known = runs.get(size);
      child = known?.kind === "run" && known.swap === child.swap ? known : run(size, child.swap);
      runs.set(size, child);
    }
    list.push(offsets[first], child);
  }
  return list.collected();
}

/**
 * The list as a loop, if it is its first few children repeated at an even stride. Trying prime counts is enough, since
 * `loop` fuses a loop of loops.
 */
function asLoop(siblings: Children): Form | undefined {
  const { offsets, children } = siblings;
  for (const count of primeFactors(offsets.length)) {
    const period = offsets.length / count;
    const stride = offsets[period];
    let i = period;
    while (
      i < offsets.length &&
      offsets[i] === offsets[i - period] + stride &&
      sameForm(childAt(siblings, i), childAt(siblings, i - period))
    )
      i++;
    if (i === offsets.length)
      return loop(
        count,
        stride,
        simplest({ offsets: offsets.subarray(0, period), children: children.slice(0, period) }),
      );
  }
  return undefined;
}

function primeFactors(whole: number): number[] {
  const factors: number[] = [];
  let rest = whole;
  for (let factor = 2; factor * factor <= rest; factor++) {
    if (rest % factor === 0) factors.push(factor);
    while (rest % factor === 0) rest /= factor;
  }
  return rest > 1 ? [...factors, rest] : factors;
}

/** Cuts a long list of runs to their greatest common divisor, as 8, 4, 4 to 4, 4, 4, 4, unless that adds too many. */
function evened(siblings: Children): Children {
  const { offsets, children } = siblings;
  const [first] = children;
  if (children.length <= DISSOLVED_RUNS || first.kind !== "run") return siblings;
  let unit = first.size;
  let size = 0;
  for (const child of children) {
    if (child.kind !== "run" || child.swap !== first.swap) return siblings;
    if (child.size !== unit) unit = gcd(child.size, unit);
    size += child.size;
  }
  if (size / unit > EVENING_GROWTH * children.length) return siblings;
  const cut = new Float64Array(size / unit);
  for (let i = 0, next = 0; i < children.length; i++)
    for (let at = 0; at < children[i].size; at += unit) cut[next++] = offsets[i] + at;
  return { offsets: cut, children: [run(unit, first.swap)] };
}

/** Collects children. While all are the same, it stores only one. */
class ChildList {
  readonly #offsets: Float64Array;
  #children: Form[] = [];
  #length = 0;

  constructor(capacity: number) {
    this.#offsets = new Float64Array(capacity);
  }

  push(offset: number, child: Form): void {
    if (this.#length === 0) this.#children = [child];
    else if (this.#children.length > 1) this.#children[this.#length] = child;
    else if (!sameForm(child, this.#children[0])) {
      this.#children = new Array<Form>(this.#offsets.length).fill(this.#children[0]);
      this.#children[this.#length] = child;
    }
    this.#offsets[this.#length++] = offset;
  }

  collected(): Children {
    if (this.#children.length > 1) this.#children.length = this.#length;
    return { offsets: this.#offsets.subarray(0, this.#length), children: this.#children };
  }
}
