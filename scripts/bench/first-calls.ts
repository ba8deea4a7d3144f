// Times each side's first call, after the import, in a process or a page of its own.
import { selectJobs } from "./jobs/index.js";
import type { Result } from "./measure.js";
import type { Runner } from "./runtimes.js";

/** Like `runner`, but each row is the best of a few first calls. */
export function forFirstCalls(runner: Runner): Runner {
  return async (options, report) => {
    let version = "";
    for (const { name } of selectJobs(options.filters)) {
      const starts: Result[] = [];
      for (let round = 0; round < options.effort.rounds; round++)
        for (const side of ["library", "loop"] as const)
          version = await runner({ ...options, first: { name, side } }, (result) => starts.push(result));
      // The first row of each contender is the one that counts.
      const rows = starts.flatMap(({ rows }) => rows).sort((a, b) => a.ms - b.ms);
      report(starts.find(({ failure }) => failure) ?? { ...starts[0], rows });
    }
    return version;
  };
}
