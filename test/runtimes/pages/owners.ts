// Says, for each thing made from a view of a numpy-ts array, whether that array outlives a collection.
import { setTimeout as sleep } from "node:timers/promises";
import * as np from "numpy-ts";
import { copy, cursor, iovec, packStream, prepare, viewOf } from "restride";

const MAKERS = {
  view: (made) => made,
  slice: (made) => made.flip().slice({ step: 2 }),
  iovec: (made) => iovec([made.slice({ stop: 2 }), made.slice({ start: 4 })]),
  cursor: (made) => cursor(made),
  segments: (made) => cursor(made).segments(),
  stream: (made) => packStream(made),
  transfer: (made) => prepare(made, new Float32Array(8)),
  nothing: (made) => copy(made, new Float32Array(8)),
};

export default async () => {
  const cases = Object.entries(MAKERS).map(([name, make]) => {
    const array = np.arange(0, 8, 1, "float32");
    return { name, array: new WeakRef(array), kept: make(viewOf(array)) };
  });
  for (let round = 0; round < 3; round++) await sleep(20).then(() => globalThis.gc());
  return Object.fromEntries(cases.map(({ name, array }) => [name, array.deref() !== undefined]));
};
