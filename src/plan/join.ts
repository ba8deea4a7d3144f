// Lines up two forms of one size as nests, and plans those.
import { forEachRun, runCount } from "./canonical.js";
import { engineFor, itemCost } from "./costs.js";
import { type Form, type Run, type Sequence, gcd, loop, run } from "./form.js";
import { type Axis, type Field, type Lookup, MOST_FIELDS, type Side, axis, field } from "./nest.js";
import { hostEngine, planNest } from "./paths.js";
import { type Placement, isResident } from "./placement.js";
import { LIST_SLOT } from "./scratch.js";
import { type Part, STEP_COST, type Step, part, repeatAll, series } from "./steps.js";

/** Both lists of a ragged step fit in their slot. */
const MOST_RAGGED_RUNS = LIST_SLOT.bytes / 8 - 1;
/** Runs this long on average are each worth a plan of their own. */
const LONG_RUN = 4096;

/**
 * The plan, or undefined if the two forms' loops do not line up. A run that swaps nothing lines up with every form.
 * At most one of the forms swaps.
 */
export function join(source: Form, target: Form, placement: Placement, outer: readonly Axis[] = []): Step | undefined {
  if (source.kind === "run" && target.kind === "run")
    return planNest({ axes: outer, fields: [field(0, 0, source.size, Math.max(source.swap, target.swap))] }, placement);

  const unit = (unitOf(source) / gcd(unitOf(source), unitOf(target))) * unitOf(target);
  const [from, to] = [peeled(source, unit, "source"), peeled(target, unit, "target")];
  if (from && to && !(from.lookup && to.lookup)) {
    const along = axis(source.size / unit, from.stride, to.stride, from.lookup ?? to.lookup);
    // A nest has one lookup, so the axes down to an earlier one become plain repeats.
    const repeated = along.lookup ? outer.findIndex((each) => each.lookup) + 1 : 0;
    const body = join(from.child, to.child, placement, [...outer.slice(repeated), along]);
    return body && repeatAll(outer.slice(0, repeated), body);
  }

  const fields = sharedFields(source, target);
  if (fields) return planNest({ axes: outer, fields }, placement);
  const body = joinSequence(source, target, placement);
  return body && repeatAll(outer, body);
}

/** The fewest bytes that the form repeats. */
function unitOf(form: Form): number {
  if (form.kind === "run") return form.swap;
  return form.kind === "sequence" ? form.size : form.child.size;
}

/** The form as at least two copies of a child of `unit` bytes. */
function peeled(form: Form, unit: number, side: Side): { stride: number; child: Form; lookup?: Lookup } | undefined {
  if (unit >= form.size || form.size % unit !== 0 || form.kind === "sequence") return undefined;
  if (form.kind === "run") return { stride: unit, child: run(unit, form.swap) };
  const { child } = form;
  const copies = unit / child.size;
  if (form.kind === "loop") return { stride: copies * form.stride, child: loop(copies, form.stride, child) };
  if (copies > 1) return undefined;
  return {
    stride: 1,
    child,
    lookup: {
      side,
      entries: form.offsets,
      least: form.low - child.low,
      most: form.high - child.high,
      grain: form.grain,
    },
  };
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
    const [a, b] = [from[from.length - 1], to[to.length - 1]];
    const [bytes, swap] = [Math.min(a.size, b.size), Math.max(a.swap, b.swap)];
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

function joinSequence(source: Form, target: Form, placement: Placement): Step | undefined {
  if (source.kind === "sequence" && target.kind === "run") return packSequence(source, target, true, placement);
  if (source.kind === "run" && target.kind === "sequence") return packSequence(target, source, false, placement);
  if (source.kind !== "sequence" || target.kind !== "sequence") return undefined;
  if (source.children.length !== target.children.length || source.children.length > MOST_FIELDS) return undefined;
  const parts: Part[] = [];
  for (const [i, child] of source.children.entries()) {
    const step = child.size === target.children[i].size ? join(child, target.children[i], placement) : undefined;
    if (!step) return undefined;
    parts.push(part(step, source.offsets[i], target.offsets[i]));
  }
  return series(parts);
}

/** Plans of children, which a tree may share between many sequences. */
const childPlans = new WeakMap<Form, (Step | undefined)[]>();

function packSequence(form: Sequence, packed: Run, packing: boolean, placement: Placement): Step | undefined {
  const { children, offsets, starts } = form;
  if (packed.swap > 1) return undefined;
  if (form.runSwap && form.size < LONG_RUN * children.length) return planRagged(form, packing, placement);

  const parts: Part[] = [];
  for (const [i, child] of children.entries()) {
    const known = childPlans.get(child) ?? [];
    if (known.length === 0) childPlans.set(child, known);
    const step = (known[2 * placement.id + Number(packing)] ??= packing
      ? join(child, run(child.size), placement)
      : join(run(child.size), child, placement));
    if (!step) return undefined;
    const position = starts[i] - starts[0];
    parts.push(packing ? part(step, offsets[i], position) : part(step, position, offsets[i]));
  }
  return series(parts);
}

function planRagged(form: Sequence, packing: boolean, placement: Placement): Step {
  const [count, swap, origin] = [form.children.length, form.runSwap, form.starts[0]];
  const usual = form.grain * Math.ceil(form.size / count / form.grain);
  const engine = isResident(placement) ? "simd" : engineFor(hostEngine(placement), usual, swap);
  const runCost = 2 + itemCost(engine, usual, swap);
  const parts: Part[] = [];
  for (let first = 0; first < count; first += MOST_RAGGED_RUNS) {
    const offsets = form.offsets.subarray(first, first + MOST_RAGGED_RUNS);
    const starts = form.starts.subarray(first, first + offsets.length + 1);
    const step: Step = {
      kind: "ragged",
      cost: STEP_COST + offsets.length * runCost,
      engine,
      packing,
      swap,
      offsets,
      starts,
      grain: form.grain,
    };
    parts.push(packing ? part(step, 0, 0 - origin) : part(step, 0 - origin, 0));
  }
  return series(parts);
}
