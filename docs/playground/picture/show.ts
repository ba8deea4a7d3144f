// Puts a painting on the page: its pixels, and its histogram.
import { byId, element } from "../dom.js";
import { type Painting, rampOf } from "./paint.js";

const briefly = (value: number) => `${Number(value.toPrecision(6))}`;

export function showPixels({ pixels }: Painting, description: string): void {
  const canvas = byId<HTMLCanvasElement>("canvas");
  const [height, width] = pixels.shape;
  Object.assign(canvas, { width, height, ariaLabel: description });
  const image = new ImageData(width, height);
  image.data.set(pixels.asTypedArray());
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  byId("canvas-caption").textContent = description;
}

/** Each bar has the colour that its values get, so the histogram is also the picture's legend. */
export function showHistogram({ counts, edges, low, high }: Painting, palette: number[][], valueCount: number): void {
  const ramp = rampOf(palette).toArray() as number[][];
  const most = Math.max(...counts, 1);
  const bars = Array.from(counts, (count, bin) => {
    const [from, to] = [edges[bin], edges[bin + 1]];
    const level = Math.round(((from + to) / 2 - low) / ((high - low) / 255 || 1));
    const bar = element("span", { title: `${briefly(from)} to ${briefly(to)}: ${count}` });
    bar.style.height = `${(100 * Math.log1p(count)) / Math.log1p(most)}%`;
    bar.style.backgroundColor = `rgb(${ramp[Math.min(Math.max(level, 0), 255)].join(" ")})`;
    return bar;
  });
  byId("bars").replaceChildren(...bars);
  byId("least").textContent = briefly(edges[0]);
  byId("greatest").textContent = briefly(edges[counts.length]);

  const counted = counts.reduce((sum, count) => sum + count);
  const missing = counted < valueCount ? ` ${valueCount - counted} more are missing.` : "";
  const stretch = `The colours are stretched from ${briefly(low)} to ${briefly(high)}.`;
  byId("bars-caption").textContent = counted
    ? `The histogram of ${counted} values, with heights on a log scale.${missing} ${stretch}`
    : "Every value of this plane is NaN, infinite or missing.";
}
