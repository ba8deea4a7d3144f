// Runs of many lengths, to or from their packed bytes. It is an op of its own, since no few fields describe it.
import type { Offsets, Sequence } from "../../form/form.js";
import type { Backing } from "../../memory/backing.js";
import { MOST_LISTED } from "../../memory/workspace.js";
import { SOURCE } from "../../nest/axis.js";
import type { Cell, Family, Nest, Op } from "../../nest/nest.js";
import { type Kernel, type Step, call, repeatAll } from "../../nest/steps.js";
import { type EngineChoice, engineFor, hostEngine, itemCost } from "../copy/costs.js";
import { swapping } from "../copy/fields.js";
import { isNear, moveRun } from "../copy/runs.js";
import { INDEXED_WASM } from "../indexed/wasm.generated.js";

/** Run i lies at `offsets[i]` on one side, and from `starts[i]` to `starts[i + 1]` on the packed side. */
interface RaggedOp extends Op {
  /** Whether the packed side is the target. */
  readonly packing: boolean;
  readonly swap: number;
  readonly offsets: Offsets;
  readonly starts: Offsets;
  /** A power of two that divides every offset and start. */
  readonly alignment: number;
}

export const RAGGED: Family<RaggedOp> = {
  name: "ragged",
  simd: (nest) => planRagged(nest, "simd"),
  js: (nest, placement) => planRagged(nest, hostEngine(placement)),
};

/**
 * The nests for a sequence of runs that all have the same swap. Each takes as many runs as have room in scratch for
 * both their offsets and their starts.
 */
export function raggedNests(form: Sequence, packing: boolean): Nest[] {
  const { runSwap: swap, alignment } = form;
  const nests: Nest<RaggedOp>[] = [];
  for (let first = 0, most = MOST_LISTED / 2 - 1; first < form.offsets.length; first += most) {
    const offsets = form.offsets.subarray(first, first + most);
    const starts = form.starts.subarray(first, first + offsets.length + 1);
    let low = Infinity;
    let high = -Infinity;
    for (let i = 0; i < offsets.length; i++) {
      low = Math.min(low, offsets[i]);
      high = Math.max(high, offsets[i] + starts[i + 1] - starts[i]);
    }
    const bytes = starts[offsets.length] - starts[0];
    const spread = { low, high, bytes, hasGaps: true };
    const packed = { low: starts[0], high: starts[0] + bytes, bytes, hasGaps: false };
    const cells: Cell[] = [
      { access: "read", ...(packing ? spread : packed) },
      { access: "write", ...(packing ? packed : spread) },
    ];
    nests.push({ axes: [], op: { family: RAGGED, cells, packing, swap, offsets, starts, alignment } });
  }
  return nests;
}

function planRagged({ axes, op }: Nest<RaggedOp>, choice: EngineChoice): Step {
  const { cells, packing, swap, offsets, alignment } = op;
  const usual = alignment * Math.ceil(cells[SOURCE].bytes / offsets.length / alignment);
  const engine = engineFor(choice, usual, swap);
  const kernel = engine === "simd" ? SIMD_RAGGED : engine === "js" ? JS_RAGGED : RUNS_RAGGED;
  const label = `ragged ${packing ? "pack" : "unpack"} of ${offsets.length} runs${swapping(swap)}`;
  return repeatAll(axes, call(kernel, op, offsets.length * (2 + itemCost(engine, usual, swap)), label, []));
}

const SIMD_RAGGED: Kernel<RaggedOp> = {
  engine: "simd",
  wasm: INDEXED_WASM,
  run({ packing, swap, offsets, starts }, source, from, target, to, { workspace }) {
    workspace
      .kernels(INDEXED_WASM)
      .ragged(
        source.origin + from,
        target.origin + to,
        swap,
        offsets.length,
        workspace.loadList(offsets),
        workspace.loadList(starts, offsets.length),
        Number(packing),
      );
  },
};

const RUNS_RAGGED: Kernel<RaggedOp> = { engine: "runs", run: runByRun };

const JS_RAGGED: Kernel<RaggedOp> = {
  engine: "js",
  run(op, source, from, target, to) {
    const aligned = ((op.alignment | (source.origin + from) | (target.origin + to)) & 3) === 0;
    if (op.swap === 1 && aligned && isNear(source, target))
      raggedWords(op, source.int32, from | 0, target.int32, to | 0);
    else runByRun(op, source, from, target, to);
  },
};

function runByRun(
  { packing, swap, offsets, starts }: RaggedOp,
  source: Backing,
  from: number,
  target: Backing,
  to: number,
): void {
  for (let i = 0; i < offsets.length; i++) {
    const start = starts[i];
    const bytes = starts[i + 1] - start;
    moveRun(source, from + (packing ? offsets[i] : start), target, to + (packing ? start : offsets[i]), bytes, swap);
  }
}

/** The runs start and end on whole words, and nothing is swapped. */
function raggedWords(
  { packing, offsets, starts }: RaggedOp,
  source: Int32Array,
  from: number,
  target: Int32Array,
  to: number,
): void {
  for (let n = 0, start = starts[0] | 0; n < offsets.length; n++) {
    const offset = offsets[n] | 0;
    const end = starts[n + 1] | 0;
    let i = (from + (packing ? offset : start)) >> 2;
    let k = (to + (packing ? start : offset)) >> 2;
    let left = (end - start) >> 2;
    for (; left >= 4; left -= 4, i = (i + 4) | 0, k = (k + 4) | 0) {
      target[k] = source[i];
      target[(k + 1) | 0] = source[(i + 1) | 0];
      target[(k + 2) | 0] = source[(i + 2) | 0];
      target[(k + 3) | 0] = source[(i + 3) | 0];
    }
    for (; left > 0; left--, i = (i + 1) | 0, k = (k + 1) | 0) target[k] = source[i];
    start = end;
  }
}
