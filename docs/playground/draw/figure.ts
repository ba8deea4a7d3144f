// Draws one picture a page at a time, with the controls and the keys that move through it.
import { element, onPress, setUnavailable } from "../dom.js";
import { type Line, Lines, PAGE_LINES } from "./lines.js";
import type { Picture, Square } from "./pictures.js";

/** These follow the font and the spacing of `.row` in style.css. */
const CHARACTER_PIXELS = 6.7;
const SQUARE_MARGIN_PIXELS = 4;

/** From blue at the result's start to red at its end. */
const colourOf = (progress: number) => `oklch(0.85 0.12 ${250 - 220 * progress})`;

/** A square that is in sight. */
export interface Cell {
  square: Square;
  element: HTMLElement;
}

/** What the user does in a figure. */
export interface Listener {
  /** The page has been turned, so its cells are new. */
  onPage(): void;
  /** The pointer is over this place, or over none. */
  onPoint(place: number | undefined): void;
  /** The user has chosen this place: by its address, by moving the focus there, by a click, or by pressing Enter on it. */
  onChoose(place: number, by: "address" | "focus" | "click" | "enter"): void;
}

export class Figure {
  readonly element: HTMLElement;
  /** The squares of the page, by place. */
  cells = new Map<number, Cell>();
  readonly #listener: Listener;
  readonly #caption = element("figcaption", {});
  readonly #rows = element("div", { className: "rows", role: "grid" });
  readonly #constants = element("p", { className: "legend constants" });
  readonly #previous = element("button", { className: "previous", type: "button" }, "Previous");
  readonly #next = element("button", { className: "next", type: "button" }, "Next");
  readonly #unit = element("span", {});
  readonly #address = element("input", { type: "number", required: true });
  readonly #controls: HTMLElement;
  #picture!: Picture;
  #lines!: Lines;
  #page: Line[] = [];
  /** Where the user last made the page start. It outlasts an edit or a width that puts the page elsewhere. */
  #wantedStart = -Infinity;
  /** The one square that the Tab key stops at, if it is in sight. */
  #activePlace = NaN;

  constructor(listener: Listener) {
    this.#listener = listener;
    const goTo = element("label", {}, "Go to ", this.#unit, " ", this.#address);
    const go = element("button", { className: "go" }, "Go");
    this.#controls = element(
      "form",
      { className: "controls" },
      this.#previous,
      this.#next,
      element("div", {}, goTo, " ", go),
    );
    this.element = element("figure", {}, this.#caption, this.#controls, this.#rows, this.#constants);

    onPress(this.#previous, () => this.#turnTo(this.#lines.startOfPageTo(this.#page[0].start - 1)));
    onPress(this.#next, () => this.#turnTo(this.#page[this.#page.length - 1].end));
    this.#controls.addEventListener("submit", (event) => {
      event.preventDefault();
      const place = this.#picture.placeOf(this.#address.valueAsNumber);
      this.#activePlace = place;
      this.#turnTo(place);
      listener.onChoose(place, "address");
    });
    // Not "pointerover", which also comes when the page scrolls under a pointer at rest.
    this.#rows.addEventListener("pointermove", ({ target }) => listener.onPoint(this.#placeAt(target)));
    this.#rows.addEventListener("pointerleave", () => listener.onPoint(undefined));
  }

  /** Shows a picture, or the same one at another width, and keeps the user's place. `pixels` is the width it may take. */
  show(pixels: number, picture = this.#picture): void {
    const { name, unit, low, high, rowLengths, labelCharacters } = picture;
    const addressCharacters = Math.max(`${low}`.length, `${high}`.length) + 1;
    const room = pixels - addressCharacters * CHARACTER_PIXELS;
    const squarePixels = labelCharacters * CHARACTER_PIXELS + SQUARE_MARGIN_PIXELS;
    const rowLength = rowLengths.find((length) => length * squarePixels <= room) ?? Math.min(...rowLengths);
    if (picture === this.#picture && rowLength === this.#lines.rowLength) return;
    this.#picture = picture;
    this.#lines = new Lines(picture, rowLength);

    const extent = high > low ? `${unit}s ${low} to ${high - 1}` : "empty";
    this.#caption.replaceChildren("Array ", element("code", {}, name), `: ${extent}`);
    this.element.className = `${unit}s`;
    this.#unit.textContent = unit;
    Object.assign(this.#address, { min: low, max: high - 1 });
    this.#rows.ariaLabel = `Array ${name}`;
    this.#rows.style.setProperty("--squares", `${rowLength}`);
    this.#rows.style.setProperty("--address-characters", `${addressCharacters}`);
    this.#draw();
  }

  /** Turns to the page of a place, unless it is in sight, and makes its square the one that Tab stops at. */
  reveal(place: number): HTMLElement | undefined {
    if (!this.cells.has(place)) this.#turnTo(place);
    this.#activate(place);
    return this.cells.get(place)?.element;
  }

  #turnTo(start: number): void {
    this.#wantedStart = start;
    this.#draw();
  }

  #draw(): void {
    const { low, high } = this.#picture;
    const lines = this.#lines;
    const lastStart = lines.startOfPageTo(lines.end - 1);
    const isOnePage = lastStart === lines.start;
    const start = isOnePage || this.#wantedStart >= high ? lastStart : Math.max(this.#wantedStart, lines.start);
    this.#page = lines.pageFrom(start);

    const places = this.#page.flatMap((line) => this.#placesIn(line)).filter((place) => place >= low && place < high);
    const squares = this.#picture.squares(places);
    const hadFocus = this.#rows.contains(document.activeElement);
    this.cells = new Map(squares.map((square, i) => [places[i], this.#drawCell(square, places[i])]));
    this.#rows.replaceChildren(...this.#page.map((line) => this.#drawLine(line)));
    this.#activate(this.cells.has(this.#activePlace) ? this.#activePlace : places[0]);
    if (hadFocus) this.cells.get(this.#activePlace)?.element.focus({ preventScroll: true });

    const constants = [...new Set(squares.flatMap(({ constant }) => constant ?? []))];
    const swatch = element("span", { className: "swatch constant" });
    this.#constants.replaceChildren(swatch, ` a constant, shown byte by byte: ${constants.join(", ")}`);
    this.#constants.hidden = constants.length === 0;
    this.#controls.hidden = isOnePage;
    setUnavailable(this.#previous, this.#page.at(0)?.start === lines.start);
    setUnavailable(this.#next, this.#page.at(-1)?.end === lines.end);
    this.#listener.onPage();
  }

  #placesIn({ start, end, isFold }: Line): number[] {
    return isFold ? [] : Array.from({ length: end - start }, (_, i) => start + i);
  }

  #drawLine(line: Line): HTMLElement {
    const { low, high, unit } = this.#picture;
    const gaps = `${Math.min(line.end, high) - Math.max(line.start, low)} ${unit}s of gaps`;
    const content = line.isFold
      ? [element("span", { className: "fold", role: "gridcell" }, gaps)]
      : this.#placesIn(line).map((place) => this.cells.get(place)?.element ?? element("span", {}));
    const address = element("span", { className: "address", role: "rowheader" }, `${line.start}`);
    return element("div", { className: "row", role: "row" }, address, ...content);
  }

  #drawCell(square: Square, place: number): Cell {
    const { kind, label, progress, detail } = square;
    const properties = {
      className: `square ${kind}`,
      role: "gridcell",
      tabIndex: -1,
      title: detail,
      ariaLabel: detail,
    };
    const made = element("span", properties, label);
    if (progress !== undefined) made.style.backgroundColor = colourOf(progress);
    made.addEventListener("focus", () => {
      this.#activate(place);
      // A click is dealt with when it ends. Turning the other figure's page before then could move this square away.
      if (made.matches(":focus-visible")) this.#listener.onChoose(place, "focus");
    });
    made.addEventListener("click", () => this.#listener.onChoose(place, "click"));
    made.addEventListener("keydown", (event) => this.#onKey(event, place));
    return { square, element: made };
  }

  #placeAt(target: EventTarget | null): number | undefined {
    return [...this.cells].find(([, cell]) => cell.element === target)?.[0];
  }

  #activate(place: number): void {
    this.#activePlace = place;
    for (const [each, cell] of this.cells) cell.element.tabIndex = each === place ? 0 : -1;
  }

  #onKey(event: KeyboardEvent, place: number): void {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter" || event.key === " ") {
      event.preventDefault();
      this.#listener.onChoose(place, "enter");
      return;
    }
    const next = this.#placeAfter(event.key, place);
    if (next === undefined) return;
    event.preventDefault();
    this.#activePlace = next;
    if (!this.cells.has(next)) this.#turnTo(next > place ? this.#lines.startOfPageTo(next) : next);
    const square = this.cells.get(next)?.element;
    square?.focus({ preventScroll: true });
    square?.scrollIntoView({ block: "nearest" });
  }

  /** Where a key leads from a place, if it is one that moves. */
  #placeAfter(key: string, place: number): number | undefined {
    const { rowLength } = this.#lines;
    const column = place - this.#lines.at(place).start;
    const moves: Record<string, [by: number, times: number] | undefined> = {
      ArrowLeft: [-1, 1],
      ArrowRight: [1, 1],
      ArrowUp: [-rowLength, 1],
      ArrowDown: [rowLength, 1],
      Home: [-1, column],
      End: [1, rowLength - 1 - column],
      PageUp: [-rowLength, PAGE_LINES],
      PageDown: [rowLength, PAGE_LINES],
    };
    if (!moves[key]) return undefined;
    const [by, times] = moves[key];
    let next = place;
    for (let i = 0; i < times; i++) next = this.#lines.step(next, by);
    return next;
  }
}
