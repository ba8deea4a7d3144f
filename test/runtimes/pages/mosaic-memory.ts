// Says what mosaics and their transfers keep alive, in a process that has `--expose-gc`.
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { concat, copy, prepare, stack, view } from "restride";

async function heapAfterCollecting() {
  for (let round = 0; round < 3; round++) await sleep(20).then(() => globalThis.gc());
  return process.memoryUsage().heapUsed;
}

export default async () => {
  const [chunks, outputs] = [[], []];
  const watched = (list, array) => (list.push(new WeakRef(array.buffer)), array);
  const aliveIn = (list) => list.flatMap((ref, i) => (ref.deref() ? [i] : []));

  let window = concat([view(new Uint8Array(32))]);
  const slide = (chunk) => (window = concat([window.slice({ start: 4 }), chunk]));
  for (let round = 0; round < 1000; round++) slide(watched(chunks, new Uint8Array(4)));
  const transfer = prepare(stack([new Uint8Array(2), new Uint8Array(2)]), new Uint8Array(4));
  const input = [new Uint8Array(2), new Uint8Array(2)];
  for (let round = 0; round < 20; round++) transfer.run(input, watched(outputs, new Uint8Array(4)));
  // This call comes up often enough to be kept.
  const planes = () => [0, 1].map(() => watched(outputs, new Uint8Array(2000)));
  for (let round = 0; round < 60; round++) copy(stack(planes(), { axis: 1 }), watched(outputs, new Uint8Array(4000)));
  const before = await heapAfterCollecting();
  const alive = { chunks: aliveIn(chunks), outputs: aliveIn(outputs) };

  const chunk = view(new Uint8Array(4));
  for (let round = 0; round < 100_000; round++) slide(chunk);
  const growth = (await heapAfterCollecting()) - before;
  transfer.run(input);
  return { alive, growth, shape: window.shape };
};
