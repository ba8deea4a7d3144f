// Times some of the benchmark's jobs in this browser.
import { Arena, backend } from "restride";
import { duration, speedUp, times } from "../../scripts/bench/format.js";
import { LIBRARY, PLAIN, type Result, TUNED, measure, msOf } from "../../scripts/bench/measure.js";
import { selectKernels } from "../../scripts/bench/kernels/index.js";
import { byId, element, setUnavailable } from "./dom.js";

const JOBS = ["transpose f32 1000", "RGBA to planes", "RGBA to f32", "cube of", "short rows"];
const EFFORT = { rounds: 5, batchMs: 10 };
/** A job holds the thread, so the page gets this long to paint before each. */
const PAINT_MS = 20;

/**
 * A row for the job's name, which on a phone needs the whole width, then one for each kind of array. The loop is timed on
 * both kinds, so each gain is the ratio of the two times beside it.
 */
function drawResult(result: Result): HTMLElement {
  const job = element("tr", {}, element("th", { scope: "rowgroup", colSpan: 4 }, result.workload));
  if (result.failure)
    return element("tbody", {}, job, element("tr", {}, element("td", { colSpan: 4 }, result.failure)));
  const rows = (["plain", "arena"] as const).map((kind) => {
    const [loopMs, ms] = [msOf(result, TUNED[kind]), msOf(result, LIBRARY, kind)];
    const cells = [kind, duration(loopMs), duration(ms), times(speedUp(ms, loopMs))];
    return element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
  });
  return element("tbody", {}, job, ...rows);
}

export async function timeJobs(): Promise<void> {
  const [table, status] = [byId<HTMLTableElement>("times"), byId("status")];
  setUnavailable(byId("time"), true);
  for (const body of [...table.tBodies]) body.remove();
  table.hidden = false;
  let arena: Arena | undefined;
  try {
    arena = new Arena();
    for (const workload of selectKernels(JOBS)) {
      status.textContent = `Timing ${workload.name}…`;
      await new Promise((resolve) => setTimeout(resolve, PAINT_MS));
      const places = [PLAIN, { ...PLAIN, kind: "arena" as const, arena }];
      table.append(drawResult(await measure(workload, places, (trial) => trial.time(EFFORT))));
    }
    status.textContent = `Done, on the "${backend()}" backend.`;
  } catch (error) {
    status.textContent = `The timing stopped: ${(error as Error).message}`;
  } finally {
    arena?.dispose();
    setUnavailable(byId("time"), false);
  }
}
