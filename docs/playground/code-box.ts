// Code on the page, with the button that copies it.
import { byId, onPress, setUnavailable } from "./dom.js";

export class CodeBox {
  readonly #box: HTMLElement;
  readonly #button: HTMLElement;
  readonly #status: HTMLElement;

  constructor(ids: { box: string; button: string; status: string }) {
    this.#box = byId(ids.box);
    this.#button = byId(ids.button);
    this.#status = byId(ids.status);
    onPress(this.#button, () => void this.#copy());
  }

  show(code: string): void {
    this.#box.textContent = code;
    this.#status.textContent = "";
    setUnavailable(this.#button, false);
  }

  /** The code stays in sight, but is no longer that of the user's input, so it cannot be copied. */
  markOutdated(): void {
    this.#status.textContent = "Nothing to copy while there is an error.";
    setUnavailable(this.#button, true);
  }

  async #copy(): Promise<void> {
    const code = this.#box.textContent;
    let outcome = "Copied.";
    try {
      await navigator.clipboard.writeText(code);
    } catch (error) {
      outcome = `Not copied: ${(error as Error).message}`;
    }
    // The input may have changed while the clipboard was written.
    if (code === this.#box.textContent && this.#button.ariaDisabled !== "true") this.#status.textContent = outcome;
  }
}
