// A view, over an array that is just large enough for it.
import { type DType, type View, contiguous, view } from "restride";
import type { Code, Program } from "./code.js";
import { product } from "./description.js";
import { type JsonObject, at, invalid, isObject } from "./json.js";
import type { Memory } from "./memory.js";

export const bytesOf = (dtype: DType) => contiguous(dtype, { count: 1 }).size;

export function checkShape(path: string, shape: unknown): number[] {
  const isShape = Array.isArray(shape) && shape.every((length) => Number.isSafeInteger(length) && length >= 0);
  return isShape ? (shape as number[]) : invalid(path, "a list of lengths, such as [4, 8]", shape);
}

/** The bytes that a view takes before its first element, and from there on. */
function reachOf(options: JsonObject, path: string): { before: number; after: number } {
  const shape = checkShape(`${path}.shape`, options.shape);
  // With lengths of 0, the library checks the options and needs no data.
  const empty = { ...options, shape: shape.map(() => 0), byteOffset: 0 };
  const { dtype, byteStrides } = at(path, (): View => view(new Uint8Array(16), empty));
  const denseBytes = product(shape) * bytesOf(dtype);
  if (denseBytes === 0 || !("strides" in options || "byteStrides" in options)) return { before: 0, after: denseBytes };

  const reach = { before: 0, after: bytesOf(dtype) };
  for (const [axis, stride] of byteStrides.entries())
    reach[stride < 0 ? "before" : "after"] += (shape[axis] - 1) * Math.abs(stride);
  return reach;
}

/** Without a `byteOffset`, the lowest element lies at address 0. */
export function readView(json: unknown, path: string, memory: Memory, program: Program): { value: View; code: Code } {
  if (!isObject(json)) invalid(path, 'an object of options, such as { "shape": [4, 8] }', json);
  const { before, after } = reachOf(json, path);
  const { byteOffset = before } = json;
  if (typeof byteOffset !== "number" || !Number.isSafeInteger(byteOffset) || byteOffset < before) {
    const reason = before ? ", since the strides reach that far back" : "";
    invalid(`${path}.byteOffset`, `an integer of at least ${before}${reason}`, byteOffset);
  }
  const array = memory.add(path, 0, byteOffset + after);
  const options = byteOffset ? { ...json, byteOffset } : json;
  return {
    value: at(path, (): View => view(array.data, options)),
    code: program.call("view", [program.declareArray(array)], options),
  };
}
