// Cuts a shape into boxes by arithmetic on each axis, so that no list of them is ever made.

/** The elements from the indices `corner` on. */
export interface Box {
  readonly corner: readonly number[];
  readonly lengths: readonly number[];
}

/** How each axis of an array is cut. Its boxes are all the choices of one stretch on each axis. */
export interface Grid {
  /** The axes that are longer than 1, from the one along which boxes follow each other first. */
  readonly order: readonly number[];
  /** No box is longer than these. */
  readonly steps: readonly number[];
  /** The length of the stretch from the index `start` to the next cut. It may reach past the array's end. */
  stretchAt(axis: number, start: number): number;
  /** The axes that are cut and walked from their far end. */
  readonly backwards?: readonly boolean[];
}

export function wholeBox(lengths: readonly number[]): Box {
  return { corner: lengths.map(() => 0), lengths };
}

/** The boxes into which the grid cuts `within`. */
export function* boxesOf(grid: Grid, within: Box): Generator<Box, undefined> {
  const { order, backwards } = grid;
  const { corner: firsts, lengths: spans } = within;
  if (spans.includes(0)) return;
  const corner = firsts.slice();
  const lengths = spans.slice();
  /** How many indices of each axis lie before the present box in the walk. */
  const passed = spans.map(() => 0);
  function moveTo(axis: number, offset: number): void {
    passed[axis] = offset;
    lengths[axis] = Math.min(grid.stretchAt(axis, firsts[axis] + offset), spans[axis] - offset);
    corner[axis] = firsts[axis] + (backwards?.[axis] ? spans[axis] - offset - lengths[axis] : offset);
  }

  for (const axis of order) moveTo(axis, 0);
  for (;;) {
    yield { corner: corner.slice(), lengths: lengths.slice() };
    let next = 0;
    for (; next < order.length && passed[order[next]] + lengths[order[next]] === spans[order[next]]; next++)
      moveTo(order[next], 0);
    if (next === order.length) return;
    moveTo(order[next], passed[order[next]] + lengths[order[next]]);
  }
}
