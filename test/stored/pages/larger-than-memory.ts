import { ftruncateSync, openSync } from "node:fs";
import process from "node:process";
import { fileStore } from "restride/node";
import { blocks, chunkedView, gather, histogram, load, reduce, save, storedView } from "restride/stored";

/** It has 4 bytes for each element, and stays open until the process ends. */
async function sparseFile(path: string, dtype: string, shape: number[]) {
  const file = openSync(path, "w+");
  ftruncateSync(file, 4 * shape.reduce((a, b) => a * b));
  return storedView(await fileStore(file), { dtype, shape });
}

const JOBS = {
  async "a file of 4 GiB"(folder: string) {
    const volume = await sparseFile(`${folder}/volume`, "float32", [1024, 1024, 1024]);
    await save(Float32Array.of(1, 2, 3, 4), volume.slice({ start: 255, step: 256 }, -1, 7));
    const projection = await reduce(volume, { op: "add", axis: 0 });
    const { counts } = await histogram(volume, { bins: 2, range: [0, 4] });
    return [projection.get(1023, 7), (await reduce(volume, { op: "argmax" })).get(), ...counts];
  },
  async "4 GiB of chunks"() {
    const chunk = new Uint16Array(64 ** 3);
    const read = ([z]) => chunk.fill(z);
    const volume = chunkedView({ dtype: "uint16", shape: [2048, 1024, 1024], chunkShape: [64, 64, 64], read });
    const level = await reduce(volume, { op: "mean", block: [10, 10, 10], into: new Uint8Array(205 * 103 * 103) });
    return [(await reduce(volume, { op: "add" })).get().toString(), level.get(6, 0, 0), level.get(204, 102, 102)];
  },
  async "a transpose of 2 GiB"(folder: string) {
    const [rows, columns] = [20_000, 26_844];
    const source = await sparseFile(`${folder}/source`, "int32", [rows, columns]);
    const target = await sparseFile(`${folder}/target`, "int32", [columns, rows]);
    const row = new Int32Array(columns);
    for (let y = 0; y < rows; y++) {
      for (let x = 0; x < columns; x++) row[x] = y * columns + x;
      await save(row, source.slice(y));
    }
    await save(source.transpose(), target);
    let wrong = 0;
    for await (const { start, view } of blocks(target, { blockBytes: 2 ** 20 })) {
      const values = view.asTypedArray();
      for (let i = 0; i < values.length; i++)
        if (values[i] !== (i % rows) * columns + start[0] + Math.floor(i / rows)) wrong++;
    }
    return [wrong, (await load(target.slice(-1, -1))).get(), (await gather(target, [5], { axis: 1 })).get(2, 0)];
  },
};

/** `peakBytes` is the whole process's. */
export default async function largerThanMemory({ job, folder }: { job: string; folder: string }) {
  const found = await JOBS[job](folder);
  return { found, peakBytes: 1024 * process.resourceUsage().maxRSS };
}
