// Lists the calls of a store that one load or save makes, in address order.
import type { ByteOrder } from "../core/types.js";
import type { AnyRegion } from "../describe/region.js";
import { isPlainRun, loop } from "../form/form.js";
import type { Backing } from "../memory/backing.js";
import type { StoredSelection } from "./descriptions.js";
import { type BackedRoute, type FormMove, MoveFinder, routesBetween } from "./moves.js";
import { type ByteRange, rangesOf } from "./ranges.js";
import { type Forms, wholeForms } from "./route.js";
import { Router } from "./router.js";
import type { Limits, StoredRows } from "./store.js";

interface CalledRange extends ByteRange {
  /** Several ranges, for `moveRows`. Then `byteLength` is their sum. */
  readonly rows?: StoredRows;
}

/** A range that is one run in memory too. The store gets that run itself, and nothing is left to move. */
export interface DirectCall extends CalledRange {
  readonly backing: Backing;
  readonly at: number;
}

/** The range passes through a buffer, in which `rows` lie end to end. The moves take it to start at `byteOffset`. */
export interface BufferedCall extends CalledRange {
  readonly moves: readonly FormMove[];
}

export type StoreCall = DirectCall | BufferedCall;

/**
 * The most rows for one `moveRows`, and the longest row in bytes. It blocks until all have moved, so higher stalls the
 * event loop for longer; lower pays a call's checks more often. Measure with `npm run bench:stored`.
 */
const MOST_JOINED_ROWS = 16;
const LONGEST_JOINED_ROW = 64 * 1024;

/**
 * Gives the next call each time, and then undefined. `order` is the byte order of the bytes on their way, and
 * `takesRows` says that the store's method has `moveRows`.
 */
export function callsOf(
  selection: StoredSelection,
  region: AnyRegion,
  order: ByteOrder,
  limits: Required<Limits>,
  takesRows: boolean,
): () => StoreCall | undefined {
  const router = new Router();
  const stored = { form: selection.form(selection.bigEndian !== (order === "big")), at: selection.at };
  const routes = routesBetween(stored, region, order, router);
  const rows = routes.length === 1 ? rowCalls(routes[0], limits, takesRows) : undefined;
  if (rows) return rows;

  const ranges = rangesOf(selection, limits, router);
  const pending = new MoveFinder(routes);
  return () => {
    const range = ranges.next().value;
    if (!range) return undefined;
    const { byteOffset, byteLength } = range;
    const moves = pending.below(byteOffset + byteLength);
    const { forms, backing, memoryAt } = moves[0];
    return moves.length === 1 && isPlainRun(forms.stored.form) && isPlainRun(forms.memory.form)
      ? { byteOffset, byteLength, backing, at: memoryAt + forms.memory.at }
      : { byteOffset, byteLength, moves };
  };
}

/**
 * A shortcut for a route of evenly strided rows, each of which is a range of its own; else undefined. Walking the route
 * gives the same ranges, but a short row of a cached file is read in under a microsecond, so the walk's time would show,
 * and so would a move for each row.
 */
function rowCalls(
  { route, storedAt, memoryAt, backing }: BackedRoute,
  { gapBytes, maxBytes }: Required<Limits>,
  takesRows: boolean,
): (() => StoreCall | undefined) | undefined {
  const axes: { count: number; stored: number; memory: number }[] = [];
  let row = route;
  for (; row.kind === "branch" && row.gap > gapBytes; row = row.children[0]) {
    const { count, stored, memory } = row.axis;
    if (typeof stored !== "number" || typeof memory !== "number" || stored - row.children[0].span <= gapBytes)
      return undefined;
    axes.unshift({ count, stored, memory });
  }
  const rowBytes = row.span;
  if (rowBytes > maxBytes) return undefined;

  const [inner = { count: 1, stored: 0, memory: 0 }] = axes;
  const isDirect = row.kind === "leaf" && isPlainRun(row.memory);
  const joins = takesRows && rowBytes <= LONGEST_JOINED_ROW;
  const most = joins ? Math.min(MOST_JOINED_ROWS, Math.floor(maxBytes / rowBytes)) : 1;
  const formsByCount: Forms[] = [];
  function formsOfRows(count: number): Forms {
    const { stored, memory } = wholeForms(row);
    return {
      stored: { form: loop(count, rowBytes, stored.form), at: stored.at },
      memory: { form: loop(count, inner.memory, memory.form), at: memory.at },
    };
  }
  const total = axes.reduce((product, { count }) => product * count, 1);
  let done = 0;
  return () => {
    if (done === total) return undefined;
    let byteOffset = storedAt;
    let at = memoryAt;
    let rest = done;
    for (const { count, stored, memory } of axes) {
      byteOffset += (rest % count) * stored;
      at += (rest % count) * memory;
      rest = Math.floor(rest / count);
    }
    const count = Math.min(most, inner.count - (done % inner.count));
    done += count;
    const byteLength = count * rowBytes;
    const [start, memoryStride] = isDirect ? [at, inner.memory] : [0, rowBytes];
    const rows =
      count > 1 ? { byteOffset, at: start, rowBytes, count, storedStride: inner.stored, memoryStride } : undefined;
    if (isDirect) return { byteOffset, byteLength, backing, at, rows };
    const forms = (formsByCount[count] ??= formsOfRows(count));
    return { byteOffset, byteLength, rows, moves: [{ forms, storedAt: byteOffset, backing, memoryAt: at }] };
  };
}
