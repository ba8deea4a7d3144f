// Runs the chosen workloads in the current runtime.
import { Arena, backend, copy, type DType, indexedBlock, pack, region, unpack, view } from "restride";
import { createPool } from "restride/parallel";
import { selectJobs } from "./jobs/index.js";
import { PLAIN, type Place, type Result, type Row, type Trial, measure, measureFirst } from "./measure.js";
import type { Effort } from "./timing.js";
import { OPERATIONS, type Operations } from "./workload.js";
import { selectKernels } from "./kernels/index.js";

export const SUITES = { jobs: selectJobs, kernels: selectKernels };
export type Suite = keyof typeof SUITES;

export interface SuiteOptions {
  suite: Suite;
  filters: string[];
  effort: Effort;
  /** Takes WebAssembly away, which lasts for the life of the process. */
  withoutWasm?: boolean;
  /** Times only one side's first call of the job that has this name. */
  first?: { name: string; side: "library" | "loop" };
}

const CAPACITY = 2 ** 30;
const THREADS = 2;

const DTYPES: DType[] = [
  "bool",
  "int8",
  "uint8",
  "int16",
  "uint16",
  "int32",
  "uint32",
  "int64",
  "uint64",
  "float16",
  "bfloat16",
  "float32",
  "float64",
  "complex64",
  "complex128",
];

/** Shows the JavaScript loops every kind of array, as a long-lived process would. */
function useEveryDType(): void {
  const arena = new Arena({ capacity: 2 ** 20 });
  for (const dtype of DTYPES) {
    const [source, target] = [arena.alloc(dtype, 4096).slice(), arena.alloc(dtype, 4096).slice()];
    const scattered = region(
      source,
      indexedBlock(dtype, { displacements: Array.from({ length: 500 }, (_, i) => (i * i) % 4093) }),
    );
    for (let round = 0; round < 20; round++) {
      for (const columns of [2, 4, 64]) {
        const matrix = view(source, { dtype, shape: [4096 / columns, columns] });
        copy(matrix.transpose(), target);
        copy(target, matrix.transpose());
        unpack(pack(matrix.slice(null, { step: 2 }), { byteOrder: "big" }), matrix.slice(null, { step: -2 }));
      }
      unpack(pack(scattered), scattered);
    }
  }
}

async function withPlaces(
  { suite, withoutWasm }: SuiteOptions,
  use: (places: Place[]) => Promise<void>,
): Promise<void> {
  if (backend() !== (withoutWasm ? "js" : "simd")) throw new Error(`the backend is "${backend()}"`);
  if (withoutWasm) useEveryDType();
  if (withoutWasm || suite === "jobs") return use([PLAIN]);
  const arena = new Arena({ capacity: CAPACITY });
  const places: Place[] = [PLAIN, { ...PLAIN, kind: "arena", arena }];
  const pool = await createPool({ threads: THREADS, capacity: CAPACITY });
  try {
    if (pool.threads !== THREADS) throw new Error(`the pool has ${pool.threads} threads`);
    const operations = Object.fromEntries(OPERATIONS.map((name) => [name, pool[name]])) as unknown as Operations;
    await use([...places, { kind: "threads", operations, arena: pool.arena }]);
  } finally {
    await pool.close();
  }
}

/** Reports each workload as it ends. */
export async function runSuite(
  options: SuiteOptions,
  report: (result: Result) => unknown,
  time = (trial: Trial): Promise<Row[]> => trial.time(options.effort),
): Promise<void> {
  const { suite, filters, withoutWasm, first } = options;
  if (withoutWasm) Reflect.deleteProperty(globalThis, "WebAssembly");
  const workloads = SUITES[suite](filters);
  if (first) return void report(await measureFirst(workloads.filter(({ name }) => name === first.name)[0], first.side));
  return withPlaces(options, async (places) => {
    for (const workload of workloads) await report(await measure(workload, places, time));
  });
}
