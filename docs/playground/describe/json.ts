// Reads the editor's text. It may come from a link, so it is only ever data.

export type JsonObject = Record<string, unknown>;

const MOST_SHOWN_CHARACTERS = 60;

/** A value, briefly, for a message. */
export function show(value: unknown): string {
  const text = JSON.stringify(value) ?? "nothing";
  return text.length > MOST_SHOWN_CHARACTERS ? `${text.slice(0, MOST_SHOWN_CHARACTERS)}…` : text;
}

export function invalid(path: string, rule: string, value: unknown): never {
  throw new Error(`\`${path}\` must be ${rule}, got ${show(value)}`);
}

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** `path` leads to the object, and is empty for the outermost. */
export const pathTo = (path: string, key: string) => (path ? `${path}.${key}` : key);

/** Runs calls of the library, and says which part of the text they failed for. */
export function at<T>(path: string, call: () => T): T {
  try {
    return call();
  } catch (error) {
    throw new Error(`At \`${path}\`: ${(error as Error).message}`, { cause: error });
  }
}

export function parseJson(text: string): unknown {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new Error(`This is not JSON: ${(error as Error).message}`, { cause: error });
  }
  checkKeysDiffer(text);
  return json;
}

/** `JSON.parse` keeps only the last of two equal keys, which would drop a call. `text` is valid JSON. */
function checkKeysDiffer(text: string): void {
  const openObjects: Set<string>[] = [];
  for (const [token, quoted, colon] of text.matchAll(/("(?:[^"\\]|\\.)*")(\s*:)?|[{}]/g)) {
    if (token === "{") openObjects.push(new Set());
    else if (token === "}") openObjects.pop();
    else if (colon) {
      const [keys, key] = [openObjects[openObjects.length - 1], JSON.parse(quoted) as string];
      if (keys.has(key)) throw new Error(`\`${key}\` may be given once in an object, got it twice`);
      keys.add(key);
    }
  }
}
