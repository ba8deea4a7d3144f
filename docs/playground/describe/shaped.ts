// A view, and the methods that are called on it.
import { type View, prepare, view } from "restride";
import { type Code, Program, call, callMethod } from "./code.js";
import { type Description, type Fact, factsOf } from "./description.js";
import { type JsonObject, at, pathTo } from "./json.js";
import { Memory } from "./memory.js";
import { bytesOf, readView } from "./views.js";

interface Made {
  value: View;
  code: Code;
}

/** A list holds one argument for each axis. Anything else is the only argument. */
const perAxis = (json: unknown): unknown[] => (Array.isArray(json) ? json : [json]);
const asShape = (json: unknown): unknown[] => [json];

/** Each turns the value of its key into arguments. */
const METHODS = {
  slice: perAxis,
  section: perAxis,
  transpose: perAxis,
  flip: perAxis,
  reshape: asShape,
  broadcastTo: asShape,
};

export function describeShaped(json: JsonObject): Description {
  const [memory, program] = [new Memory(), new Program()];
  const { view: options, ...calls } = json;
  const { value: source, code } = callMethods(readView(options, "view", memory, program), calls, "");
  const { dtype, shape, byteLength } = source;
  program.declare("source", code);
  program.declare("result", call("source.toTypedArray", []));
  return {
    arrays: memory.arrays,
    shape: [...shape, bytesOf(dtype)],
    trace: () => memory.trace(source),
    explain: () => prepare(source, view(new Uint8Array(byteLength), { dtype, shape })).explain().text,
    facts: shapedFacts(source),
    code: program.toString(),
  };
}

/** In the order of their keys. */
function callMethods({ value, code }: Made, calls: JsonObject, path: string): Made {
  for (const [key, json] of Object.entries(calls)) {
    const methods = Object.keys(METHODS).filter((method) => method in value);
    if (!methods.includes(key))
      throw new Error(`\`${pathTo(path, key)}\` is not known here; the methods are ${methods.join(", ")}`);
    const args = METHODS[key as keyof typeof METHODS](json);
    const subject = value as unknown as Record<string, (...args: unknown[]) => View>;
    value = at(pathTo(path, key), () => subject[key](...args));
    code = callMethod(code, key, args);
  }
  return { value, code };
}

function shapedFacts(source: View): Fact[] {
  return factsOf(source, {
    shape: "length of each axis",
    byteStrides: "step on each axis",
    byteOffset: "first element",
    byteLength: "bytes selected",
    byteSpan: "bytes from lowest to highest",
  });
}
