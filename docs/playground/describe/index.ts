// Turns the editor's text into a description.
import type { LayoutJSON } from "restride";
import { describeBits } from "./bits.js";
import type { Description } from "./description.js";
import { isObject, show } from "./json.js";
import { describeLayout } from "./layouts.js";
import { MAKERS, describeShaped } from "./shaped.js";
import { parseJson } from "./syntax.js";

/** It throws what is wrong with the text. */
export function describe(text: string): Description {
  const json = parseJson(text);
  if (typeof json === "string" || (isObject(json) && "kind" in json)) return describeLayout(json as LayoutJSON);
  if (isObject(json) && "unpackBits" in json) return describeBits(json);
  if (isObject(json) && MAKERS.some((maker) => maker in json)) return describeShaped(json);
  const keys = ["kind", ...MAKERS, "unpackBits"].join(", ");
  throw new Error(`The text must be an object with one of the keys ${keys}, got ${show(json)}`);
}
