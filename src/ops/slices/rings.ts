// A window as moves between boxes. On each axis it is a head, whole laps of the ring, and a tail; most have only a head.
import { type AnyShaped, type ShapedMove, boxOf, boxOfShaped, partsOf } from "../../describe/shaped.js";
import type { StridedView } from "../../describe/view.js";
import { changed } from "../../form/strides.js";
import { copyMove } from "../../move/move.js";

/**
 * A box of the base at `corner`, which lies at `place` in the window. There it repeats `laps` times along each axis.
 */
interface RingBox {
  readonly corner: readonly number[];
  readonly lengths: readonly number[];
  readonly place: readonly number[];
  readonly laps: readonly number[];
}

/** The moves from a window of `base` to `into`, which has the window's shape and is not empty. */
export function readingMoves(base: AnyShaped, starts: readonly number[], into: AnyShaped): ShapedMove[] {
  const { lengths } = into;
  if (!wraps(base, starts, lengths)) return [copyMove(boxOfShaped(base, starts, lengths), into)];
  if (lengths.every((length, axis) => length <= base.lengths[axis]))
    return ringBoxes(base.lengths, starts, lengths).map((box) =>
      copyMove(boxOfShaped(base, box.corner, box.lengths), boxOfShaped(into, box.place, box.lengths)),
    );

  // The window is longer than the ring. Its laps become extra axes, so that any number of them is one move. A mosaic
  // cannot be given such axes, so this goes part by part.
  const moves: ShapedMove[] = [];
  for (const { corner, view } of partsOf(into))
    for (const box of ringBoxes(base.lengths, advanced(base, starts, corner), view.lengths))
      for (const part of partsOf(boxOfShaped(base, box.corner, box.lengths))) {
        const place = box.place.map((index, axis) => index + part.corner[axis]);
        const lapStrides = box.lengths.map((length, axis) => length * view.strides[axis]);
        const source = withLaps(
          part.view,
          box.laps,
          lapStrides.map(() => 0),
        );
        moves.push(copyMove(source, withLaps(boxOf(view, place, part.view.lengths), box.laps, lapStrides)));
      }
  return moves;
}

/** The moves from `update`, which is not empty, to a window of `base`. */
export function writingMoves(base: AnyShaped, starts: readonly number[], update: AnyShaped): ShapedMove[] {
  if (!wraps(base, starts, update.lengths)) return [copyMove(update, boxOfShaped(base, starts, update.lengths))];
  const lost = update.lengths.map((length, axis) => Math.max(length - base.lengths[axis], 0));
  if (lost.every((count) => count === 0))
    return ringBoxes(base.lengths, starts, update.lengths).map((box) =>
      copyMove(boxOfShaped(update, box.place, box.lengths), boxOfShaped(base, box.corner, box.lengths)),
    );
  // Only the last lap counts, since it overwrites those before it.
  const lastLap = boxOfShaped(
    update,
    lost,
    update.lengths.map((length, axis) => length - lost[axis]),
  );
  return writingMoves(base, advanced(base, starts, lost), lastLap);
}

function wraps(base: AnyShaped, starts: readonly number[], lengths: readonly number[]): boolean {
  for (let axis = 0; axis < starts.length; axis++) if (lengths[axis] > base.lengths[axis] - starts[axis]) return true;
  return false;
}

/** The indices that lie so many steps after `starts` on the rings. */
function advanced({ lengths }: AnyShaped, starts: readonly number[], steps: readonly number[]): number[] {
  return starts.map((start, axis) => (start + (steps[axis] % lengths[axis])) % lengths[axis]);
}

/** Cuts a window of `sizes` where it passes the end of a ring. */
function ringBoxes(rings: readonly number[], starts: readonly number[], sizes: readonly number[]): RingBox[] {
  const zeros = sizes.map(() => 0);
  let boxes: RingBox[] = [{ corner: starts, lengths: sizes, place: zeros, laps: sizes.map(() => 1) }];
  for (let axis = 0; axis < rings.length; axis++) {
    const ring = rings[axis];
    const size = sizes[axis];
    if (size <= ring - starts[axis]) continue;
    const cut: RingBox[] = [];
    for (let done = 0, start = starts[axis]; done < size; start = 0) {
      const length = Math.min(ring - start, size - done);
      const laps = start ? 1 : Math.floor((size - done) / length);
      for (const box of boxes)
        cut.push({
          corner: changed(box.corner, axis, start),
          lengths: changed(box.lengths, axis, length),
          place: changed(box.place, axis, done),
          laps: changed(box.laps, axis, laps),
        });
      done += laps * length;
    }
    boxes = cut;
  }
  return boxes;
}

/** The view with an axis in front for each of its own, along which it comes up `laps` times, `strides` bytes apart. */
function withLaps(view: StridedView, laps: readonly number[], strides: readonly number[]): StridedView {
  return view.withGeometry({
    at: view.at,
    lengths: [...laps, ...view.lengths],
    strides: [...strides, ...view.strides],
  });
}
