// Surveys views on one thread. Each is read in memory's order, as rows: where it lies if the kernels can read it there,
// and else through a window in scratch.
import { boxOf } from "../../describe/shaped.js";
import type { StridedView } from "../../describe/view.js";
import type { Executor } from "../../exec/executor.js";
import { elementCount } from "../../form/strides.js";
import { surveyInJavaScript } from "../../kernels/histogram/js.js";
import { withKernels } from "../../kernels/histogram/simd.js";
import { type Row, type Survey, emptyTotals } from "../../kernels/histogram/surveys.js";
import { workspaceFor } from "../../memory/home.js";
import { scratchOf } from "../../memory/scratch.js";
import { allowsSimd } from "../../nest/nest.js";
import { denseAs, forEachBox, memoryOrder } from "../reduce/boxes.js";
import { convertView } from "../reduce/context.js";
import { type Sample, floatFor } from "./sample.js";

/** A view that is not empty, each of whose elements counts `times` times. */
export interface Repeated<V = StridedView> {
  readonly view: V;
  readonly times: number;
}

/** What one pass needs beside its views. It is plain data. */
export interface Pass extends Pick<Sample, "caller" | "ignored"> {
  readonly survey: Survey;
}

/** Higher overflows the cache; lower takes more calls. Measure with `npm run bench -- statistics`. */
const WINDOW_BYTES = 128 * 1024;

/** The view without its broadcast axes, so that each value is read once. */
export function withoutRepeats(view: StridedView): Repeated {
  const { at, strides } = view;
  if (!strides.includes(0)) return { view, times: 1 };
  const lengths = view.lengths.map((length, i) => (strides[i] ? length : 1));
  const times = elementCount(view.lengths.filter((_, i) => !strides[i]));
  return { view: view.withGeometry({ at, lengths, strides }), times };
}

export function elementsIn(views: readonly Repeated[]): number {
  return views.reduce((sum, { view }) => sum + elementCount(view.lengths), 0);
}

/** Adds views of one dtype to the totals, and returns those. `executor` must run each task at once. */
export function surveyViews(
  executor: Executor,
  pass: Pass,
  views: readonly Repeated[],
  totals = emptyTotals(pass.survey),
): Float64Array {
  const { caller, ignored, survey } = pass;
  if (views.length === 0) return totals;
  const stored = views[0].view.element;
  const element = survey.kind === "patterns" ? stored : floatFor(stored);
  const { bytes } = element;
  // The kernels leave out one float. A conversion turns the other ignored floats into that one, and ignored integers
  // into NaN. Patterns are all counted.
  const fill = stored.kind === "float" && ignored.length > 0 ? Number(ignored[0]) : NaN;
  const replaces = survey.kind !== "patterns" && ignored.length > (stored.kind === "float" ? 1 : 0);
  const converts = replaces || element !== stored;
  const options = replaces ? { ignore: ignored, fill } : undefined;
  const elements = elementsIn(views);
  const backings = views.map(({ view }) => view.backing);
  const workspace = workspaceFor(backings, elements * bytes);

  scratchOf(workspace).borrow(WINDOW_BYTES, (room, start) => {
    /** With `inKernels`, the row lies in their memory. */
    function rowOf(box: StridedView, inKernels: boolean): Row {
      const { backing, lengths, strides } = box;
      const count = elementCount(lengths);
      const at = converts || (inKernels && backing.workspace !== workspace) ? undefined : startOfRow(box);
      if (at !== undefined) return { backing, at, count, bytes, ignored: fill };
      const window = denseAs(strides, lengths, element, room, start);
      convertView(executor, caller, box, window, options);
      return { backing: room, at: start, count, bytes, ignored: fill };
    }

    function readAll(addInKernels?: (row: Row) => void): void {
      for (const { view, times } of views)
        forEachBox(view.lengths, view.strides, WINDOW_BYTES / bytes, (corner, lengths) => {
          const box = boxOf(view, corner, lengths);
          if (addInKernels && times === 1) addInKernels(rowOf(box, true));
          else surveyInJavaScript(survey, rowOf(box, false), times, totals);
        });
    }

    if (!allowsSimd(executor.forced)) readAll();
    else withKernels(workspace, survey, executor.forced ? Infinity : elements, totals, readAll);
  });
  return totals;
}

/** The lowest address of a view whose elements are aligned, little-endian and without gaps; else undefined. */
function startOfRow({ element, bigEndian, byteOffset, at, lengths, strides }: StridedView): number | undefined {
  let span = element.bytes;
  if (span > 1 && (bigEndian || byteOffset % span !== 0)) return undefined;
  for (const axis of memoryOrder(lengths, strides)) {
    if (Math.abs(strides[axis]) !== span) return undefined;
    if (strides[axis] < 0) at -= (lengths[axis] - 1) * span;
    span *= lengths[axis];
  }
  return at;
}
