/** The four ways to run a move. */
export type Path = "resident" | "staged" | "runs" | "js";

/** All that a plan needs to know about memory. Equal placements are one object. */
export interface Placement {
  readonly id: number;
  /** Whether there are wasm kernels to call. */
  readonly simd: boolean;
  /** Whether they reach each side where it lies. */
  readonly source: boolean;
  readonly target: boolean;
  /** Taken wherever it is possible, whatever it costs. */
  readonly forced: Path | undefined;
}

const FORCED = [undefined, "staged", "runs", "js"] as const;
const PLACEMENTS: readonly Placement[] = Array.from({ length: 8 * FORCED.length }, (_, id) => ({
  id,
  simd: (id & 4) !== 0,
  source: (id & 2) !== 0,
  target: (id & 1) !== 0,
  forced: FORCED[id >> 3],
}));

let forcedBits = 0;

export function placementOf(simd: boolean, source: boolean, target: boolean): Placement {
  return PLACEMENTS[forcedBits | (simd ? 4 : 0) | (source ? 2 : 0) | (target ? 1 : 0)];
}

export function isResident({ simd, source, target, forced }: Placement): boolean {
  return simd && source && target && forced !== "js" && forced !== "runs";
}

/** For tests and benchmarks, which compare the paths. `undefined` gives the choice back to the planner. */
export function forcePath(path: (typeof FORCED)[number]): void {
  forcedBits = FORCED.indexOf(path) << 3;
}
