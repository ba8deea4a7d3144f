// One row of evenly spaced items, on typed arrays: they are twice as quick as a DataView, but need alignment.
// Addresses and strides count the array's elements. Each loop sees one kind of array, and so stays quick.
//
// In this folder words move as integers, since a float may change a NaN. Addresses are int32, and `| 0` keeps
// them so. Loops spell their moves out, since a call that the engine fails to inline would triple their time.

type Row<A> = (
  source: A,
  from: number,
  sourceStride: number,
  target: A,
  to: number,
  targetStride: number,
  count: number,
  length: number,
) => void;

const ofOneByte: Row<Uint8Array> = (source, from, sourceStride, target, to, targetStride, count) => {
  for (; count >= 4; count -= 4, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) {
    const a = source[from];
    const b = source[(from = (from + sourceStride) | 0)];
    const c = source[(from = (from + sourceStride) | 0)];
    const d = source[(from = (from + sourceStride) | 0)];
    target[to] = a;
    target[(to = (to + targetStride) | 0)] = b;
    target[(to = (to + targetStride) | 0)] = c;
    target[(to = (to + targetStride) | 0)] = d;
  }
  for (; count > 0; count--, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) target[to] = source[from];
};

const ofThreeBytes: Row<Uint8Array> = (source, from, sourceStride, target, to, targetStride, count) => {
  for (; count > 0; count--, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) {
    const a = source[from];
    const b = source[(from + 1) | 0];
    const c = source[(from + 2) | 0];
    target[to] = a;
    target[(to + 1) | 0] = b;
    target[(to + 2) | 0] = c;
  }
};

export const rowOfHalves: Row<Int16Array> = (source, from, sourceStride, target, to, targetStride, count) => {
  for (; count >= 2; count -= 2, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) {
    const a = source[from];
    const b = source[(from = (from + sourceStride) | 0)];
    target[to] = a;
    target[(to = (to + targetStride) | 0)] = b;
  }
  if (count) target[to] = source[from];
};

const ofOneWord: Row<Int32Array> = (source, from, sourceStride, target, to, targetStride, count) => {
  for (; count >= 4; count -= 4, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) {
    const a = source[from];
    const b = source[(from = (from + sourceStride) | 0)];
    const c = source[(from = (from + sourceStride) | 0)];
    const d = source[(from = (from + sourceStride) | 0)];
    target[to] = a;
    target[(to = (to + targetStride) | 0)] = b;
    target[(to = (to + targetStride) | 0)] = c;
    target[(to = (to + targetStride) | 0)] = d;
  }
  for (; count > 0; count--, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) target[to] = source[from];
};

const ofTwoWords: Row<Int32Array> = (source, from, sourceStride, target, to, targetStride, count) => {
  for (; count > 0; count--, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) {
    const a = source[from];
    const b = source[(from + 1) | 0];
    target[to] = a;
    target[(to + 1) | 0] = b;
  }
};

const ofThreeWords: Row<Int32Array> = (source, from, sourceStride, target, to, targetStride, count) => {
  for (; count > 0; count--, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) {
    const a = source[from];
    const b = source[(from + 1) | 0];
    const c = source[(from + 2) | 0];
    target[to] = a;
    target[(to + 1) | 0] = b;
    target[(to + 2) | 0] = c;
  }
};

const ofFourWords: Row<Int32Array> = (source, from, sourceStride, target, to, targetStride, count) => {
  for (; count > 0; count--, from = (from + sourceStride) | 0, to = (to + targetStride) | 0) {
    const a = source[from];
    const b = source[(from + 1) | 0];
    const c = source[(from + 2) | 0];
    const d = source[(from + 3) | 0];
    target[to] = a;
    target[(to + 1) | 0] = b;
    target[(to + 2) | 0] = c;
    target[(to + 3) | 0] = d;
  }
};

/** `length` is at least 4. The last four words may overlap those before. */
export function moveWords(source: Int32Array, from: number, target: Int32Array, to: number, length: number): void {
  for (let done = 0, last = (length - 4) | 0; done < length; done += 4) {
    const skip = done < last ? done : last;
    const i = (from + skip) | 0;
    const k = (to + skip) | 0;
    const a = source[i];
    const b = source[(i + 1) | 0];
    const c = source[(i + 2) | 0];
    const d = source[(i + 3) | 0];
    target[k] = a;
    target[(k + 1) | 0] = b;
    target[(k + 2) | 0] = c;
    target[(k + 3) | 0] = d;
  }
}

const ofManyWords: Row<Int32Array> = (source, from, sourceStride, target, to, targetStride, count, length) => {
  for (; count > 0; count--, from = (from + sourceStride) | 0, to = (to + targetStride) | 0)
    moveWords(source, from, target, to, length);
};

const BY_WORDS = [ofOneWord, ofTwoWords, ofThreeWords, ofFourWords];

export function rowOfWords(length: number): Row<Int32Array> {
  return length > BY_WORDS.length ? ofManyWords : BY_WORDS[length - 1];
}

/** `length` is 1 or 3. */
export function rowOfBytes(length: number): Row<Uint8Array> {
  return length === 1 ? ofOneByte : ofThreeBytes;
}
