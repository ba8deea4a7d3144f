// Runs a survey in the wasm kernels. They count in 32-bit tables in scratch, which are added to the totals at the end.
import type { Backing } from "../../memory/backing.js";
import { scratchOf } from "../../memory/scratch.js";
import type { Workspace } from "../../memory/workspace.js";
import { workingBytesFor } from "./bins.js";
import { surveyInJavaScript } from "./js.js";
import { MULTIPLIER, hashBitsOf } from "./keys.js";
import { type Row, type Survey, mergeTotals, totalCount } from "./surveys.js";
import { HISTOGRAM_WASM } from "./wasm.generated.js";

/**
 * A table of up to this many slots has four copies. Higher overflows the first-level cache; lower lets equal neighbours
 * wait for each other.
 */
const MOST_COPIED_SLOTS = 2048;
/** The room before each copy, for the slot -1 of elements that are left out. A whole vector keeps the copies aligned. */
const MARGIN = 16;
/** A table is emptied before a count could overflow. */
const MOST_COUNTED = 2 ** 32 - 1;

/**
 * Lends `work` a function that adds a row in the workspace's memory to the totals, which are complete once this returns.
 * It lends none if the kernels cannot do the survey, or if `elements` are too few to repay setting up a table.
 */
export function withKernels(
  workspace: Workspace,
  survey: Survey,
  elements: number,
  totals: Float64Array,
  work: (add?: (row: Row) => void) => void,
): void {
  const scratch = scratchOf(workspace);
  const slots = totalCount(survey);
  const copies = slots <= MOST_COPIED_SLOTS && survey.kind !== "digits" ? 4 : 1;
  const pitch = MARGIN + 16 * Math.ceil(slots / 4);
  // After the table come the prefixes of digits, or the low byte of each count of 16-bit patterns.
  const hasLows = survey.kind === "patterns" && survey.bytes === 2;
  const bytes = copies * pitch + (survey.kind === "digits" ? survey.prefixes.byteLength : hasLows ? slots : 0);
  if (elements < slots || !scratch.canLend(bytes) || !workspace.canRun(HISTOGRAM_WASM)) return work();
  const workingBytes = survey.kind === "bins" ? workingBytesFor(survey) : undefined;
  if (workingBytes === 0) return work();

  const kernels = workspace.kernels(HISTOGRAM_WASM);
  scratch.borrow(bytes, (room, start) => {
    const table = room.origin + start + MARGIN;
    const apart = copies > 1 ? pitch : 0;
    const end = start + copies * pitch;
    const zeroedEnd = hasLows ? end + slots : end;
    let counted = 0;

    function emptyTable(): void {
      if (hasLows) kernels.mergeLows(table, room.origin + end);
      for (let at = start; at < end; at += pitch) addCounts(room, at + MARGIN, totals);
      room.bytes.fill(0, start, zeroedEnd);
      counted = 0;
    }

    function add(row: Row): void {
      const { backing, at, bytes: width, ignored } = row;
      const source = backing.origin + at;
      // The kernels take four elements at a time, and leave the last few to the twin.
      const count = row.count & ~3;
      if (count < row.count)
        surveyInJavaScript(survey, { ...row, at: at + count * width, count: row.count - count }, 1, totals);
      if (survey.kind === "bounds") {
        kernels.findBounds(source, count, width, ignored, table);
        return mergeTotals(survey, totals, boundsAt(room, start + MARGIN, width));
      }
      if (counted + count > MOST_COUNTED) emptyTable();
      counted += count;
      if (survey.kind === "patterns") {
        if (hasLows) kernels.countShorts(source, count, table, room.origin + end);
        else kernels.countBytes(source, count, table, apart);
      } else if (survey.kind === "bins") {
        const { bins, low, high, step } = survey;
        kernels.countBins(source, count, width, workingBytes ?? 8, table, apart, bins, low, high, step, ignored);
      } else if (survey.known === 0) kernels.countFirstDigits(source, count, width, table, ignored, survey.bits);
      else {
        const { known, bits, prefixes } = survey;
        const [hashed, hashBits, sieve] = [room.origin + end, hashBitsOf(prefixes), workspace.copyList(survey.sieve)];
        kernels.countDigits(source, count, width, table, ignored, hashed, hashBits, MULTIPLIER, known, bits, sieve);
      }
    }

    room.bytes.fill(0, start, zeroedEnd);
    if (survey.kind === "digits") room.int32.set(survey.prefixes, end / 4);
    work(add);
    if (counted > 0) emptyTable();
  });
}

function addCounts({ int32 }: Backing, at: number, totals: Float64Array): void {
  for (let i = 0, first = at >> 2; i < totals.length; i++) totals[i] += int32[first + i] >>> 0;
}

/** The bounds over all the lanes that `findBounds` wrote. */
function boundsAt(room: Backing, at: number, bytes: number): Float64Array {
  const lanes = (bytes === 4 ? room.float32 : room.float64).subarray(at / bytes, (at + 32) / bytes);
  const half = lanes.length / 2;
  return Float64Array.of(Math.min(...lanes.subarray(0, half)), Math.max(...lanes.subarray(half)));
}
