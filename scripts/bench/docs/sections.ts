// The measured parts of the README and of docs/performance.md, as Markdown. A figure that was not measured is blank.
import { duration, geometricMean, times } from "../format.js";
import { LIBRARY, type Placement, type Result, gainOf, msOf } from "../measure.js";
import { type Sections, table } from "../page.js";
import { titleOf } from "../titles.js";
import { ENGINES, type Figures } from "./figures.js";
import { FIRST_CALLS, GROUPS, KERNELS, SMALL_CALL } from "./selection.js";

/** Timings are noisy, so a job has won or lost only beyond this factor. */
const TIE = 1.3;
const PLACES: Record<Placement, string> = { plain: "plain", arena: "arena", threads: "2 threads" };
const JOB_COUNT = GROUPS.flatMap(({ names }) => names).length;

export const resultOf = (results: Result[], name: string) => results.find(({ workload }) => workload === name);
const gainsOf = (results: Result[]) => results.flatMap((result) => gainOf(result) ?? []);
const meanOf = (results: Result[]) => (results.length ? times(geometricMean(gainsOf(results))) : "");

/** "Node 24.16.0" becomes "Node 24". */
export const shortName = (version: string) => version.split(".")[0];

/** Such as "2.0× (1.66 ms)". */
function gainAndTime(result: Result | undefined): string {
  return result ? `${times(gainOf(result))} (${duration(msOf(result, LIBRARY, "plain"))})` : "";
}

function setting({ machine, node, deno }: Figures): string {
  const share =
    node.jobs.length < JOB_COUNT ? ` This run timed only ${node.jobs.length} of the ${JOB_COUNT} jobs.` : "";
  return `Measured on ${machine}, in ${node.version} and ${deno.version}.${share}`;
}

function jobTable({ node, deno, withoutWasm }: Figures): string {
  const rows = GROUPS.flatMap(({ title, names }) => {
    const columns = [node.jobs, deno.jobs, withoutWasm].map((all) =>
      names.flatMap((name) => resultOf(all, name) ?? []),
    );
    if (!columns[0].length) return [];
    return [
      [title, ...columns.map(meanOf)].map((cell) => `**${cell}**`),
      ...columns[0].map(({ workload }) => {
        const [inNode, inDeno, plain] = columns.map((results) => resultOf(results, workload));
        return [titleOf(workload), gainAndTime(inNode), gainAndTime(inDeno), times(plain && gainOf(plain))];
      }),
    ];
  });
  return table(["Job", shortName(node.version), shortName(deno.version), "No wasm"], rows);
}

function kernelTable(figures: Figures): string {
  const places = Object.keys(PLACES) as Placement[];
  const columns = ENGINES.flatMap((engine) =>
    places.map((place, k) => (k ? PLACES[place] : `${shortName(figures[engine].version)}: ${PLACES[place]}`)),
  );
  const rows = KERNELS.filter((name) => resultOf(figures.node.kernels, name)).map((name) => [
    titleOf(name),
    ...ENGINES.flatMap((engine) => {
      const result = resultOf(figures[engine].kernels, name);
      return places.map((place) => times(result && gainOf(result, place)));
    }),
  ]);
  return table(["Job", ...columns], rows);
}

function startTable(figures: Figures): string {
  const engines = ENGINES.map((engine) => figures[engine]);
  const firstCalls = FIRST_CALLS.filter((name) => resultOf(figures.node.firstCalls, name)).map((name) => [
    `First call: ${titleOf(name)}`,
    ...engines.map(({ firstCalls }) => gainAndTime(resultOf(firstCalls, name))),
  ]);
  return table(
    ["In a new process", ...engines.map(({ version }) => shortName(version))],
    [
      ["Import the package", ...engines.map(({ importMs }) => duration(importMs.package))],
      ["Import a bundle of `view` and `convert`", ...engines.map(({ importMs }) => duration(importMs.bundle))],
      ...firstCalls,
    ],
  );
}

function sizes({ bundles }: Figures): string {
  const parts = Object.entries(bundles).map(([imports, bytes]) => `${Math.round(bytes / 1000)} kB for ${imports}`);
  return `Minified and gzipped, a bundle has ${parts.slice(0, -1).join(", ")}, and ${parts.at(-1)}.`;
}

export function performanceSections(figures: Figures): Sections {
  return {
    setting: [setting(figures)],
    jobs: [jobTable(figures)],
    kernels: [kernelTable(figures)],
    start: [startTable(figures), sizes(figures)],
  };
}

function headline(figures: Figures): string {
  const { node, deno } = figures;
  const gains = gainsOf(node.jobs);
  const [won, lost] = [gains.filter((gain) => gain >= TIE).length, gains.filter((gain) => gain <= 1 / TIE).length];
  return [
    `Over ${gains.length} whole jobs in ${shortName(node.version)}, restride runs at **${meanOf(node.jobs)} the speed of the loop**,`,
    `as a geometric mean (${meanOf(deno.jobs)} in Deno). It is faster on ${won}, level on ${gains.length - won - lost} and slower on ${lost}.`,
    setting(figures),
  ].join("\n");
}

function losses({ node, withoutWasm }: Figures): string {
  const cases = {
    "A small call: 128 audio frames into a ring": resultOf(node.jobs, SMALL_CALL),
    "A first call: 224 × 224 pixels to floats": resultOf(node.firstCalls, FIRST_CALLS[0]),
  };
  const rows = Object.entries(cases).flatMap(([title, result]) => (result ? [[title, gainAndTime(result)]] : []));
  return table(
    [`In ${shortName(node.version)}`, "Speed beside the loop's"],
    [...rows, [`No WebAssembly: the mean of ${withoutWasm.length} jobs`, meanOf(withoutWasm)]],
  );
}

export function readmeSections(figures: Figures): Sections {
  return { headline: [headline(figures)], losses: [losses(figures)], sizes: [sizes(figures)] };
}
