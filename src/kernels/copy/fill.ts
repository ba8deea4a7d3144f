// Rows of the target that are each `count` copies of one item.
import { type Axis, takeLoop } from "../../nest/axis.js";
import { type Kernel, type Step, call, repeatAll } from "../../nest/steps.js";
import { type EngineChoice, itemCost } from "./costs.js";
import { type Copy, packedField, swapping } from "./fields.js";
import { moveRun } from "./runs.js";
import { COPY_WASM } from "./wasm.generated.js";

interface Fill {
  readonly bytes: number;
  readonly swap: number;
  readonly count: number;
  readonly outer: Axis;
}

const SIMD_FILL: Kernel<Fill> = {
  engine: "simd",
  wasm: COPY_WASM,
  run({ bytes, swap, count, outer }, source, from, target, to, { workspace }) {
    workspace
      .kernels(COPY_WASM)
      .fill(
        source.origin + from,
        target.origin + to,
        bytes,
        swap,
        count * bytes,
        outer.count,
        outer.source,
        outer.target,
      );
  },
};

/** Writes the first item of each row, and then doubles what is there. */
const JS_FILL: Kernel<Fill> = {
  engine: "js",
  run({ bytes, swap, count, outer }, source, from, target, to) {
    const rowBytes = count * bytes;
    for (let row = 0; row < outer.count; row++, from += outer.source, to += outer.target) {
      moveRun(source, from, target, to, bytes, swap);
      if (bytes === 1) target.bytes.fill(target.bytes[to], to, to + rowBytes);
      else
        for (let done = bytes; done < rowBytes; done *= 2)
          target.bytes.copyWithin(to + done, to, to + Math.min(done, rowBytes - done));
    }
  },
};

/**
 * In bytes. JS_FILL makes a native call each time it doubles a row. If this is lower, short rows pay for those calls;
 * if higher, long rows are written item by item. `npm run bench:sweep -- --kind copies` measures it.
 */
const SHORTEST_DOUBLED_ROW = 256;

export function planFill(copy: Copy, choice: EngineChoice): Step | undefined {
  const rest = [...copy.axes];
  const item = packedField(copy);
  const row = rest.pop();
  if (!item || row?.source !== 0) return undefined;
  const { bytes, swap } = item;
  const { count } = row;
  const simd = choice === "simd" && 16 % bytes === 0;
  if (count * bytes < (simd ? 16 : SHORTEST_DOUBLED_ROW) || (choice === "simd" && bytes > 16)) return undefined;
  const outer = takeLoop(rest);
  const cost = outer.count * (itemCost("simd", count * bytes, 1) + (simd ? 0 : 25 * Math.log2(count)));
  const label = `fill with ${count} copies of ${bytes} bytes${swapping(swap)}`;
  return repeatAll(rest, call(simd ? SIMD_FILL : JS_FILL, { bytes, swap, count, outer }, cost, label, [outer]));
}
