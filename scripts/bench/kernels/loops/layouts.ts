// Plain JavaScript, tuned for one job each. Data travels as 32-bit words: sizes are multiples of 4, and the host is
// little-endian.

export function swap16(source: Int32Array, target: Int32Array): void {
  for (let i = 0, n = source.length; i < n; i++)
    target[i] = ((source[i] & 0xff00ff) << 8) | ((source[i] >>> 8) & 0xff00ff);
}

export function everyNth(source: Int32Array, target: Int32Array, step: number): void {
  for (let o = 0, p = 0, n = target.length; o < n; o++, p += step) target[o] = source[p];
}

export function packTriples(source: Int32Array, target: Int32Array, step: number): void {
  for (let p = 0, o = 0, n = target.length; o < n; p += step, o += 3) {
    target[o] = source[p];
    target[o + 1] = source[p + 1];
    target[o + 2] = source[p + 2];
  }
}

export function unpackTriples(source: Int32Array, target: Int32Array, step: number): void {
  for (let p = 0, o = 0, n = source.length; p < n; p += 3, o += step) {
    target[o] = source[p];
    target[o + 1] = source[p + 1];
    target[o + 2] = source[p + 2];
  }
}

export function gatherTriples(source: Int32Array, target: Int32Array, at: Int32Array): void {
  for (let i = 0, o = 0, n = at.length; i < n; i++, o += 3) {
    const p = at[i];
    target[o] = source[p];
    target[o + 1] = source[p + 1];
    target[o + 2] = source[p + 2];
  }
}

export function concatenate(list: Uint8Array[], target: Uint8Array): void {
  for (let i = 0, o = 0; i < list.length; o += list[i++].length) target.set(list[i], o);
}
