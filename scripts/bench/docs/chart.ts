// Draws some jobs' speed beside their loops', on a logarithmic axis: a loss points left.
import { times } from "../format.js";
import { gainOf } from "../measure.js";
import { titleOf } from "../titles.js";
import { ENGINES, type Engine, type Figures } from "./figures.js";
import { resultOf, shortName } from "./sections.js";
import { CHARTED } from "./selection.js";

const COLOURS: Record<Engine, string> = { node: "#1f6fd0", deno: "#9aa7b4" };

/** In pixels. The bars lie between `LEFT` and `RIGHT`, and their labels may reach `MARGIN` beyond. */
const [WIDTH, LEFT, RIGHT, MARGIN] = [800, 360, 756, 12];
const [TOP, ROW, BAR] = [66, 30, 11];

const text = (x: number, y: number, anchor: string, size: number, words: string) =>
  `<text x="${x}" y="${y}" text-anchor="${anchor}" font-size="${size}">${words}</text>`;
const bar = (x: number, y: number, width: number, colour: string) =>
  `<rect x="${x}" y="${y}" width="${width}" height="${BAR}" fill="${colour}"/>`;

/** The jobs that were measured, with a gain for each engine, the greatest in Node first. */
function rowsOf(figures: Figures) {
  const rows = CHARTED.map((name) => ({
    title: titleOf(name),
    gains: ENGINES.flatMap((engine) => {
      const result = resultOf(figures[engine].jobs, name);
      return (result && gainOf(result)) ?? [];
    }),
  }));
  return rows.filter(({ gains }) => gains.length === ENGINES.length).sort((a, b) => b.gains[0] - a.gains[0]);
}

export function chartOf(figures: Figures): string {
  const rows = rowsOf(figures);
  const bottom = TOP + ROW * rows.length;
  // The axis runs between whole powers of two, and always holds 1/2 and 2.
  const powers = [-1, 1, ...rows.flatMap(({ gains }) => gains.map(Math.log2))];
  const [low, high] = [Math.floor(Math.min(...powers)), Math.ceil(Math.max(...powers))];
  const xOf = (gain: number) => Math.round(LEFT + ((RIGHT - LEFT) * (Math.log2(gain) - low)) / (high - low));

  const shapes = [text(MARGIN, 24, "start", 16, "Speed beside a JavaScript loop, on plain typed arrays")];
  ENGINES.forEach((engine, k) => {
    const x = MARGIN + 100 * k;
    shapes.push(bar(x, 42, 16, COLOURS[engine]), text(x + 22, 52, "start", 13, shortName(figures[engine].version)));
  });
  for (let power = low; power <= high; power++) {
    const x = xOf(2 ** power);
    shapes.push(
      `<path d="M${x} ${TOP - 6}V${bottom}" stroke="${power ? "#e4e4e4" : "#222"}"/>`,
      text(x, TOP - 12, "middle", 12, power < 0 ? `1/${2 ** -power}` : power ? `${2 ** power}×` : "the loop"),
    );
  }
  rows.forEach(({ title, gains }, row) => {
    shapes.push(text(MARGIN, TOP + ROW * row + 16, "start", 14, title));
    gains.forEach((gain, k) => {
      const [x, y] = [xOf(gain), TOP + ROW * row + (BAR + 1) * k];
      shapes.push(
        bar(Math.min(x, xOf(1)), y, Math.abs(x - xOf(1)), COLOURS[ENGINES[k]]),
        text(gain < 1 ? x - 4 : x + 4, y + 10, gain < 1 ? "end" : "start", 11, times(gain)),
      );
    });
  });
  const size = `viewBox="0 0 ${WIDTH} ${bottom + 8}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif">\n<rect width="100%" height="100%" fill="#fff"/>\n${shapes.join("\n")}\n</svg>\n`;
}
