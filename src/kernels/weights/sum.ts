// The weighted sums of a dense block in scratch, in SIMD or by its JavaScript twin.
import type { DTypeInfo } from "../../core/dtypes.js";
import type { Backing } from "../../memory/backing.js";
import type { Workspace } from "../../memory/workspace.js";
import { type Path, allowsSimd } from "../../nest/nest.js";
import type { WeightTable } from "./table.js";
import { WEIGHTS_WASM } from "./wasm.generated.js";

/** The block is [outer][inputs][inner], and its sums are [outer][outputs][inner]. */
export interface BlockShape {
  readonly outer: number;
  readonly inputs: number;
  readonly outputs: number;
  readonly inner: number;
}

/** Whether the kernels read this dtype as it is, for sums in float32. The twin reads only the dtype of its sums. */
export function readsDirectly({ name }: DTypeInfo): boolean {
  return name === "uint8" || name === "int16" || name === "uint16" || name === "float32";
}

export function hasWeightKernels(workspace: Workspace, forced: Path | undefined): boolean {
  return allowsSimd(forced) && workspace.canRun(WEIGHTS_WASM);
}

/**
 * Sums the block of `element` at `from` to `to`. All addresses are in `scratch`, and multiples of 16. `workspace` is given if it
 * `hasWeightKernels`.
 */
export function sumBlock(
  workspace: Workspace | undefined,
  scratch: Backing,
  element: DTypeInfo,
  from: number,
  to: number,
  shape: BlockShape,
  table: WeightTable,
): void {
  if (!workspace) return sumByLoops(scratch, element, from, to, shape, table);
  const { origin } = scratch;
  const { outer, inputs, outputs, inner } = shape;
  const { runsAt, weightsAt, taps } = table;
  workspace
    .kernels(WEIGHTS_WASM)
    .sum(
      element.code,
      origin + from,
      origin + to,
      outer,
      inputs,
      outputs,
      inner,
      origin + runsAt,
      origin + weightsAt,
      taps,
    );
}

/** The twin takes four neighbours of a row at a time, so that they share each weight. */
function sumByLoops(
  scratch: Backing,
  element: DTypeInfo,
  from: number,
  to: number,
  shape: BlockShape,
  table: WeightTable,
): void {
  const { outer, inputs, outputs, inner } = shape;
  const { bytes } = element;
  const floats = bytes === 8 ? scratch.float64 : scratch.float32;
  const runs = scratch.int32;
  let next = (to / bytes) | 0;
  for (let row = 0; row < outer; row++)
    for (let output = 0; output < outputs; output++) {
      const run = (table.runsAt >> 2) + 2 * output;
      const first = ((from / bytes) | 0) + (row * inputs + runs[run]) * inner;
      const firstWeight = ((table.weightsAt / bytes) | 0) + output * table.taps;
      const endWeight = firstWeight + runs[run + 1];
      let i = 0;
      for (; i + 4 <= inner; i += 4) {
        let a = 0;
        let b = 0;
        let c = 0;
        let d = 0;
        for (let k = firstWeight, at = first + i; k < endWeight; k++, at += inner) {
          const weight = floats[k];
          if (weight === 0) continue;
          a += weight * floats[at];
          b += weight * floats[at + 1];
          c += weight * floats[at + 2];
          d += weight * floats[at + 3];
        }
        floats[next++] = a;
        floats[next++] = b;
        floats[next++] = c;
        floats[next++] = d;
      }
      for (; i < inner; i++) {
        let sum = 0;
        for (let k = firstWeight, at = first + i; k < endWeight; k++, at += inner)
          if (floats[k] !== 0) sum += floats[k] * floats[at];
        floats[next++] = sum;
      }
    }
}
