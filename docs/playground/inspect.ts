// Turns the editor's text into a region over some memory, and finds out what there is to show of it.
import { type LayoutJSON, type Region, type View, cursor, layoutFromJSON, prepare, region, view } from "restride";

export interface Inspection {
  /** The address of the first byte that is drawn. */
  low: number;
  /** For each byte from there, its places in the packed bytes. */
  places: number[][];
  /** How many packed bytes were followed. */
  followed: number;
  isCut: boolean;
  facts: Record<string, unknown>;
  plan: string;
}

const MEMORY_BYTES = 2 ** 26;
const MOST_DRAWN_BYTES = 1024;
const MOST_FOLLOWED_BYTES = 4096;
const METHODS = ["slice", "section", "transpose", "flip", "reshape", "broadcastTo"] as const;

/** Nothing is ever written to either, so they cost no memory. */
const [memory, packed] = [new Uint8Array(MEMORY_BYTES), new Uint8Array(MEMORY_BYTES)];

interface Described {
  source: Region;
  /** Where address 0 lies in `memory`, and the addresses to draw. */
  origin: number;
  low: number;
  high: number;
  facts: Inspection["facts"];
}

function describeLayout(json: LayoutJSON): Described {
  const layout = layoutFromJSON(json);
  const { size, lb, ub, extent, trueLb, trueExtent, segmentCount } = layout;
  const origin = Math.max(-trueLb, 0);
  const bounds = [lb, ub, trueLb, trueLb + trueExtent];
  return {
    source: region(memory, layout, { byteOffset: origin }),
    origin,
    low: Math.min(...bounds),
    high: Math.max(...bounds),
    facts: { size, lb, ub, extent, trueLb, trueExtent, segmentCount },
  };
}

function describeView({ view: options, ...calls }: Record<string, unknown>): Described {
  const whole: View = view(memory, { byteOffset: 0, ...(options as object) });
  let source = whole;
  for (const [name, args] of Object.entries(calls)) {
    const method = METHODS.find((each) => each === name);
    if (!method || !Array.isArray(args))
      throw new Error(
        `After "view", each key must be one of ${METHODS.join(", ")}, with a list of arguments; got "${name}"`,
      );
    source = Reflect.apply(source[method], source, args) as View;
  }
  const { shape, byteStrides, byteOffset, byteLength, byteSpan } = source;
  const low = whole.shape.reduce(
    (at, length, axis) => at + Math.min((length - 1) * whole.byteStrides[axis], 0),
    whole.byteOffset,
  );
  return {
    source,
    origin: 0,
    low,
    high: low + whole.byteSpan,
    facts: { shape, byteStrides, byteOffset, byteLength, byteSpan },
  };
}

/** It throws what is wrong with the text. */
export function inspect(text: string): Inspection {
  const json = JSON.parse(text) as LayoutJSON;
  const { source, origin, facts, ...bounds } =
    typeof json === "object" && json && "view" in json ? describeView(json) : describeLayout(json);
  const low = 16 * Math.floor(bounds.low / 16);
  const places = Array.from({ length: Math.min(bounds.high - low, MOST_DRAWN_BYTES) }, (): number[] => []);
  const byteOrder = (source as Partial<View>).byteOrder;
  let followed = 0;
  for (const run of cursor(source, { byteOrder }).segments({ maxBytes: MOST_FOLLOWED_BYTES }))
    for (let i = 0; i < run.length; i++, followed++) places[run.byteOffset - origin - low + i]?.push(followed);

  const { dtype, shape } = source as Partial<View>;
  const flat = packed.subarray(0, source.byteLength);
  const plan =
    source.byteLength > MEMORY_BYTES
      ? "It is too large to plan here."
      : prepare(source, shape ? view(flat, { dtype, shape }) : flat).explain().text;
  return {
    low,
    places,
    followed,
    isCut: bounds.high - low > places.length || followed < source.byteLength,
    facts,
    plan,
  };
}
