// Keeps the editor, the URL and the drawing in step.
import { CodeBox } from "./code-box.js";
import { describe } from "./describe/index.js";
import { TextError } from "./describe/syntax.js";
import { byId, element, onPress } from "./dom.js";
import { draw } from "./draw/drawing.js";
import { fitFigures } from "./draw/figures.js";
import { EXAMPLES } from "./examples.js";

const [examples, editor] = [byId<HTMLSelectElement>("examples"), byId<HTMLTextAreaElement>("source")];
const code = new CodeBox({ box: "code", button: "copy", status: "copied" });
let latestUpdate = new AbortController();
/** Where in the text the latest mistake in the JSON lay. */
let errorIndex = 0;

/** The text is kept after the #, which browsers do not send to the server. */
const urlOf = (source: string) => `#${new URLSearchParams({ source })}`;
const textInUrl = () => new URLSearchParams(location.hash.slice(1)).get("source");

/** During an error the last drawing stays, faded. */
function showError(error: Error | undefined): void {
  if (error instanceof TextError) errorIndex = error.index;
  byId("error").textContent = error?.message ?? "";
  byId("to-error").hidden = !(error instanceof TextError);
  editor.ariaInvalid = `${error !== undefined}`;
  document.body.classList.toggle("stale", error !== undefined);
  if (error) code.markOutdated();
}

async function update({ keepsPlaces }: { keepsPlaces: boolean }): Promise<void> {
  latestUpdate.abort();
  const { signal } = (latestUpdate = new AbortController());
  const text = editor.value;
  examples.value = Object.keys(EXAMPLES).find((name) => EXAMPLES[name] === text) ?? "";
  byId("drawing").ariaBusy = "true";
  try {
    const description = describe(text);
    showError(undefined);
    code.show(description.code);
    await draw(description, text, { signal, keepsPlaces });
  } catch (error) {
    if (!signal.aborted) showError(error as Error);
  }
  if (!signal.aborted) byId("drawing").ariaBusy = "false";
}

function loadFromUrl(): void {
  editor.value = textInUrl() ?? Object.values(EXAMPLES)[0];
  void update({ keepsPlaces: false });
}

export function startEditor(): void {
  examples.append(...Object.keys(EXAMPLES).map((name) => element("option", {}, name)));
  examples.addEventListener("change", () => {
    // A new entry in the history, so that Back restores the edit that the example replaces.
    history.pushState(null, "", urlOf(EXAMPLES[examples.value]));
    loadFromUrl();
  });
  editor.addEventListener("input", () => {
    void update({ keepsPlaces: true });
    history.replaceState(null, "", urlOf(editor.value));
  });
  onPress(byId("to-error"), () => {
    editor.setSelectionRange(errorIndex, errorIndex + 1);
    editor.focus();
  });
  addEventListener("hashchange", loadFromUrl);
  addEventListener("resize", fitFigures);
  loadFromUrl();
}
