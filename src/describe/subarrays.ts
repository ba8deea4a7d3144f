// Layouts that select some elements of an N-dimensional array. Both have lb 0 and the whole array's extent.
import { checkChoice, checkInteger, checkList, checkOptions, checkPerAxis, checkSafe } from "../core/checks.js";
import { fail, invalid, show } from "../core/errors.js";
import { type Integers, ORDERS, type Order } from "../core/types.js";
import { type Layout, type LayoutLike, type LayoutNode, checkLayout, derived } from "./layout.js";
import { type Typemap, concatenated, repeated, withBounds } from "./typemap.js";

/** What is picked along one axis, whose indices are `stride` bytes apart and each hold `inner`. */
type AxisPicker = (inner: Typemap, axis: number, stride: number) => Typemap;

function selectionOfArray(
  caller: string,
  type: LayoutNode,
  given: { shape: number[]; order: unknown },
  pick: AxisPicker,
): Layout {
  const axes = [...given.shape.keys()];
  if (checkChoice(caller, "order", given.order, ORDERS, "C") === "C") axes.reverse();
  let map = type.map;
  let stride = type.extent;
  for (const axis of axes) {
    map = pick(map, axis, stride);
    stride = checkSafe(caller, "the extent", stride * given.shape[axis]);
  }
  return derived(caller, type, given, withBounds(caller, map, 0, stride), { explicitBounds: true });
}

/**
 * The box of `size` elements from `start`, in an array of `shape` and `order` (default "C"). No data moves.
 * OUT_OF_BOUNDS if the box leaves the array.
 *
 * @example
 * const corner = subarray("uint8", { shape: [2, 3], size: [2, 2], start: [0, 1] });
 * console.log(pack(region(Uint8Array.of(1, 2, 3, 4, 5, 6), corner)).join()); // 2,3,5,6
 */
export function subarray(
  type: LayoutLike,
  options: { shape: Integers; size: Integers; start: Integers; order?: Order },
): Layout {
  const caller = "subarray";
  const old = checkLayout(caller, "type", type);
  const given = checkOptions(caller, options, ["shape", "size", "start", "order"]);
  const shape = checkPerAxis(caller, "shape", given.shape, 0);
  const size = checkPerAxis(caller, "size", given.size, 0, shape.length);
  const start = checkPerAxis(caller, "start", given.start, -Infinity, shape.length);
  if (shape.some((length, axis) => start[axis] < 0 || size[axis] > length - start[axis]))
    fail(
      "OUT_OF_BOUNDS",
      caller,
      `\`size\` ${show(size)} from \`start\` ${show(start)} must lie within \`shape\` ${show(shape)}`,
    );
  const checked = { shape, size, start, order: given.order };
  return selectionOfArray(caller, old, checked, (inner, axis, stride) =>
    repeated(caller, inner, size[axis], stride, start[axis] * stride),
  );
}

type Distribution = "block" | "cyclic" | "none";
const DISTRIBUTIONS: readonly Distribution[] = ["block", "cyclic", "none"];

/**
 * The share of process `rank` in an array of `shape` that is dealt over a row-major `grid` of processes. A null block
 * size is MPI's default. No data moves. INVALID_ARGUMENT if "block" leaves some of an axis out, or "none" has several processes.
 *
 * @example
 * const share = darray("uint8", { shape: [6], grid: [2], rank: 1, distributions: ["cyclic"] });
 * console.log(pack(region(Uint8Array.of(1, 2, 3, 4, 5, 6), share)).join()); // 2,4,6
 */
export function darray(
  type: LayoutLike,
  options: {
    shape: Integers;
    grid: Integers;
    rank: number;
    order?: Order;
    distributions: readonly ("block" | "cyclic" | "none")[];
    blockSizes?: readonly (number | null)[];
  },
): Layout {
  const caller = "darray";
  const old = checkLayout(caller, "type", type);
  const {
    order,
    blockSizes: givenSizes,
    ...given
  } = { ...checkOptions(caller, options, ["shape", "grid", "rank", "order", "distributions", "blockSizes"]) };
  const shape = checkPerAxis(caller, "shape", given.shape, 0);
  const grid = checkPerAxis(caller, "grid", given.grid, 1, shape.length);
  const processes = (from: number): number => grid.slice(from).reduce((product, count) => product * count, 1);
  const rank = checkInteger(caller, "rank", given.rank, 0);
  if (rank >= checkSafe(caller, "the number of processes", processes(0)))
    invalid(caller, "rank", `less than the ${processes(0)} processes of \`grid\``, rank);

  function perAxis<T>(name: string, value: unknown, check: (item: unknown, at: string) => T): T[] {
    const list = checkList(caller, name, value);
    if (list.length !== shape.length)
      invalid(caller, name, `a list with one entry for each of ${shape.length} axes`, value);
    return shape.map((_, axis) => check(list[axis], `${name}[${axis}]`));
  }
  const distributions = perAxis("distributions", given.distributions, (item, at) =>
    checkChoice(caller, at, item, DISTRIBUTIONS),
  );
  const blockSizes =
    givenSizes === undefined
      ? undefined
      : perAxis("blockSizes", givenSizes, (item, at) => (item === null ? null : checkInteger(caller, at, item, 1)));

  const checked = { shape, grid, rank, order, distributions, blockSizes };
  return selectionOfArray(caller, old, checked, (inner, axis, stride) => {
    const block = blockSize(axis, distributions[axis], blockSizes?.[axis] ?? null, shape[axis], grid[axis]);
    const first = (Math.floor(rank / processes(axis + 1)) % grid[axis]) * block;
    const cycle = grid[axis] * block;
    const whole = first + block > shape[axis] ? 0 : Math.floor((shape[axis] - first - block) / cycle) + 1;
    const restAt = first + whole * cycle;
    return concatenated(caller, [
      repeated(caller, repeated(caller, inner, block, stride), whole, cycle * stride, first * stride),
      repeated(caller, inner, Math.max(shape[axis] - restAt, 0), stride, restAt * stride),
    ]);
  });
}

/** The indices that a process is dealt at a time: at least 1, and no more than the axis has. */
function blockSize(
  axis: number,
  distribution: Distribution,
  given: number | null,
  length: number,
  processes: number,
): number {
  if (distribution === "none" && processes !== 1)
    invalid("darray", `grid[${axis}]`, '1 where the distribution is "none"', processes);
  const fairShare = Math.ceil(length / processes);
  if (distribution === "block" && given !== null && given < fairShare)
    invalid(
      "darray",
      `blockSizes[${axis}]`,
      `at least ${fairShare}, for ${processes} blocks to cover ${length} indices`,
      given,
    );
  const size = distribution === "none" ? length : (given ?? (distribution === "block" ? fairShare : 1));
  return Math.max(Math.min(size, length), 1);
}
