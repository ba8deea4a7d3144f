// Moves of one aligned item, as 32-bit integers: never as floats, which may change a NaN.
// In this folder addresses are int32, and `| 0` keeps them so. Words are read before any is written, so that the
// engine need not look at an array again after each store.

export function moveTwoWords(source: Int32Array, from: number, target: Int32Array, to: number): void {
  const a = source[from];
  const b = source[(from + 1) | 0];
  target[to] = a;
  target[(to + 1) | 0] = b;
}

export function moveThreeWords(source: Int32Array, from: number, target: Int32Array, to: number): void {
  const a = source[from];
  const b = source[(from + 1) | 0];
  const c = source[(from + 2) | 0];
  target[to] = a;
  target[(to + 1) | 0] = b;
  target[(to + 2) | 0] = c;
}

export function moveFourWords(source: Int32Array, from: number, target: Int32Array, to: number): void {
  const a = source[from];
  const b = source[(from + 1) | 0];
  const c = source[(from + 2) | 0];
  const d = source[(from + 3) | 0];
  target[to] = a;
  target[(to + 1) | 0] = b;
  target[(to + 2) | 0] = c;
  target[(to + 3) | 0] = d;
}

export function moveWords(source: Int32Array, from: number, target: Int32Array, to: number, length: number): void {
  for (; length >= 4; length -= 4, from = (from + 4) | 0, to = (to + 4) | 0) moveFourWords(source, from, target, to);
  for (; length > 0; length--, from = (from + 1) | 0, to = (to + 1) | 0) target[to] = source[from];
}
