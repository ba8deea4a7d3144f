// Prepared transfers of several moves, and those with a mosaic as a side, whose stand-in is a list.
import { fail, invalid } from "../core/errors.js";
import { crosses } from "../describe/mosaic/crossing.js";
import { JoinedMosaic } from "../describe/mosaic/mosaic.js";
import { Moves, moveCrossing } from "../describe/mosaic/moves.js";
import type { AnyRegion } from "../describe/region.js";
import { type AnyShaped, type Move, partsOf, viewOver } from "../describe/shaped.js";
import { StridedView, denseLike } from "../describe/view.js";
import type { Executor } from "../exec/executor.js";
import { viewTask } from "../exec/move-view.js";
import { Spare } from "../exec/read-first.js";
import { type Backing, knownBacking } from "../memory/backing.js";
import { type Operation, PreparedTransfer, type Transfer, checkStandIn } from "./transfer.js";

const caller = "Transfer.run";

/** It takes no stand-ins of its own. */
export function moving(given: readonly Move<AnyShaped>[], spare = new Spare()): Operation {
  if (given.some(crosses)) return crossing(given, spare);
  const moves = new Moves(given);
  return {
    run(executor) {
      checkFactors(given);
      moves.run(executor, caller, spare);
    },
    tasks: () => (moves.copiesFirst ? undefined : moves.tasks()),
    detour: () => ({ note: "A source may overlap a target, so it is copied first.", task: moves.tasks()[0] }),
  };
}

function crossing(moves: readonly Move<AnyShaped>[], spare: Spare): Operation {
  return {
    run(executor) {
      checkFactors(moves);
      moveCrossing(executor, caller, moves, spare);
    },
    tasks: () => undefined,
    detour() {
      const [{ view }] = partsOf(moves.filter(crosses)[0].source);
      return {
        note: "The two sides are cut in different ways, so the source is copied first. Its first part goes like this:",
        task: viewTask(view, denseLike(view, view.backing, 0)),
      };
    },
  };
}

function checkFactors(moves: readonly Move<AnyShaped>[]): void {
  for (const { recipe } of moves) for (const factor of recipe.factors) factor.checkAttached(caller, "options");
}

export function prepareMove(executor: Executor, move: Move<AnyShaped>): Transfer {
  const spare = new Spare();
  return new MosaicTransfer(
    move.source,
    move.target,
    (source, target) => new PreparedTransfer(executor, source, target, moving([{ ...move, source, target }], spare)),
  );
}

/** The stand-ins of one side as the user gave them, and where they lie. */
interface StandIns {
  readonly data: readonly unknown[];
  readonly backings: readonly Backing[];
}

/**
 * Each set of stand-ins gets a transfer of its own, which is kept for as long as the first of them is. So a loop that
 * takes turns between a few sets allocates nothing.
 */
export class MosaicTransfer<R extends AnyRegion> implements Transfer {
  readonly #source: R;
  readonly #target: R;
  readonly #prepare: (source: R, target: R) => PreparedTransfer;
  readonly #own: PreparedTransfer;
  readonly #known = new WeakMap<object, { source?: StandIns; target?: StandIns; transfer: PreparedTransfer }>();

  /** The stand-in of a side that is neither a mosaic nor a view is handed on to the transfer that `prepare` makes. */
  constructor(source: R, target: R, prepare: (source: R, target: R) => PreparedTransfer) {
    this.#source = source;
    this.#target = target;
    this.#prepare = prepare;
    this.#own = prepare(source, target);
  }

  run(sourceData?: unknown, targetData?: unknown): void {
    const [source, target] = [this.#source, this.#target];
    const from = isReplaced(source) ? sourceData : undefined;
    const to = isReplaced(target) ? targetData : undefined;
    const transfer = from === undefined && to === undefined ? this.#own : this.#transferFor(from, to);
    transfer.run(from === undefined ? sourceData : undefined, to === undefined ? targetData : undefined);
  }

  explain(): ReturnType<Transfer["explain"]> {
    return this.#own.explain();
  }

  #transferFor(sourceData: unknown, targetData: unknown): PreparedTransfer {
    const first = sourceData ?? targetData;
    const known = this.#known.get((Array.isArray(first) ? first[0] : first) as object);
    if (known && areSame(this.#source, known.source, sourceData) && areSame(this.#target, known.target, targetData))
      return known.transfer;
    const source = checkStandIns(this.#source, "source", sourceData);
    const target = checkStandIns(this.#target, "target", targetData);
    const sides = [over(this.#source, source), over(this.#target, target)] as const;
    sides[0].checkAttached(caller, "source");
    sides[1].checkAttached(caller, "target");
    const transfer = this.#prepare(...sides);
    this.#known.set((source ?? target)?.data[0] as object, { source, target, transfer });
    return transfer;
  }
}

function isReplaced(side: AnyRegion): boolean {
  return side instanceof JoinedMosaic || side instanceof StridedView;
}

/** An array that can change its length gets a new backing each time, and so is never the same. */
function areSame(side: AnyRegion, known: StandIns | undefined, given: unknown): boolean {
  if (!known || given === undefined) return !known && given === undefined;
  const { data, backings } = known;
  const isList = side instanceof JoinedMosaic;
  if (isList && !(Array.isArray(given) && given.length === data.length)) return false;
  for (let i = 0; i < data.length; i++) {
    const each = isList ? (given as unknown[])[i] : given;
    if (each !== data[i] || knownBacking(each as object) !== backings[i]) return false;
  }
  return true;
}

function checkStandIns(side: AnyRegion, name: string, given: unknown): StandIns | undefined {
  if (given === undefined) return undefined;
  const argument = `${name}Data`;
  if (!(side instanceof JoinedMosaic))
    return { data: [given], backings: [checkStandIn((side as StridedView).backing, name, argument, given)] };
  const { slotCount } = side.join.traits;
  if (!Array.isArray(given)) invalid(caller, argument, `a list, since the ${name} is a mosaic`, given);
  if (given.length !== slotCount)
    fail(
      "SIZE_MISMATCH",
      caller,
      `\`${argument}\` must have one entry for each of the ${slotCount} views that the ${name} was made from, got ${given.length}`,
    );
  const originals = side.join.backings();
  const data = originals.map((_, i): unknown => given[i]);
  return { data, backings: data.map((each, i) => checkStandIn(originals[i], name, `${argument}[${i}]`, each)) };
}

function over<R extends AnyRegion>(side: R, standIns: StandIns | undefined): R {
  if (!standIns) return side;
  const { backings } = standIns;
  const made: AnyRegion =
    side instanceof JoinedMosaic ? side.over(backings) : viewOver(side as AnyRegion as StridedView, backings[0]);
  return made as R;
}
