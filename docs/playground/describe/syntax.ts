// Finds the first mistake in a JSON text. `JSON.parse` names no place for some mistakes, and keeps only the last of two
// equal keys, which would drop a call.

const MOST_QUOTED_CHARACTERS = 30;

/** A string (perhaps one that its line ends in), a word or a number, or else one character. */
const TOKEN = /"(?:[^"\\\n]|\\.)*"?|[\w.+-]+|[^ \t\r\n]/gu;

/** A mistake at an index of the text. */
export class TextError extends Error {
  constructor(
    text: string,
    readonly index: number,
    problem: string,
  ) {
    const lines = text.slice(0, index).split("\n");
    super(`Line ${lines.length}, column ${lines[lines.length - 1].length + 1}: ${problem}`);
  }
}

/** Whether a token is a whole string, number, boolean or null. */
function isScalar(token: string): boolean {
  try {
    JSON.parse(token);
    return true;
  } catch {
    return false;
  }
}

class Checker {
  readonly #text: string;
  readonly #tokens: RegExpExecArray[];
  #next = 0;
  /** The brackets that are open, with an object's keys so far. A list and not recursion, since a text may nest at will. */
  readonly #open: { closer: "]" | "}"; keys: Set<string> }[] = [];

  constructor(text: string) {
    this.#text = text;
    this.#tokens = [...text.matchAll(TOKEN)];
  }

  check(): void {
    do {
      if (this.#open.at(-1)?.closer === "}") this.#readKey();
      if (!this.#opensEntries()) this.#readEndOfValue();
    } while (this.#open.length > 0);
    if (this.#token !== "") this.#refuse("the end of the text");
  }

  /** Empty at the end of the text. */
  get #token(): string {
    return this.#tokens.at(this.#next)?.[0] ?? "";
  }

  #takes(token: string): boolean {
    const isNext = this.#token === token;
    if (isNext) this.#next++;
    return isNext;
  }

  #readKey(): void {
    if (!this.#token.startsWith('"') || !isScalar(this.#token)) this.#refuse("a key in double quotes");
    const [key, { keys }] = [JSON.parse(this.#token) as string, this.#open[this.#open.length - 1]];
    if (keys.has(key)) this.#fail(`\`${key}\` may be given once in an object, got it twice`);
    keys.add(key);
    this.#next++;
    if (!this.#takes(":")) this.#refuse("`:`");
  }

  /** Reads a value, or if that has entries, only its opening bracket. */
  #opensEntries(): boolean {
    const closer = this.#takes("{") ? "}" : this.#takes("[") ? "]" : undefined;
    if (closer === undefined) {
      if (!isScalar(this.#token)) this.#refuse("a value");
      this.#next++;
      return false;
    }
    if (this.#takes(closer)) return false;
    this.#open.push({ closer, keys: new Set() });
    return true;
  }

  /** Reads closing brackets, up to a comma or the last of them. */
  #readEndOfValue(): void {
    while (this.#open.length > 0 && !this.#takes(",")) {
      const { closer } = this.#open[this.#open.length - 1];
      if (!this.#takes(closer)) this.#refuse(`\`,\` or \`${closer}\``);
      this.#open.pop();
    }
  }

  #refuse(expected: string): never {
    const token = this.#token;
    const quoted = token.length > MOST_QUOTED_CHARACTERS ? `${token.slice(0, MOST_QUOTED_CHARACTERS)}…` : token;
    this.#fail(`this is not JSON. Expected ${expected}, got ${token ? `\`${quoted}\`` : "the end of the text"}`);
  }

  #fail(problem: string): never {
    throw new TextError(this.#text, this.#tokens.at(this.#next)?.index ?? this.#text.trimEnd().length, problem);
  }
}

export function parseJson(text: string): unknown {
  new Checker(text).check();
  return JSON.parse(text);
}
