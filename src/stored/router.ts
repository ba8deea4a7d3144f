// Lines up a form in a store with a form in memory, as routes.
import { childAt, childCount, childOffset, childStart, cut } from "../form/cut.js";
import { type Form, type ShiftedForm, loop, run, sameForm } from "../form/form.js";
import { SOURCE, TARGET } from "../nest/axis.js";
import { peeled, sharedUnit } from "../move/align.js";
import { type ShiftedRoute, ascending, leaf } from "./route.js";

/** It remembers what it has lined up, so that a shared part costs once. */
export class Router {
  readonly #known = new Map<Form, { memory: Form; routed: ShiftedRoute }>();

  /** The routes between all of `memory` and as many packed bytes of `stored`, from `position` on. */
  routes(stored: ShiftedForm, position: number, memory: ShiftedForm): ShiftedRoute[] {
    const routes: ShiftedRoute[] = [];
    overlay(memory, stored, position, (inMemory, inStore) => routes.push(this.route(inStore, inMemory)));
    return routes;
  }

  /** The two have one size, which is not 0. */
  route(stored: ShiftedForm, memory: ShiftedForm): ShiftedRoute {
    let known = this.#known.get(stored.form);
    if (!known || !sameForm(known.memory, memory.form)) {
      known = { memory: memory.form, routed: this.#newRoute(stored.form, memory.form) };
      this.#known.set(stored.form, known);
    }
    const { route, storedAt, memoryAt } = known.routed;
    return { route, storedAt: stored.at + storedAt, memoryAt: memory.at + memoryAt };
  }

  #newRoute(stored: Form, memory: Form): ShiftedRoute {
    if (stored.kind === "run" && !stored.swaps) return { route: leaf(memory), storedAt: 0, memoryAt: 0 };
    if (stored.kind === "run" && memory.kind === "run") {
      const { size, swap } = stored;
      // A leaf swaps in memory, so that it can be cut at any stored byte.
      if (memory.swap === 1 || memory.swap === swap)
        return this.#newRoute(run(size), run(size, memory.swaps ? 1 : swap));
      const backwards = loop(size / swap, swap, loop(swap, -1, run(1)));
      return this.route({ form: backwards, at: swap - 1 }, { form: memory, at: 0 });
    }

    const unit = sharedUnit(stored, memory);
    const [inStore, inMemory] = [peeled(stored, unit, SOURCE), peeled(memory, unit, TARGET)];
    if (!inStore || !inMemory) return this.#childByChild(stored, memory);
    const axis = {
      count: stored.size / unit,
      stored: inStore.lookup?.entries ?? inStore.stride,
      memory: inMemory.lookup?.entries ?? inMemory.stride,
    };
    return ascending(axis, [this.route({ form: inStore.child, at: 0 }, { form: inMemory.child, at: 0 })]);
  }

  /** For forms that share no repeats, the one with fewer children is taken apart. They are not both runs. */
  #childByChild(stored: Form, memory: Form): ShiftedRoute {
    const fewer = (partCount(stored) <= partCount(memory) ? stored : memory) as Exclude<Form, { kind: "run" }>;
    const other = { form: fewer === stored ? memory : stored, at: 0 };
    const parts: ShiftedRoute[] = [];
    const add = (own: ShiftedForm, others: ShiftedForm): number =>
      parts.push(fewer === stored ? this.route(own, others) : this.route(others, own));
    for (let i = 0; i < childCount(fewer); i++)
      overlay({ form: childAt(fewer, i), at: childOffset(fewer, i) }, other, childStart(fewer, i), add);
    const unmoved = new Float64Array(parts.length);
    return ascending({ count: parts.length, stored: unmoved, memory: unmoved }, parts);
  }
}

/** A run cannot be taken apart. */
function partCount(form: Form): number {
  return form.kind === "run" ? Infinity : childCount(form);
}

/** Lays `part` over the packed bytes of `whole` from `from` on, and visits the pieces of equal size that meet. */
function overlay(
  part: ShiftedForm,
  whole: ShiftedForm,
  from: number,
  visit: (ofPart: ShiftedForm, ofWhole: ShiftedForm) => void,
): void {
  cut(whole.form, whole.at, from, from + part.form.size, (form, at, position) => {
    if (form.size === part.form.size) visit(part, { form, at });
    else overlay({ form, at }, part, position - from, (ofWhole, ofPart) => visit(ofPart, ofWhole));
  });
}
