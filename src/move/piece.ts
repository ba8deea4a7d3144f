import { type Form, run } from "../form/form.js";
import type { Backing } from "../memory/backing.js";

/** A form in memory, with its first byte at `at`. */
export interface Piece {
  readonly backing: Backing;
  readonly at: number;
  readonly form: Form;
}

export function pieceOf(backing: Backing, at: number, form: Form): Piece {
  return { backing, at, form };
}

/** All of an array's bytes. */
export function wholePiece(backing: Backing): Piece {
  return pieceOf(backing, 0, run(backing.length));
}
