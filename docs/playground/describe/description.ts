// What the page knows about the editor's text, whichever kind of thing that describes.
import type { ByteOrder } from "restride";

/** The result is a list of items. Each is one byte of memory, or one sample of packed bits. */
export interface Description {
  arrays: readonly SourceArray[];
  /** The result's shape, in items: the last axis of a view's runs over the bytes of one element. */
  shape: readonly number[];
  /** For packed bits. Then addresses and positions count bits, and otherwise bytes. */
  samples?: { bits: number; bitOrder: ByteOrder };
  /** The position where each item starts, or CONSTANT. Its time and memory follow the result and the arrays. */
  trace(): Int32Array;
  /** Of a mosaic: the constant that an item is a byte of, with all its bytes and which of them the item is. */
  constantAt?: (item: number) => { value: string; bytes: Uint8Array; byteIndex: number };
  /** The library's plan for making the result. */
  explain?(): string;
  facts: Fact[];
  /** A TypeScript module that makes the result. */
  code: string;
}

/** An address counts within one array, as its user would. A position counts through all arrays in turn. */
export interface SourceArray {
  /** Its variable in the code. */
  name: string;
  /** Its positions. */
  start: number;
  end: number;
  /** The position of address 0. A layout may reach below it. */
  origin: number;
  /** The addresses to draw. A layout's bounds may lie outside its array. */
  low: number;
  high: number;
}

export interface Fact {
  name: string;
  value: unknown;
  meaning: string;
}

/** Stands for the position of an item that does not come from memory. */
export const CONSTANT = -1;

/** Enough for a 4K frame of RGBA. A trace takes four bytes for each. */
export const MOST_ITEMS = 2 ** 25;

export const product = (lengths: readonly number[]) => lengths.reduce((count, length) => count * length, 1);

export const factsOf = <T extends object>(
  subject: T,
  meanings: { [Name in Exclude<keyof T, "toString">]?: string },
): Fact[] =>
  Object.entries<string | undefined>(meanings).map(([name, meaning = ""]) => ({
    name,
    value: subject[name as keyof T],
    meaning,
  }));
