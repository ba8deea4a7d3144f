import { checkChoice } from "../core/checks.js";
import { RestrideError, fail, invalid } from "../core/errors.js";
import { contiguous, indexed, indexedBlock, resized, vector } from "./blocks.js";
import { type Layout, type LayoutJSON, checkComplexity, checkLayout } from "./layout.js";
import { struct } from "./struct.js";
import { darray, subarray } from "./subarrays.js";

const caller = "layoutFromJSON";
/** The constructors that take one type. Each checks its own options, so those can be passed on unchecked. */
const OF_ONE_TYPE = { contiguous, vector, indexedBlock, indexed, subarray, darray, resized };
const KINDS = ["struct", ...Object.keys(OF_ONE_TYPE)];

/**
 * The layout that `toJSON` wrote. No data moves. The input is not trusted: it fails as the constructors do, and says where.
 *
 * @example
 * const text = JSON.stringify(vector("float32", { count: 4, stride: 2 }));
 * console.log(layoutFromJSON(JSON.parse(text)).size); // 16
 */
export function layoutFromJSON(json: LayoutJSON): Layout {
  // An object that the input holds many times is read once.
  const seen = new Map<unknown, Layout>();

  function read(node: unknown, path: string, depth: number): Layout {
    if (typeof node === "string") return checkLayout(caller, path, node);
    if (!isRecord(node)) invalid(caller, path, "a dtype's name, or a layout's JSON with its `kind`", node);
    const known = seen.get(node);
    if (known) return known;
    checkComplexity(caller, depth, 0);
    const { kind, ...rest } = node;
    const layout =
      checkChoice(caller, `${path}.kind`, kind, KINDS) === "struct"
        ? readStruct(rest, path, depth)
        : readOfOneType(kind, rest, path, depth);
    seen.set(node, layout);
    return layout;
  }

  /** The `type` of the layout or the field at `path`. */
  function readType(type: unknown, path: string, depth: number): Layout {
    if (type === undefined)
      fail(
        "INVALID_ARGUMENT",
        caller,
        `\`${path}\` must have a \`type\`, such as "float32" or a layout's JSON, got none`,
      );
    return read(type, `${path}.type`, depth + 1);
  }

  function readOfOneType(
    kind: unknown,
    { type, ...options }: Record<string, unknown>,
    path: string,
    depth: number,
  ): Layout {
    const inner = readType(type, path, depth);
    return at(path, () => OF_ONE_TYPE[kind as keyof typeof OF_ONE_TYPE](inner, options as never));
  }

  function readStruct({ fields, ...options }: Record<string, unknown>, path: string, depth: number): Layout {
    if (!Array.isArray(fields)) invalid(caller, `${path}.fields`, "an array", fields);
    checkComplexity(caller, depth, 1 + fields.length);
    const withTypes = Array.from(fields, (field: unknown, i) => {
      const place = `${path}.fields[${i}]`;
      if (!isRecord(field)) invalid(caller, place, "an object", field);
      return { ...field, type: readType(field.type, place, depth) };
    });
    return at(path, () => struct(withTypes, options));
  }

  return read(json, "json", 1);
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);
}

function at(path: string, construct: () => Layout): Layout {
  try {
    return construct();
  } catch (error) {
    throw error instanceof RestrideError
      ? new RestrideError(error.code, `${caller}: at \`${path}\`, ${error.message}`)
      : error;
  }
}
