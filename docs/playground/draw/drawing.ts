// Shows a description: its pictures, facts, plan and code.
import { type Description, type Fact, MOST_ITEMS, product } from "../describe/description.js";
import { byId, element } from "../dom.js";
import { Figure } from "./figure.js";
import { memoryPicture, resultPicture } from "./pictures.js";

const CAPTIONS = {
  bytes: {
    memory: "Each square is a byte. Its number and colour say where it goes in the result.",
    result: "The selected bytes, side by side. Each shows the address that it came from.",
  },
  samples: {
    memory: "Each square is a bit, with a byte's most significant on the left. Its number is that of its sample.",
    result: "Each square is a sample, and shows the bit at which it starts.",
  },
};

let figures: Figure[] = [];

function drawFact({ name, value, meaning }: Fact): HTMLElement {
  const text = Array.isArray(value) ? `[${value.join(", ")}]` : `${value}`;
  return element("div", {}, element("dt", {}, name, element("small", {}, meaning)), element("dd", {}, text));
}

function drawPictures(description: Description): void {
  const trace = description.trace();
  const pixels = byId("drawing").clientWidth;
  const memory = description.arrays.map((array) => new Figure(memoryPicture(description, trace, array), pixels));
  const result = new Figure(resultPicture(description, trace), pixels);
  byId("memory").replaceChildren(...memory.map((figure) => figure.element));
  byId("result").replaceChildren(result.element);
  figures = [...memory, result];
}

export function draw(description: Description): void {
  const kind = description.samples ? "samples" : "bytes";
  const count = product(description.shape);
  const isDrawn = count <= MOST_ITEMS;
  if (isDrawn) drawPictures(description);
  const plan = isDrawn ? description.explain?.() : undefined;

  byId("pictures").hidden = !isDrawn;
  byId("too-large").textContent = isDrawn
    ? ""
    : `The result has ${count} ${kind}; this page draws up to ${MOST_ITEMS}.`;
  byId("memory-caption").textContent = CAPTIONS[kind].memory;
  byId("result-caption").textContent = CAPTIONS[kind].result;
  byId("facts").replaceChildren(...description.facts.map(drawFact));
  byId("planning").hidden = plan === undefined;
  byId("plan").textContent = plan ?? "";
  byId("code").textContent = description.code;
  pointAt(null);
}

/** Says what a square is, and outlines those that show the same data. */
function pointAt(square: HTMLElement | null): void {
  byId("detail").textContent = square?.title ?? "";
  const position = square?.dataset.position;
  for (const each of byId("pictures").querySelectorAll<HTMLElement>("[data-position]"))
    each.classList.toggle("linked", each.dataset.position === position);
}

export function watchDrawing(): void {
  byId("drawing").addEventListener("pointerover", ({ target }) => pointAt((target as Element).closest(".square")));
  addEventListener("resize", () => {
    for (const figure of figures) figure.resize(byId("drawing").clientWidth);
  });
}
