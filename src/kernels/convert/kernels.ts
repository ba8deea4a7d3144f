// The three kernels that run a pass of a conversion.
import { arrayOver } from "../../core/dtypes.js";
import type { Backing } from "../../memory/backing.js";
import { scratchOf } from "../../memory/scratch.js";
import type { Kernel } from "../../nest/steps.js";
import { FACTORS, GROUP, NO_BIAS, NO_SCALE, type Pass, type RealDType, codeOf } from "./conversion.js";
import { convertLoops } from "./js.js";
import { CONVERT_WASM } from "./wasm.generated.js";

export const JS_CONVERT: Kernel<Pass> = { engine: "js", run: convertLoops };

export const RUNS_CONVERT: Kernel<Pass> = {
  engine: "runs",
  run(pass, source, from, target, to) {
    const { inner, rows, outer } = pass;
    const rowOf = (type: string, { buffer, origin }: Backing, at: number): Float64Array =>
      arrayOver(type as RealDType, buffer, origin + at, inner.count) as Float64Array;
    for (let plane = 0; plane < outer.count; plane++, from += outer.source, to += outer.target)
      for (let row = 0; row < rows.count; row++)
        rowOf(pass.to, target, to + row * rows.target).set(rowOf(pass.from, source, from + row * rows.source));
  },
};

export const SIMD_CONVERT: Kernel<Pass> = {
  engine: "simd",
  wasm: CONVERT_WASM,
  run(pass, source, from, target, to, frame) {
    const { inner, rows, outer, scaling, listed, single } = pass;
    const { workspace } = frame;
    const factors = frame.backings[scaling === "none" ? 0 : FACTORS].float64;
    const first = frame.addresses[FACTORS] / 8;
    // The kernel goes round the table a group at a time.
    const period = listed ? listed.count * (scaling === "rows" ? 1 : Math.ceil(GROUP / listed.count)) : 0;
    if (listed) {
      const { float32, float64 } = scratchOf(workspace).backing;
      const table = single ? float32 : float64;
      for (let i = 0, entries = period + GROUP; i < entries; i++) {
        const at = first + (i % listed.count) * (listed.strides[FACTORS] / 8);
        table[i] = factors[at];
        table[entries + i] = factors[at + 1];
      }
    }
    workspace
      .kernels(CONVERT_WASM)
      .convert(
        source.origin + from,
        target.origin + to,
        codeOf(pass.from),
        codeOf(pass.to),
        inner.count,
        rows.count,
        rows.source,
        rows.target,
        outer.count,
        outer.source,
        outer.target,
        scaling === "all" ? factors[first] : NO_SCALE,
        scaling === "all" ? factors[first + 1] : NO_BIAS,
        workspace.scratchAt,
        period,
        single ? 4 : 8,
        Number(scaling === "elements"),
      );
  },
};
