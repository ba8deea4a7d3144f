// Plain JavaScript, tuned for one job each.

export function gatherRows(source: Float32Array, target: Float32Array, at: Int32Array, width: number): void {
  for (let i = 0; i < at.length; i++) target.set(source.subarray(at[i] * width, (at[i] + 1) * width), i * width);
}

/** The window must pass the end of the ring, once. */
export function ringWindow(
  source: Float32Array,
  target: Float32Array,
  heads: number,
  n: number,
  width: number,
  start: number,
  size: number,
): void {
  for (let h = 0; h < heads; h++) {
    target.set(source.subarray((h * n + start) * width, (h + 1) * n * width), h * size * width);
    target.set(source.subarray(h * n * width, (h * n + start + size - n) * width), (h * size + n - start) * width);
  }
}

/** Rows of four words. */
export function gatherQuads(source: Int32Array, target: Int32Array, at: Int32Array): void {
  for (let i = 0, o = 0, n = at.length; i < n; i++, o += 4) {
    const p = 4 * at[i];
    target[o] = source[p];
    target[o + 1] = source[p + 1];
    target[o + 2] = source[p + 2];
    target[o + 3] = source[p + 3];
  }
}

/** `width` is a multiple of 4. */
export function addRows(table: Float32Array, values: Float32Array, at: Int32Array, width: number): void {
  for (let i = 0, p = 0; i < at.length; i++)
    for (let o = at[i] * width, end = p + width; p < end; p += 4, o += 4) {
      table[o] += values[p];
      table[o + 1] += values[p + 1];
      table[o + 2] += values[p + 2];
      table[o + 3] += values[p + 3];
    }
}
