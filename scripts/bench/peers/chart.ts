// Draws each workload's speed beside its tuned loop's, on a logarithmic axis: a loss points left.
import { speedUp, times } from "../format.js";
import { LIBRARY, type Result, TUNED, fastest, msOf } from "../measure.js";

const SERIES: { label: string; colour: string; ratio(result: Result): number | undefined }[] = [
  {
    label: "restride, plain arrays",
    colour: "#1f6fd0",
    ratio: (result) => speedUp(msOf(result, LIBRARY, "plain"), msOf(result, TUNED.plain)),
  },
  {
    label: "restride, in an arena",
    colour: "#16976b",
    ratio: (result) => speedUp(msOf(result, LIBRARY, "arena"), msOf(result, TUNED.arena)),
  },
  {
    label: "fastest npm peer",
    colour: "#9a9a9a",
    ratio: (result) => speedUp(fastest(result, "npm")?.ms, msOf(result, TUNED.plain)),
  },
];

const [WIDTH, TOP, ROW, BAR] = [800, 64, 29, 8];
/** Where 1× lies, and the pixels for each doubling. */
const [PAR, OCTAVE] = [540, 52];
const TICKS = [1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8, 16];

const xOf = (ratio: number) => Math.round(PAR + OCTAVE * Math.log2(Math.min(Math.max(ratio, TICKS[0]), 20)));
const text = (x: number, y: number, anchor: string, size: number, words: string) =>
  `<text x="${x}" y="${y}" text-anchor="${anchor}" font-size="${size}">${words}</text>`;
const bar = (x: number, y: number, width: number, colour: string) =>
  `<rect x="${x}" y="${y}" width="${width}" height="${BAR}" fill="${colour}"/>`;

export function chartOf(results: Result[]): string {
  const bottom = TOP + ROW * results.length;
  const shapes = [
    text(12, 20, "start", 14, "Speed beside a tuned JavaScript loop: right of 1× is faster, left is slower"),
  ];
  SERIES.forEach(({ label, colour }, k) =>
    shapes.push(bar(12 + 190 * k, 32, 16, colour), text(34 + 190 * k, 40, "start", 12, label)),
  );
  for (const tick of TICKS)
    shapes.push(
      `<path d="M${xOf(tick)} ${TOP - 4}V${bottom}" stroke="${tick === 1 ? "#222" : "#e4e4e4"}"/>`,
      text(xOf(tick), TOP - 8, "middle", 10, tick < 1 ? `1/${1 / tick}` : `${tick}×`),
    );
  results.forEach((result, row) => {
    shapes.push(text(12, TOP + ROW * row + 16, "start", 12, result.workload));
    SERIES.forEach((series, k) => {
      const ratio = series.ratio(result);
      if (ratio === undefined) return;
      const [x, y] = [xOf(ratio), TOP + ROW * row + BAR * k];
      shapes.push(
        bar(Math.min(x, PAR), y, Math.abs(x - PAR), series.colour),
        text(ratio < 1 ? x - 3 : x + 3, y + 7, ratio < 1 ? "end" : "start", 8, times(ratio)),
      );
    });
  });
  const size = `viewBox="0 0 ${WIDTH} ${bottom + 8}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif">\n<rect width="100%" height="100%" fill="#fff"/>\n${shapes.join("\n")}\n</svg>\n`;
}
