// Records whose fields come from several operands, assembled a vector at a time. The JavaScript twin is a copy of each
// field. The top of assembly/merge/index.ts explains passes, terms and the table.
import { VECTOR } from "../../core/sizes.js";
import { gcd } from "../../form/form.js";
import { type Axis, TARGET, axisOf, fastestFirst } from "../../nest/axis.js";
import type { Reach } from "../../nest/nest.js";
import { type Kernel, type PlacedStep, call, placedAt, repeatAll } from "../../nest/steps.js";
import { type Field, fieldBounds, isOneRun } from "../copy/fields.js";
import { MERGE_WASM } from "./wasm.generated.js";

/** The most moving terms in a pass: the kernel has loops for up to this many. */
const MOST_TERMS = 4;
/**
 * In bytes. Shorter records are taken as many at a time as fill whole vectors, and longer ones singly, with a last
 * vector that overlaps. If this is higher, tables grow; if lower, more bytes are written twice.
 * `npm run bench:sweep -- --kind mosaics` measures this and the next threshold.
 */
const SHORTEST_LONE_RECORD = 32;
/**
 * The table is copied into scratch on every call, so a higher limit allows slower calls. A lower one leaves more
 * records to be copied field by field.
 */
const MOST_TABLE_WORDS = 4096;
/** An index that a swizzle turns into 0. */
const NO_BYTE = 0x40;
/** In nanoseconds: of a term or a store in the loop, and of starting a pass on a row. */
const TERM_COST = 0.3;
const ROW_COST = 5;

/** A field whose source is the operand `operand`. */
export interface SourcedField extends Field {
  readonly operand: number;
}

/** A call of assembly/merge. */
interface Merge {
  /** Its first words are the pointers of the operands, which each call writes anew. */
  readonly table: Int32Array;
  readonly operandCount: number;
  readonly period: number;
  readonly along: Axis;
  readonly rows: Axis;
}

const MERGE: Kernel<Merge> = {
  engine: "simd",
  wasm: MERGE_WASM,
  run({ table, operandCount, period, along, rows }, _source, _from, _target, _to, { workspace, backings, addresses }) {
    for (let i = 0; i < operandCount; i++) table[i] = backings[i].origin + addresses[i];
    const { merge } = workspace.kernels(MERGE_WASM);
    const at = workspace.copyList(table);
    const first = at + 4 * operandCount;
    const end = at + 4 * table.length;
    const { count, target: stride } = along;
    merge(at, first, end, 0, Math.floor(count / period), period, stride, rows.count, rows.target);
    // The last period overlaps the one before it.
    if (count % period) merge(at, first, end, count - period, 1, period, stride, rows.count, rows.target);
  },
};

/** One vector of an operand, and the place in it of each byte that it gives. */
interface Term {
  readonly operand: number;
  readonly offset: number;
  readonly mask: Uint8Array;
}

/**
 * Writes the fields to the operand `target` at every index of the axes. Every operand must lie in the kernels' memory.
 * Returns undefined unless the fields make one run in the target, and whole vectors stay within the bytes that may be
 * read and written.
 */
export function planMerge(
  given: readonly Axis[],
  fields: readonly SourcedField[],
  target: number,
  reach: readonly Reach[],
): PlacedStep | undefined {
  const operands = [...new Set([fields[0].operand, target, ...fields.map(({ operand }) => operand)])];
  const axes = fastestFirst(given, target)
    .filter((index) => given[index].strides[target] !== 0)
    .map((index) =>
      axisOf(
        given[index].count,
        operands.map((operand) => given[index].strides[operand]),
      ),
    );
  const noStrides = operands.map(() => 0);
  const [along, rows = axisOf(1, noStrides), ...rest] = axes;
  if (axes.length === 0 || !isOneRun(fields, "target")) return undefined;
  const own = fields.map((each) => ({ ...each, operand: operands.indexOf(each.operand) }));
  const [low, high] = fieldBounds(fields, "target");
  const bytes = high - low;
  const touches = Math.abs(along.target) === bytes;
  if (!touches && (bytes < VECTOR || Math.abs(along.target) < bytes)) return undefined;

  // A load may run past the end of a block of scratch, so staged operands have no bounds. In any other source, a period
  // must span at least one whole vector.
  const bounds = operands.map((operand, i) =>
    i === TARGET || reach[operand] === "staged"
      ? undefined
      : fieldBounds(
          own.filter((each) => each.operand === i),
          "source",
        ),
  );
  let period = touches && bytes < SHORTEST_LONE_RECORD ? VECTOR / gcd(bytes, VECTOR) : 1;
  const isShort = (cell: [number, number] | undefined, i: number): boolean =>
    cell !== undefined && (period - 1) * Math.abs(along.strides[i]) + cell[1] - cell[0] < VECTOR;
  while (period < VECTOR && bounds.some(isShort)) period *= 2;
  if (period > along.count || bounds.some(isShort)) return undefined;
  const lastLoads = bounds.map((cell, i) =>
    cell ? cell[1] + Math.max((period - 1) * along.strides[i], 0) - VECTOR : Infinity,
  );

  const words = operands.map(() => 0);
  let passes = 0;
  let work = 0;
  for (const run of runsOf(own, along, period, touches))
    for (let start = 0; start < run.length; start += VECTOR) {
      const first = Math.min(start, run.length - VECTOR);
      const offset = run[first].target;
      const terms = termsOf(run.slice(first, first + VECTOR), lastLoads);
      let fixed = terms.filter(({ operand }) => along.strides[operand] === 0);
      const moving = terms.filter((term) => !fixed.includes(term));
      do {
        const taken = moving.splice(0, MOST_TERMS);
        words.push(offset, fixed.length, taken.length, 0);
        for (const { operand, offset, mask } of [...fixed, ...taken])
          words.push(operand, offset, along.strides[operand], rows.strides[operand], ...new Int32Array(mask.buffer));
        passes++;
        work += taken.length + 0.5;
        fixed = [];
        // The terms that did not fit go in another pass, which loads what this one wrote as its first term.
        if (moving.length) moving.unshift({ operand: TARGET, offset, mask: new Uint8Array(VECTOR).map((_, i) => i) });
      } while (moving.length);
      if (words.length > MOST_TABLE_WORDS) return undefined;
    }

  const rowCost =
    (along.count % period ? 2 : 1) * passes * ROW_COST + Math.ceil(along.count / period) * work * TERM_COST;
  const step = call(
    MERGE,
    { table: Int32Array.from(words), operandCount: operands.length, period, along, rows },
    25 + words.length / 8 + rows.count * rowCost,
    `merge of ${fields.length} fields into records of ${bytes} bytes`,
    [along, rows],
  );
  return placedAt(
    repeatAll(rest.reverse(), step),
    operands.map(() => 0),
    operands,
  );
}

/** Where a byte of the target comes from. */
interface Byte {
  readonly operand: number;
  readonly source: number;
  readonly target: number;
}

/**
 * The bytes of one period, in the target's order: as one run if the records lie end to end, and else a run for each
 * record.
 */
function runsOf(fields: readonly SourcedField[], { strides }: Axis, period: number, touches: boolean): Byte[][] {
  const inOrder = fields.toSorted((a, b) => a.target - b.target);
  const records: Byte[][] = [];
  for (let record = 0; record < period; record++) {
    const run: Byte[] = [];
    for (const { operand, source, target, bytes, swap } of inOrder)
      for (let i = 0; i < bytes; i++)
        run.push({
          operand,
          source: record * strides[operand] + source + (i ^ (swap - 1)),
          target: record * strides[TARGET] + target + i,
        });
    records.push(run);
  }
  if (strides[TARGET] < 0) records.reverse();
  return touches ? [records.flat()] : records;
}

/** The fewest loads that hold the bytes of one vector. No load of operand i starts after `lastLoads[i]`. */
function termsOf(lanes: readonly Byte[], lastLoads: readonly number[]): Term[] {
  const terms: Term[] = [];
  for (const { operand, source, target } of lanes.toSorted((a, b) => a.operand - b.operand || a.source - b.source)) {
    let term = terms.at(-1);
    if (term?.operand !== operand || source >= term.offset + VECTOR)
      terms.push(
        (term = { operand, offset: Math.min(source, lastLoads[operand]), mask: new Uint8Array(VECTOR).fill(NO_BYTE) }),
      );
    term.mask[target - lanes[0].target] = source - term.offset;
  }
  return terms;
}
