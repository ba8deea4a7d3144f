// Times loads from one store under a range of each limit, with the other two at the store's defaults.
import { type Limits, type Store, type StoredView, blobStore, load, storedView, urlStore } from "restride/stored";
import { duration, times } from "../format.js";
import { bestTimes } from "../timing.js";

const KiB = 1024;
const ROW_BYTES = 256;

export interface Trials {
  gapsKiB: number[];
  rows: number;
  scanMiB: number;
  rounds: number;
}

/** Resolves to lines of text. The store has at least `scanMiB`, and room for the rows at the widest gap. */
export async function varyLimits(store: Store, { gapsKiB, rows, scanMiB, rounds }: Trials): Promise<string[]> {
  const rowsApart = (gapKiB: number) =>
    storedView(store, { shape: [rows, ROW_BYTES], byteStrides: [ROW_BYTES + gapKiB * KiB, 1] });
  const scan = storedView(store, { dtype: "int32", shape: [(scanMiB * KiB * KiB) / 64], strides: [16] });

  function timesOf(source: StoredView, choices: Limits[]): Promise<number[]> {
    const into = new Uint8Array(source.byteLength);
    const loads = choices.map((limits) => ({
      run: () => load(source, { ...limits, into }),
      isAsync: true,
      takesEveryRound: true,
    }));
    return bestTimes(loads, { rounds, batchMs: 0 });
  }
  async function vary(source: StoredView, values: number[], limitsOf: (value: number) => Limits): Promise<string> {
    const ms = await timesOf(source, values.map(limitsOf));
    return values.map((value, i) => `${value}: ${duration(ms[i])}`).join(", ");
  }

  const gaps = [];
  for (const gap of gapsKiB) {
    const [through, apart] = await timesOf(rowsApart(gap), [{ gapBytes: Infinity }, { gapBytes: 0 }]);
    gaps.push(`${gap}: ${times(through / apart)}`);
  }
  const sizes = [256, 1024, 2048, 4096, 16_384];
  const counts = [1, 2, 4, 8, 16, 32];
  return [
    `reading through gaps takes, by their KiB:  ${gaps.join(", ")}`,
    `a scan, by maxBytes in KiB:  ${await vary(scan, sizes, (size) => ({ maxBytes: size * KiB }))}`,
    `a scan, by concurrency:  ${await vary(scan, counts, (concurrency) => ({ concurrency }))}`,
    `rows, by concurrency:  ${await vary(rowsApart(gapsKiB[0]), counts, (concurrency) => ({ concurrency, gapBytes: 0 }))}`,
  ];
}

/** For a process or a page of its own, which has a URL or a picked file. */
export default async function varyLimitsThere(
  { url, ...given }: Trials & { url?: string },
  file: Blob,
): Promise<string[]> {
  return varyLimits(url ? await urlStore(url) : blobStore(file), given);
}
