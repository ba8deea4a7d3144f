// Users hold handles. Each wraps one of the library's descriptions in a private field, so that none of its fields can be
// mistaken for the interface, or changed.

/** Node, Deno and Bun all call the method of this name in `console.log`. */
const INSPECT: unique symbol = Symbol.for("nodejs.util.inspect.custom");

/** An object that prints as its `toString()`. Its tag names its kind, also in error messages. */
export abstract class Printable {
  abstract get [Symbol.toStringTag](): string;
  abstract toString(): string;

  [INSPECT](): string {
    return this.toString();
  }
}

export abstract class Handle<Inner extends object> extends Printable {
  readonly #inner: Inner;

  constructor(inner: Inner) {
    super();
    this.#inner = inner;
  }

  /** The description in a handle. Any other value stays as it is. */
  static open<T extends object>(value: Handle<T>): T;
  static open(value: unknown): unknown;
  static open(value: unknown): unknown {
    return typeof value === "object" && value !== null && #inner in value ? value.#inner : value;
  }
}
