// Parses the Python literal that is a .npy header: dicts, lists, tuples, strings, integers, True, False and None.
// Nothing is evaluated. It never steps back, so its time is linear in the text.
import { fail, show } from "../core/errors.js";
import { type Source, badHeader } from "./files.js";

/** A list is an array, and a dict is a map. */
export type Literal = string | number | boolean | null | Tuple | Literal[] | Map<string, Literal>;

export class Tuple {
  readonly items: readonly Literal[];

  constructor(items: readonly Literal[]) {
    this.items = items;
  }
}

/** Brackets inside brackets. It bounds the stack, here and in all that walks the result. Each level of records takes two. */
const MAX_DEPTH = 64;
/** Values and escapes. It bounds the heap, which 100 MB of "[]," would exhaust. Each field of a record takes three. */
const MAX_ITEMS = 2 ** 20;
/** Characters. V8 hashes a string of over 16,383 by its length alone, so a map of many such names would take quadratic time. */
const MAX_STRING_LENGTH = 10_000;

const SPACE = /[ \t\r\n]*/y;
/** Python 2 writes `2L` for a long integer, and `u'name'` for Unicode. */
const INTEGER = /-?\d+L?/y;
const OPENING_QUOTE = /u?['"]/y;
const CONSTANT = /True|False|None/y;
const PLAIN_CHARACTERS = /[^'"\\\n]*/y;
/** These are all that Python's `repr` writes. */
const ESCAPE = /\\(?:[\\'"nrt]|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4})/y;
const CONTROL_CHARACTERS: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };

export function parseLiteral(source: Source, text: string): Literal {
  return new Parser(source, text).whole();
}

/** A value of a header, briefly, for a message. */
export function showLiteral(value: Literal | undefined): string {
  if (value instanceof Tuple) return `(${show(value.items).slice(1, -1)})`;
  return value instanceof Map ? "a dict" : show(value);
}

class Parser {
  readonly #source: Source;
  readonly #text: string;
  #at = 0;
  #items = 0;

  constructor(source: Source, text: string) {
    this.#source = source;
    this.#text = text;
  }

  whole(): Literal {
    const value = this.#value(0);
    this.#take(SPACE);
    return this.#at === this.#text.length ? value : this.#expected("the end");
  }

  /** `depth` counts the brackets that are open. */
  #value(depth: number): Literal {
    this.#countItem();
    if (depth > MAX_DEPTH) fail("LIMIT", this.#source.caller, `a header may be nested at most ${MAX_DEPTH} deep`);
    if (this.#skip("{")) return this.#dict(depth + 1);
    if (this.#skip("[")) return this.#list("]", depth + 1);
    if (this.#skip("(")) return this.#parenthesised(depth + 1);
    const quote = this.#take(OPENING_QUOTE);
    if (quote) return this.#string(quote.slice(-1));
    const integer = this.#take(INTEGER);
    if (integer) return Number(integer.replace("L", ""));
    const constant = this.#take(CONSTANT) || this.#expected("a value");
    return constant === "None" ? null : constant === "True";
  }

  #dict(depth: number): Literal {
    const dict = new Map<string, Literal>();
    this.#eachItem("}", () => {
      const key = this.#value(depth);
      if (typeof key !== "string") badHeader(this.#source, `a key must be a string, got ${showLiteral(key)}`);
      if (!this.#skip(":")) this.#expected('":"');
      dict.set(key, this.#value(depth));
    });
    return dict;
  }

  #list(closing: string, depth: number): Literal[] {
    const items: Literal[] = [];
    this.#eachItem(closing, () => items.push(this.#value(depth)));
    return items;
  }

  /** `(3,)` is a tuple, but `(3)` is the number. */
  #parenthesised(depth: number): Literal {
    if (this.#skip(")")) return new Tuple([]);
    const first = this.#value(depth);
    if (this.#skip(")")) return first;
    if (!this.#skip(",")) this.#expected('"," or ")"');
    return new Tuple([first, ...this.#list(")", depth)]);
  }

  /** Items up to the bracket `closing`, with commas between them and perhaps after the last. */
  #eachItem(closing: string, readItem: () => void): void {
    while (!this.#skip(closing)) {
      readItem();
      if (this.#skip(closing)) return;
      if (!this.#skip(",")) this.#expected(`"," or "${closing}"`);
    }
  }

  #string(quote: string): string {
    let string = this.#take(PLAIN_CHARACTERS);
    while (this.#text[this.#at] !== quote) string += this.#specialCharacter() + this.#take(PLAIN_CHARACTERS);
    this.#at++;
    if (string.length > MAX_STRING_LENGTH)
      fail(
        "LIMIT",
        this.#source.caller,
        `a header's strings may have at most ${MAX_STRING_LENGTH} characters, got ${string.length}`,
      );
    return string;
  }

  /** An escape, or the kind of quote that does not end this string. */
  #specialCharacter(): string {
    this.#countItem();
    const next = this.#text[this.#at];
    if (next === "'" || next === '"') return this.#text[this.#at++];
    const escape = this.#take(ESCAPE) || this.#expected("an escape or a closing quote");
    if (escape.length > 2) return String.fromCodePoint(parseInt(escape.slice(2), 16));
    return CONTROL_CHARACTERS[escape[1]] ?? escape[1];
  }

  /** Passes over what a sticky pattern matches here, and returns that. It is "" if there is no match. */
  #take(pattern: RegExp): string {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.#text)?.[0] ?? "";
    this.#at += match.length;
    return match;
  }

  /** Passes over spaces, and then over `character` if it is next. Returns whether it was. */
  #skip(character: string): boolean {
    this.#take(SPACE);
    const isNext = this.#text[this.#at] === character;
    if (isNext) this.#at++;
    return isNext;
  }

  #countItem(): void {
    if (++this.#items > MAX_ITEMS) fail("LIMIT", this.#source.caller, "a header may hold at most 2^20 values");
  }

  #expected(what: string): never {
    const next = this.#text.slice(this.#at, this.#at + 20);
    badHeader(this.#source, `character ${this.#at} must be ${what}, got ${next ? show(next) : "the end"}`);
  }
}
