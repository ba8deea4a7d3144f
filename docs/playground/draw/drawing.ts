// Shows a description: its pictures, facts and plan.
import { type Description, type Fact, MOST_ITEMS, product } from "../describe/description.js";
import { byId, element } from "../dom.js";
import { forgetPlaces, showPictures } from "./figures.js";
import { picturesOf } from "./pictures.js";
import { traceInWorker } from "./tracer.js";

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

function drawFact({ name, value, meaning }: Fact): HTMLElement {
  const text = Array.isArray(value) ? `[${value.join(", ")}]` : `${value}`;
  return element("div", {}, element("dt", {}, name, element("small", {}, meaning)), element("dd", {}, text));
}

/** The facts and the plan appear at once, and the pictures when a worker has traced `text`, which gave the description. */
export async function draw(
  description: Description,
  text: string,
  { signal, keepsPlaces }: { signal: AbortSignal; keepsPlaces: boolean },
): Promise<void> {
  const kind = description.samples ? "samples" : "bytes";
  const count = product(description.shape);
  const isDrawn = count <= MOST_ITEMS;
  const plan = isDrawn ? description.explain?.() : undefined;

  byId("too-large").textContent = isDrawn
    ? ""
    : `The result has ${count} ${kind}; this page draws up to ${MOST_ITEMS}.`;
  byId("facts").replaceChildren(...description.facts.map(drawFact));
  byId("planning").hidden = plan === undefined;
  byId("plan").textContent = plan ?? "";
  if (isDrawn) {
    const { memory, result } = picturesOf(description, await traceInWorker(text, signal));
    if (!keepsPlaces) forgetPlaces();
    byId("memory-caption").textContent = CAPTIONS[kind].memory;
    byId("result-caption").textContent = CAPTIONS[kind].result;
    showPictures(byId("memory"), memory);
    showPictures(byId("result"), [result]);
  }
  byId("pictures").hidden = !isDrawn;
}
