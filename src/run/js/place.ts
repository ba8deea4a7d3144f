// The twin of `place` in assembly/entries.ts. `start` and `stride` count elements, and `step` the words of an index.

/** Puts entries [from, to) while they ascend from element `last` and stay below `count`. Returns where it stopped. */
type Placer = (
  target: Int32Array,
  start: number,
  stride: number,
  data: Int32Array,
  indices: Int32Array,
  step: number,
  least: number,
  last: number,
  count: number,
  from: number,
  to: number,
) => number;

export const placeWords: Placer = (target, start, stride, data, indices, step, least, last, count, k, to) => {
  for (; k < to; k++) {
    const index = (indices[Math.imul(k, step)] - least) | 0;
    if (index <= last || index >= count) break;
    target[(start + Math.imul((last = index), stride)) | 0] = data[k];
  }
  return k;
};

export const placeLongs: Placer = (target, start, stride, data, indices, step, least, last, count, k, to) => {
  for (; k < to; k++) {
    const index = (indices[Math.imul(k, step)] - least) | 0;
    if (index <= last || index >= count) break;
    const at = (start + Math.imul((last = index), stride)) << 1;
    target[at] = data[2 * k];
    target[at + 1] = data[2 * k + 1];
  }
  return k;
};
