export type ErrorCode =
  | "INVALID_ARGUMENT"
  | "OUT_OF_BOUNDS"
  | "SIZE_MISMATCH"
  | "TYPE_MISMATCH"
  | "DETACHED"
  | "LIMIT"
  | "OUT_OF_MEMORY"
  | "UNSUPPORTED"
  | "IO";

/**
 * What every function throws on bad input, before it writes anything. The message names the function, the
 * argument, the rule and the value received.
 *
 * DETACHED: the buffer was transferred or shrunk, its unshared WebAssembly.Memory grew, or its arena freed the array.
 * LIMIT: rank over 32; a layout nested over 64 deep, or of over 2^20 nodes; a size or bound past 2^53 - 1;
 * a fresh result over 4 GiB; an array too long for the runtime to view as bytes.
 * IO: a server's reply was wrong or failed, or the stored bytes changed or ended early.
 *
 * @example
 * try {
 *   view(new Uint8Array(3), { shape: [2, 2] });
 * } catch (error) {
 *   if (error instanceof RestrideError) console.log(error.code); // SIZE_MISMATCH
 * }
 */
export class RestrideError extends Error {
  static {
    // Consoles print the class's name, which a minifier would change.
    Object.defineProperty(this, "name", { value: "RestrideError" });
  }

  override readonly name: string = "RestrideError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

/** `caller` is the public function that the user called. */
export function fail(code: ErrorCode, caller: string, problem: string): never {
  throw new RestrideError(code, `${caller}: ${problem}`);
}

/** Throws "caller: `name` must be rule, got value". */
export function invalid(caller: string, name: string, rule: string, value: unknown): never {
  fail("INVALID_ARGUMENT", caller, `\`${name}\` must be ${rule}, got ${show(value)}`);
}

export function detached(caller: string, name: string): never {
  fail(
    "DETACHED",
    caller,
    `\`${name}\` lies in a buffer that was transferred or shrunk, in a WebAssembly.Memory that grew, or in an array that its arena has freed`,
  );
}

const SHOWN_ITEMS = 33;
const SHOWN_CHARACTERS = 60;

/** The library's own objects by their tags. One that is shown is in the wrong place, so some say what is missing. */
const OWN_KINDS: Readonly<Record<string, string>> = {
  View: "a view",
  Mosaic: "a mosaic",
  Region: "a region, which has no shape",
  Layout: "a layout, which has no data; give it some with `region`",
  StoredView: "a stored view; `load` it first",
  ChunkedView: "a chunked view; `load` it first",
  StoredRegion: "a stored region; `load` it first",
};

/** Any value, briefly, for a message. */
export function show(value: unknown): string {
  if (!Array.isArray(value)) return showOne(value);
  const items = Array.from(value.slice(0, SHOWN_ITEMS), showOne);
  return `[${items.join(", ")}${value.length > SHOWN_ITEMS ? ", ..." : ""}]`;
}

/** How many elements there are in `bytes`, for a message. It is the bytes if they are not whole elements. */
export function showCount(bytes: number, elementBytes: number): string {
  return bytes % elementBytes === 0 ? `${bytes / elementBytes}` : `${bytes} bytes, where each has ${elementBytes}`;
}

function showOne(value: unknown): string {
  switch (typeof value) {
    case "string":
      return JSON.stringify(value.length > SHOWN_CHARACTERS ? `${value.slice(0, SHOWN_CHARACTERS)}...` : value);
    case "bigint":
      return `${value}n`;
    case "function":
      return "a function";
    case "object": {
      if (value === null) return "null";
      const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
      if (Object.hasOwn(OWN_KINDS, kind)) return OWN_KINDS[kind];
      return kind === "Object" ? "an object" : `${/^[AEIO]/.test(kind) ? "an" : "a"} ${kind}`;
    }
    default:
      return String(value);
  }
}
