// Lines up two forms of one size as a nest.
import { forEachRun, runCount } from "../form/canonical.js";
import { type Form, type Sequence, gcd, isPlainRun, loop, run } from "../form/form.js";
import { LONGEST_FIELD, copyNest } from "../kernels/copy/family.js";
import { type Field, MOST_FIELDS, field } from "../kernels/copy/fields.js";
import { type Member, groupNest } from "../kernels/group/family.js";
import { indexedNest } from "../kernels/indexed/family.js";
import { raggedNests } from "../kernels/ragged/family.js";
import { type Axis, type Lookup, SOURCE, TARGET, axis } from "../nest/axis.js";
import type { Nest } from "../nest/nest.js";
import { cachedBetween } from "../plan/form-cache.js";

/**
 * A sequence of runs shorter than this on average goes to the ragged kernel; longer runs get a nest each. Higher denies
 * long runs their own best copy; lower makes many small nests. Measure with `npm run bench -- layouts`.
 */
const LONGEST_RAGGED_RUN = 4096;

/** The forms are not empty. Undefined if they do not line up or both swap: then the move needs a window. */
export function nestBetween(source: Form, target: Form): Nest | undefined {
  return cachedBetween(alignedNest, {}, source, target);
}

function alignedNest(source: Form, target: Form): Nest | undefined {
  return source.swaps && target.swaps ? undefined : align(source, target, [], new Map());
}

/** The nests of children, which a tree may share between many sequences. */
type Known = Map<Form, Nest | undefined>;

/**
 * The nest that moves `source` to `target` inside the loops `outer`, or undefined if they do not line up. A run that
 * swaps nothing lines up with every form.
 */
function align(source: Form, target: Form, outer: readonly Axis[], known: Known): Nest | undefined {
  if (source.kind === "run" && target.kind === "run")
    return indexedNest(outer, [field(0, 0, source.size, Math.max(source.swap, target.swap))]);

  const unit = sharedUnit(source, target);
  const from = peeled(source, unit, SOURCE);
  const to = peeled(target, unit, TARGET);
  if (from && to && !(from.lookup && to.lookup)) {
    const along = axis(source.size / unit, from.stride, to.stride, from.lookup ?? to.lookup);
    // A nest may have only one lookup. If an outer axis has one too, the axes down to that one become a group around
    // this nest.
    const around = along.lookup ? outer.findIndex((each) => each.lookup) + 1 : 0;
    const nest = align(from.child, to.child, [...outer.slice(around), along], known);
    return nest && around ? groupNest(outer.slice(0, around), [{ nest, offsets: [0, 0] }]) : nest;
  }

  const fields = sharedFields(source, target);
  if (fields?.every((each) => each.bytes <= LONGEST_FIELD)) return indexedNest(outer, fields);
  const members = fields?.map(fieldMember) ?? sequenceMembers(source, target, known);
  return members && groupNest(outer, members);
}

function fieldMember({ source, target, bytes, swap }: Field): Member {
  return { nest: copyNest([], [field(0, 0, bytes, swap)]), offsets: [source, target] };
}

/** The fewest packed bytes that are a whole number of units of both forms. */
export function sharedUnit(a: Form, b: Form): number {
  return (unitOf(a) / gcd(unitOf(a), unitOf(b))) * unitOf(b);
}

/** The packed bytes of what the form repeats: a word of a run, the child of a loop or a table, or all of a sequence. */
export function unitOf(form: Form): number {
  if (form.kind === "run") return form.swap;
  return form.kind === "sequence" ? form.size : form.child.size;
}

/**
 * Splits the form into one axis around a child of `unit` packed bytes, with at least two copies. Undefined if it cannot
 * be split so. A table gives a lookup in `operand`.
 */
export function peeled(
  form: Form,
  unit: number,
  operand: number,
): { stride: number; child: Form; lookup?: Lookup } | undefined {
  if (unit >= form.size || form.size % unit !== 0 || form.kind === "sequence") return undefined;
  if (form.kind === "run") return { stride: unit, child: run(unit, form.swap) };
  const { child } = form;
  const copies = unit / child.size;
  if (form.kind === "loop") return { stride: copies * form.stride, child: loop(copies, form.stride, child) };
  if (copies > 1) return undefined;
  const { offsets: entries, low, high, alignment } = form;
  const lookup = { operand, entries, first: 0, least: low - child.low, most: high - child.high, alignment };
  return { stride: 1, child, lookup };
}

/** Two small forms, cut wherever a run of either ends. */
function sharedFields(source: Form, target: Form): Field[] | undefined {
  if (runCount(source, MOST_FIELDS) + runCount(target, MOST_FIELDS) === Infinity) return undefined;
  const [from, to] = [source, target].map((form) => {
    const runs: { at: number; size: number; swap: number }[] = [];
    forEachRun(form, 0, (at, { size, swap }) => runs.push({ at, size, swap }));
    return runs.reverse();
  });
  const fields: Field[] = [];
  while (from.length > 0) {
    const a = from[from.length - 1];
    const b = to[to.length - 1];
    const bytes = Math.min(a.size, b.size);
    const swap = Math.max(a.swap, b.swap);
    if (bytes % swap !== 0 || fields.length === MOST_FIELDS) return undefined;
    fields.push(field(a.at, b.at, bytes, swap));
    for (const [runs, each] of [
      [from, a],
      [to, b],
    ] as const) {
      each.at += bytes;
      each.size -= bytes;
      if (each.size === 0) runs.pop();
    }
  }
  return fields;
}

function sequenceMembers(source: Form, target: Form, known: Known): Member[] | undefined {
  if (source.kind === "sequence" && isPlainRun(target)) return packedMembers(source, true, known);
  if (isPlainRun(source) && target.kind === "sequence") return packedMembers(target, false, known);
  if (source.kind !== "sequence" || target.kind !== "sequence") return undefined;
  if (source.children.length !== target.children.length || source.children.length > MOST_FIELDS) return undefined;
  const members: Member[] = [];
  for (const [i, child] of source.children.entries()) {
    const nest = child.size === target.children[i].size ? align(child, target.children[i], [], new Map()) : undefined;
    if (!nest) return undefined;
    members.push({ nest, offsets: [source.offsets[i], target.offsets[i]] });
  }
  return members;
}

/** Between a sequence and its packed bytes, which are the target if `packing`. */
function packedMembers(form: Sequence, packing: boolean, known: Known): Member[] {
  const { children, offsets, starts } = form;
  const member = (nest: Nest, spread: number, packed: number): Member => ({
    nest,
    offsets: packing ? [spread, packed - starts[0]] : [packed - starts[0], spread],
  });
  if (form.runSwap && form.size < LONGEST_RAGGED_RUN * children.length)
    return raggedNests(form, packing).map((nest) => member(nest, 0, 0));

  return children.map((child, i) => {
    const packed = run(child.size);
    const nest = known.get(child) ?? (packing ? align(child, packed, [], known) : align(packed, child, [], known));
    known.set(child, nest);
    return member(nest as Nest, offsets[i], starts[i]);
  });
}
