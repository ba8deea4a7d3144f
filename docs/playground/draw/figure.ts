// Draws one picture a page at a time, with the controls that move through it.
import { element, onPress, setUnavailable } from "../dom.js";
import { Lines, PAGE_LINES } from "./lines.js";
import type { Picture, Square } from "./pictures.js";

/** These follow the font and the spacing of `.row` in style.css. */
const CHARACTER_PIXELS = 6.7;
const SQUARE_MARGIN_PIXELS = 4;

/** From blue at the result's start to red at its end. */
const colourOf = (progress: number) => `oklch(0.85 0.12 ${250 - 220 * progress})`;

function drawSquare({ kind, label, progress, position, detail }: Square): HTMLElement {
  const square = element("span", { className: `square ${kind}`, title: detail }, label);
  if (progress !== undefined) square.style.backgroundColor = colourOf(progress);
  if (position !== undefined) square.dataset.position = `${position}`;
  return square;
}

export class Figure {
  readonly element: HTMLElement;
  readonly #picture: Picture;
  readonly #addressCharacters: number;
  readonly #rows = element("div", { className: "rows" });
  readonly #previous = element("button", { className: "previous" }, "Previous");
  readonly #next = element("button", { className: "next" }, "Next");
  readonly #address = element("input", { type: "number", required: true });
  readonly #controls: HTMLElement;
  #lines: Lines;
  #firstLine = 0;

  /** `pixels` is the width that it may take. */
  constructor(picture: Picture, pixels: number) {
    const { name, unit, low, high } = picture;
    this.#picture = picture;
    this.#addressCharacters = Math.max(`${low}`.length, `${high}`.length) + 1;
    this.#lines = this.#linesOf(this.#rowLengthFor(pixels));

    Object.assign(this.#address, { min: low, max: high - 1 });
    this.#address.addEventListener("change", () => {
      if (this.#address.reportValidity()) this.#show(this.#lines.indexOf(this.#address.valueAsNumber));
    });
    onPress(this.#previous, () => this.#show(Math.max(this.#firstLine - PAGE_LINES, 0)));
    onPress(this.#next, () => this.#show(this.#firstLine + PAGE_LINES));
    const goTo = element("label", {}, `Go to ${unit} `, this.#address);
    this.#controls = element("div", { className: "controls" }, this.#previous, this.#next, goTo);

    const extent = high > low ? `${unit}s ${low} to ${high - 1}` : "empty";
    const caption = element("figcaption", {}, "Array ", element("code", {}, name), `: ${extent}`);
    this.element = element("figure", { className: `${unit}s` }, caption, this.#controls, this.#rows);
    this.#show(0);
  }

  /** Keeps the first address in sight. */
  resize(pixels: number): void {
    const rowLength = this.#rowLengthFor(pixels);
    if (rowLength === this.#lines.rowLength) return;
    const address = this.#lines.page(this.#firstLine).at(0)?.start ?? 0;
    this.#lines = this.#linesOf(rowLength);
    this.#show(this.#firstLine && this.#lines.indexOf(address));
  }

  /** The best whose labels fit. */
  #rowLengthFor(pixels: number): number {
    const { rowLengths, labelCharacters } = this.#picture;
    const room = pixels - this.#addressCharacters * CHARACTER_PIXELS;
    const squarePixels = labelCharacters * CHARACTER_PIXELS + SQUARE_MARGIN_PIXELS;
    return rowLengths.find((length) => length * squarePixels <= room) ?? Math.min(...rowLengths);
  }

  #linesOf(rowLength: number): Lines {
    return new Lines(this.#picture.usedRows(rowLength), this.#picture.low, this.#picture.high, rowLength);
  }

  #show(firstLine: number): void {
    const { low, high, unit } = this.#picture;
    const { rowLength, count } = this.#lines;
    const page = this.#lines.page(firstLine);
    const addressesFrom = (start: number) => Array.from({ length: rowLength }, (_, i) => start + i);
    const addresses = page
      .flatMap(({ start, isFold }) => (isFold ? [] : addressesFrom(start)))
      .filter((address) => address >= low && address < high);
    const squares = new Map(this.#picture.squares(addresses).map((square, i) => [addresses[i], drawSquare(square)]));

    const rows = page.map(({ start, end, isFold }) => {
      const content = isFold
        ? [element("span", { className: "fold" }, `${Math.min(end, high) - Math.max(start, low)} ${unit}s of gaps`)]
        : addressesFrom(start).map((address) => squares.get(address) ?? element("span", {}));
      return element("div", { className: "row" }, element("span", { className: "address" }, `${start}`), ...content);
    });
    this.#rows.replaceChildren(...rows);
    this.#rows.style.setProperty("--squares", `${rowLength}`);
    this.#rows.style.setProperty("--address-characters", `${this.#addressCharacters}`);

    this.#firstLine = firstLine;
    this.#controls.hidden = count <= PAGE_LINES;
    setUnavailable(this.#previous, firstLine === 0);
    setUnavailable(this.#next, firstLine + PAGE_LINES >= count);
  }
}
