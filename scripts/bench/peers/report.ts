// Writes the tables of docs/peers.md. They hold only ratios to the other libraries: docs/performance.md has the times.
import { geometricMean, speedUp, times } from "../format.js";
import { applications } from "../kernels/applications.js";
import { pipelines } from "../kernels/pipelines.js";
import { LIBRARY, type Result, fastest, msOf } from "../measure.js";
import { table, writeSections } from "../page.js";
import { titleOf } from "../titles.js";
import type { Workload } from "../workload.js";

const PAGE = "docs/peers.md";
const IMAGE_LIBRARIES = ["pica", "OpenCV.js", "tfjs wasm", "sharp", "Pillow"];

/** Each column sets restride, with its arrays in one place, beside the fastest library of one kind. */
const COLUMNS = [
  { heading: "Beside npm's fastest", place: "plain", kind: "npm" },
  { heading: "Beside the fastest native", place: "plain", kind: "native" },
  { heading: "The same, in an arena", place: "arena", kind: "native" },
] as const;
type Column = (typeof COLUMNS)[number];

const isAmong = (workloads: Workload[], { workload }: Result) => workloads.some(({ name }) => name === workload);
const gainIn = (result: Result, { place, kind }: Column) =>
  speedUp(msOf(result, LIBRARY, place), fastest(result, kind)?.ms);

function rowOf(result: Result): string[] {
  const cells = COLUMNS.map((column) => {
    const [gain, rival] = [gainIn(result, column), fastest(result, column.kind)];
    return gain && column.place === "plain" ? `${times(gain)} (${rival?.contender})` : times(gain);
  });
  return [titleOf(result.workload), ...cells];
}

function summaryRow(title: string, results: Result[], summarise: (gains: number[]) => number): string[] {
  const gains = COLUMNS.map((column) => results.flatMap((result) => gainIn(result, column) ?? []));
  return [title, ...gains.map((list) => times(summarise(list)))];
}

/** `setting` is a sentence that names the machine and the versions. */
export function writeImages(results: Result[], setting: string): Promise<void> {
  const rows = results
    .filter((result) => isAmong(pipelines, result) && fastest(result, "npm"))
    .map((result) => [
      titleOf(result.workload),
      ...IMAGE_LIBRARIES.map((name) => times(speedUp(msOf(result, LIBRARY, "plain"), msOf(result, name)))),
    ]);
  return writeSections(PAGE, { images: [setting, table(["Job", ...IMAGE_LIBRARIES], rows)] });
}

export function writeArrays(results: Result[], setting: string): Promise<void> {
  const exchanges = results.filter((result) => isAmong(applications, result));
  const rows = [
    ...results.filter((result) => !isAmong([...applications, ...pipelines], result)).map(rowOf),
    summaryRow(`${exchanges.length} MPI exchanges: the geometric mean`, exchanges, geometricMean),
    summaryRow("The worst of those", exchanges, (gains) => Math.min(...gains)),
  ];
  return writeSections(PAGE, { arrays: [setting, table(["Job", ...COLUMNS.map(({ heading }) => heading)], rows)] });
}
