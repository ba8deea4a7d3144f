// The figures of memory and of the result, and the square that the user follows from one to the other.
import { byId } from "../dom.js";
import { Figure, type Listener } from "./figure.js";
import type { Picture, Spot } from "./pictures.js";

/** By their picture's name. A figure outlasts an edit, and so does the user's place in it. */
const figures = new Map<string, Figure>();
/** The square under the pointer is outlined, or else the one that was chosen last. */
let pointed: Spot | undefined;
let chosen: Spot | undefined;

const cellAt = (spot: Spot | undefined) => spot && figures.get(spot.name)?.cells.get(spot.place);
const shownFigures = () => [...figures.values()].filter(({ element }) => element.isConnected);

/** Says what the square is, and outlines those that show the same data. */
function outline(): void {
  const followed = [cellAt(pointed), cellAt(chosen)].find((cell) => cell?.element.isConnected)?.square;
  byId("detail").textContent = followed?.detail ?? "";
  for (const { cells } of shownFigures())
    for (const { square, element } of cells.values()) {
      const isLinked = square === followed || square.starts.some((start) => followed?.starts.includes(start));
      element.classList.toggle("linked", isLinked);
    }
}

function listenerFor(name: string): Listener {
  return {
    onPage: outline,
    onPoint(place) {
      pointed = place === undefined ? undefined : { name, place };
      outline();
    },
    onChoose(place, by) {
      pointed = undefined;
      chosen = { name, place };
      const twin = cellAt(chosen)?.square.twin;
      if (twin && by !== "address") {
        const square = figures.get(twin.name)?.reveal(twin.place);
        // While the focus moves from square to square, the window stays with it.
        if (by !== "focus") square?.scrollIntoView({ block: "nearest" });
        if (by === "enter") square?.focus();
      }
      outline();
    },
  };
}

export function showPictures(holder: HTMLElement, pictures: Picture[]): void {
  const elements = pictures.map((picture) => {
    const figure = figures.get(picture.name) ?? new Figure(listenerFor(picture.name));
    figures.set(picture.name, figure);
    figure.show(byId("drawing").clientWidth, picture);
    return figure.element;
  });
  holder.replaceChildren(...elements);
  outline();
}

export function fitFigures(): void {
  for (const figure of shownFigures()) figure.show(byId("drawing").clientWidth);
}

/** The next pictures start at their first page. */
export function forgetPlaces(): void {
  figures.clear();
  pointed = chosen = undefined;
}
