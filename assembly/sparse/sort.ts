// Sorts the entries of a strip of columns by their column, by counting. An index is `row << COLUMN_BITS | column`.

/** As in src/kernels/sparse/scan-js.ts. */
const COLUMN_BITS: u32 = 11;

/** The address of the uint32 for `index`'s column, in a list that has one for each column. */
@inline
function wordOf(list: usize, index: u32): usize {
  return list + 4 * (index & ((1 << COLUMN_BITS) - 1));
}

function spread<T>(data: usize, indices: usize, end: usize, firstRow: u32, cursors: usize, distance: usize): void {
  const toData = data + distance;
  const toIndices = indices + distance;
  for (; indices != end; indices += 4, data += sizeof<T>()) {
    const index = load<u32>(indices);
    const entry = load<u32>(wordOf(cursors, index));
    store<u32>(wordOf(cursors, index), entry + 1);
    store<T>(toData + entry * sizeof<T>(), load<T>(data));
    store<u32>(toIndices + 4 * entry, firstRow + (index >> COLUMN_BITS));
  }
}

/**
 * Sorts `total` entries into the lists that lie `distance` bytes after `data` and `indices`. A sorted entry's index is
 * `firstRow` plus its row. `counts` holds a uint32 zero for each of the `columns`, which becomes that column's count,
 * and is followed by as many bytes of working room.
 */
export function sortByColumn(
  width: u32,
  data: usize,
  indices: usize,
  total: u32,
  firstRow: u32,
  columns: u32,
  counts: usize,
  distance: usize,
): void {
  const end = indices + 4 * total;
  const cursors = counts + 4 * columns;
  for (let at = indices; at != end; at += 4) {
    const count = wordOf(counts, load<u32>(at));
    store<u32>(count, load<u32>(count) + 1);
  }
  for (let column: u32 = 0, start: u32 = 0; column < columns; start += load<u32>(counts + 4 * column++))
    store<u32>(cursors + 4 * column, start);
  if (width == 4) spread<i32>(data, indices, end, firstRow, cursors, distance);
  else if (width == 8) spread<i64>(data, indices, end, firstRow, cursors, distance);
  else if (width == 1) spread<i8>(data, indices, end, firstRow, cursors, distance);
  else if (width == 2) spread<i16>(data, indices, end, firstRow, cursors, distance);
  else spread<v128>(data, indices, end, firstRow, cursors, distance);
}
