// Runs suites against the public API. Like all that it imports, it works in any runtime.
import { PLACEMENTS, withPlacement } from "./placement.js";
import { bits } from "./suites/bits.js";
import { composition } from "./suites/composition.js";
import { conversions } from "./suites/conversions.js";
import { cursors } from "./suites/cursors.js";
import { descriptors } from "./suites/descriptors.js";
import { layouts } from "./suites/layouts.js";
import { mosaics } from "./suites/mosaics.js";
import { quantisings } from "./suites/quantisings.js";
import { reductions } from "./suites/reductions.js";
import { gathers, slices } from "./suites/slices.js";
import { selections, sparse } from "./suites/sparse.js";
import { statistics } from "./suites/statistics.js";
import { overlaps, views } from "./suites/views.js";
import { mixes, resizes } from "./suites/weighted.js";

/**
 * A suite has the name of its `file` in cases/, a `check` for one line of it, and `rules` that no case reaches.
 * A check takes a trial: the `api`, the `given` case, and `place` from placement.ts.
 */
export const SUITES = {
  layouts,
  views,
  overlaps,
  cursors,
  descriptors,
  slices,
  gathers,
  conversions,
  quantisings,
  mosaics,
  bits,
  reductions,
  statistics,
  resizes,
  mixes,
  sparse,
  selections,
  composition,
};

const FAILURES_SHOWN = 10;

/**
 * Runs each case in each placement, and then the rules. For the cases, `pool` supplies the arena and stands in
 * for the functions that it has: checks await those.
 */
export async function runSuite(library, name: string, cases, pool?) {
  const { file, check, rules } = SUITES[name];
  const arena = pool?.arena ?? new library.Arena();
  const api = { ...library };
  for (const key in api) if (pool?.[key]) api[key] = (...args) => pool[key](...args);

  const report = { passed: 0, failures: [] as string[] };
  async function attempt(label: string, work: () => unknown) {
    try {
      await work();
      report.passed++;
    } catch (error) {
      if (report.failures.length < FAILURES_SHOWN) report.failures.push(`${label}: ${error.message}`);
    }
  }

  for (const [index, given] of cases.entries())
    for (const [where, placement] of Object.entries(PLACEMENTS))
      await attempt(`${file}.jsonl:${index + 1}, ${where}`, () =>
        withPlacement(placement, arena, given.seed, (place) => check({ api, given, place })),
      );
  for (const [rule, verify] of Object.entries(rules)) await attempt(rule, () => verify(library));
  return report;
}
