// A view, or a mosaic of views, and the methods that are called on it.
import { type DType, type Shaped, concat, pad, prepare, stack, view } from "restride";
import { type Code, Program, call, callMethod, literal } from "./code.js";
import { type Description, type Fact, factsOf, product } from "./description.js";
import { type JsonObject, at, invalid, isObject, pathTo } from "./json.js";
import { Memory } from "./memory.js";
import { bytesOf, readView } from "./views.js";

/** The functions that make one, each with the keys that hold its further arguments. */
const ARGUMENT_KEYS = { view: [], concat: ["axis"], stack: ["axis"], pad: ["widths", "mode", "value"] };
export const MAKERS = Object.keys(ARGUMENT_KEYS) as (keyof typeof ARGUMENT_KEYS)[];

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

/** Each level of a mosaic is a level of calls here, so the stack bounds them. */
const MOST_LEVELS = 32;

interface Made {
  value: Shaped;
  code: Code;
}

export function describeShaped(json: JsonObject): Description {
  const reader = new Reader();
  const { memory, program } = reader;
  const { value: source, code } = reader.read(json, "", 1);
  const { dtype, shape, byteLength } = source;
  program.declare("source", code);
  program.declare("result", call("source.toTypedArray", []));
  return {
    arrays: memory.arrays,
    shape: [...shape, bytesOf(dtype)],
    trace: () => memory.trace(source),
    constantAt: "byteStrides" in source ? undefined : (item) => constantAt(source, item),
    explain: () => prepare(source, view(new Uint8Array(byteLength), { dtype, shape })).explain().text,
    facts: shapedFacts(source),
    code: program.toString(),
  };
}

function constantAt(source: Shaped, item: number) {
  const { dtype, shape } = source;
  const size = bytesOf(dtype);
  const index = shape.map((length, axis) => Math.floor(item / (size * product(shape.slice(axis + 1)))) % length);
  const bytes = new Uint8Array(size);
  const value = source.get(...index);
  view(bytes, { dtype, shape: [] }).set([], value);
  return { value: literal(value), bytes, byteIndex: item % size };
}

/** Makes the calls that the text asks for, and writes each as code. The library checks their arguments. */
class Reader {
  readonly memory = new Memory();
  readonly program = new Program();

  read(json: unknown, path: string, level: number): Made {
    const maker = isObject(json) && MAKERS.find((name) => name in json);
    if (!maker) invalid(path, `an object with one of the keys ${MAKERS.join(", ")}`, json);
    if (level > MOST_LEVELS)
      throw new Error(`\`${path}\` lies ${level} deep, and this page reads ${MOST_LEVELS} levels`);
    const { [maker]: first, ...others } = json;
    const keys: string[] = ARGUMENT_KEYS[maker];
    const options = Object.fromEntries(Object.entries(others).filter(([key]) => keys.includes(key)));
    const inner = pathTo(path, maker);

    let made: Made;
    if (maker === "view") made = readView(first, inner, this.memory, this.program);
    else if (maker === "pad") made = this.#pad(this.read(first, inner, level + 1), options, inner);
    else made = this.#join(maker, first, options, inner, level + 1);

    for (const [key, value] of Object.entries(others)) {
      if (keys.includes(key)) continue;
      const methods = Object.keys(METHODS).filter((method) => method in made.value);
      if (!methods.includes(key)) {
        const known = [...keys, ...methods].join(", ");
        throw new Error(`\`${pathTo(path, key)}\` is not known here; the keys beside \`${maker}\` are ${known}`);
      }
      made = withMethod(made, key as keyof typeof METHODS, value, pathTo(path, key));
    }
    return made;
  }

  #pad(source: Made, { widths, ...options }: JsonObject, path: string): Made {
    if ("value" in options) options.value = scalarOf(options.value, source.value.dtype);
    return {
      value: at(path, () => pad(source.value, widths as number, options)),
      code: this.program.call("pad", [this.program.declarePart(source.code), widths], options),
    };
  }

  /** A part that is no object is a constant. */
  #join(maker: "concat" | "stack", json: unknown, options: JsonObject, path: string, level: number): Made {
    if (!Array.isArray(json)) invalid(path, "a list of parts", json);
    const shaped = json.map((part, i) => (isObject(part) ? this.read(part, `${path}[${i}]`, level) : undefined));
    const dtype = shaped.find((part) => part !== undefined)?.value.dtype;
    const values = shaped.map((part, i) => part?.value ?? scalarOf(json[i], dtype));
    const args = shaped.map((part, i) => (part ? this.program.declarePart(part.code) : values[i]));
    return {
      value: at(path, () => ({ concat, stack })[maker](values as Shaped[], options)),
      code: this.program.call(maker, [args], options),
    };
  }
}

/** JSON has no bigints, so a whole number stands for one where the dtype needs it. */
function scalarOf(json: unknown, dtype: DType | undefined): unknown {
  return dtype?.endsWith("int64") && Number.isSafeInteger(json) ? BigInt(json as number) : json;
}

function withMethod({ value, code }: Made, method: keyof typeof METHODS, json: unknown, path: string): Made {
  const args = METHODS[method](json);
  const subject = value as unknown as Record<string, (...args: unknown[]) => Shaped>;
  return { value: at(path, () => subject[method](...args)), code: callMethod(code, method, args) };
}

function shapedFacts(source: Shaped): Fact[] {
  const common = factsOf(source, { shape: "length of each axis", byteLength: "bytes in the result" });
  if (!("byteStrides" in source)) return common;
  const ofView = {
    byteStrides: "step on each axis",
    byteOffset: "first element",
    byteSpan: "bytes from lowest to highest",
  };
  return [...common, ...factsOf(source, ofView)];
}
