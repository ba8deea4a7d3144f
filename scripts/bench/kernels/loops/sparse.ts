// Plain JavaScript, tuned for one job each. Data travels as 32-bit words: sizes are multiples of 4, and the host is
// little-endian.

/** Skips four zeros at a time. */
export function csrFew(
  source: Int32Array,
  indptr: Int32Array,
  indices: Int32Array,
  target: Int32Array,
  rows: number,
  columns: number,
): void {
  indptr[0] = 0;
  for (let i = 0, q = 0, n = 0; i < rows; indptr[++i] = n)
    for (let j = 0; j < columns; j += 4, q += 4)
      if (source[q] | source[q + 1] | source[q + 2] | source[q + 3])
        for (let k = 0; k < 4; k++)
          if (source[q + k] & 0x7fffffff) {
            indices[n] = j + k;
            target[n++] = source[q + k];
          }
}

/** Has no branch on the data, so it writes one entry past the last. */
export function csrMany(
  source: Int32Array,
  indptr: Int32Array,
  indices: Int32Array,
  target: Int32Array,
  rows: number,
  columns: number,
): void {
  indptr[0] = 0;
  for (let i = 0, q = 0, n = 0; i < rows; indptr[++i] = n)
    for (let j = 0; j < columns; j++) {
      const v = source[q++];
      indices[n] = j;
      target[n] = v;
      n += (0 - (v & 0x7fffffff)) >>> 31;
    }
}

/** Counts, then fills 256 columns at a time. */
export function csc(
  source: Int32Array,
  indptr: Int32Array,
  indices: Int32Array,
  target: Int32Array,
  rows: number,
  columns: number,
): void {
  indptr.fill(0);
  for (let i = 0, q = 0; i < rows; i++)
    for (let j = 1; j <= columns; j++) indptr[j] += (0 - (source[q++] & 0x7fffffff)) >>> 31;
  for (let j = 0; j < columns; j++) indptr[j + 1] += indptr[j];
  const next = indptr.slice();
  for (let j0 = 0; j0 < columns; j0 += 256)
    for (let i = 0, end = Math.min(columns, j0 + 256); i < rows; i++)
      for (let j = j0, q = i * columns + j0; j < end; j++, q++)
        if (source[q] & 0x7fffffff) {
          indices[next[j]] = i;
          target[next[j]++] = source[q];
        }
}

export function densify(
  indptr: Int32Array,
  indices: Int32Array,
  source: Int32Array,
  target: Int32Array,
  columns: number,
): void {
  for (let i = 0, o = 0; i + 1 < indptr.length; i++, o += columns) {
    target.fill(0, o, o + columns);
    for (let k = indptr[i], end = indptr[i + 1]; k < end; k++) target[o + indices[k]] = source[k];
  }
}
