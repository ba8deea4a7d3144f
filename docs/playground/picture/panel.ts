// The picture panel. It opens a file, reads a plane, and paints it. A change repeats only the steps that it outdates.
import type { View } from "restride";
import { openNpy } from "restride/formats";
import { type StoredView, blobStore, load } from "restride/stored";
import { CodeBox } from "../code-box.js";
import { byId, element } from "../dom.js";
import { type Reading, codeOf } from "./code.js";
import { type Look, PALETTES, paint, sizeFor } from "./paint.js";
import { showPlaneControls } from "./plane-controls.js";
import { type Plane, firstPlaneOf, selected, selectionOf, stepsOf, withPreview } from "./plane.js";
import { SAMPLES, sampleFile } from "./samples.js";
import { showHistogram, showPixels } from "./show.js";

const STRETCHES: Record<string, number[]> = {
  "lowest to highest": [0, 1],
  "1% to 99%": [0.01, 0.99],
  "10% to 90%": [0.1, 0.9],
};
const BYTE_UNITS = ["bytes", "kB", "MB", "GB", "TB"];

const [samples, stretches, palettes, sizes, filters] = ["samples", "stretch", "palette", "size", "filter"].map((id) =>
  byId<HTMLSelectElement>(id),
);
const [picker, fieldName, missing] = ["file", "field", "missing"].map((id) => byId<HTMLInputElement>(id));
const code = new CodeBox({ box: "picture-code", button: "picture-copy", status: "picture-copied" });

let latestStep = new AbortController();
/** The plane in memory, with the lengths of its sides in the file and the steps at which they were read. */
let loaded: { values: View; reading: Reading; sides: number[]; steps: number[] } | undefined;

function sizeInWords(bytes: number): string {
  const power = Math.min(Math.floor((`${bytes}`.length - 1) / 3), BYTE_UNITS.length - 1);
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${BYTE_UNITS[power]}`;
}

/** An error takes the place of the picture and its code. */
function showError(message: string): void {
  byId("picture-error").textContent = message;
  byId("painting").hidden = byId("picture-coding").hidden = message !== "";
}

/** The library's messages name a function, an argument and options, of which the visitor has only `field`. */
function showFileError(fileName: string, { message }: Error): void {
  const cause = message.replace(/^[\w.]+: |; give `dtype: .*/g, "").replace(/^`(store|blob)`/, "The file");
  showError(`Cannot show ${fileName}. ${cause}`);
  if (cause.includes("`field`")) byId("field-form").hidden = false;
}

/** Runs a step that reads the file, and stops the one before. */
async function runStep(fileName: string, step: (signal: AbortSignal) => Promise<void>): Promise<void> {
  latestStep.abort();
  const { signal } = (latestStep = new AbortController());
  loaded = undefined;
  byId("picture").ariaBusy = "true";
  byId("progress").removeAttribute("value");
  try {
    await step(signal);
  } catch (error) {
    if (!signal.aborted) showFileError(fileName, error as Error);
  }
  if (!signal.aborted) byId("picture").ariaBusy = "false";
}

function repaint(): void {
  if (!loaded) return;
  const { values, reading, sides, steps } = loaded;
  const look: Look = {
    stretch: STRETCHES[stretches.value],
    palette: PALETTES[reading.isRgb ? "Grey" : palettes.value],
    ignore: [NaN, Infinity, -Infinity, ...(missing.value ? [missing.valueAsNumber] : [])],
    size: sizeFor(sides, Number(sizes.value)),
    filter: filters.value as Look["filter"],
  };
  const thinning = Math.max(...steps) > 1 ? `, read in steps of ${steps.join(" × ")} to save time` : "";
  try {
    const painting = paint(values, look);
    showPixels(painting, `A plane of ${sides.join(" × ")}${thinning}, resized to ${look.size.join(" × ")}.`);
    showHistogram(painting, look.palette, values.elementCount);
    code.show(codeOf(reading, look));
    showError("");
  } catch (error) {
    showError((error as Error).message);
  }
}

async function readPlane(array: StoredView, field: string | undefined, wanted: Plane, signal: AbortSignal) {
  const { shape } = array;
  const onProgress = (done: number, total: number) => (byId<HTMLProgressElement>("progress").value = done / total);
  for (const plane of withPreview(array, wanted)) {
    const selection = selectionOf(shape, plane);
    const values = await load(selected(array, selection), { signal, onProgress });
    signal.throwIfAborted();
    const reading = { field, selection, isRgb: plane.channels !== undefined };
    loaded = { values, reading, sides: [shape[plane.rows], shape[plane.columns]], steps: stepsOf(shape, plane) };
    repaint();
  }
}

function open(file: File, field?: string): void {
  void runStep(file.name, async (signal) => {
    byId("file-facts").textContent = byId("picture-error").textContent = "";
    byId("picture-settings").hidden = true;
    byId("field-form").hidden = field === undefined;
    byId("field-form").onsubmit = (event) => {
      event.preventDefault();
      open(file, fieldName.value);
    };
    const array = await openNpy(blobStore(file), { field, signal });
    signal.throwIfAborted();
    const { dtype, shape } = array;
    byId("file-facts").textContent = `${file.name}: ${dtype} [${shape.join(", ")}], ${sizeInWords(file.size)}`;
    const first = firstPlaneOf(array);
    showPlaneControls(shape, first, (plane) => void runStep(file.name, (next) => readPlane(array, field, plane, next)));
    // Bytes are most often levels already. Wider numbers often have a few far out, which would take all the contrast.
    stretches.selectedIndex = dtype === "uint8" || dtype === "bool" ? 0 : 1;
    missing.value = "";
    byId("picture-settings").hidden = false;
    await readPlane(array, field, first, signal);
  });
}

function openSample(): void {
  const file = sampleFile(samples.value as keyof typeof SAMPLES);
  const link = byId<HTMLAnchorElement>("download");
  URL.revokeObjectURL(link.href);
  Object.assign(link, { href: URL.createObjectURL(file), download: file.name, hidden: false });
  open(file);
}

function openOwn(file: File | undefined): void {
  if (!file) return;
  samples.value = "";
  byId("download").hidden = true;
  open(file);
}

/** A file may be dropped anywhere on the page, where the browser would otherwise leave the page for it. */
function watchDrops(): void {
  const hasFiles = ({ dataTransfer }: DragEvent) => dataTransfer?.types.includes("Files");
  const markDragging = (isDragging: boolean) => document.body.classList.toggle("dragging", isDragging);
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    markDragging(true);
  });
  addEventListener("dragleave", () => markDragging(false));
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    markDragging(false);
    openOwn(event.dataTransfer?.files[0]);
    byId("picture").scrollIntoView();
  });
}

export function startPicturePanel(): void {
  const optionsOf = (choices: object) => Object.keys(choices).map((name) => element("option", {}, name));
  samples.append(...optionsOf(SAMPLES));
  stretches.append(...optionsOf(STRETCHES));
  palettes.append(...optionsOf(PALETTES));
  samples.addEventListener("change", openSample);
  byId("pick").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    openOwn(picker.files?.[0]);
    // So that the same file can be picked again, after it has been saved anew.
    picker.value = "";
  });
  byId("look").addEventListener("input", repaint);
  watchDrops();
  samples.value = Object.keys(SAMPLES)[0];
  openSample();
}
