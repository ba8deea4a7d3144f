// Lines up a form in a store with a form in memory, as routes.
import { childAt, childCount, childOffset, childStart, cut } from "../form/cut.js";
import { type Form, type ShiftedForm, loop, run, sameForm } from "../form/form.js";
import { SOURCE, TARGET } from "../nest/axis.js";
import { peeled, sharedUnit } from "../move/align.js";
import { type ShiftedRoute, ascending, leaf } from "./route.js";

/** Makes routes, and remembers them, so that a form that occurs many times is lined up once. */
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
      // Move the swap to the memory side, so that the leaf's stored side is a plain run that can be cut at any byte.
      if (memory.swap === 1 || memory.swap === swap)
        return this.#newRoute(run(size), run(size, memory.swaps ? 1 : swap));
      const backwards = loop(size / swap, swap, loop(swap, -1, run(1)));
      return this.route({ form: backwards, at: swap - 1 }, { form: memory, at: 0 });
    }

    const unit = sharedUnit(stored, memory);
    const inStore = peeled(stored, unit, SOURCE);
    const inMemory = peeled(memory, unit, TARGET);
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
    const fewer = (splitCount(stored) <= splitCount(memory) ? stored : memory) as Exclude<Form, { kind: "run" }>;
    const other = { form: fewer === stored ? memory : stored, at: 0 };
    const routes: ShiftedRoute[] = [];
    const add = (own: ShiftedForm, others: ShiftedForm): number =>
      routes.push(fewer === stored ? this.route(own, others) : this.route(others, own));
    for (let i = 0; i < childCount(fewer); i++)
      overlay({ form: childAt(fewer, i), at: childOffset(fewer, i) }, other, childStart(fewer, i), add);
    const unmoved = new Float64Array(routes.length);
    return ascending({ count: routes.length, stored: unmoved, memory: unmoved }, routes);
  }
}

/** The number of children. A run has none to split into, so it counts as Infinity and is never chosen. */
function splitCount(form: Form): number {
  return form.kind === "run" ? Infinity : childCount(form);
}

/**
 * Lays `top` over the packed bytes of `whole` from `from` on, cuts both until they match, and visits each pair of forms
 * of equal size.
 */
function overlay(
  top: ShiftedForm,
  whole: ShiftedForm,
  from: number,
  visit: (ofTop: ShiftedForm, ofWhole: ShiftedForm) => void,
): void {
  cut(whole.form, whole.at, from, from + top.form.size, (form, at, position) => {
    if (form.size === top.form.size) visit(top, { form, at });
    else overlay({ form, at }, top, position - from, (ofWhole, ofTop) => visit(ofTop, ofWhole));
  });
}
