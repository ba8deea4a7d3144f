// What workers know. All that this file imports is bundled into the worker.
import { CALLING_THREAD, type Task } from "../exec/executor.js";
import type { Job } from "../exec/jobs.js";
import { ACCUMULATE } from "../kernels/accumulate/family.js";
import { ACCUMULATE_WASM } from "../kernels/accumulate/wasm.generated.js";
import { BITS } from "../kernels/bits/family.js";
import { BITS_WASM } from "../kernels/bits/wasm.generated.js";
import { CONVERT, CONVERT_BY_TABLE } from "../kernels/convert/family.js";
import { CONVERT_WASM } from "../kernels/convert/wasm.generated.js";
import { COPY } from "../kernels/copy/family.js";
import { COPY_WASM } from "../kernels/copy/wasm.generated.js";
import { GROUPS } from "../kernels/group/family.js";
import { HISTOGRAM_WASM } from "../kernels/histogram/wasm.generated.js";
import { INDEXED } from "../kernels/indexed/family.js";
import { INDEXED_WASM } from "../kernels/indexed/wasm.generated.js";
import { LISTS_WASM } from "../kernels/lists/wasm.generated.js";
import { MERGE_WASM } from "../kernels/merge/wasm.generated.js";
import { RAGGED } from "../kernels/ragged/family.js";
import { RECORDS } from "../kernels/records/family.js";
import { REDUCE_WASM } from "../kernels/reduce/wasm.generated.js";
import { SPARSE_WASM } from "../kernels/sparse/wasm.generated.js";
import { WEIGHTS_WASM } from "../kernels/weights/wasm.generated.js";
import { Backing } from "../memory/backing.js";
import type { Binary } from "../memory/wasm.js";
import type { Family } from "../nest/nest.js";
import { SURVEY_SHARE } from "../ops/distribution/shares.js";
import { REDUCE_SHARE } from "../ops/reduce/shares.js";
import { SCAN_JOB } from "../ops/sparse/from-dense.js";
import { DENSIFY } from "../ops/sparse/to-dense.js";
import { SUM_SHARE } from "../ops/weighted/shares.js";

/** One share of a task. The arrays are its backings, but for those that are `fetched`. */
export const TASK_JOB: Job<Omit<Task, "backings"> & { fetched: (Uint8Array | undefined)[] }, void> = {
  name: "task",
  run: (task, arrays) =>
    CALLING_THREAD.run({
      ...task,
      backings: task.fetched.map((bytes, i) => (bytes ? Backing.over(bytes) : arrays[i])),
    }),
};

export const JOBS: readonly Job[] = [TASK_JOB, REDUCE_SHARE, SCAN_JOB, DENSIFY, SUM_SHARE, SURVEY_SHARE];
export const FAMILIES: readonly Family[] = [
  COPY,
  INDEXED,
  RAGGED,
  GROUPS,
  RECORDS,
  CONVERT,
  CONVERT_BY_TABLE,
  BITS,
  ACCUMULATE,
];
export const BINARIES: readonly Binary[] = [
  COPY_WASM,
  INDEXED_WASM,
  CONVERT_WASM,
  BITS_WASM,
  ACCUMULATE_WASM,
  REDUCE_WASM,
  SPARSE_WASM,
  LISTS_WASM,
  MERGE_WASM,
  WEIGHTS_WASM,
  HISTOGRAM_WASM,
];
