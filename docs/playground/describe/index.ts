// Turns the editor's text into a description.
import type { LayoutJSON } from "restride";
import type { Description } from "./description.js";
import { isObject, parseJson } from "./json.js";
import { describeLayout } from "./layouts.js";
import { describeShaped } from "./shaped.js";

/** It throws what is wrong with the text. */
export function describe(text: string): Description {
  const json = parseJson(text);
  if (typeof json === "string" || (isObject(json) && "kind" in json)) return describeLayout(json as LayoutJSON);
  if (isObject(json) && "view" in json) return describeShaped(json);
  const got = isObject(json) ? `the keys ${JSON.stringify(Object.keys(json))}` : text.trim().slice(0, 60);
  throw new Error(`The text must be an object with one of the keys kind, view, got ${got}`);
}
