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
