// Any range of a form's packed bytes is a few smaller forms: a head, whole copies, and a tail.
import {
  type Form,
  LIGHT_WEIGHT,
  type Run,
  type Sequence,
  type Table,
  USED_ONCE,
  indexAt,
  loop,
  mix,
  run,
} from "./form.js";

/**
 * Gets each smaller form and its address. `position` is where it starts in the packed bytes of the form that was cut.
 */
export type CutVisitor = (form: Form, at: number, position: number) => void;

/**
 * Visits the forms that make up packed bytes [from, to) of a form at `at`. The time follows the form's depth, not the
 * length of the range.
 */
export function cut(form: Form, at: number, from: number, to: number, visit: CutVisitor, position = 0): void {
  if (from >= to) return;
  if (to - from === form.size) return visit(form, at, position);
  if (form.kind === "run") return cutRun(form, at, from, to, visit, position);

  let first = childIndex(form, from);
  const last = to === form.size ? childCount(form) : childIndex(form, to);
  if (from > childStart(form, first)) cutChild(form, first++, at, from, to, visit, position);
  if (first > last) return;
  if (last === first + 1) cutChild(form, first, at, from, to, visit, position);
  else if (last > first && form.kind === "loop")
    visit(loop(last - first, form.stride, form.child), at + first * form.stride, position + childStart(form, first));
  else if (last > first && form.kind !== "loop")
    visit(someChildren(form, first, last), at, position + childStart(form, first));
  if (to > childStart(form, last)) cutChild(form, last, at, from, to, visit, position);
}

type Parent = Exclude<Form, Run>;

export function childCount(form: Parent): number {
  return form.kind === "loop" ? form.count : form.offsets.length;
}

/** The child that holds packed byte `position`. */
export function childIndex(form: Parent, position: number): number {
  if (form.kind === "sequence") return indexAt(form.starts, position + form.starts[0]);
  return (position - (position % form.child.size)) / form.child.size;
}

export function childStart(form: Parent, index: number): number {
  return form.kind === "sequence" ? form.starts[index] - form.starts[0] : index * form.child.size;
}

export function childOffset(form: Parent, index: number): number {
  return form.kind === "loop" ? index * form.stride : form.offsets[index];
}

export function childAt(form: Parent, index: number): Form {
  return form.kind === "sequence" ? form.children[index] : form.child;
}

function cutChild(
  form: Parent,
  index: number,
  at: number,
  from: number,
  to: number,
  visit: CutVisitor,
  position: number,
): void {
  const child = childAt(form, index);
  const start = childStart(form, index);
  cut(
    child,
    at + childOffset(form, index),
    Math.max(from - start, 0),
    Math.min(to - start, child.size),
    visit,
    position + start,
  );
}

/**
 * Children [first, last), sharing the parent's lists and so its origin. The result is only good for moving: it keeps
 * the parent's `low`, `high`, `end` and `segments`, since finding its own would take a pass over the lists.
 */
function someChildren(form: Table | Sequence, first: number, last: number): Form {
  const size = childStart(form, last) - childStart(form, first);
  const hash = mix(mix(form.hash, first), last);
  const weight = form.weight > LIGHT_WEIGHT ? USED_ONCE : form.weight;
  const offsets = form.offsets.subarray(first, last);
  if (form.kind === "table") return { ...form, size, hash, weight, offsets };
  return {
    ...form,
    size,
    hash,
    weight,
    offsets,
    children: form.children.slice(first, last),
    starts: form.starts.subarray(first, last + 1),
  };
}

/**
 * Cuts a run. Where the range splits a swapped word, the bytes of that word are visited as a loop that runs backwards.
 */
function cutRun({ swap }: Run, at: number, from: number, to: number, visit: CutVisitor, position: number): void {
  for (let start = from; start < to;) {
    const intoWord = start % swap;
    const wholeWords = intoWord ? 0 : to - start - ((to - start) % swap);
    const size = wholeWords || Math.min(swap - intoWord, to - start);
    if (wholeWords) visit(run(size, swap), at + start, position + start);
    else visit(loop(size, -1, run(1)), at + start + swap - 1 - 2 * intoWord, position + start);
    start += size;
  }
}
