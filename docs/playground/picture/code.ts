// Writes the TypeScript that makes the picture, with the calls of paint.ts. The page never runs it.
import { Code, call, literal } from "../describe/code.js";
import { BINS, type Look } from "./paint.js";
import type { Selection } from "./plane.js";

const RGB = `  // The three channels, and a constant alpha.
  const rgb = convert(plane, "uint8", { ...toLevels, fill: 0 });
  const rgba = concat([rgb, 255], { axis: 2 });`;

const throughPalette = (
  palette: number[][],
) => `  // Six colours, blended into 256. The 257th stays clear, for missing values.
  const stops = Uint8Array.of(
${[palette.slice(0, 3), palette.slice(3)].map((stops) => `    ${stops.map((stop) => stop.join(", ")).join(",  ")},`).join("\n")}
  );
  const ramp = resize(view(stops, { shape: [6, 3] }), [306, 3]).slice("25:-25");
  const colours = view(new Uint8Array(257 * 4), { shape: [257, 4] });
  copy(concat([ramp, 255], { axis: 1 }), colours.slice(":256"));
  const rgba = gather(colours, convert(plane, "uint16", { ...toLevels, fill: 256 }));`;

/** What was read: a field of the file's records if it has any, and a plane of that. */
export interface Reading {
  field: string | undefined;
  selection: Selection;
  isRgb: boolean;
}

export function codeOf({ field, selection, isRgb }: Reading, { stretch, palette, ignore, size, filter }: Look): string {
  const { slice, transpose } = selection;
  const open = call("openNpy", [new Code("blobStore(file)")], field === undefined ? {} : { field });
  const plane = call("array.slice", slice).text + (transpose ? call(".transpose", transpose).text : "");
  const names = isRgb ? "histogram, quantile, resize" : "copy, gather, histogram, quantile, resize, view";
  const [height, width] = size;
  return `import { concat, convert, ${names} } from "restride";
import { openNpy } from "restride/formats";
import { blobStore, load } from "restride/stored";

export async function draw(file: Blob, canvas: HTMLCanvasElement) {
  // This reads the header, and then one plane.
  const array = await ${open.text};
  const plane = await load(${plane});

  // The stretch turns the values from low to high into 256 levels. A plane may be empty or flat.
  const ignore = ${literal(ignore)};
  const [low, high] = quantile(plane, ${literal(stretch)}, { ignore }).map((value) => value || 0);
  const divide = (high - low) / 255 || 1;
  const toLevels = { subtract: low, divide, clamp: [0, 255] as const, ignore };

${isRgb ? RGB : throughPalette(palette)}

  const pixels = resize(rgba, [${height}, ${width}, 4], { filter: ${literal(filter)} });
  const image = new ImageData(${width}, ${height});
  image.data.set(pixels.asTypedArray());
  [canvas.width, canvas.height] = [image.width, image.height];
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return histogram(plane, { bins: ${BINS}, ignore });
}`;
}
