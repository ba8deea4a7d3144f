// Transposes by blocks of 32-bit words. Like their wasm twins, they meet a ragged edge by moving the last block back.
// `p` is the source's pitch and `q` the target's; each function does one strip of a block's columns, down all rows.
import type { Axis } from "../../../nest/axis.js";

/** Words of `width` bytes. `rows` is contiguous in the target and `columns` in the source. */
export interface Transpose {
  readonly width: number;
  readonly swap: number;
  readonly rows: Axis;
  readonly columns: Axis;
  readonly outer: Axis;
}

type Strip = (
  source: DataView,
  from: number,
  p: number,
  target: DataView,
  to: number,
  q: number,
  blocks: number,
) => void;

const EVEN_BYTES = 0x00ff00ff;

/** 4 × 4 bytes. */
const strip1: Strip = (source, from, p, target, to, q, blocks) => {
  for (; blocks > 0; blocks--, from = (from + p) | 0, to = (to + 4) | 0) {
    const a = source.getInt32(from, true);
    const b = source.getInt32((from = (from + p) | 0), true);
    const c = source.getInt32((from = (from + p) | 0), true);
    const d = source.getInt32((from = (from + p) | 0), true);
    const evenAB = (a & EVEN_BYTES) | ((b & EVEN_BYTES) << 8);
    const evenCD = (c & EVEN_BYTES) | ((d & EVEN_BYTES) << 8);
    const oddAB = ((a >>> 8) & EVEN_BYTES) | (b & ~EVEN_BYTES);
    const oddCD = ((c >>> 8) & EVEN_BYTES) | (d & ~EVEN_BYTES);
    target.setUint32(to, (evenAB & 0xffff) | (evenCD << 16), true);
    target.setUint32((to + q) | 0, (oddAB & 0xffff) | (oddCD << 16), true);
    target.setUint32((to + 2 * q) | 0, (evenAB >>> 16) | (evenCD & ~0xffff), true);
    target.setUint32((to + 3 * q) | 0, (oddAB >>> 16) | (oddCD & ~0xffff), true);
  }
};

/** 2 rows × 4 columns of 16 bits. */
const strip2: Strip = (source, from, p, target, to, q, blocks) => {
  for (; blocks > 0; blocks--, from = (from + p) | 0, to = (to + 4) | 0) {
    const a = source.getInt32(from, true);
    const c = source.getInt32((from + 4) | 0, true);
    const b = source.getInt32((from = (from + p) | 0), true);
    const d = source.getInt32((from + 4) | 0, true);
    target.setUint32(to, (a & 0xffff) | (b << 16), true);
    target.setUint32((to + q) | 0, (a >>> 16) | (b & ~0xffff), true);
    target.setUint32((to + 2 * q) | 0, (c & 0xffff) | (d << 16), true);
    target.setUint32((to + 3 * q) | 0, (c >>> 16) | (d & ~0xffff), true);
  }
};

/** 2 rows × 4 columns of 32 bits. */
const strip4: Strip = (source, from, p, target, to, q, blocks) => {
  for (; blocks > 0; blocks--, from = (from + p) | 0, to = (to + 8) | 0) {
    const a0 = source.getInt32(from, true);
    const a1 = source.getInt32((from + 4) | 0, true);
    const a2 = source.getInt32((from + 8) | 0, true);
    const a3 = source.getInt32((from + 12) | 0, true);
    const b0 = source.getInt32((from = (from + p) | 0), true);
    const b1 = source.getInt32((from + 4) | 0, true);
    const b2 = source.getInt32((from + 8) | 0, true);
    const b3 = source.getInt32((from + 12) | 0, true);
    let at = to;
    target.setUint32(at, a0, true);
    target.setUint32((at + 4) | 0, b0, true);
    target.setUint32((at = (at + q) | 0), a1, true);
    target.setUint32((at + 4) | 0, b1, true);
    target.setUint32((at = (at + q) | 0), a2, true);
    target.setUint32((at + 4) | 0, b2, true);
    target.setUint32((at = (at + q) | 0), a3, true);
    target.setUint32((at + 4) | 0, b3, true);
  }
};

const STRIP_COLUMNS = 4;
/**
 * The rows that are done across all strips before the next rows. With more, their cache lines are evicted from one
 * strip to the next; with fewer, more time goes on calls. `npm run bench -- views` measures it.
 */
const BAND_ROWS = 64;

/** The width is 1, 2 or 4, and nothing is swapped. */
export function transposeMatrix(
  { width, rows, columns }: Transpose,
  source: DataView,
  from: number,
  target: DataView,
  to: number,
): void {
  const strip = width === 4 ? strip4 : width === 2 ? strip2 : strip1;
  const blockRows = width === 1 ? 4 : 2;
  const p = rows.source | 0;
  const q = columns.target | 0;
  for (let done = 0; done < rows.count;) {
    const row = Math.min(done, rows.count - blockRows);
    const blocks = Math.floor(Math.min(BAND_ROWS, rows.count - row) / blockRows);
    for (let next = 0; next < columns.count; next += STRIP_COLUMNS) {
      const column = Math.min(next, columns.count - STRIP_COLUMNS);
      strip(
        source,
        (from + row * p + column * width) | 0,
        p,
        target,
        (to + column * q + row * width) | 0,
        q,
        blocks | 0,
      );
    }
    done = row + blocks * blockRows;
  }
}
