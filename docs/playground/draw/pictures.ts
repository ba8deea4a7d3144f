// What each square shows, in the pictures of memory and of the result. Nothing here touches the page.
import { CONSTANT, type Description, type SourceArray, product } from "../describe/description.js";
import { type Addresses, PAGE_LINES } from "./lines.js";
import { GROUP_LENGTH, type Tracing, groupOf, placeOf } from "./tracing.js";

/** Where a square is drawn: in the picture of this name, at this place. */
export interface Spot {
  name: string;
  place: number;
}

export interface Square {
  kind: "selected" | "repeated" | "gap" | "constant";
  label: string;
  /** How far through the result its first item is, from 0 to 1. */
  progress?: number;
  /** The positions where the items start that it is part of. Squares that have one in common show the same data. */
  starts: number[];
  /** The first square that shows the same data in the other picture. */
  twin?: Spot;
  /** The value of the constant that it is a byte of. */
  constant?: string;
  /** A sentence about it. */
  detail: string;
}

export interface Picture extends Addresses {
  name: string;
  /** What an address counts. */
  unit: string;
  /** The squares that a row may have, the best first. */
  rowLengths: number[];
  labelCharacters: number;
  /** Where an address is drawn. Only bits change places, within their byte. */
  placeOf(address: number): number;
  /** A call may read the whole trace, so ask for all the places that are in sight at once. */
  squares(places: number[]): Square[];
}

const RESULT = "result";
const ROW_LENGTHS = [16, 8, GROUP_LENGTH];
const MOST_NAMED_ITEMS = 6;
/** As in "=255". */
const CONSTANT_CHARACTERS = 4;

function unitsOf({ samples }: Description) {
  return samples ? { unit: "bit", item: "sample", width: samples.bits } : { unit: "byte", item: "byte", width: 1 };
}

/** The items that start at one position: their number, and the first few. */
interface Uses {
  start: number;
  count: number;
  items: number[];
}

/** For each position, the uses that cover it. `width` is the positions that one item covers. */
function usesOf(positions: number[], trace: Int32Array, width: number): Uses[][] {
  const byStart = new Map<number, Uses>();
  function usesAt(start: number): Uses {
    const uses = byStart.get(start) ?? { start, count: 0, items: [] };
    byStart.set(start, uses);
    return uses;
  }
  const covering = positions.map((position) => Array.from({ length: width }, (_, i) => usesAt(position - i)));
  // Nothing starts below 0, where the mark of a constant lies.
  const least = Math.max(Math.min(...positions) - width + 1, 0);
  const most = Math.max(...positions);
  for (let item = 0; item < trace.length; item++) {
    const start = trace[item];
    if (start > most || start < least) continue;
    const uses = byStart.get(start);
    if (uses && uses.count++ < MOST_NAMED_ITEMS) uses.items.push(item);
  }
  return covering.map((all) => all.filter(({ count }) => count > 0));
}

function memoryPicture(description: Description, trace: Int32Array, array: SourceArray, used: Uint8Array): Picture {
  const { unit, item, width } = unitsOf(description);
  const { name, start, end, origin, low, high } = array;
  const firstGroup = groupOf(start - origin);

  function squareOf(position: number, uses: Uses[]): Square {
    const where = `${name}, ${unit} ${position - origin}`;
    // Outside the array, a position would be another array's.
    if (uses.length === 0 || position < start || position >= end)
      return { kind: "gap", label: "", starts: [], detail: `${where}: a gap` };
    const count = uses.reduce((sum, each) => sum + each.count, 0);
    const items = uses.flatMap((each) => each.items).sort((a, b) => a - b);
    const named = items.slice(0, MOST_NAMED_ITEMS);
    const more = count > named.length ? ` and ${count - named.length} more` : "";
    return {
      kind: count > 1 ? "repeated" : "selected",
      label: `${items[0]}`,
      progress: items[0] / trace.length,
      starts: uses.map((each) => each.start),
      twin: { name: RESULT, place: items[0] },
      detail: `${where} → result, ${item} ${named.join(", ")}${more}`,
    };
  }

  return {
    name,
    unit,
    low,
    high,
    rowLengths: ROW_LENGTHS,
    labelCharacters: `${Math.max(trace.length - 1, 0)}`.length,
    placeOf: (address) => placeOf(description, address),
    gapAround(place) {
      const group = groupOf(place) - firstGroup;
      if (used[group]) return { start: place, end: place };
      const before = group < 0 ? -1 : used.lastIndexOf(1, group);
      const after = used.indexOf(1, Math.max(group, 0));
      return {
        start: before < 0 ? -Infinity : (firstGroup + before + 1) * GROUP_LENGTH,
        end: after < 0 ? Infinity : (firstGroup + after) * GROUP_LENGTH,
      };
    },
    squares(places) {
      const positions = places.map((place) => origin + placeOf(description, place));
      return usesOf(positions, trace, width).map((uses, i) => squareOf(positions[i], uses));
    },
  };
}

/** Rows follow the last axes where those are short, so that a small matrix is drawn as a matrix. */
function resultRowLengths(shape: readonly number[]): number[] {
  const trailing = shape.map((_, axis) => product(shape.slice(axis + 1)));
  const natural = trailing.find((length) => length <= ROW_LENGTHS[0]) || 1;
  const multiples = [...ROW_LENGTHS, 2].map((length) => length - (length % natural) || length);
  return natural > 1 && product(shape) <= natural * PAGE_LINES ? [natural, ...multiples] : multiples;
}

function resultPicture(description: Description, trace: Int32Array): Picture {
  const { arrays, shape, constantAt } = description;
  const { unit, item } = unitsOf(description);
  const labelOf = (array: SourceArray, position: number) =>
    `${arrays.length > 1 ? array.name : ""}${position - array.origin}`;

  function squareOf(index: number): Square {
    const [position, where] = [trace[index], `result, ${item} ${index}`];
    if (position === CONSTANT && constantAt) {
      const { value, bytes, byteIndex } = constantAt(index);
      const part = bytes.length > 1 ? `byte ${byteIndex} of ` : "";
      const detail = `${where} ← ${part}the constant ${value}`;
      return { kind: "constant", label: `=${bytes[byteIndex]}`, starts: [], constant: value, detail };
    }
    const array = arrays[arrays.findIndex(({ end }) => position < end)];
    const address = position - array.origin;
    return {
      kind: "selected",
      label: labelOf(array, position),
      progress: index / trace.length,
      starts: [position],
      twin: { name: array.name, place: placeOf(description, address) },
      detail: `${where} ← ${array.name}, ${unit} ${address}`,
    };
  }

  const outermostLabels = arrays.flatMap((array) => [labelOf(array, array.start), labelOf(array, array.end - 1)]);
  return {
    name: RESULT,
    unit: item,
    low: 0,
    high: trace.length,
    rowLengths: resultRowLengths(shape),
    labelCharacters: Math.max(constantAt ? CONSTANT_CHARACTERS : 0, ...outermostLabels.map((label) => label.length)),
    placeOf: (index) => index,
    gapAround: (index) => ({ start: index, end: index }),
    squares: (indices) => indices.map(squareOf),
  };
}

export function picturesOf(description: Description, { trace, usedGroups }: Tracing) {
  return {
    memory: description.arrays.map((array, i) => memoryPicture(description, trace, array, usedGroups[i])),
    result: resultPicture(description, trace),
  };
}
