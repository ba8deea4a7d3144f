/** One edit that makes the library wrong. `right` occurs exactly once in the file. */
export interface Fault {
  readonly name: string;
  readonly file: string;
  readonly right: string;
  readonly wrong: string;
}

const fault = (name: string, file: string, right: string, wrong: string): Fault => ({ name, file, right, wrong });

export const FAULTS: readonly Fault[] = [
  fault("a tail of 33 bytes is cut short", "assembly/items.ts", "bytes - at > 32", "bytes - at > 33"),
  fault("a fill writes past its row", "assembly/fill.ts", "(last - to) >= 48", "(last - to) >= 47"),
  fault("a fill of bytes stays on its first item", "assembly/fill.ts", "rows--, source += sourcePitch,", "rows--,"),
  fault("the index check skips two lanes", "assembly/bounds.ts", "most, most, 2, 3, 0, 1", "most, most, 2, 1, 0, 1"),
  fault("items of 33 bytes lose a byte", "assembly/sweep.ts", "if (bytes > 32) longItems", "if (bytes > 33) longItems"),
  fault("items of 65 bytes lose a byte", "assembly/sweep.ts", "if (bytes <= 64) bySide", "if (bytes <= 65) bySide"),
  fault("a long item skips a piece", "assembly/item-loops.ts", "if (done < last) move", "if (done + 1 < last) move"),
  fault("spaced rows are gathered as one run", "assembly/item-loops.ts", "toStep == sizeof<W>()", "toStep != 0"),
  fault("a transpose of 7 columns takes 8", "assembly/transpose.ts", "columns < 8", "columns < 7"),
  fault("a fetched strip starts early", "assembly/transpose.ts", "i * ss + done * width", "i * ss + done"),
  fault("uint64 is compared as signed", "assembly/accumulate.ts", "(type == UINT64)) << 63", "(type == UINT64)) << 0"),
  fault("a sum's last byte is misplaced", "assembly/accumulate.ts", "to + (bytes & 14)", "to + (bytes & 12)"),
  fault("bfloat16 rounds ties up", "assembly/numbers.ts", "i32x4.splat(0x7fff)), odd", "i32x4.splat(0x8000)), odd"),
  fault("doubles round twice", "assembly/numbers.ts", "i32x4.shr_u(inexact, 31)", "i32x4.splat(0)"),
  fault("a scan reads past its row", "assembly/sparse/compact.ts", "length - i >= BLOCK", "length - i >= BLOCK - 1"),
  fault(
    "a tolerance is ignored in whole blocks",
    "assembly/sparse/nonzeros.ts",
    "exact && count == BLOCK",
    "count == BLOCK",
  ),
  fault(
    "a thin row loses its last block",
    "assembly/sparse/nonzeros.ts",
    "(length + BLOCK - 1) / BLOCK",
    "(length + BLOCK - 2) / BLOCK",
  ),
  fault("a stream's start stays overrun", "assembly/channels.ts", "let seams = 3", "let seams = 2"),
  fault("a long run loses its last bytes", "assembly/streams.ts", "last = bytes - 64", "last = (bytes - 64) & ~15"),
  fault("a channel is read past its end", "assembly/numbers.ts", "quarter < 3", "quarter < 4"),
  fault(
    "a row loop moves an item too many",
    "scripts/build-loops.mjs",
    "count - ${items - 1}",
    "count - ${items >> 1}",
  ),
  fault("a negative number widens to an unsigned one", "src/plan/convert/conversion.ts", " && keepsSign", ""),
  fault("a duplicate entry replaces its twin", "src/kernels/sparse/densify.ts", "bits !== 0", "bits < 0"),
  fault("a duplicate in a plain row replaces its twin", "src/kernels/sparse/place.ts", "b < c", "b <= c"),
  fault("a large uint64 counts as negative", "assembly/integers.ts", "v128.and(isLow, unsigned)", "i64x2.splat(0)"),
  fault("an entry lands past its line", "assembly/entries.ts", "index >= count", "index > count"),
  fault("a swizzle leaves its row by a byte", "src/plan/swizzles.ts", "cellSpan - VECTOR;", "cellSpan - VECTOR + 1;"),
  fault("staging writes a target's gaps", "src/plan/staging.ts", ": stride === bytes;", ": stride <= bytes + 1;"),
  fault("an overlap of one byte is missed", "src/plan/overlap.ts", "yAt + y.low ||", "yAt + y.low + 1 ||"),
  fault("interleaved sides never overlap", "src/plan/overlap.ts", "bLow <= period", "bLow <= period + 1"),
  fault("a cut inside a swapped word is off", "src/plan/cut.ts", "- 1 - 2 * intoWord", "- 1 - intoWord"),
  fault("the cache ignores the target", "src/plan/planner.ts", " && sameForm(entry.target, target)", ""),
  fault("runs of two swap widths are joined", "src/plan/canonical.ts", " && before.swap === child.swap", ""),
  fault("runs of two swap widths are evened", "src/plan/canonical.ts", " || child.swap !== first.swap", ""),
  fault("threads may write one byte", "src/plan/writes.ts", "distance >= x.bytes &&", "distance >= x.bytes - 1 &&"),
];
