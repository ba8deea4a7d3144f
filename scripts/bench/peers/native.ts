// Hands each job to native.py, with its arrays in files.
import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { withFolder } from "../../../test/runtimes/programs.js";
import { POISON, type Row, type Trial } from "../measure.js";
import type { Effort } from "../timing.js";
import type { Numbers } from "../workload.js";
import { dtypeOf } from "./peer.js";

export interface Natives {
  versions: string;
  time(trial: Trial, effort: Effort): Promise<Row[]>;
  close(): void;
}

export async function startNatives(python: string): Promise<Natives> {
  const child = spawn(python, ["-B", fileURLToPath(new URL("native.py", import.meta.url))], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  child.on("error", (error) => console.error(error.message));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function answer<T>(): Promise<T> {
    const line = await lines.next();
    if (line.done)
      throw new Error(`${python} stopped; BENCH_PYTHON must name a Python with numpy, scipy, mpi4py and pillow`);
    return JSON.parse(line.value) as T;
  }

  return {
    versions: await answer<string>(),
    close: () => child.stdin.end(),
    time: ({ workload, job: { task, outputs }, checksum, wanted }, effort) =>
      withFolder(async (folder) => {
        const files = new Map<ArrayBufferLike, string>();
        function stored(_key: string, value: unknown): unknown {
          if (!ArrayBuffer.isView(value)) return value;
          const { buffer, byteOffset, length } = value as Numbers;
          if (!files.has(buffer)) {
            files.set(buffer, join(folder, `${files.size}`));
            writeFileSync(join(folder, `${files.size - 1}`), new Uint8Array(buffer));
          }
          return { file: files.get(buffer), dtype: dtypeOf(value as Numbers), byteOffset, length };
        }
        child.stdin.write(`${JSON.stringify({ task, outputs, checksum, wanted, effort, poison: POISON }, stored)}\n`);
        const rows = await answer<Pick<Row, "contender" | "ms">[]>();
        return rows.map(({ contender, ms }) => ({ workload: workload.name, contender, kind: "native", ms }));
      }),
  };
}
