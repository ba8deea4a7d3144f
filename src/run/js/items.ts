// Moves of one item. They use integer words, never floats, which may change a NaN.
// Words are read before any is written, so that the engine need not reload a view after each store.

export function move4(source: DataView, from: number, target: DataView, to: number): void {
  target.setInt32(to, source.getInt32(from, true), true);
}

export function move8(source: DataView, from: number, target: DataView, to: number): void {
  const a = source.getInt32(from, true);
  const b = source.getInt32(from + 4, true);
  target.setInt32(to, a, true);
  target.setInt32(to + 4, b, true);
}

export function move12(source: DataView, from: number, target: DataView, to: number): void {
  const a = source.getInt32(from, true);
  const b = source.getInt32(from + 4, true);
  const c = source.getInt32(from + 8, true);
  target.setInt32(to, a, true);
  target.setInt32(to + 4, b, true);
  target.setInt32(to + 8, c, true);
}

export function move16(source: DataView, from: number, target: DataView, to: number): void {
  const a = source.getInt32(from, true);
  const b = source.getInt32(from + 4, true);
  const c = source.getInt32(from + 8, true);
  const d = source.getInt32(from + 12, true);
  target.setInt32(to, a, true);
  target.setInt32(to + 4, b, true);
  target.setInt32(to + 8, c, true);
  target.setInt32(to + 12, d, true);
}

export function moveBytes(source: DataView, from: number, target: DataView, to: number, bytes: number): void {
  let at = 0;
  for (; at + 16 <= bytes; at += 16) move16(source, from + at, target, to + at);
  for (; at + 4 <= bytes; at += 4) move4(source, from + at, target, to + at);
  if (bytes & 2) target.setInt16(to + at, source.getInt16(from + at, true), true);
  if (bytes & 1) target.setInt8(to + bytes - 1, source.getInt8(from + bytes - 1));
}

/** `swap` is 2, 4 or 8, and divides `bytes`. */
export function moveSwapped(
  source: DataView,
  from: number,
  target: DataView,
  to: number,
  bytes: number,
  swap: number,
): void {
  if (swap === 4) {
    for (let at = 0; at < bytes; at += 4) target.setInt32(to + at, source.getInt32(from + at, false), true);
  } else if (swap === 8) {
    for (let at = 0; at < bytes; at += 8) {
      const high = source.getInt32(from + at, false);
      const low = source.getInt32(from + at + 4, false);
      target.setInt32(to + at, low, true);
      target.setInt32(to + at + 4, high, true);
    }
  } else {
    let at = 0;
    for (; at + 4 <= bytes; at += 4) {
      const reversed = source.getInt32(from + at, false);
      target.setInt32(to + at, (reversed << 16) | (reversed >>> 16), true);
    }
    if (at < bytes) target.setInt16(to + at, source.getInt16(from + at, false), true);
  }
}
