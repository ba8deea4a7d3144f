// Replaces unsigned integers by the entries of a table. WebAssembly has no vector form of this.

function lookUpRow<Index, Entry>(source: usize, target: usize, count: usize, step: usize, table: usize): void {
  do {
    store<Entry>(target, load<Entry>(table + <usize>load<Index>(source) * sizeof<Entry>()));
    source += step;
    target += sizeof<Entry>();
  } while (--count);
}

/** Looks up `count` indices, at least 1. Each takes `step` bytes, and is below 2^16. Entries have 4 or 8 bytes. */
export function lookUp(source: usize, target: usize, count: usize, step: usize, entryBytes: usize, table: usize): void {
  if (step == 1) {
    if (entryBytes == 4) lookUpRow<u8, u32>(source, target, count, step, table);
    else lookUpRow<u8, u64>(source, target, count, step, table);
  } else if (entryBytes == 4) lookUpRow<u16, u32>(source, target, count, step, table);
  else lookUpRow<u16, u64>(source, target, count, step, table);
}
