// A case is a list of calls as data, so that it can be run in many settings, corrupted, and printed as code.

/** A stretch of the model's memory. A setting puts each block somewhere, whole. */
export interface Block {
  readonly index: number;
  readonly start: number;
  readonly end: number;
}

/** An array of `type` in a block. `at` is its address in the model's memory. */
export class Place {
  constructor(
    readonly block: Block,
    readonly at: number,
    readonly byteLength: number,
    readonly type,
  ) {}
}

/** A function of the library, or a method of what another call returns. It is made once in each setting. */
export class Call {
  /** A layout is made once for all settings, since it is independent of memory. */
  layout: unknown;

  constructor(
    readonly name: string,
    readonly args: unknown[],
    readonly receiver?: Call,
  ) {}

  method(name: string, ...args: unknown[]) {
    return new Call(name, args, this);
  }
}

export function call(name: string, ...args: unknown[]) {
  return new Call(name, args);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

const MAKES_LAYOUT = new Set(
  "contiguous vector indexedBlock indexed struct subarray darray resized layoutFromJSON".split(" "),
);

/** A longer list that starts with a number or a boolean has nothing else. */
const LONGEST_MIXED = 200;

/** Gives values to calls and places. `mover` has the functions that a pool or storage takes over. */
export class Evaluator {
  readonly #known = new Map<Call | Place, unknown>();

  constructor(
    readonly api,
    readonly mover,
    readonly arrayAt: (place: Place) => unknown,
  ) {}

  value(expression) {
    if (typeof expression !== "object" || expression === null) return expression;
    if (expression instanceof Call && MAKES_LAYOUT.has(expression.name))
      return (expression.layout ??= this.make(expression));
    if (expression instanceof Call || expression instanceof Place) {
      if (!this.#known.has(expression))
        this.#known.set(expression, expression instanceof Call ? this.make(expression) : this.arrayAt(expression));
      return this.#known.get(expression);
    }
    if (Array.isArray(expression))
      return expression.length > LONGEST_MIXED && ["number", "boolean"].includes(typeof expression[0])
        ? expression
        : expression.map((item) => this.value(item));
    if (!isRecord(expression)) return expression;
    const record = {};
    for (const key in expression) record[key] = this.value(expression[key]);
    return record;
  }

  make({ name, args, receiver }: Call) {
    const owner = receiver ? this.value(receiver) : name in this.mover ? this.mover : this.api;
    return owner[name](...args.map((each) => this.value(each)));
  }
}

const SHOWN_ITEMS = 40;

/** As JavaScript, with `block0` and so on for the memory. */
export function print(expression): string {
  const list = (items) =>
    Array.from(items.slice(0, SHOWN_ITEMS), print).join(", ") +
    (items.length > SHOWN_ITEMS ? `, …${items.length} in all` : "");
  if (expression instanceof Call)
    return `${expression.receiver ? `${print(expression.receiver)}.` : ""}${expression.name}(${list(expression.args)})`;
  if (expression instanceof Place) {
    const { type, block, at, byteLength } = expression;
    return `new ${type.name}(block${block.index}, ${at - block.start}, ${byteLength / (type.BYTES_PER_ELEMENT ?? 1)})`;
  }
  if (Array.isArray(expression)) return `[${list(expression)}]`;
  if (ArrayBuffer.isView(expression) && "slice" in expression)
    return `${expression.constructor.name}.of(${expression.length ? list(expression) : ""})`;
  if (isRecord(expression)) {
    const given = Object.entries(expression).filter(([, value]) => value !== undefined);
    return `{ ${given.map(([key, value]) => `${key}: ${print(value)}`).join(", ")} }`;
  }
  if (typeof expression === "string") return JSON.stringify(expression);
  return typeof expression === "bigint" ? `${expression}n` : String(expression);
}
