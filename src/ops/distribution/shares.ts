// Spreads a survey over a pool. A share is some boxes of the source, and hands back its totals.
import { boxOf, partsOf } from "../../describe/shaped.js";
import { CALLING_THREAD, type Executor } from "../../exec/executor.js";
import { type Job, type Phases, phase } from "../../exec/jobs.js";
import { elementCount } from "../../form/strides.js";
import { type Survey, mergeTotals, totalCount } from "../../kernels/histogram/surveys.js";
import { type PostedView, Poster, receivedView } from "../posted-views.js";
import { forEachBox } from "../reduce/boxes.js";
import { type Pass, type Repeated, elementsIn, surveyViews, withoutRepeats } from "./rows.js";
import type { Sample } from "./sample.js";

export const SURVEY_SHARE: Job<{ pass: Pass; views: readonly Repeated<PostedView>[] }, Float64Array> = {
  name: "survey",
  run: ({ pass, views }, arrays) =>
    surveyViews(
      CALLING_THREAD,
      pass,
      views.map(({ view, times }) => ({ view: receivedView(view, arrays), times })),
    ),
};

/** One thread's nanoseconds for each element. Higher splits work too small to gain; lower leaves threads idle. */
const ELEMENT_COST = 1;
/**
 * A share may hand back this many totals, or one for each LEAST_ELEMENTS_PER_TOTAL of its elements if that is more.
 * Allowing more spends the gain on copying and merging them; allowing fewer leaves more work on one thread.
 */
const FEW_TOTALS = 1024;
const LEAST_ELEMENTS_PER_TOTAL = 16;
/** All the shares together hand back at most this many totals, which bounds the memory that they take. */
const MOST_TOTALS = 2 ** 20;

/** The totals of a whole sample, from the executor's threads where they help, and else from this one. */
export function* surveyed(executor: Executor, sample: Sample, survey: Survey): Phases<Float64Array> {
  const { caller, source, ignored } = sample;
  // The user's code may have run during an earlier pass.
  source.checkAttached(caller, "source");
  const pass = { caller, ignored, survey };
  const views = partsOf(source).map(({ view }) => withoutRepeats(view));
  const isReached = ({ view }: Repeated): boolean => executor.shareCount(Infinity, [view.backing]) > 1;
  const reached = views.filter(isReached);
  const elements = elementsIn(reached);
  const each = totalCount(survey);
  const affordable = Math.min(MOST_TOTALS, each > FEW_TOTALS ? elements / LEAST_ELEMENTS_PER_TOTAL : Infinity) / each;
  const count = Math.min(executor.shareCount(ELEMENT_COST * elements, []), Math.floor(affordable), elements);
  if (count < 2) return surveyViews(executor.now, pass, views);

  // The views that only this thread reaches go first, since their buffers may detach during the phase.
  const totals = surveyViews(
    executor.now,
    pass,
    views.filter((view) => !isReached(view)),
  );
  const poster = new Poster(executor);
  const shares = Array.from({ length: count }, (): Repeated<PostedView>[] => []);
  let dealt = 0;
  for (const { view, times } of reached)
    forEachBox(view.lengths, view.strides, Math.ceil(elements / count), (corner, lengths) => {
      const size = elementCount(lengths);
      const share = shares[Math.floor(((dealt + size / 2) * count) / elements)];
      share.push({ view: poster.posted(boxOf(view, corner, lengths)), times });
      dealt += size;
    });
  const inputs = shares.filter((share) => share.length > 0).map((share) => ({ pass, views: share }));
  for (const more of yield* phase(SURVEY_SHARE, poster.arrays, inputs)) mergeTotals(survey, totals, more);
  return totals;
}
