// A layout, in the JSON that the library itself writes.
import { type LayoutJSON, layoutFromJSON, prepare, region } from "restride";
import { type Code, Program } from "./code.js";
import { type Description, factsOf } from "./description.js";
import type { JsonObject } from "./json.js";
import { Memory } from "./memory.js";

export function describeLayout(json: LayoutJSON): Description {
  const layout = layoutFromJSON(json);
  const { size, lb, ub, trueLb, trueExtent } = layout;
  const memory = new Memory();
  const array = memory.add("layout", Math.min(trueLb, 0), Math.max(trueLb + trueExtent, 0));
  const options = array.origin ? { byteOffset: array.origin } : {};
  const source = region(array.data, layout, options);

  const program = new Program();
  const made = constructorCalls(json, program);
  const args = [program.declareArray(array), typeof made === "string" ? made : program.declare("layout", made)];
  const named = program.declare("source", program.call("region", args, options));
  program.declare("result", program.call("pack", [named]));

  return {
    arrays: [{ ...array, low: Math.min(array.low, lb, ub), high: Math.max(array.high, lb, ub) }],
    shape: [size],
    trace: () => memory.trace(source),
    explain: () => prepare(source, new Uint8Array(size)).explain().text,
    facts: factsOf(layout, {
      size: "bytes selected",
      lb: "lower bound",
      ub: "upper bound",
      extent: "bytes from copy to copy",
      trueLb: "lowest byte selected",
      trueExtent: "bytes from lowest to highest",
      segmentCount: "runs of bytes",
    }),
    code: program.toString(),
  };
}

/** `json` is a valid layout. A dtype stays a string. */
function constructorCalls(json: unknown, program: Program): Code | string {
  if (typeof json === "string") return json;
  const { kind, type, fields, ...options } = json as JsonObject;
  const withCalls = (field: JsonObject) => ({ ...field, type: constructorCalls(field.type, program) });
  const first = kind === "struct" ? (fields as JsonObject[]).map(withCalls) : constructorCalls(type, program);
  return program.call(kind as string, [first], options);
}
