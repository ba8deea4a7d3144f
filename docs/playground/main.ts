// The playground's page: it keeps the editor, the URL and the drawing in step.
import { describe } from "./describe/index.js";
import { byId, element, onPress } from "./dom.js";
import { draw, watchDrawing } from "./draw/drawing.js";
import { EXAMPLES } from "./examples.js";
import { timeJobs } from "./timing.js";

const [examples, editor] = [byId<HTMLSelectElement>("examples"), byId<HTMLTextAreaElement>("source")];

/** The text is kept after the #, which browsers do not send to the server. */
const urlOf = (source: string) => `#${new URLSearchParams({ source })}`;
const textInUrl = () => new URLSearchParams(location.hash.slice(1)).get("source");

/** After an error the last drawing stays, faded. */
function update(): void {
  let problem = "";
  try {
    draw(describe(editor.value));
  } catch (error) {
    problem = (error as Error).message;
  }
  byId("error").textContent = problem;
  editor.ariaInvalid = `${problem !== ""}`;
  document.body.classList.toggle("stale", problem !== "");
  examples.value = Object.keys(EXAMPLES).find((name) => EXAMPLES[name] === editor.value) ?? "";
  byId("copied").textContent = "";
}

function loadFromUrl(): void {
  editor.value = textInUrl() ?? Object.values(EXAMPLES)[0];
  update();
}

async function copyCode(): Promise<void> {
  try {
    await navigator.clipboard.writeText(byId("code").textContent);
    byId("copied").textContent = "Copied.";
  } catch (error) {
    byId("copied").textContent = `Not copied: ${(error as Error).message}`;
  }
}

examples.append(...Object.keys(EXAMPLES).map((name) => element("option", {}, name)));
examples.addEventListener("change", () => {
  // A new entry in the history, so that Back restores the edit that the example replaces.
  history.pushState(null, "", urlOf(EXAMPLES[examples.value]));
  loadFromUrl();
});
editor.addEventListener("input", () => {
  update();
  history.replaceState(null, "", urlOf(editor.value));
});
addEventListener("hashchange", loadFromUrl);
onPress(byId("copy"), () => void copyCode());
onPress(byId("time"), () => void timeJobs());
watchDrawing();
loadFromUrl();
