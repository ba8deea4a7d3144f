// A route says where each selected byte of a store lies in memory. It is a tree whose children ascend in the store,
// though they may interleave or overlap. Store offsets count from a route's lowest byte.
import { canonical } from "../form/canonical.js";
import { type Form, type Offsets, type ShiftedForm, loop, run } from "../form/form.js";

export type Route = Leaf | Branch;

interface RouteFacts {
  /** The bytes from its lowest stored address to the end of its highest. */
  readonly span: number;
  /** An upper bound on the gaps between its stored bytes. It is exact unless children interleave. */
  readonly gap: number;
  /** The forms of the whole route, cached by `wholeForms`. */
  forms: Forms | undefined;
}

/** One run in the store. */
export interface Leaf extends RouteFacts {
  readonly kind: "leaf";
  /** Where the run's bytes lie in memory, in the run's order. It does any swapping. */
  readonly memory: Form;
}

export interface Branch extends RouteFacts {
  readonly kind: "branch";
  readonly axis: RouteAxis;
  /** A single child stands at every index. */
  readonly children: readonly Route[];
}

/** The offsets of a branch's children on one side: a stride, or a list. */
export type Spacing = number | Offsets;

export interface RouteAxis {
  readonly count: number;
  readonly stored: Spacing;
  readonly memory: Spacing;
}

/** A route, and the addresses that its offsets count from. */
export interface ShiftedRoute {
  readonly route: Route;
  readonly storedAt: number;
  readonly memoryAt: number;
}

/** The two sides of a move. */
export interface Forms {
  readonly stored: ShiftedForm;
  readonly memory: ShiftedForm;
}

export function offsetAt(spacing: Spacing, index: number): number {
  return typeof spacing === "number" ? index * spacing : spacing[index];
}

export function routeAt({ children }: Branch, index: number): Route {
  return children[children.length === 1 ? 0 : index];
}

export function leaf(memory: Form): Leaf {
  return { kind: "leaf", span: memory.size, gap: 0, forms: undefined, memory };
}

/**
 * The children, each moved by its offsets on the axis, in the order of their stored addresses. A single child stands
 * at every index; several need lists on both sides.
 */
export function ascending(axis: RouteAxis, children: readonly ShiftedRoute[]): ShiftedRoute {
  const { count, stored, memory } = axis;
  if (typeof stored === "number" && typeof memory === "number") {
    const [{ route, storedAt, memoryAt }] = children;
    const [sign, first] = stored < 0 ? [-1, count - 1] : [1, 0];
    return {
      route: nested({ count, stored: sign * stored, memory: sign * memory || 0 }, [route]),
      storedAt: storedAt + first * stored,
      memoryAt: memoryAt + first * memory,
    };
  }

  const childAt = (index: number): ShiftedRoute => children[children.length === 1 ? 0 : index];
  const lows = new Float64Array(count);
  for (let i = 0; i < count; i++) lows[i] = offsetAt(stored, i) + childAt(i).storedAt;
  const order = sortedIndices(lows);
  const storedAt = lows[order[0]];
  const memoryAt = offsetAt(memory, order[0]) + childAt(order[0]).memoryAt;
  const sorted = { count, stored: new Float64Array(count), memory: new Float64Array(count) };
  for (let i = 0; i < count; i++) {
    sorted.stored[i] = lows[order[i]] - storedAt;
    sorted.memory[i] = offsetAt(memory, order[i]) + childAt(order[i]).memoryAt - memoryAt;
  }
  const routes = children.map((_, i) => childAt(order[i]).route);
  return { route: nested(sorted, routes), storedAt, memoryAt };
}

function sortedIndices(values: Float64Array): Uint32Array {
  const indices = new Uint32Array(values.length).map((_, i) => i);
  const isSorted = values.every((value, i) => i === 0 || value >= values[i - 1]);
  return isSorted ? indices : indices.sort((a, b) => values[a] - values[b]);
}

/**
 * The children along `axis`, as a route. If the axis has a finer spacing in the store than its one child has, the two
 * change places, so that children interleave as little as possible.
 */
function nested(axis: RouteAxis, children: readonly Route[]): Route {
  const [child] = children;
  if (children.length > 1) return branch(axis, children);
  if (child.kind === "branch" && meanStride(child.axis) > meanStride(axis))
    return nested(
      child.axis,
      mapShared(child.children, (inner) => nested(axis, [inner])),
    );
  if (child.kind === "leaf" && axis.stored === child.span && typeof axis.memory === "number")
    return leaf(loop(axis.count, axis.memory, child.memory));
  return branch(axis, children);
}

function meanStride({ count, stored }: RouteAxis): number {
  return offsetAt(stored, count - 1) / (count - 1);
}

/** As `map`, but a child that stands at several indices is mapped once. */
function mapShared(children: readonly Route[], change: (child: Route) => Route): Route[] {
  const changed = new Map<Route, Route>();
  return children.map((child) => {
    if (!changed.has(child)) changed.set(child, change(child));
    return changed.get(child) as Route;
  });
}

function branch(axis: RouteAxis, children: readonly Route[]): Branch {
  const { count, stored } = axis;
  let { span, gap } = children[0];
  if (typeof stored === "number") {
    gap = Math.max(gap, stored - span);
    span += (count - 1) * stored;
  } else
    for (let i = 1; i < count; i++) {
      const child = children[children.length === 1 ? 0 : i];
      gap = Math.max(gap, child.gap, stored[i] - span);
      span = Math.max(span, stored[i] + child.span);
    }
  return { kind: "branch", span, gap, forms: undefined, axis, children };
}

/**
 * A route over the same stored bytes, without the repeats of broadcast axes and sliding windows, each of which would
 * take time to walk. Only its stored side is valid.
 */
export function withoutRepeats(route: Route): Route {
  if (route.kind === "leaf") return route;
  const children = mapShared(route.children, withoutRepeats);
  const [child] = children;
  const { count, stored: stride } = route.axis;
  if (stride === 0) return child;
  if (typeof stride === "number" && child.kind === "leaf" && stride <= child.span) return leaf(run(route.span));
  if (typeof stride === "number" && child.kind === "branch" && typeof child.axis.stored === "number") {
    const ratio = stride / child.axis.stored;
    if (stride % child.axis.stored === 0 && ratio <= child.axis.count)
      return branch({ ...child.axis, count: child.axis.count + (count - 1) * ratio }, child.children);
  }
  return children.every((each, i) => each === route.children[i]) ? route : branch(route.axis, children);
}

export function wholeForms(route: Route): Forms {
  return (route.forms ??=
    route.kind === "leaf" ? leafForms(route.memory, 0, 0) : formsOfChildren(route, 0, route.axis.count));
}

export function leafForms(memory: Form, storedAt: number, memoryAt: number): Forms {
  return { stored: { form: run(memory.size), at: storedAt }, memory: { form: memory, at: memoryAt } };
}

/** The forms of children [first, last), at their offsets in the branch. */
export function formsOfChildren({ axis, children }: Branch, first: number, last: number): Forms {
  const inner = (children.length === 1 ? children : children.slice(first, last)).map(wholeForms);
  function side(name: keyof Forms): ShiftedForm {
    const spacing = axis[name];
    const shifted = inner.map((each) => each[name]);
    if (typeof spacing === "number")
      return { form: loop(last - first, spacing, shifted[0].form), at: first * spacing + shifted[0].at };
    return canonical(
      new Float64Array(spacing.subarray(first, last)).map(
        (offset, i) => offset + shifted[shifted.length === 1 ? 0 : i].at,
      ),
      shifted.map(({ form }) => form),
    );
  }
  return { stored: side("stored"), memory: side("memory") };
}
