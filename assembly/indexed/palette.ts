// A gather of single words from one run into another, by labels of 8 or 16 bits.

/** The address of the entry that label `k` of `four` names. */
@inline
function entryOf<Label, W>(palette: usize, four: u64, k: u64): usize {
  return palette + <usize>(<Label>(four >> (8 * sizeof<Label>() * k))) * sizeof<W>();
}

/** Four labels come in one load, and their entries leave in as few stores as can be, since Deno checks each access. */
@inline
function paintFour<Label, W>(palette: usize, to: usize, labels: usize): void {
  const four = sizeof<Label>() == 1 ? <u64>load<u32>(labels) : load<u64>(labels);
  const a = entryOf<Label, W>(palette, four, 0);
  const b = entryOf<Label, W>(palette, four, 1);
  const c = entryOf<Label, W>(palette, four, 2);
  const d = entryOf<Label, W>(palette, four, 3);
  if (sizeof<W>() == 8) {
    v128.store(to, v128.load64_lane(b, v128.load64_zero(a), 1));
    v128.store(to, v128.load64_lane(d, v128.load64_zero(c), 1), 16);
  } else if (sizeof<W>() == 4)
    v128.store(to, v128.load32_lane(d, v128.load32_lane(c, v128.load32_lane(b, v128.load32_zero(a), 1), 2), 3));
  else {
    const bits = 8 * sizeof<W>();
    const low = (<u32>load<W>(a)) | ((<u32>load<W>(b)) << bits);
    const high = (<u32>load<W>(c)) | ((<u32>load<W>(d)) << bits);
    if (sizeof<W>() == 2) store<u64>(to, (<u64>low) | ((<u64>high) << 32));
    else store<u32>(to, low | (high << 16));
  }
}

function paintRow<Label, W>(palette: usize, to: usize, labels: usize, count: u32): void {
  for (; count >= 8; count -= 8, labels += 8 * sizeof<Label>(), to += 8 * sizeof<W>()) {
    paintFour<Label, W>(palette, to, labels);
    paintFour<Label, W>(palette, to + 4 * sizeof<W>(), labels + 4 * sizeof<Label>());
  }
  for (; count; count--, labels += sizeof<Label>(), to += sizeof<W>())
    store<W>(to, load<W>(entryOf<Label, W>(palette, load<Label>(labels), 0)));
}

function paintWords<Label>(palette: usize, to: usize, bytes: u32, labels: usize, count: u32): void {
  if (bytes == 4) paintRow<Label, u32>(palette, to, labels, count);
  else if (bytes == 1) paintRow<Label, u8>(palette, to, labels, count);
  else if (bytes == 2) paintRow<Label, u16>(palette, to, labels, count);
  else paintRow<Label, u64>(palette, to, labels, count);
}

/**
 * Writes the palette's entry for each of `count` labels, and does so for `rows` palettes and targets, which lie `sp`
 * and `tp` bytes apart. Entries have 1, 2, 4 or 8 `bytes`, and labels 1 or 2.
 */
export function paint(
  palette: usize,
  target: usize,
  bytes: u32,
  labels: usize,
  labelBytes: u32,
  count: u32,
  rows: u32,
  sp: isize,
  tp: isize,
): void {
  for (; rows; rows--, palette += sp, target += tp)
    if (labelBytes == 1) paintWords<u8>(palette, target, bytes, labels, count);
    else paintWords<u16>(palette, target, bytes, labels, count);
}
