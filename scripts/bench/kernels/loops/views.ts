// Plain JavaScript, tuned for one job each. Data travels as 32-bit words: sizes are multiples of 4, and the host is
// little-endian.

/** Blocks of 4 × 4 in tiles of 64 × 64. */
export function transpose32(source: Int32Array, target: Int32Array, rows: number, columns: number): void {
  for (let i0 = 0; i0 < rows; i0 += 64)
    for (let j0 = 0; j0 < columns; j0 += 64)
      for (let j = j0, jEnd = Math.min(columns, j0 + 64); j < jEnd; j += 4)
        for (let i = i0, iEnd = Math.min(rows, i0 + 64); i < iEnd; i += 4) {
          let p = i * columns + j,
            o = j * rows + i;
          const a0 = source[p],
            a1 = source[p + 1],
            a2 = source[p + 2],
            a3 = source[p + 3];
          p += columns;
          const b0 = source[p],
            b1 = source[p + 1],
            b2 = source[p + 2],
            b3 = source[p + 3];
          p += columns;
          const c0 = source[p],
            c1 = source[p + 1],
            c2 = source[p + 2],
            c3 = source[p + 3];
          p += columns;
          const e0 = source[p],
            e1 = source[p + 1],
            e2 = source[p + 2],
            e3 = source[p + 3];
          target[o] = a0;
          target[o + 1] = b0;
          target[o + 2] = c0;
          target[o + 3] = e0;
          o += rows;
          target[o] = a1;
          target[o + 1] = b1;
          target[o + 2] = c1;
          target[o + 3] = e1;
          o += rows;
          target[o] = a2;
          target[o + 1] = b2;
          target[o + 2] = c2;
          target[o + 3] = e2;
          o += rows;
          target[o] = a3;
          target[o + 1] = b3;
          target[o + 2] = c3;
          target[o + 3] = e3;
        }
}

/** Blocks of 2 × 2, a word to a row. */
export function transpose16(source: Int32Array, target: Int32Array, rows: number, columns: number): void {
  const r = rows >> 1,
    c = columns >> 1;
  for (let i0 = 0; i0 < r; i0 += 64)
    for (let j = 0; j < c; j++)
      for (let i = i0, end = Math.min(r, i0 + 64); i < end; i++) {
        const p = i * 2 * c + j,
          o = j * 2 * r + i,
          a = source[p],
          b = source[p + c];
        target[o] = (a & 65535) | (b << 16);
        target[o + r] = (a >>> 16) | (b & -65536);
      }
}

/** Blocks of 4 × 4, a word to a row. */
export function transpose8(source: Int32Array, target: Int32Array, rows: number, columns: number): void {
  const r = rows >> 2,
    c = columns >> 2,
    M = 0xff00ff;
  for (let i0 = 0; i0 < r; i0 += 16)
    for (let j0 = 0; j0 < c; j0 += 16)
      for (let j = j0, jEnd = Math.min(c, j0 + 16); j < jEnd; j++)
        for (let i = i0, iEnd = Math.min(r, i0 + 16); i < iEnd; i++) {
          const p = i * 4 * c + j,
            o = j * 4 * r + i,
            a = source[p],
            b = source[p + c],
            e = source[p + 2 * c],
            f = source[p + 3 * c];
          const x = (a & M) | ((b & M) << 8),
            y = ((a >>> 8) & M) | (b & ~M);
          const z = (e & M) | ((f & M) << 8),
            u = ((e >>> 8) & M) | (f & ~M);
          target[o] = (x & 65535) | (z << 16);
          target[o + r] = (y & 65535) | (u << 16);
          target[o + 2 * r] = (x >>> 16) | (z & -65536);
          target[o + 3 * r] = (y >>> 16) | (u & -65536);
        }
}

/** RGBA to three planes, four pixels at a time. */
export function planarRgb(source: Int32Array, target: Int32Array): void {
  for (let i = 0, p = 0, n = source.length >> 2; i < n; i++, p += 4) {
    const a = source[p],
      b = source[p + 1],
      c = source[p + 2],
      e = source[p + 3];
    const x = (a & 0xff00ff) | ((b & 0xff00ff) << 8),
      z = (c & 0xff00ff) | ((e & 0xff00ff) << 8);
    target[i] = (x & 65535) | (z << 16);
    target[i + n] = ((a >> 8) & 255) | (b & 0xff00) | ((c & 0xff00) << 8) | ((e & 0xff00) << 16);
    target[i + 2 * n] = (x >>> 16) | (z & -65536);
  }
}

/** Three planes to RGB, four pixels at a time. */
export function interleaveRgb(source: Int32Array, target: Int32Array): void {
  for (let i = 0, o = 0, n = source.length / 3; i < n; i++, o += 3) {
    const r = source[i],
      g = source[i + n],
      b = source[i + 2 * n];
    target[o] = (r & 255) | ((g & 255) << 8) | ((b & 255) << 16) | ((r & 0xff00) << 16);
    target[o + 1] = ((g >> 8) & 255) | (b & 0xff00) | (r & 0xff0000) | ((g & 0xff0000) << 8);
    target[o + 2] = ((b >> 16) & 255) | ((r >>> 24) << 8) | ((g >>> 24) << 16) | (b & 0xff000000);
  }
}

const SCALED = Float32Array.from({ length: 256 }, (_, i) => i * Math.fround(1 / 255));

/** RGBA to three planes of 0 to 1, by table. */
export function planarFloats(source: Int32Array, target: Float32Array): void {
  for (let i = 0, n = source.length; i < n; i++) {
    const x = source[i];
    target[i] = SCALED[x & 255];
    target[i + n] = SCALED[(x >> 8) & 255];
    target[i + 2 * n] = SCALED[(x >> 16) & 255];
  }
}

/** The cube that starts at `from` on each axis of an n × n × n volume. */
export function cube(source: Int32Array, target: Int32Array, n: number, from: number, side: number): void {
  for (let z = from, o = 0; z < from + side; z++)
    for (let y = from; y < from + side; y++)
      for (let p = (z * n + y) * n + from, end = o + side; o < end; p += 4, o += 4) {
        target[o] = source[p];
        target[o + 1] = source[p + 1];
        target[o + 2] = source[p + 2];
        target[o + 3] = source[p + 3];
      }
}
