// What each square shows, in the pictures of memory and of the result. Nothing here touches the page.
import { CONSTANT, type Description, type SourceArray, product } from "../describe/description.js";
import { PAGE_LINES } from "./lines.js";

export interface Square {
  kind: "selected" | "repeated" | "gap" | "constant";
  label: string;
  /** How far through the result its first item is, from 0 to 1. */
  progress?: number;
  /** Squares that show the same data have the same position. */
  position?: number;
  /** A sentence about it. */
  detail: string;
}

export interface Picture {
  name: string;
  /** What an address counts. */
  unit: string;
  /** Its addresses. */
  low: number;
  high: number;
  /** The squares that a row may have, the best first. */
  rowLengths: number[];
  labelCharacters: number;
  /** The first addresses of the rows that have more than gaps, ascending. Each is a multiple of `rowLength`. */
  usedRows(rowLength: number): number[];
  /** For addresses that ascend. A call may read the whole trace, so ask for all that are in sight at once. */
  squares(addresses: number[]): Square[];
}

const ROW_LENGTHS = [16, 8, 4];
const MOST_NAMED_ITEMS = 6;

function unitsOf({ samples }: Description) {
  return samples ? { unit: "bit", item: "sample", width: samples.bits } : { unit: "byte", item: "byte", width: 1 };
}

/** The items that hold one position: their number, and the first few. */
interface Uses {
  count: number;
  items: number[];
}

/** `width` is the positions that one item covers. */
function usesOf(positions: number[], trace: Int32Array, width: number): Uses[] {
  const uses = new Map(positions.map((position): [number, Uses] => [position, { count: 0, items: [] }]));
  const [least, most] = [Math.min(...positions), Math.max(...positions)];
  for (let item = 0; item < trace.length; item++) {
    const start = trace[item];
    if (start === CONSTANT || start > most || start + width <= least) continue;
    for (let position = start; position < start + width; position++) {
      const found = uses.get(position);
      if (found && found.count++ < MOST_NAMED_ITEMS) found.items.push(item);
    }
  }
  return [...uses.values()];
}

/** Bits are drawn as in a binary number, the most significant first, whichever comes first in the data. */
export function memoryPicture(description: Description, trace: Int32Array, array: SourceArray): Picture {
  const { unit, item, width } = unitsOf(description);
  const { name, start, end, origin, low, high } = array;
  const isMirrored = description.samples?.bitOrder === "little";

  function squareOf(position: number, { count, items }: Uses): Square {
    const where = `${name}, ${unit} ${position - origin}`;
    // Outside the array, a position would be another array's.
    if (count === 0 || position < start || position >= end)
      return { kind: "gap", label: "", detail: `${where}: a gap` };
    const more = count > items.length ? ` and ${count - items.length} more` : "";
    return {
      kind: count > 1 ? "repeated" : "selected",
      label: `${items[0]}`,
      progress: items[0] / trace.length,
      position: trace[items[0]],
      detail: `${where} → result, ${item} ${items.join(", ")}${more}`,
    };
  }

  return {
    name,
    unit,
    low,
    high,
    // A row of bits holds whole bytes.
    rowLengths: description.samples ? [16, 8] : ROW_LENGTHS,
    labelCharacters: `${Math.max(trace.length - 1, 0)}`.length,
    usedRows(rowLength) {
      const rowOf = (position: number) => Math.floor((position - origin) / rowLength);
      const firstRow = rowOf(start);
      const isUsed = new Uint8Array(rowOf(end) - firstRow + 1);
      for (let i = 0; i < trace.length; i++) {
        if (trace[i] < start || trace[i] >= end) continue;
        for (let row = rowOf(trace[i]); row <= rowOf(trace[i] + width - 1); row++) isUsed[row - firstRow] = 1;
      }
      const rows: number[] = [];
      for (let i = 0; i < isUsed.length; i++) if (isUsed[i]) rows.push((firstRow + i) * rowLength);
      return rows;
    },
    squares(addresses) {
      const positions = addresses.map((address) => origin + (isMirrored ? address ^ 7 : address));
      return usesOf(positions, trace, width).map((uses, i) => squareOf(positions[i], uses));
    },
  };
}

/** Rows follow the last axes where those are short, so that a small matrix is drawn as a matrix. */
function resultRowLengths(shape: readonly number[]): number[] {
  const trailing = shape.map((_, axis) => product(shape.slice(axis + 1)));
  const natural = trailing.find((length) => length <= ROW_LENGTHS[0]) || 1;
  const multiples = ROW_LENGTHS.map((length) => length - (length % natural) || length);
  return natural > 1 && product(shape) <= natural * PAGE_LINES ? [natural, ...multiples] : multiples;
}

export function resultPicture(description: Description, trace: Int32Array): Picture {
  const { arrays, shape } = description;
  const { unit, item } = unitsOf(description);
  const labelOf = (array: SourceArray, position: number) =>
    `${arrays.length > 1 ? array.name : ""}${position - array.origin}`;

  function squareOf(index: number): Square {
    const [position, where] = [trace[index], `result, ${item} ${index}`];
    const array = arrays.find(({ start, end }) => position >= start && position < end);
    if (!array) return { kind: "constant", label: "", detail: `${where}: a constant` };
    return {
      kind: "selected",
      label: labelOf(array, position),
      progress: index / trace.length,
      position,
      detail: `${where} ← ${array.name}, ${unit} ${position - array.origin}`,
    };
  }

  const outermostLabels = arrays.flatMap((array) => [labelOf(array, array.start), labelOf(array, array.end - 1)]);
  return {
    name: "result",
    unit: item,
    low: 0,
    high: trace.length,
    rowLengths: resultRowLengths(shape),
    labelCharacters: Math.max(...outermostLabels.map((label) => label.length)),
    usedRows(rowLength) {
      const rows: number[] = [];
      for (let row = 0; row < trace.length; row += rowLength) rows.push(row);
      return rows;
    },
    squares: (indices) => indices.map(squareOf),
  };
}
