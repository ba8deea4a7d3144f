// `npm run bench:docs`: measures, then rewrites the figures in the README and docs/performance.md, and the chart.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import { PROJECT } from "../../../test/runtimes/programs.js";
import { writeSections } from "../page.js";
import { refuse } from "../terminal.js";
import { chartOf } from "./chart.js";
import { type Figures, measureFigures } from "./figures.js";
import { performanceSections, readmeSections } from "./sections.js";
import { GROUPS } from "./selection.js";

const USAGE = `npm run bench:docs -- [part of a name]... [--json FILE]   measures, and can keep the figures in FILE
       npm run bench:docs -- --from FILE                       writes the pages from figures that were kept`;

/** Older ones have slower loops, which would flatter the library. */
const LEAST_NODE = 24;

function readArguments() {
  try {
    return parseArgs({ allowPositionals: true, options: { json: { type: "string" }, from: { type: "string" } } });
  } catch (error) {
    return refuse(`${(error as Error).message}\nusage: ${USAGE}`);
  }
}

async function measure(filters: string[]): Promise<Figures> {
  if (parseInt(process.versions.node) < LEAST_NODE)
    refuse(
      `The manual's figures need Node ${LEAST_NODE} or later, and this is Node ${process.versions.node}. Put one first on PATH.`,
    );
  const isChosen = (name: string) =>
    !filters.length || filters.some((filter) => name.toLowerCase().includes(filter.toLowerCase()));
  if (!GROUPS.some(({ names }) => names.some(isChosen)))
    refuse(`no whole job's name holds "${filters.join('" or "')}"\nusage: ${USAGE}`);
  return measureFigures(isChosen);
}

const { values, positionals } = readArguments();
const figures = values.from ? (JSON.parse(readFileSync(values.from, "utf8")) as Figures) : await measure(positionals);
if (values.json) writeFileSync(values.json, JSON.stringify(figures) + "\n");

await writeSections("docs/performance.md", performanceSections(figures));
await writeSections("README.md", readmeSections(figures));
writeFileSync(join(PROJECT, "docs/performance.svg"), chartOf(figures));
console.log(
  `\nWrote README.md, docs/performance.md and docs/performance.svg, after ${Math.round(process.uptime())} s.`,
);
