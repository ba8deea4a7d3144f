/** One edit that makes the library wrong. `right` occurs exactly once in the file. */
export interface Fault {
  readonly name: string;
  readonly file: string;
  readonly right: string;
  readonly wrong: string;
}

const fault = (name: string, file: string, right: string, wrong: string): Fault => ({ name, file, right, wrong });

export const FAULTS: readonly Fault[] = [
  fault("a tail of 33 bytes is cut short", "assembly/copy/items.ts", "bytes - at > 32", "bytes - at > 33"),
  fault("a fill writes past its row", "assembly/copy/fill.ts", "(last - to) >= 48", "(last - to) >= 47"),
  fault(
    "a fill of bytes stays on its first item",
    "assembly/copy/fill.ts",
    "rows--, source += sourcePitch,",
    "rows--,",
  ),
  fault("the index check skips a vector", "assembly/lists/bounds.ts", "v128.max<Entry>(first, second)", "first"),
  fault(
    "items of 33 bytes lose a byte",
    "assembly/copy/sweep.ts",
    "if (bytes > 32) longItems",
    "if (bytes > 33) longItems",
  ),
  fault(
    "items of 65 bytes lose a byte",
    "assembly/copy/sweep.ts",
    "if (bytes <= 64) moveRows",
    "if (bytes <= 65) moveRows",
  ),
  fault(
    "a long item skips a piece",
    "assembly/copy/item-loops.ts",
    "if (done < last) move",
    "if (done + 1 < last) move",
  ),
  fault("spaced rows are gathered as one run", "assembly/copy/item-loops.ts", "toStep == sizeof<W>()", "toStep != 0"),
  fault("a transpose of 7 columns takes 8", "assembly/copy/transpose.ts", "columns < 8", "columns < 7"),
  fault(
    "a ragged square of pixels leaves its matrix",
    "assembly/copy/transpose.ts",
    "min(done, rows - 4)",
    "min(done, rows - 3)",
  ),
  fault(
    "mirrored planes overrun their row",
    "src/kernels/copy/swizzle.ts",
    "along.target, pixels.target, group",
    "along.target, VECTOR, group",
  ),
  fault("a sum's last byte is misplaced", "assembly/accumulate/index.ts", "to + (bytes & 14)", "to + (bytes & 12)"),
  fault(
    "bfloat16 rounds ties up",
    "assembly/convert/numbers.ts",
    "i32x4.splat(0x7fff)), odd",
    "i32x4.splat(0x8000)), odd",
  ),
  fault("doubles round twice", "assembly/convert/numbers.ts", "i32x4.shr_u(inexact, 31)", "i32x4.splat(0)"),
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
  fault("a stream's start stays overrun", "assembly/copy/channels.ts", "let seams = 3", "let seams = 2"),
  fault("a stream loses its last line", "assembly/copy/streams.ts", "at < bytes;", "at < bytes - 64;"),
  fault("a channel is read past its end", "assembly/convert/numbers.ts", "quarter < 3", "quarter < 4"),
  fault(
    "a row loop moves an item too many",
    "scripts/build/loops/rows.mjs",
    "count - ${items - 1}",
    "count - ${items >> 1}",
  ),
  fault(
    "a negative number widens to an unsigned one",
    "src/kernels/convert/js.ts",
    ' && (from.startsWith("u") || !to.startsWith("u"))',
    "",
  ),
  fault("a duplicate entry replaces its twin", "src/kernels/sparse/densify.ts", "bits !== 0", "bits < 0"),
  fault("a duplicate in a plain row replaces its twin", "src/kernels/sparse/place.ts", "b < c", "b <= c"),
  fault("a large uint64 counts as negative", "assembly/convert/integers.ts", "i64x2.splat(flip)", "i64x2.splat(0)"),
  fault("an entry lands past its line", "src/kernels/sparse/place.ts", "index >= count", "index > count"),
  fault(
    "a swizzle leaves its row by a byte",
    "src/kernels/copy/swizzle.ts",
    "cellSpan - VECTOR;",
    "cellSpan - VECTOR + 1;",
  ),
  fault("staging writes a target's gaps", "src/plan/stager.ts", ": stride === bytes;", ": stride <= bytes + 1;"),
  fault("an overlap of one byte is missed", "src/form/overlap.ts", "yAt + y.low ||", "yAt + y.low + 1 ||"),
  fault("interleaved sides never overlap", "src/form/overlap.ts", "bLow <= period", "bLow <= period + 1"),
  fault("a cut inside a swapped word is off", "src/form/cut.ts", "- 1 - 2 * intoWord", "- 1 - intoWord"),
  fault("the cache ignores forms", "src/plan/form-cache.ts", "sameForm(entry.source, source) && ", ""),
  fault("runs of two swap widths are joined", "src/form/canonical.ts", " && before.swap === child.swap", ""),
  fault("runs of two swap widths are evened", "src/form/canonical.ts", " || child.swap !== first.swap", ""),
  fault("threads may write one byte", "src/plan/shares.ts", "stepOf(along) < span)", "stepOf(along) < span - 1)"),
  fault(
    "a mosaic's merge reads its fourth term at the third's pace",
    "assembly/merge/index.ts",
    "d += dStep",
    "d += cStep",
  ),
  fault(
    "a slice of a stepped mosaic starts too early",
    "src/mosaic/index-map.ts",
    "outer.firsts[i] * inner.steps[i]",
    "outer.firsts[i]",
  ),
  fault("a mosaic's reflected border repeats its edge", "src/mosaic/concat.ts", "2 * length - 2", "2 * length - 1"),
  fault("mosaics that cross move box by box", "src/mosaic/crossing.ts", "return boxes > most", "return boxes < most"),
  fault(
    "negative samples spill into their neighbours' bits",
    "assembly/bits/saturate.ts",
    "v128.sub<Signed>(greatest, least)",
    "i32x4.splat(-1)",
  ),
  fault(
    "a sample over five bytes loses its last bit",
    "src/kernels/bits/js.ts",
    "phase > down ?",
    "phase > down + 1 ?",
  ),
  fault("a packed sample clears its neighbour's bits", "src/kernels/bits/js.ts", "~(ones >>> done)", "0"),
  fault(
    "a reduction sums a lane of its last column twice",
    "assembly/reduce/index.ts",
    "<i8>(at + 16 - bytes)",
    "<i8>(at + 15 - bytes)",
  ),
  fault("a reduction in SIMD keeps the NaNs that it should skip", "assembly/reduce/index.ts", "-(<i32>skipsNaN)", "0"),
  fault("a reduction rounds a large sum of integers", "src/ops/reduce/totals.ts", "53 - 8 * bytes", "63 - 8 * bytes"),
  fault("a weight of 0 lets a NaN through", "assembly/weights/index.ts", "f32x4.ne(weights, zero)", "i32x4.splat(-1)"),
  fault("pairs that are apart are loaded as one run", "assembly/weights/index.ts", "== 2 * output;", ">= 2 * output;"),
  fault(
    "tiles share weights although they are not whole periods apart",
    "src/kernels/weights/table.ts",
    "(firstOutput % weighting.period)",
    "0",
  ),
  fault("a chunk of a long sum replaces those before it", "src/ops/weighted/tiles.ts", "start > first)", "false)"),
  fault(
    "whole pixels are read past the end of their array",
    "src/ops/weighted/channels.ts",
    "high <= backing.length",
    "high > 0",
  ),
  fault(
    "a mix overwrites pixels that it has yet to read",
    "src/ops/weighted/run.ts",
    " && liesInPlace(source, target)",
    "",
  ),
];
