import { childAt, childCount, childIndex, childOffset, childStart } from "./cut.js";
import type { Form } from "./form.js";

/**
 * Calls `visit` with the runs of a form at `at`, from packed byte `from` on, until it returns false. Runs may touch.
 * Returns false if `visit` did. The form swaps nothing.
 */
export function visitRuns(
  form: Form,
  at: number,
  from: number,
  visit: (at: number, bytes: number) => boolean,
): boolean {
  if (form.kind === "run" || form.segments === 1) return visit(at + from, form.size - from);
  const first = childIndex(form, from);
  for (let i = first; i < childCount(form); i++)
    if (!visitRuns(childAt(form, i), at + childOffset(form, i), i === first ? from - childStart(form, i) : 0, visit))
      return false;
  return true;
}
