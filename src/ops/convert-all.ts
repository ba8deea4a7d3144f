// Several conversions in one pass over memory.
import { checkNoMore, checkOptions } from "../core/checks.js";
import type { DType } from "../core/dtypes.js";
import { fail, invalid } from "../core/errors.js";
import type { Scalar } from "../describe/scalars.js";
import type { ShapedMove } from "../describe/shaped.js";
import { CALLING_THREAD, type Executor } from "../exec/executor.js";
import type { Shaped } from "../mosaic/mosaic-type.js";
import { mosaicOperation, moveAll } from "../mosaic/moves.js";
import type { Transfer } from "../move/operation.js";
import { checkConvert } from "./convert/checks.js";
import { CONVERT_OPTIONS, type ConvertOptions } from "./convert/options.js";
import { checkFill } from "./fill.js";
import { PreparedTransfer, type Side } from "./transfer.js";

export type MoveList = readonly (readonly [
  source: Shaped | ArrayBufferView | Scalar<DType>,
  target: Shaped | ArrayBufferView,
  options?: ConvertOptions,
])[];

/**
 * Several `convert`s in one pass over memory, as for the fields of records or the channels of pixels. A scalar source is
 * a `fill`, and takes no options. All are checked first, and all sources count as read first. Where targets overlap,
 * either value may land.
 *
 * @example
 * const pairs = view(new Uint8Array(4), { shape: [2, 2] });
 * convertAll([[Float32Array.of(1, 2), pairs.slice(null, 0)], [255, pairs.slice(null, 1)]]);
 * console.log(pairs.toTypedArray().join()); // 1,255,2,255
 */
export function convertAll(moves: MoveList): void;
export function convertAll(moves: MoveList, ...more: unknown[]): void {
  convertAllOn(CALLING_THREAD, moves, ...more);
}

export function convertAllOn(executor: Executor, moves: MoveList, ...more: unknown[]): void {
  moveAll(executor, "convertAll", checkMoves("convertAll", moves, more));
}

/**
 * A `convertAll` that is checked and planned now, and fails as that does. Its `run` takes no stand-ins.
 *
 * @example
 * const [x, y, both] = [Float32Array.of(1), Int16Array.of(2), view(new Float64Array(2))];
 * const update = prepareAll([[x, both.slice(":1")], [y, both.slice("1:")]]);
 * update.run();
 * console.log(both.toTypedArray().join()); // 1,2
 */
export function prepareAll(moves: MoveList): Transfer;
export function prepareAll(moves: MoveList, ...more: unknown[]): Transfer {
  return prepareAllOn(CALLING_THREAD, moves, ...more);
}

export function prepareAllOn(executor: Executor, moves: MoveList, ...more: unknown[]): Transfer {
  const checked = checkMoves("prepareAll", moves, more);
  const all: Side = {
    byteLength: checked.reduce((sum, { source }) => sum + source.byteLength, 0),
    checkAttached: (caller) => checkAllAttached(caller, checked),
  };
  return new PreparedTransfer(executor, all, all, mosaicOperation(checked));
}

function checkMoves(caller: string, moves: unknown, more: readonly unknown[]): ShapedMove[] {
  if (!Array.isArray(moves)) invalid(caller, "moves", "an array", moves);
  checkNoMore(caller, "moves", more);
  const checked: ShapedMove[] = [];
  for (let i = 0, { length } = moves; i < length; i++) checked.push(checkMove(caller, `moves[${i}]`, moves[i]));
  // Check this last: reading a later move can run a getter that detaches an earlier one's buffer.
  checkAllAttached(caller, checked);
  return checked;
}

function checkMove(caller: string, name: string, move: unknown): ShapedMove {
  if (!Array.isArray(move) || move.length < 2 || move.length > 3)
    invalid(caller, name, "[source, target, options?]", move);
  const [source, target, options] = move as unknown[];
  if (typeof source === "object" && !Array.isArray(source))
    return checkConvert(caller, source, target, options, `${name}.`);
  const given = checkOptions(caller, options, CONVERT_OPTIONS, `${name}.options`);
  const key = CONVERT_OPTIONS.find((each) => given[each] !== undefined);
  if (key) fail("INVALID_ARGUMENT", caller, `\`${name}\` is a fill, and must have no options, got \`${key}\``);
  return checkFill(caller, `${name}.target`, target, `${name}.source`, source);
}

function checkAllAttached(caller: string, moves: readonly ShapedMove[]): void {
  moves.forEach(({ source, target, factors }, i) => {
    source.checkAttached(caller, `moves[${i}].source`);
    target.checkAttached(caller, `moves[${i}].target`);
    for (const factor of factors) factor.checkAttached(caller, `moves[${i}].options`);
  });
}
