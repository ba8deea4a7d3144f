// Matrices of words that are read along one axis and written along another.
import { axis, offsetsAt, takeLoop } from "../../nest/axis.js";
import { type Kernel, type Step, call, repeatAll, shifted } from "../../nest/steps.js";
import type { EngineChoice } from "./costs.js";
import { type Copy, packedField, swapping } from "./fields.js";
import { runFar } from "./js/far.js";
import { type Transpose, transposeMatrix } from "./js/transpose.js";
import { isNear } from "./runs.js";
import { COPY_WASM } from "./wasm.generated.js";

const SIMD_TRANSPOSE: Kernel<Transpose> = {
  engine: "simd",
  wasm: COPY_WASM,
  run({ width, swap, rows, columns, outer }, source, from, target, to, { workspace }) {
    workspace
      .kernels(COPY_WASM)
      .transpose(
        source.origin + from,
        target.origin + to,
        width,
        swap,
        rows.count,
        columns.count,
        rows.source,
        columns.target,
        outer.count,
        outer.source,
        outer.target,
      );
  },
};

const JS_TRANSPOSE: Kernel<Transpose> = {
  engine: "js",
  run(transpose, source, from, target, to, frame) {
    const { width, rows, columns, outer } = transpose;
    if (!isNear(source, target))
      return runFar(JS_TRANSPOSE, transpose, [outer, columns, rows], width, source, from, target, to, frame);
    for (let i = 0; i < outer.count; i++, from += outer.source, to += outer.target)
      transposeMatrix(transpose, source.words, from, target.words, to);
  },
};

/** The index of the axis that a transpose kernel would read along, or -1. */
export function transposedAxis(copy: Copy): number {
  const width = packedField(copy)?.bytes;
  if (!width || (16 % width !== 0 && width !== 3)) return -1;
  const least = width >= 8 ? 2 : 4;
  if (copy.axes[copy.axes.length - 1].count < least) return -1;
  return copy.axes.slice(0, -1).findLastIndex((each) => Math.abs(each.source) === width && each.count >= least);
}

export function planTranspose(copy: Copy, choice: EngineChoice): Step | undefined {
  const index = transposedAxis(copy);
  const { bytes: width, swap } = copy.fields[0];
  const simd = choice === "simd";
  if (index < 0 || (!simd && (4 % width !== 0 || swap > 1))) return undefined;

  const rest = [...copy.axes];
  const read = rest.splice(index, 1)[0];
  const rows = rest.splice(-1)[0];
  const outer = takeLoop(rest);
  // The kernel reads forwards, so a flipped axis is walked from its other end.
  const back = read.source < 0 ? read.count - 1 : 0;
  const columns = back ? axis(read.count, width, -read.target) : read;
  const step = call(
    simd ? SIMD_TRANSPOSE : JS_TRANSPOSE,
    { width, swap, rows, columns, outer },
    outer.count * (6 + rows.count * columns.count * width * (simd ? 0.07 : 0.3)),
    `transpose of ${width}-byte words${swapping(swap)}`,
    [rows, columns, outer],
  );
  return shifted(repeatAll(rest, step), offsetsAt(read, back));
}
