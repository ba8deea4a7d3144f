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
