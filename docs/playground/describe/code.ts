// Writes the TypeScript that the page shows. The page never runs it.
import { isObject } from "./json.js";

const LINE_LENGTH = 56;

/** Text that `literal` leaves as it is. */
export class Code {
  constructor(readonly text: string) {}
}

const indent = (text: string) => text.replace(/^/gm, "  ");

/** Between two brackets: on one line if that is short, else indented, with a line for each entry that is no number. */
function enclosed(open: string, entries: string[], close: string): string {
  const space = open === "{" && entries.length ? " " : "";
  const line = open + space + entries.join(", ") + space + close;
  const isNumbers = entries.every((entry) => /^-?\d+$/.test(entry));
  if (isNumbers || (line.length <= LINE_LENGTH && !line.includes("\n"))) return line;
  return `${open}\n${indent(entries.join(",\n"))},\n${close}`;
}

/** The keys of objects are identifiers: the library has refused any others. */
export function literal(value: unknown): string {
  if (value instanceof Code) return value.text;
  if (typeof value === "bigint") return `${value}n`;
  if (Array.isArray(value)) return enclosed("[", value.map(literal), "]");
  if (!isObject(value))
    return Object.is(value, -0) ? "-0" : typeof value === "string" ? JSON.stringify(value) : `${value}`;
  const entries = Object.entries(value).map(([key, each]) => `${key}: ${literal(each)}`);
  return enclosed("{", entries, "}");
}

/** Options that are empty are left out. */
export function call(name: string, args: unknown[], options: object = {}): Code {
  const all = Object.keys(options).length ? [...args, options] : args;
  return new Code(`${name}(${all.map(literal).join(", ")})`);
}

export function callMethod(subject: Code, name: string, args: unknown[]): Code {
  return new Code(`${subject.text}\n${indent(call(`.${name}`, args).text)}`);
}

export class Program {
  readonly #imports = new Set<string>();
  readonly #statements: string[] = [];
  #partCount = 0;

  /** A call of one of the library's functions. */
  call(name: string, args: unknown[], options?: object): Code {
    this.#imports.add(name);
    return call(name, args, options);
  }

  add(statement: Code): void {
    this.#statements.push(`${statement.text};`);
  }

  /** Returns the constant's name. */
  declare(name: string, value: Code): Code {
    this.add(new Code(`const ${name} = ${value.text}`));
    return new Code(name);
  }

  /** Names a part of a mosaic, which keeps nested calls short. */
  declarePart(value: Code): Code {
    return this.declare(`part${++this.#partCount}`, value);
  }

  declareArray({ name, data }: { name: string; data: Uint8Array }): Code {
    this.#statements.push(`const ${name} = new Uint8Array(${data.length}); // Your data.`);
    return new Code(name);
  }

  toString(): string {
    return [`import { ${[...this.#imports].sort().join(", ")} } from "restride";`, "", ...this.#statements].join("\n");
  }
}
