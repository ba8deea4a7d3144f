// One job by restride beside other ways to do it, of which the quickest counts.
import { deepStrictEqual } from "node:assert";
import { duration, line, times } from "../format.js";
import { bestTimes } from "../timing.js";

/** Gives the result, at once or by a promise. */
type Way = () => ArrayBufferView | Promise<ArrayBufferView>;

export interface Comparison {
  readonly name: string;
  readonly own: Way;
  readonly others: Readonly<Record<string, Way>>;
  /** The least speed of `own`, as a multiple of the quickest other's. */
  readonly goal: number;
}

const EFFORT = { rounds: 60, batchMs: 2 };
const WIDTHS = [40, 10, 10, 7, 34];

export const HEADING = line(["", "restride", "the other", "speed", "the quickest other"], WIDTHS);

/** Checks that all ways agree, prints a row, and returns whether it meets its goal. */
export async function compare({ name, own, others, goal }: Comparison): Promise<boolean> {
  const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
    new Uint8Array(buffer, byteOffset, byteLength);
  const first = bytesOf(await own());
  const wanted = first.slice();
  for (const [how, run] of Object.entries(others)) {
    // The ways may all fill one array.
    first.fill(0xee);
    deepStrictEqual(bytesOf(await run()), wanted, `${name} differs by ${how}`);
  }
  const [ms, ...theirs] = await bestTimes(
    [own, ...Object.values(others)].map((run) => ({ run, isAsync: true })),
    EFFORT,
  );
  const best = Math.min(...theirs);
  const cells = [name, duration(ms), duration(best), times(best / ms), Object.keys(others)[theirs.indexOf(best)]];
  const isMet = best / ms >= goal;
  console.log(line(cells, WIDTHS) + (isMet ? "" : `  misses ${goal.toFixed(2)}×`));
  return isMet;
}
