// Figures as text. A figure that was not measured is blank.

/** Three significant digits, and never an exponent. */
export const figure = (value: number | undefined) =>
  value === undefined ? "" : value >= 1000 ? value.toFixed(0) : value.toPrecision(3).replace(/^1\.00e\+3$/, "1000");

export function duration(ms: number | undefined): string {
  if (ms === undefined) return "";
  return ms >= 1 ? `${figure(ms)} ms` : ms >= 1e-3 ? `${figure(ms * 1e3)} µs` : `${figure(ms * 1e6)} ns`;
}

/** How many times as fast as `otherMs`. */
export const speedUp = (ms: number | undefined, otherMs: number | undefined) =>
  ms && otherMs ? otherMs / ms : undefined;

export const geometricMean = (ratios: number[]) =>
  Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);

export const times = (ratio: number | undefined) =>
  ratio === undefined
    ? ""
    : `${ratio >= 10 ? ratio.toFixed(0) : ratio >= 0.1 ? ratio.toFixed(ratio >= 2 ? 1 : 2) : ratio.toPrecision(2)}×`;

/** A line of a table for the terminal: the first cell to the left, the others to the right. */
export const line = (cells: string[], widths: number[]) =>
  cells
    .map((cell, k) => (k ? cell.padStart(widths[k] ?? 0) : cell.padEnd(widths[0])))
    .join(" ")
    .trimEnd();
