// Rearranges the entries of a sparse matrix. Indices and counts are 32-bit.

function distribute<T>(
  data: usize,
  indices: usize,
  rowCounts: usize,
  rows: u32,
  row: u32,
  cursors: usize,
  toData: usize,
  toIndices: usize,
): void {
  for (; rows; rows--, row++, rowCounts += 4)
    for (const end = indices + 4 * load<u32>(rowCounts); indices != end; indices += 4, data += sizeof<T>()) {
      const cursor = cursors + 4 * load<u32>(indices);
      const entry = load<u32>(cursor);
      store<u32>(cursor, entry + 1);
      store<T>(toData + entry * sizeof<T>(), load<T>(data));
      store<u32>(toIndices + 4 * entry, row);
    }
}

/**
 * Sorts `total` entries of `rows` rows by their columns, which are below `columns`, and writes each column's count.
 * The new indices are the rows, from `firstRow` on. `counts` has room for twice `columns`.
 */
export function sortByColumn(
  width: u32,
  data: usize,
  indices: usize,
  total: u32,
  rowCounts: usize,
  rows: u32,
  firstRow: u32,
  columns: u32,
  counts: usize,
  toData: usize,
  toIndices: usize,
): void {
  const cursors = counts + 4 * columns;
  memory.fill(counts, 0, 4 * columns);
  for (let at = indices, end = indices + 4 * total; at != end; at += 4) {
    const count = counts + 4 * load<u32>(at);
    store<u32>(count, load<u32>(count) + 1);
  }
  for (let column: u32 = 0, start: u32 = 0; column < columns; start += load<u32>(counts + 4 * column++))
    store<u32>(cursors + 4 * column, start);
  if (width == 4) distribute<u32>(data, indices, rowCounts, rows, firstRow, cursors, toData, toIndices);
  else if (width == 8) distribute<u64>(data, indices, rowCounts, rows, firstRow, cursors, toData, toIndices);
  else if (width == 1) distribute<u8>(data, indices, rowCounts, rows, firstRow, cursors, toData, toIndices);
  else if (width == 2) distribute<u16>(data, indices, rowCounts, rows, firstRow, cursors, toData, toIndices);
  else distribute<v128>(data, indices, rowCounts, rows, firstRow, cursors, toData, toIndices);
}

/** Widens unsigned 32-bit indices to 64 bits, in place. It takes an even number, at least `count`. */
export function widen(indices: usize, count: u32): void {
  for (let pair = (count + 1) >> 1; pair--;) v128.store(indices + 16 * pair, v128.load32x2_u(indices + 8 * pair));
}
