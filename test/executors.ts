// The library on executors that tests need: one that keeps to a path, and a pool that splits all work.
import { CALLING_THREAD } from "../src/exec/executor.js";
import { type Phases, finish } from "../src/exec/jobs.js";
import * as restride from "../src/index.js";
import { packBitsOn, unpackBitsOn } from "../src/ops/bits/bits.js";
import { convertAllOn, prepareAllOn } from "../src/ops/convert-all.js";
import { convertOn, prepareConvertOn } from "../src/ops/convert/convert.js";
import { copyOn } from "../src/ops/copy.js";
import { cursorOn } from "../src/ops/cursor.js";
import { fillOn } from "../src/ops/fill.js";
import { packOn, unpackOn } from "../src/ops/pack.js";
import { prepareOn } from "../src/ops/prepare.js";
import { accumulateOn } from "../src/ops/accumulate/accumulate.js";
import { minMaxOn, reduceOn } from "../src/ops/reduce/reduce.js";
import { gatherOn, scatterOn } from "../src/ops/slices/gather.js";
import { dynamicSliceOn, dynamicUpdateSliceOn } from "../src/ops/slices/windows.js";
import { toDensePhases } from "../src/ops/sparse/to-dense.js";
import { countPhases, toSparsePhases } from "../src/ops/sparse/to-sparse.js";
import { startPool } from "../src/parallel/create-pool.js";

const finishing =
  <Args extends unknown[], Result>(phases: (...args: Args) => Phases<Result>) =>
  (...args: Args) =>
    finish(phases(...args));

/** Each takes an executor, and then the arguments of the public function. */
const OPERATIONS = {
  accumulate: accumulateOn,
  convert: convertOn,
  convertAll: convertAllOn,
  copy: copyOn,
  countNonzeros: finishing(countPhases),
  cursor: cursorOn,
  dynamicSlice: dynamicSliceOn,
  dynamicUpdateSlice: dynamicUpdateSliceOn,
  fill: fillOn,
  gather: gatherOn,
  minMax: minMaxOn,
  pack: packOn,
  packBits: packBitsOn,
  prepare: prepareOn,
  prepareAll: prepareAllOn,
  prepareConvert: prepareConvertOn,
  reduce: reduceOn,
  scatter: scatterOn,
  toDense: finishing(toDensePhases),
  toSparse: finishing(toSparsePhases),
  unpack: unpackOn,
  unpackBits: unpackBitsOn,
};

/** All of the library, taking `path` wherever it can. With none it is the library itself. */
export function onPath(path?: "staged" | "runs" | "js"): typeof restride {
  if (!path) return restride;
  const executor = Object.create(CALLING_THREAD, { forced: { value: path } });
  const bound = Object.entries(OPERATIONS).map(([name, operation]) => [
    name,
    (...args: unknown[]): unknown => Reflect.apply(operation, undefined, [executor, ...args]),
  ]);
  return { ...restride, ...Object.fromEntries(bound) };
}

/** It splits all work, however small, and the calling thread leaves the shares to the workers. */
export function splittingPool(threads: number) {
  return startPool({ threads }, { leastCost: 0, leastShareCost: 0, leastRun: 1, standsBack: true });
}
